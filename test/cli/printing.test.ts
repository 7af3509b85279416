import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, openSync } from 'node:fs';
import { claudeSession } from '../support/claude-session';
import { sandbox } from '../support/sandbox';

const FULL = '/dev/full';

describe('printing', () => {
  it('names a full disk in one line, and fails', function () {
    if (!existsSync(FULL)) this.skip();
    const box = sandbox();
    const stdio = ['ignore', openSync(FULL, 'w'), 'pipe'];
    const failing = ['run', '--', process.execPath, '-e', 'console.log(1); process.exitCode = 3'];
    for (const [args, code] of [
      [['status'], 1],
      [['doctor'], 1],
      [failing, 3],
    ]) {
      const { status, stderr } = box.surf(args, { stdio });
      assert.deepEqual([status, stderr], [code, 'surf: Cannot write to standard output: the disk is full.\n']);
    }
  });

  it('keeps the exit code when the message cannot be written', function () {
    if (!existsSync(FULL)) this.skip();
    assert.equal(sandbox().surf(['bogus'], { stdio: ['ignore', 'pipe', openSync(FULL, 'w')] }).status, 2);
  });

  it('is silent when its reader has gone', async () => {
    const child = sandbox().startSurf(['status']);
    child.stdout.destroy();
    const [warnings, [code]] = await Promise.all([child.stderr.toArray(), once(child, 'exit')]);
    assert.deepEqual([code, warnings], [0, []]);
  });

  it('gives all of an answer that is larger than a pipe', () => {
    const box = sandbox();
    const prompt = 'Fix the cart. '.repeat(1400).trim();
    for (let count = 0; count < 20; count++) claudeSession(box).turn(prompt);
    assert.deepEqual(
      box.surfJson(['status']).sessions.map((session) => session.lastPrompt),
      Array(20).fill(prompt),
    );
  });
});
