import assert from 'node:assert/strict';
import fc from 'fast-check';
import { declaresTrip } from '../../../src/record/canary';
import { firstPrompt, followArrival, verdictIn } from '../../../src/transfer/handshake';
import { call, edit, prompt, reply, run } from '../../support/events';

describe('a verdict', () => {
  const given = [
    'HANDOFF VERIFIED',
    '**HANDOFF VERIFIED**',
    '__HANDOFF VERIFIED__',
    '`HANDOFF VERIFIED`',
    '## ✅ HANDOFF VERIFIED.',
    '**Julius · t1 (gen 2) · ctx ok**\r\n\r\nThe goal is totals.\r\nHANDOFF VERIFIED\r\n',
    '**Julius · t1 · ctx ok** HANDOFF VERIFIED',
    '- **Verdict:** HANDOFF VERIFIED',
    'Everything matches — HANDOFF VERIFIED. I will go on if nothing breaks.',
    'No differences were found: HANDOFF VERIFIED',
    'The sentinel passed. HANDOFF VERIFIED',
    'My verdict:\n\nHANDOFF VERIFIED',
    'Ergebnis: HANDOFF VERIFIED',
    '確認しました。HANDOFF VERIFIED',
    'Handoff verified.',
    'HANDOFF VERIFIED. If you want, I can carry on.',
    'HANDOFF VERIFIED, if you want I can carry on.',
    'HANDOFF VERIFIED! Once you agree, the mail is next.',
    'HANDOFF VERIFIED. Or so the sentinel shows.',
    '**HANDOFF VERIFIED** When you are ready, I will start.',
    'HANDOFF VERIFIED — if you like, I can start on the mail.',
    'HANDOFF VERIFIED: only the mail is left.',
    'HANDOFF VERIFIED. Pending: the mail.',
    'Handoff verified. Unless you object, I will go on.',
    'HANDOFF VERIFIED。If you want, 続けます。',
    '```\nHANDOFF REGRESSION\n```\nHANDOFF VERIFIED',
  ];
  for (const reply of given)
    it(`is given by ${JSON.stringify(reply)}`, () => assert.equal(verdictIn(reply)?.verified, true));

  const talk = [
    'I will say HANDOFF VERIFIED if the sentinel passes.',
    'HANDOFF VERIFIED if the tests pass.',
    'HANDOFF VERIFIED, once the tests pass.',
    'HANDOFF VERIFIED or HANDOFF REGRESSION',
    'HANDOFF VERIFIED?',
    'HANDOFF VERIFIED... if the tests pass.',
    'HANDOFF VERIFIED — only if the tests pass.',
    'HANDOFF VERIFIED (if the tests pass, I mean)',
    'HANDOFF VERIFIED Means that all is well.',
    'HANDOFF REGRESSION: if the branch differs.',
    'If it all matches: HANDOFF VERIFIED',
    "Then I'll answer:\nHANDOFF VERIFIED",
    'I must reply with one of:\n- HANDOFF VERIFIED\n- HANDOFF REGRESSION',
    'I cannot say HANDOFF VERIFIED.',
    'Not yet: HANDOFF VERIFIED',
    'NOT HANDOFF VERIFIED',
    'surf handoff verify printed: HANDOFF VERIFIED',
    'You asked for "a check. HANDOFF VERIFIED".',
    '"HANDOFF VERIFIED"',
    '> HANDOFF VERIFIED',
    '- > HANDOFF VERIFIED',
    '    HANDOFF VERIFIED',
    '````md\n```\nHANDOFF VERIFIED\n```\n````',
    'HANDOFF_VERIFIED_WITH_SOURCE_STILL_ACTIVE',
    'The handoff verified nothing.',
  ];
  for (const reply of talk)
    it(`is not given by ${JSON.stringify(reply)}`, () => assert.equal(verdictIn(reply), undefined));

  it('keeps the reason for a regression, which outweighs a contradiction', () => {
    const detail = 'the test fails when it runs';
    assert.deepEqual(verdictIn(`HANDOFF REGRESSION: ${detail}`), { verified: false, detail });
    assert.deepEqual(verdictIn(`HANDOFF VERIFIED\n**HANDOFF REGRESSION**\n\n- ${detail}`), { verified: false, detail });
    assert.equal(verdictIn('HANDOFF REGRESSION: pending changes are gone').detail, 'pending changes are gone');
    assert.equal(verdictIn('HEAD does not match: HANDOFF REGRESSION').verified, false);
  });

  it('is not in our own prompt, nor is a tripped canary', () => {
    const prompt = firstPrompt('# Context Handoff', { name: 'Julius', form: 'full', generation: 2 });
    assert.match(prompt, /Julius · t1 \(gen 3\) · ctx ok/);
    for (const text of [prompt, ...prompt.split('\n')])
      assert.deepEqual([verdictIn(text), declaresTrip(text)], [undefined, false]);
  });

  it('is never read from a quotation, whatever that holds', () => {
    const piece = fc.oneof(fc.string(), fc.constantFrom('HANDOFF VERIFIED', '\n', '```', '> ', ': ', '**'));
    const check = (pieces) => {
      const text = pieces.join('');
      assert.ok(verdictIn(text) === undefined || /handoff/i.test(text));
      assert.equal(verdictIn(text.replace(/^/gm, '> ')), undefined);
    };
    fc.assert(fc.property(fc.array(piece), check), { seed: 4, numRuns: 300 });
  });

  it('is read past megabytes of repeats', () => {
    for (const unit of ['`', ' ', '_', 'HANDOFF ', 'no ', 'x:\n', `${'`'.repeat(3900)}x\``]) {
      assert.ok(verdictIn(`HANDOFF REGRESSION\nx${unit.repeat(1e6 / unit.length)}`));
    }
  });
});

describe('an arrival', () => {
  const VERIFIED = reply('HANDOFF VERIFIED');
  const REGRESSION = reply('HANDOFF REGRESSION');
  function arrivalOf(...events) {
    const { apply, arrival } = followArrival(['npm test']);
    [prompt('HANDOFF VERIFIED'), ...events].flat().forEach(apply);
    return arrival();
  }

  it('takes no verdict from a prompt, an output or a summary', () => {
    assert.equal(
      arrivalOf(run('surf handoff verify h.md', 0, 'HANDOFF VERIFIED'), { kind: 'summary', text: 'HANDOFF VERIFIED' })
        .verdict,
      undefined,
    );
  });

  it('tells whether the sentinel really ran before the verdict', () => {
    const sentinelAfter = (...events) => arrivalOf(...events).sentinelRun;
    assert.equal(sentinelAfter(run('cd /shop && CI=1 npm test 2>&1 | tail -5'), VERIFIED), 'ran');
    assert.equal(sentinelAfter(run('npm test', 1), VERIFIED), 'failed');
    assert.equal(
      sentinelAfter(
        call({ type: 'command', command: 'npm test' }, { outcome: 'denied' }),
        run('echo npm test'),
        VERIFIED,
      ),
      'not-run',
    );
    assert.equal(sentinelAfter(VERIFIED, run('npm test'), VERIFIED), 'not-run');
  });

  it('notes an edit before the verdict', () => {
    assert.equal(arrivalOf(edit('cart.js'), VERIFIED).editedBeforeVerdict, true);
    assert.equal(arrivalOf(VERIFIED, edit('cart.js')).editedBeforeVerdict, false);
  });

  it('follows a verdict that is taken back, put right, rewound or too late', () => {
    const verifiedAfter = (...events) => arrivalOf(...events).verdict?.verified;
    assert.equal(verifiedAfter(VERIFIED, REGRESSION), false);
    assert.equal(verifiedAfter(REGRESSION, prompt(), VERIFIED), true);
    assert.equal(verifiedAfter(prompt(), VERIFIED, { kind: 'rewind', keepTurns: 1 }), undefined);
    assert.equal(
      verifiedAfter(
        Array.from({ length: 5 }, () => prompt()),
        VERIFIED,
      ),
      undefined,
    );
  });
});
