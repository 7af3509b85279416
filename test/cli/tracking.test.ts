import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { claudeSession } from '../support/claude-session';
import { PROJECT, sandbox } from '../support/sandbox';

describe('surf, finding and caching sessions', () => {
  it('finds the session from a subfolder, and warns of an ignored setting', () => {
    const box = sandbox().initRepository();
    const { id } = claudeSession(box).turn('Fix the cart.');
    box.write('.vscode/settings.json', '{"contextSurf.contextLimit": "lots"}');
    mkdirSync(join(box.root, 'src'));
    const { stdout, stderr } = box.surf(['status', '--json', '--session', id.slice(0, 6)], {
      cwd: join(box.root, 'src'),
    });
    assert.equal(JSON.parse(stdout).sessions[0].sessionId, id);
    assert.match(stderr, /contextLimit .* ignored/);
  });

  it('exits 1 for a file that is no transcript, and 2 for an id that could mean several', () => {
    const box = sandbox();
    ['ab1', 'ab2'].forEach((id) => claudeSession(box, { id }).turn('Hello'));
    const bad = box.surf(['status', '--transcript', box.write('notes.txt', 'Hello\n')]);
    assert.equal(bad.status, 1);
    assert.match(bad.stderr, /notes\.txt: it holds no JSON records/);
    const several = box.surf(['status', '--session', 'ab']);
    assert.equal(several.status, 2);
    assert.match(several.stderr, /ab1[^]*ab2|ab2[^]*ab1/);
  });

  it("names a Codex thread from its index, and tells a handoff's reader that a fork's parent is gone", () => {
    const box = sandbox();
    const id = '01a2abbe-4a2b-7cf2-a9d7-a834c57b5690';
    const lines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
    const folder = join(box.home, '.codex/sessions');
    const header = { id, cwd: box.root, history_base: { thread_id: 'gone', end_ordinal_exclusive: 9 } };
    mkdirSync(folder, { recursive: true });
    writeFileSync(
      join(folder, `rollout-1-${id}.jsonl`),
      lines(
        { type: 'session_meta', payload: header },
        { type: 'event_msg', payload: { type: 'user_message', message: 'Try it' } },
      ),
    );
    const names = [
      { id, thread_name: 'Old' },
      { id, thread_name: 'Cart' },
      { id: 'other', thread_name: 'Tax' },
    ];
    writeFileSync(join(folder, '../session_index.jsonl'), lines(...names));
    assert.equal(box.surfJson(['status']).sessions[0].title, 'Cart');
    const { stdout, stderr } = box.surf(['handoff', 'write', '--format', 'packet', '--stdout']);
    for (const text of [stdout, stderr]) assert.match(text, /its history is left out/);
  });

  it('answers the same with every file of its cache damaged', () => {
    const box = sandbox();
    claudeSession(box).turn('Fix the cart.');
    const before = box.surfJson(['status']);
    const entries = readdirSync(join(box.home, '.context-surf/cache'), { recursive: true, withFileTypes: true });
    const files = entries.filter((entry) => entry.isFile());
    assert.ok(files.some(({ name }) => name.startsWith('code-')));
    for (const file of files.map(({ parentPath, name }) => join(parentPath, name))) {
      const bytes = readFileSync(file);
      writeFileSync(file, bytes.fill(7, bytes.length >> 2, bytes.length >> 1));
    }
    assert.deepEqual(box.surfJson(['status']), before);
  });

  it('leaves nothing behind when there is nothing to read', () => {
    const box = sandbox();
    assert.deepEqual(box.surfJson(['status']).sessions, []);
    assert.deepEqual(readdirSync(box.home), []);
  });

  it('runs from a copy of its bundles, even below a package of ES modules', () => {
    const box = sandbox();
    const { id } = claudeSession(box).turn('Fix the cart.');
    box.write(join(box.base, 'package.json'), '{"type": "module"}');
    cpSync(join(PROJECT, 'dist'), join(box.base, 'a copy'), { recursive: true });
    const command = [join(box.base, 'a copy/cli/main.js'), 'status', '--json'];
    const printed = execFileSync(process.execPath, command, { cwd: box.root, env: box.env, encoding: 'utf8' });
    assert.equal(JSON.parse(printed).sessions[0].sessionId, id);
  });
});
