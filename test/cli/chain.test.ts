import assert from 'node:assert/strict';
import { claudeSession } from '../support/claude-session';
import { claudeReplying } from '../support/fake-clients';
import { runHook } from '../support/sandbox';
import { workspace } from '../support/transfer-workspace';

const LONG_AGO = { clock: () => Date.now() - 7_300_000 };

describe('work that has passed through several sessions', () => {
  let box;
  beforeEach(() => void (box = workspace({ reply: 'We dropped Redis because it is slow.' })));
  const shown = () => box.surf([]).stdout;
  const meant = () => box.surf(['handoff', 'write', '--stdout']);
  const hook = async ({ id, file }, event, more) =>
    (
      await runHook(box, 'claude-code', {
        hook_event_name: event,
        session_id: id,
        transcript_path: file,
        cwd: box.root,
        ...more,
      })
    ).stdout;

  /** Gives the fresh session, whose program has ended. */
  function handOn({ id }, then = '') {
    box.install('claude', claudeReplying('HANDOFF VERIFIED') + then);
    const { transfer } = box.surfJson(['handoff', 'now', '--session', id]);
    return { id: transfer.destination.sessionId, file: transfer.destination.transcript };
  }

  for (const [how, code] of Object.entries({
    'was killed': "process.kill(process.pid, 'SIGKILL')",
    failed: 'process.exit(3)',
  })) {
    it(`is continued after the program that surf started ${how}`, async () => {
      const { id } = handOn(box.source, code);
      assert.match(shown(), /Handoff: .*\(cut off /);
      const answer = await hook(claudeSession(box), 'UserPromptSubmit', { prompt: 'continue' });
      assert.match(answer, new RegExp(`was cut off.*Source thread: ${id}`));
    });
  }

  it('is not continued after an orderly exit', async () => {
    handOn(box.source);
    assert.match(shown(), /Handoff: .*\(ended /);
    assert.doesNotMatch(await hook(claudeSession(box), 'UserPromptSubmit', { prompt: 'continue' }), /Handoff id/);
  });

  it('means its last session, whether or not the first is still open', async () => {
    const last = handOn(handOn(box.source));
    assert.match(meant().stdout, new RegExp(`^source: .*${last.id}`, 'm'));
    await hook(box.source, 'SessionEnd', { reason: 'other' });
    assert.match(meant().stdout, new RegExp(`^source: .*${last.id}`, 'm'));
    assert.match(box.surf(['recall', 'why did we drop Redis?']).stdout, /because it is slow/);
  });

  it('is still asked about beside other work, without the sessions that it has left', async () => {
    const other = claudeSession(box, LONG_AGO).turn('Fix the footer.');
    const last = handOn(box.source);
    assert.match(meant().stdout, new RegExp(`^source: .*${last.id}`, 'm'));
    await hook(box.source, 'SessionEnd', { reason: 'other' });
    for (const { status, stderr } of [meant(), box.surf(['recall', 'Redis'])]) {
      assert.equal(status, 2);
      assert.deepEqual(stderr.match(/(?<=^ {2})\S+/gm), [last.id, other.id]);
    }
  });

  it('is asked about when an earlier session went on too, but for a search, which covers both', async () => {
    handOn(box.source);
    await hook(box.source.turn('One more thing here.'), 'SessionEnd', { reason: 'other' });
    assert.equal(meant().status, 2);
    assert.match(box.surf(['recall', 'one more thing']).stdout, /One more thing here/);
  });

  it('is not invited to be handed off again, and stands below the sessions at work', () => {
    claudeSession(box, { clock: () => Date.now() - 60_000 }).turn('Fix the footer.');
    box.source.tokens(170_000).turn('Round the totals.');
    assert.match(shown(), /surf handoff now/);
    handOn(box.source);
    assert.match(shown(), /^.*Fix the footer\.\n.*\(ended .*\n.*\(handed off\)\n$/);
    assert.match(box.surf(['status']).stdout, /Earlier sessions[^]*85% · handed off/);
    box.source.turn('Add coupons here.');
    assert.match(shown(), /surf handoff now/);
  });

  it('says how to resume a handoff that was written, beside a live session too', () => {
    box.source.tokens(170_000).turn('Round the totals.');
    assert.match(box.surf(['handoff', 'write']).stdout, /To go on: surf handoff resume\n/);
    assert.match(shown(), /\n\n1 handoff pending\. To go on: surf handoff resume\n$/);
    const other = claudeSession(box).tokens(170_000).turn('Fix the footer.');
    assert.match(shown(), /for "Fix the footer.*surf handoff now\n1 handoff pending/);
    const { stdout } = box.surf(['handoff', 'write', '--session', other.id]);
    assert.match(stdout, /To go on: surf handoff resume \S*handoff-fix-the-footer\S*\n/);
  });
});
