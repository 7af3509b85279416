import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { claudeSession } from '../support/claude-session';
import { fixture, sandbox } from '../support/sandbox';
import { symlink } from '../support/system';

describe('surf handoff', () => {
  it('drafts the same from a transcript that is new to it as from one that it has read', () => {
    for (const name of [
      'claude-code/terminal',
      'codex/code-mode',
      'copilot/edits',
      'copilot-chat/compactions',
      'gemini/canary-lost',
    ]) {
      const box = sandbox();
      const args = ['handoff', 'write', '--stdout', '--format', 'packet', '--transcript', fixture(`${name}.jsonl`)];
      const draft = () => box.surf(args).stdout.replace(/^(?:Created|Handoff id): .*/gm, '');
      const first = draft();
      assert.match(first, /User, turn 1[^]*Agent, turn/, name);
      assert.equal(draft(), first, name);
    }
  });

  it('writes, lists, validates and consumes a handoff, and leaves git as it was', () => {
    const box = sandbox().initRepository();
    box.write('cart.ts', 'cart');
    claudeSession(box)
      .prompt('Add a cart for kim@gmail.com')
      .edit('cart.ts')
      .run('npm test', '3 passing')
      .reply('Added.');
    const { path, redactions } = box.surfJson(['handoff', 'write', '--note', 'Mind the tax']);
    assert.match(path, /\.context-surfing[\\/]handoff-add-a-cart-for-\d{8}-\d{6}\.md$/);
    assert.equal(redactions, 1);
    assert.match(
      box.read(path),
      new RegExp(
        `Mind the tax[^]*\`main\` at ${box.git('rev-parse', 'HEAD')}.*1 changed path \\(\`\\?\\? cart.ts\`\\)`,
      ),
    );
    assert.equal(box.git('status', '--porcelain'), '?? cart.ts\n');
    assert.match(box.surf(['handoff', 'list']).stdout, /Add a cart for.*\n.*Claude Code · valid/);
    assert.equal(box.surfJson(['handoff', 'validate', path]).valid, true);
    assert.equal(box.surf(['handoff', 'consume', path]).status, 0);
    assert.deepEqual(box.surfJson(['handoff', 'list']).handoffs, []);
    assert.equal(box.surfJson(['handoff', 'consume', path, '--undo']).changed, true);
    assert.equal(existsSync(`${path}.consumed`), false);
  });

  it('prints without writing, says what is running, and saves a packet beside its file', () => {
    const box = sandbox();
    claudeSession(box).prompt('Ship it').startTool('Bash', { command: 'npm publish' });
    const { stdout, stderr } = box.surf(['handoff', 'write', '--format', 'packet', '--stdout']);
    assert.match(stdout, /^# Context Handoff\n[^]*Still running.*npm publish/);
    assert.match(stderr, /not at rest: a command is running/);
    assert.deepEqual(readdirSync(box.root), []);
    const { rendering } = box.surfJson(['handoff', 'write', '--format', 'packet']);
    assert.match(box.read(rendering), /^Handoff file: `\.context-surfing.handoff-/m);
    assert.match(box.surf(['checkpoint']).stdout, /Saved turn 1 to .*checkpoints/);
    assert.equal(box.surfJson(['handoff', 'list']).handoffs.length, 1);
  });

  it('prints the packet that it would send', () => {
    const box = sandbox();
    const session = claudeSession(box);
    for (let at = 0; at < 80; at++)
      session.turn(`Add the column c${at}`, `Column c${at} holds the sum of row ${at}.\n`.repeat(9));
    const printed = box.surf(['handoff', 'write', '--format', 'packet', '--stdout']).stdout;
    const sent = box.surf(['handoff', 'wrap', box.surfJson(['handoff', 'write']).path]).stdout;
    assert.match(sent, /^- Task: “Add the column c79”/m);
    assert.equal(sent.slice(sent.indexOf('## Goal')), printed.slice(printed.indexOf('## Goal')));
  });

  it("sends none of a released file's look-up section, but a line that the user added after it", () => {
    const box = sandbox();
    claudeSession(box).turn('Add a cart');
    const { path } = box.surfJson(['handoff', 'write']);
    const rest = "## Rest of the Agent's Replies (for look-up only)\n- Turn 1:\n```\nLet me look.\n```\n- Ask Kim\n";
    box.write(path, `${box.read(path)}\n${rest}`);
    const { stdout } = box.surf(['handoff', 'wrap', path]);
    assert.match(stdout, /UNVERIFIED — Ask Kim/);
    assert.doesNotMatch(stdout, /Let me look|look-up/);
  });

  it('writes a skeleton with the git state when there is no session, and each of several writers keeps its own', async () => {
    const box = sandbox().initRepository();
    const exits = await Promise.all(
      ['One', 'Two', 'Three'].map((note) =>
        once(box.startSurf(['handoff', 'write', '--note', note], { stdio: 'ignore' }), 'exit'),
      ),
    );
    assert.deepEqual(
      exits.map(([code]) => code),
      [0, 0, 0],
    );
    const { handoffs } = box.surfJson(['handoff', 'list']);
    assert.equal(new Set(handoffs.map(({ id }) => id)).size, 3);
    assert.match(box.read(handoffs[0].path), /Task: \[TODO[^]*`main` at [\da-f]{40}/);
  });

  it('prints a template whose only faults are its placeholders', () => {
    const box = sandbox();
    for (const format of ['packet', 'file']) {
      box.write('t.md', box.surf(['handoff', 'template', '--format', format]).stdout);
      const { status, stdout } = box.surf(['handoff', 'validate', 't.md', '--json']);
      const { kind, errors } = JSON.parse(stdout);
      assert.deepEqual([status, kind, [...new Set(errors.map(({ code }) => code))]], [1, format, ['placeholder']]);
    }
  });

  it("lists and wraps another tool's file, in UTF-16 too", () => {
    const box = sandbox();
    const text =
      '\ufeff# Notes\r\n**Task:** Move to Postgres\r\n## Done\r\n- VERIFIED — all of it\r\n## Next steps\r\nRun the import\r\n';
    const file = box.write('.context-surfing/handoff-old-2025-01-01T10.md', Buffer.from(text, 'utf16le'));
    box.write('.context-surfing/handoff-binary.md', 'a\0b');
    box.write('.context-surfing/handoff-empty.md', '');
    const listed = box.surfJson(['handoff', 'list']).handoffs.map(({ task, valid }) => [task, valid]);
    assert.deepEqual(listed.sort(), [
      ['Move to Postgres', true],
      ['handoff-binary.md', false],
    ]);
    const packet = box.surf(['handoff', 'wrap', file]).stdout;
    assert.match(
      packet,
      /Source workspace kind: unknown[^]*- UNVERIFIED — Under “Done”[^]*## Next action\n.*\n> Run the import/,
    );
    assert.equal(box.surf(['handoff', 'validate', box.write('p.md', packet)]).status, 0);
  });

  it('names the cause of bad input', () => {
    const box = sandbox();
    const fails = (args, cause, code = 1) => {
      const { status, stderr } = box.surf(['handoff', ...args]);
      assert.match(stderr, cause);
      assert.equal(status, code);
    };
    symlink(box.write('../private.md', '# Private'), join(box.root, 'link.md'));
    truncateSync(box.write('huge.md', ''), 17 * 2 ** 20);
    fails(['validate', 'link.md'], /leads out of the workspace/);
    fails(['validate', 'huge.md'], /larger than the limit of 16 MB/);
    fails(['consume', 'gone.md'], /no such file/);
    fails(['write', '--transcript', box.write('notes.txt', 'hello\n')], /notes\.txt|transcript/);
    fails(['write', '--format', 'pdf'], /file, packet, notes/, 2);
    mkdirSync(join(box.base, 'elsewhere'));
    symlink(join(box.base, 'elsewhere'), join(box.root, '.context-surfing'));
    fails(['write'], /is a symbolic link/);
    assert.deepEqual(readdirSync(join(box.base, 'elsewhere')), []);
  });
});
