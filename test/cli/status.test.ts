import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { claudeSession } from '../support/claude-session';
import { eventually } from '../support/eventually';
import { sandbox } from '../support/sandbox';

describe('surf status', () => {
  it('gives the figure of a long, unread transcript from its end, with the counts unknown', () => {
    const box = sandbox();
    const session = claudeSession(box).prompt('Fix the cart.');
    for (let line = 0; line < 90; line++) session.record('progress', { data: 'x'.repeat(100_000) });
    session.tokens(180_000).turn('Add coupons.').turn('Add taxes.');
    assert.match(box.surf(['status', '--quick']).stdout, /^t\? · ctx \? · 90%\n[^]*Compactions: +unknown/);
    const [{ context, turns, compactions, state }] = box.surfJson(['status', '--quick']).sessions;
    assert.deepEqual([context.tokens, turns, compactions, state], [180_000, null, null, 'unknown']);
    assert.match(box.surf(['status']).stdout, /^t3 · ctx thin · 90%/);
    assert.match(box.surf(['status', '--quick']).stdout, /^t3 · ctx thin · 90%/);
  });

  it('removes the record of a transcript that has gone', () => {
    const box = sandbox();
    const { file } = claudeSession(box).turn('Fix the walnut cart.');
    const holders = () =>
      readdirSync(join(box.home, '.context-surf'), { recursive: true, withFileTypes: true }).filter(
        (entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name)).includes('walnut'),
      );
    box.surf(['rules']);
    assert.equal(holders().length, 2);
    rmSync(file);
    box.surf(['status']);
    assert.deepEqual(holders(), []);
  });

  it('reports the session of this folder', () => {
    const box = sandbox();
    const session = claudeSession(box)
      .tokens(84_000)
      .prompt('Fix the cart.')
      .edit('cart.js')
      .run('npm test', 'boom', 1);
    session.reply('**Julius · t14 · ctx ok**\nFixed.');
    const { stdout } = box.surf(['status']);
    assert.match(stdout, /^Julius · t14 · ctx ok · 42%\n {2}Claude Code \S+: Fix the cart\./);
    assert.match(stdout, /84,000 of 200,000 tokens \(limit from the table of models\)/);
    const [{ sessionId, turns, lastPrompt, toolCalls, zone, filesEdited, commands, state }] = box.surfJson([
      'status',
    ]).sessions;
    assert.deepEqual(
      [sessionId, turns, lastPrompt, toolCalls, zone, filesEdited, commands, state],
      [
        session.id,
        1,
        'Fix the cart.',
        2,
        'green',
        [join(box.root, 'cart.js')],
        [{ command: 'npm test', exitCode: 1 }],
        'ok',
      ],
    );
  });

  it('says so when there is none, and names a file that is no transcript', () => {
    const box = sandbox();
    assert.deepEqual(box.surfJson(['status']).sessions, []);
    const { status, stderr } = box.surf(['status', '--transcript', box.write('notes.txt', 'hello\n')]);
    assert.equal(status, 1);
    assert.match(stderr, /notes\.txt.*transcript/);
  });

  it('prints no terminal escape and no secret from a prompt', () => {
    const box = sandbox();
    claudeSession(box).turn(`\x1b]0;owned\x07\x1b[2JUse ghp_${'a1B2'.repeat(9)}`);
    assert.match(box.surf(['status']).stdout, /: Use \[REDACTED[^\]]*\]\n/);
  });

  it('follows a session with --watch', async () => {
    const box = sandbox();
    const session = claudeSession(box).turn('Fix the cart.');
    const child = box.startSurf(['status', '--watch', '--json']);
    let printed = '';
    child.stdout.on('data', (chunk) => (printed += chunk));
    const latest = () => JSON.parse(printed.trim().split('\n').at(-1)).sessions[0].state;
    try {
      await eventually(() => assert.equal(latest(), 'ok'));
      session.tokens(180_000).turn('More.');
      await eventually(() => assert.equal(latest(), 'thin'));
    } finally {
      child.kill();
      await once(child, 'exit');
    }
  });
});
