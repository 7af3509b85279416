import assert from 'node:assert/strict';
import { cutOffIn } from '../../../src/record/session';
import { usageLimitIn } from '../../../src/record/usage-limit';
import { staysWithin } from '../../../src/surfaces/hook/quick';
import { end, prompt, read, reply, sessionFrom, usage } from '../../support/events';

const at = Date.parse('2026-10-24T12:00:00Z');
const failure = (error, more = {}) => ({ kind: 'turn-end', outcome: 'failed', at, error, ...more });

describe('a usage limit', () => {
  const limits = {
    'Claude AI usage limit reached|1792850400': '2026-10-24T14:00:00Z',
    'Claude AI usage limit reached|1700000000': null,
    "You've hit your limit · resets 4pm (America/Recife)": '2026-10-24T19:00:00Z',
    "You've hit your limit · resets 11:30am (Asia/Calcutta)": '2026-10-25T06:00:00Z',
    "You've hit your weekly limit · resets Oct 27 at 9am (Europe/Paris)": '2026-10-27T08:00:00Z',
    "You're out of extra usage · resets Jan 2, 12am (UTC)": '2027-01-02T00:00:00Z',
    "You've hit your limit · resets 4pm (Nowhere/Known)": null,
    '5-hour limit reached ∙ resets 3pm': null,
    'API Error: 400 You have reached your specified API usage limits.': null,
    "You've hit your usage limit. Try again in 2 days 3 hours 5 minutes.": '2026-10-26T15:05:00Z',
    "You've hit your usage limit. Try again in 3 minutes.": '2026-10-24T12:03:00Z',
    "You've hit your session rate limit. Please wait 2 hours for your limit to reset.": '2026-10-24T14:00:00Z',
    '429 Sorry, you have exceeded your weekly rate limit.': null,
    '[API Error: You have exhausted your daily quota on this model.]': null,
    "[API Error: Quota exceeded for quota metric 'Requests' and limit 'Requests per day per user']": null,
    '[API Error: You have exhausted your capacity. Your quota will reset after 14h2m3s.]': '2026-10-25T02:02:03Z',
  };
  for (const [message, reset] of Object.entries(limits)) {
    it(`is in: ${message}`, () => {
      assert.deepEqual(usageLimitIn(failure(message)), { resetsAt: reset && Date.parse(reset) });
    });
  }

  for (const message of [
    'API Error: Rate limit reached',
    'API Error: Server is temporarily limiting requests (not your usage limit) · Rate limited',
    "API Error: Request rejected (429) · This request would exceed your account's rate limit.",
    'API Error: 529 Overloaded. This is a server-side issue, usually temporary — try again in a moment.',
    'Prompt is too long',
    'Context limit reached · /compact or /clear to continue',
    'Rate limit reached for gpt-5 on tokens per min (TPM). Please try again in 11.05s.',
    'Sorry, your request was rate-limited. Please wait 40 seconds before trying again.',
    'The provider is experiencing high demand. Please try again in 10 minutes. https://aka.ms/rate-limit-error',
    '[API Error: You exceeded your current quota. Please retry in 34.5s.] To increase your limits, request a quota increase',
    '[API Error: You have exhausted your capacity on this model. Your quota will reset after 800ms.]',
    "[API Error: Quota exceeded for quota metric 'Requests' and limit 'Requests per minute']",
    '[API Error: Resource has been exhausted (e.g. check quota).]',
  ]) {
    it(`is not in: ${message}`, () => assert.equal(usageLimitIn(failure(message)), undefined));
  }

  it("goes by the record's fields before its words", () => {
    assert.equal(usageLimitIn(failure('Usage limit reached', { isLimit: false })), undefined);
    assert.deepEqual(usageLimitIn(failure('上限', { isLimit: true, resetsAt: at + 1 })), { resetsAt: at + 1 });
  });

  const after = (...events) => cutOffIn(sessionFrom(prompt(), failure('No.', { isLimit: true }), events));

  it('holds until the model answers', () => {
    assert.equal(after({ kind: 'closed' }), 'limit');
    assert.equal(after(failure('The client stopped.')), 'limit');
    assert.equal(after(prompt(), end('interrupted')), 'limit');
    assert.equal(after({ ...prompt('@surf /status'), aside: true }, reply('It is at its limit.'), end()), 'limit');
    assert.equal(after(prompt(), reply('Done.'), end()), undefined);
    assert.equal(after(prompt(), read('a')), 'mid-turn');
    assert.equal(after(prompt(), usage(1000)), 'mid-turn');
    assert.equal(after(prompt(), failure('Overloaded')), 'error');
  });

  it('takes the hook off its quick path', () => {
    assert.equal(staysWithin({ hasCanary: false }, [end()]), true);
    assert.equal(staysWithin({ hasCanary: false }, [failure('Usage limit reached')]), false);
  });
});
