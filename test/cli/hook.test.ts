import assert from 'node:assert/strict';
import { join } from 'node:path';
import { claudeSession } from '../support/claude-session';
import { runHook, sandbox } from '../support/sandbox';

const SILENT = { status: 0, stdout: '', stderr: '' };

describe('the hook bundle', () => {
  let box;
  let session;
  const payload = (event, fields) => ({
    hook_event_name: event,
    session_id: session.id,
    transcript_path: session.file,
    cwd: box.root,
    ...fields,
  });
  beforeEach(() => {
    box = sandbox();
    session = claudeSession(box).turn('Fix the basket total.');
  });

  it('stays silent on bad input, and logs the cause without the input', async () => {
    const inputs = [
      '',
      '{"prompt":"plum-orchard',
      Buffer.from([0, 255, 7]),
      payload('PreToolUse'),
      ' '.repeat(33 * 2 ** 20),
    ];
    for (const input of inputs) assert.deepEqual(await runHook(box, 'claude-code', input), SILENT);
    assert.deepEqual(await runHook(box, 'unheard-of', {}), SILENT);
    const log = box.read(join(box.home, '.context-surf/surf.log'));
    assert.match(log, /empty\n.*cut off.*\n.*cut off.*\n.*PreToolUse.*\n.*32 MB\n.*no agent/);
    assert.doesNotMatch(log, /plum-orchard/);
  });

  it('exits 0 when our home cannot be written', async () => {
    const SURF_HOME = box.write('a-file', '');
    assert.deepEqual(
      await runHook(box, 'claude-code', payload('SessionStart', { source: 'compact' }), { SURF_HOME }),
      SILENT,
    );
  });

  it('speaks once when twenty fire at once', async () => {
    session.compact();
    const input = payload('UserPromptSubmit', { prompt: 'Go on.' });
    const runs = await Promise.all(Array.from({ length: 20 }, () => runHook(box, 'claude-code', input)));
    const spoken = runs.filter(({ stdout }) => stdout !== '');
    assert.deepEqual([spoken.length, runs.filter(({ status }) => status === 0).length], [1, 20]);
    assert.match(JSON.parse(spoken[0].stdout).hookSpecificOutput.additionalContext, /^CONTEXT HANDOFF HEALTH CHECK\n/);
  });

  it('gives the advice for aging with the first health check, and the place of a surf that is not on the PATH', async () => {
    box.surf(['install', 'claude-code', '--yes']);
    const { stdout } = await runHook(box, 'claude-code', payload('SessionStart', { source: 'compact' }), { PATH: '' });
    const text = JSON.parse(stdout).hookSpecificOutput.additionalContext;
    assert.match(text, /^This session is aging .*\. Save a checkpoint/m);
    assert.ok(text.endsWith(`Run it as ${join(box.home, '.context-surf/bin/surf').replaceAll('\\', '/')}`), text);
  });

  it('reminds until surf dismiss', async () => {
    const prompt = async (text) =>
      (await runHook(box, 'claude-code', payload('UserPromptSubmit', { prompt: text }))).stdout;
    session.compact();
    await prompt('One.');
    assert.match(await prompt('Two.'), /reminder/);
    for (let turn = 0; turn < 8; turn++) session.turn('Go on.');
    assert.equal(box.surfJson(['dismiss']).dismissed, true);
    assert.equal(await prompt('Three.'), '');
  });
});
