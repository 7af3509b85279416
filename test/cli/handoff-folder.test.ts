import assert from 'node:assert/strict';
import { copyFileSync, existsSync, readdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { basename, join } from 'node:path';
import { claudeSession } from '../support/claude-session';
import { claudeReplying } from '../support/fake-clients';
import { runHook, sandbox } from '../support/sandbox';
import { symlink } from '../support/system';
import { inBackground, workspace } from '../support/transfer-workspace';

const FOLDER = '.context-surfing';
const task = (words) => `# Handoff\n\n## Goal\n${words}\n\n## Next\nStart.\n`;
const listed = (box) => box.surfJson(['handoff', 'list', '--all']).handoffs;
const statesOf = (box, ...files) => {
  const handoffs = listed(box);
  return files.map((file) => handoffs.find(({ path }) => path === file)?.state);
};
const markdownIn = (box) => readdirSync(join(box.root, FOLDER)).filter((name) => name.endsWith('.md'));

function setBack(file, seconds) {
  const time = statSync(file).mtimeMs / 1000 - seconds;
  utimesSync(file, time, time);
}

async function greeting(box) {
  const { id, file } = claudeSession(box);
  const call = { hook_event_name: 'SessionStart', source: 'startup', session_id: id, transcript_path: file };
  return (await runHook(box, 'claude-code', { ...call, cwd: box.root })).stdout;
}

describe("a session's repeated handoffs", () => {
  it("replace its older pending ones, which can still be resumed, and no other session's", async () => {
    const box = workspace();
    const older = box.handOff();
    const other = claudeSession(box).turn('Fix the login');
    const others = box.surfJson(['handoff', 'write', '--session', other.id]).path;
    box.source.turn('Now add coupons');
    const { path: newer, replaced } = box.surfJson(['handoff', 'write', '--session', box.source.id]);

    assert.deepEqual(replaced, [older]);
    assert.deepEqual(statesOf(box, older, others, newer), ['replaced', 'pending', 'pending']);
    assert.equal(box.surfJson(['handoff', 'list']).handoffs.length, 2);
    assert.match(box.surf(['handoff', 'list', '--all']).stdout, /Claude Code · replaced · valid/);
    assert.ok(!(await greeting(box)).includes(basename(older)));
    assert.match(box.surf(['handoff', 'consume', older, '--undo']).stdout, /is now pending/);
    box.source.turn('And tax');
    assert.match(box.surf(['handoff', 'write', '--session', box.source.id]).stdout, /replaces 2 older handoffs/);

    const unused = box.handOff();
    box.surf(['handoff', 'write', '--session', box.source.id, '--note', 'Mind the rounding']);
    box.install('claude', claudeReplying('HANDOFF VERIFIED'));
    assert.deepEqual(statesOf(box, unused), ['replaced']);
    assert.equal(box.resume(unused).status, 0);
    assert.deepEqual(statesOf(box, unused), ['consumed']);
  });

  it('leave alone a task that was saved over an older one, and what knows more than a checkpoint', () => {
    const box = workspace();
    const checkpoint = box.surfJson(['checkpoint']).path;
    const overwritten = box.write(box.handOff(), task('Move the login'));
    box.source.turn('Now add coupons');
    const newer = box.handOff();
    box.surf(['handoff', 'write', '--checkpoint', checkpoint]);
    assert.deepEqual(statesOf(box, overwritten, newer), ['pending', 'pending']);
  });

  it('are one file when nothing is new, whether written at once or in turn', async () => {
    const box = workspace();
    const runs = [1, 2, 3, 4].map(() => inBackground(box, ['handoff', 'write', '--json']));
    await Promise.all(runs.map(({ status }) => status));
    const written = [...runs.map(({ output }) => JSON.parse(output)), box.surfJson(['handoff', 'write'])];
    assert.equal(new Set(written.map(({ id, path }) => id + path)).size, 1);
    assert.deepEqual(markdownIn(box), [basename(written[0].path)]);
    assert.deepEqual(
      listed(box).map(({ id, state, writtenHere }) => [id, state, writtenHere]),
      [[written[0].id, 'pending', true]],
    );
    const { rendering } = box.surfJson(['handoff', 'write', '--format', 'packet']);
    assert.ok(box.read(rendering).includes(`Handoff id: ${written[0].id}`));
  });

  it('are a new file after the first was consumed, edited or deleted, or the workspace changed', () => {
    const box = workspace();
    const changes = [
      (file) => box.surf(['handoff', 'consume', file]),
      (file) => box.write(file, `${box.read(file)}\nMine.\n`),
      (file) => rmSync(file),
      () => box.write('cart.js', 'new'),
    ];
    let last = box.surfJson(['handoff', 'write']);
    for (const change of changes) {
      change(last.path);
      const next = box.surfJson(['handoff', 'write']);
      assert.notEqual(next.id, last.id);
      last = next;
    }
    assert.deepEqual(
      box.surfJson(['handoff', 'list']).handoffs.map(({ id }) => id),
      [last.id],
    );
  });
});

describe('deleting a handoff', () => {
  it('removes it with its marker, and refuses every other file', () => {
    const box = workspace();
    const { path, rendering } = box.surfJson(['handoff', 'write', '--format', 'notes']);
    const link = join(box.root, FOLDER, 'handoff-link.md');
    symlink(path, link);
    const others = [
      link,
      rendering,
      box.surfJson(['checkpoint']).path,
      box.write('handoff-copy.md', box.read(path)),
      box.write(`${FOLDER}/HANDOFF.md`, task('Mine')),
      box.write(`${FOLDER}/intent.md`, box.read(path)),
      join(box.root, FOLDER),
    ];
    for (const other of others) {
      assert.equal(box.surf(['handoff', 'delete', other]).status, 1, other);
      assert.ok(existsSync(other));
    }
    box.surf(['handoff', 'consume', path]);
    assert.equal(box.surf(['handoff', 'delete', path]).stdout, `Deleted ${path}\n`);
    assert.deepEqual([path, `${path}.consumed`].filter(existsSync), []);
    assert.match(box.surf(['handoff', 'delete', path]).stderr, /no such file/);
  });
});

describe("a handoff's marker", () => {
  it('does not cover a new task under the same name, nor lend it a verdict', async () => {
    const box = workspace();
    const file = box.write(`${FOLDER}/HANDOFF.md`, task('Move the login'));
    const resume = (verdict) => {
      box.install('claude', claudeReplying(verdict));
      const { approval } = JSON.parse(box.resume(file, 'claude-code', '--json').stdout);
      box.resume(file, 'claude-code', '--approve', approval);
      return box.surf(['handoff', 'list', '--all']).stdout;
    };
    assert.match(resume('HANDOFF VERIFIED'), /consumed · HANDOFF VERIFIED/);
    box.write(file, Buffer.from(`\ufeff${task('Move the login').replaceAll('\n', '\r\n')}`, 'utf16le'));
    assert.deepEqual(statesOf(box, file), ['consumed']);
    box.surf(['handoff', 'consume', file, '--undo']);
    assert.match(resume('HANDOFF REGRESSION'), /now · HANDOFF REGRESSION/);
    box.surf(['handoff', 'consume', file]);

    box.write(file, task('Move the logout'));
    assert.match(box.surf(['handoff', 'list']).stdout, /Move the logout\n {2}just now · valid/);
    assert.match(await greeting(box), /1 pending handoff[^]*HANDOFF\.md/);
    assert.match(resume('HANDOFF VERIFIED'), /Move the logout\n {2}just now · consumed · HANDOFF VERIFIED/);
  });

  for (const [kind, text] of Object.entries({ ours: undefined, 'a bare time': '2026-12-25T16:52:21Z\n', empty: '' })) {
    it(`outlasts a typo's fix, but not another handoff, when it is ${kind}`, () => {
      const box = workspace();
      const [file, other] = [box.handOff(), box.write(`${FOLDER}/handoff-other.md`, task('Move the login'))];
      box.write(file, box.read(file).replace(/^created: .*/m, 'created: "2026-01-01T00:00:00Z"'));
      for (const path of [file, other]) {
        setBack(path, 120);
        if (text === undefined) box.surf(['handoff', 'consume', path]);
        else box.write(`${path}.consumed`, text);
        setBack(`${path}.consumed`, 60);
      }
      box.write(file, box.read(file).replaceAll('totals', 'sums'));
      assert.deepEqual(statesOf(box, file, other), ['consumed', 'consumed']);
      copyFileSync(box.handOff(), file);
      box.write(other, task('Move the logout'));
      assert.deepEqual(statesOf(box, file, other), ['pending', 'pending']);
    });
  }

  it('holds when a copy of the folder wrote it just before its handoff', () => {
    const box = sandbox();
    box.write(`${FOLDER}/handoff-old.md.consumed`, '');
    assert.deepEqual(statesOf(box, box.write(`${FOLDER}/handoff-old.md`, task('Old'))), ['consumed']);
  });
});

describe('the names of handoffs', () => {
  it('are those that people use, without our other files', () => {
    const box = sandbox();
    const names = ['2027-01-04-handoff.md', 'HANDOFF.md', 'Hand-off_auth.MD', 'SessionHandover.md'];
    const stamp = '20270104-101010';
    const others = [`notes-fix-handoff-${stamp}.md`, `packet-handoff-${stamp}.md`, 'intent.md', '._HANDOFF.md'];
    for (const name of [...names, ...others, 'handoff.txt', 'checkpoints/handoff.md'])
      box.write(join(FOLDER, name), task(name));
    assert.deepEqual(
      listed(box)
        .map(({ name }) => name)
        .sort(),
      names,
    );
  });
});
