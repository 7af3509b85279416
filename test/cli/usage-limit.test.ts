import assert from 'node:assert/strict';
import { strandedWork } from '../../src/handoff/after-crash';
import { workspaceSessions } from '../../src/health/sessions';
import { claudeSession } from '../support/claude-session';
import { sandbox } from '../support/sandbox';

describe('surf, at a usage limit', () => {
  function limited({ ago = 0 } = {}) {
    const box = sandbox().initRepository();
    const now = Date.now() - ago;
    const session = claudeSession(box, { clock: () => now }).turn('Add cart totals.');
    return { box, session: session.prompt('Now the tax.').usageLimit(now + 3_600_000), resetsAt: now + 3_600_000 };
  }

  it('gives the state, the reset and a command that works', () => {
    const { box, resetsAt } = limited();
    claudeSession(box).turn('Fix the footer.');
    const programs = { codex: 'absent', copilot: 'absent', gemini: 'absent' };
    box.write(`${box.home}/.context-surf/settings.json`, JSON.stringify({ 'contextSurf.agents.programs': programs }));
    const status = box.surfJson(['status']).sessions.find(({ turns }) => turns === 2);
    assert.deepEqual([status.state, status.contextState], ['limit', 'ok']);
    assert.equal(Date.parse(status.limitResetsAt), Math.floor(resetsAt / 1000) * 1000);
    assert.match(box.surf(['status']).stdout, /t2 · usage limit · \d+%[^]*which resets .*at \d\d:\d\d/);
    const command = /run surf (.*?),/.exec(status.nextStep)[1];
    const { stdout } = box.surf(command.split(' '));
    assert.match(stdout, /the agent stopped at its usage limit/);
    assert.match(stdout, /Now the tax/);
  });

  it('offers the work as stranded', async () => {
    const { root } = limited().box.enter();
    const { views } = await workspaceSessions([root]);
    assert.equal(strandedWork(root, views)[0].reason, 'it stopped at a usage limit');
  });

  it('no longer sends the user elsewhere once the limit has reset', () => {
    const { stdout } = limited({ ago: 7_200_000 }).box.surf(['status']);
    assert.match(stdout, /usage limit has reset[^]*Next: +Tell the agent to continue\./);
  });
});
