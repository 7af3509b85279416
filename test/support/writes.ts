// Each kind of write that the product makes, and ways to run one while the disk or the process fails.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { claudeSession } from './claude-session';
import { CLI, HOOK, sandbox } from './sandbox';
import { runLauncher } from './system';

export const EARLIER_RULE = 'Keep prices in cents';
const surf = (...args) => ({ args: [CLI, ...args] });
/** Several pages long, so that a disk can fill in the middle of it. */
const AGENT_SETTINGS = JSON.stringify({ env: { NOTES: 'Mine. '.repeat(2000) } }, null, 2);

/** A workspace with things to lose: a pending and a consumed handoff, a checkpoint, a pinned rule and settings. */
export function workedIn() {
  const box = sandbox();
  const session = claudeSession(box).prompt('Build the cart.').edit('cart.ts').reply('Done.');
  const [consumed, pending] = ['One', 'Two'].map((note) => box.surfJson(['handoff', 'write', '--note', note]).path);
  box.write(join(box.home, '.context-surf/settings.json'), '{ "version": 1, "contextSurf.zones.greenUpTo": 30 }');
  const agentSettings = box.write(join(box.home, '.claude/settings.json'), AGENT_SETTINGS);
  for (const args of [['handoff', 'consume', consumed], ['checkpoint'], ['rules', 'add', EARLIER_RULE]]) {
    assert.equal(box.surf(args).status, 0);
  }
  session.prompt('Now add coupons.').edit('coupons.ts').reply('Added.');
  // So that only the cases that add to the transcript write the cache.
  assert.equal(box.surf(['status']).status, 0);
  return { box, session, consumed, pending, agentSettings };
}

export function hookCall({ box, session }, event, fields = {}) {
  const payload = { hook_event_name: event, session_id: session.id, transcript_path: session.file, cwd: box.root };
  return {
    args: [HOOK, 'claude-code'],
    input: JSON.stringify({ ...payload, ...fields }),
  };
}

export function textsIn(box, folder) {
  const path = join(box.root, '.context-surfing', folder);
  const names = readdirSync(path).filter((name) => name.endsWith('.md'));
  return names.map((name) => box.read(join(path, name))).join('\n');
}

export const pinnedRules = (box) => box.surfJson(['rules']).pinned.map(({ text }) => text);

/**
 * Each kind of write. `start` readies the workspace and returns the command, and `isDone` asserts its effect.
 * A `quiet` one must exit 0 even when it cannot write.
 */
export const WRITES = {
  'a handoff': {
    start: () => surf('handoff', 'write'),
    isDone: ({ box }) => assert.match(textsIn(box, ''), /Now add coupons/),
  },
  'the first handoff': {
    start({ box }) {
      rmSync(join(box.root, '.context-surfing'), { recursive: true });
      rmSync(join(box.home, '.context-surf/journal'), { recursive: true });
      return surf('handoff', 'write');
    },
    isDone({ box }) {
      assert.match(textsIn(box, ''), /Now add coupons/);
      assert.equal(box.read('.context-surfing/.gitignore'), '*\n');
    },
  },
  'a consume marker': {
    start: ({ pending }) => surf('handoff', 'consume', pending),
    isDone: ({ pending }) => assert.ok(existsSync(`${pending}.consumed`)),
  },
  'a checkpoint': {
    start: () => surf('checkpoint'),
    isDone: ({ box }) => assert.match(textsIn(box, 'checkpoints'), /Now add coupons/),
  },
  'a pinned rule': {
    start({ box }) {
      // The rest of the journal's last page would otherwise have room for it on any disk.
      const [journal] = readdirSync(join(box.home, '.context-surf/journal/workspaces'));
      const path = join(box.home, '.context-surf/journal/workspaces', journal);
      box.write(path, box.read(path).padEnd(4000, '\n'));
      return surf('rules', 'add', 'Never touch the migrations');
    },
    isDone: ({ box }) => assert.deepEqual(pinnedRules(box), [EARLIER_RULE, 'Never touch the migrations']),
  },
  'the settings': {
    start: () => surf('canary', 'install', '--name', 'Ada'),
    isDone: ({ box }) => assert.match(box.read(join(box.home, '.context-surf/settings.json')), /: 30,[^]*"Ada"/),
  },
  'the copy that agents run': {
    // Each of its many files takes the same three steps, and this meets each step in turn.
    stride: 7,
    start: () => surf('install', 'copilot', '--yes'),
    isDone: ({ box }) =>
      assert.match(
        runLauncher(join(box.home, '.context-surf/bin/surf'), ['status'], { cwd: box.root, env: box.env }),
        /\bt2\b/,
      ),
  },
  'an install': {
    start({ box }) {
      assert.equal(box.surf(['install', 'copilot', '--yes']).status, 0);
      return surf('install', 'claude-code', '--yes');
    },
    isDone({ box, agentSettings }) {
      assert.match(box.read(agentSettings), /surf-hook/);
      assert.equal(box.surf(['uninstall', 'claude-code', '--yes']).status, 0);
      assert.equal(box.read(agentSettings), AGENT_SETTINGS);
    },
  },
  'an uninstall': {
    start({ box }) {
      assert.equal(box.surf(['install', 'claude-code', '--yes']).status, 0);
      return surf('uninstall', 'claude-code', '--yes');
    },
    isDone({ box, agentSettings }) {
      assert.equal(box.read(agentSettings), AGENT_SETTINGS);
      assert.ok(!existsSync(join(box.home, '.claude.json')));
    },
  },
  'a block in an instruction file': {
    start({ box }) {
      box.write('CLAUDE.md', 'Mine.\n'.repeat(2000));
      return surf('mode', '--add-instructions', 'CLAUDE.md');
    },
    isDone: ({ box }) => assert.match(box.read('CLAUDE.md'), /^(Mine\.\n){2000}\n<!-- context-surf/),
  },
  'the session log': {
    start({ box }) {
      assert.equal(box.surf(['mode', 'on']).status, 0);
      return surf('log');
    },
    isDone: ({ box }) => assert.match(box.read('session.log'), /coupons/),
  },
  'the cache': {
    quiet: true,
    start({ session }) {
      session.turn('Now add tax.');
      return surf('status');
    },
    isDone: ({ box }) => assert.match(box.surf(['status']).stdout, /\bt3\b/),
  },
  "a hook's checkpoint and journal": {
    quiet: true,
    start(work) {
      work.session.compact();
      return hookCall(work, 'SessionStart', { source: 'compact' });
    },
    isDone: ({ box }) => assert.match(textsIn(box, 'checkpoints'), /Now add coupons/),
  },
};

// Ways to run a bundle in a sandbox while something goes wrong. Each returns `{ status, signal, stdout, stderr }`.

const UNSHARE = ['unshare', process.getuid?.() === 0 ? '-m' : '-rm'];
const PAGE = 4096;

/** `command` is `{ args, input }`, where `args` are Node's. */
export function runBundle(box, { args, input }, { prefix = [], env = {} } = {}) {
  const [program, ...rest] = [...prefix, process.execPath, ...args];
  return spawnSync(program, rest, { cwd: box.root, env: { ...box.env, ...env }, input, encoding: 'utf8' });
}

export function runCut(box, command, how, point) {
  const args = ['--require', join(__dirname, 'cut-write.cjs'), ...command.args];
  return runBundle(box, { ...command, args }, { env: { SURF_TEST_CUT: `${how}:${point}` } });
}

let mountsWork;

/** Mounts are private to the one command. Where the system allows none, the error is injected instead. */
export function canMount(box) {
  const script = 'mount -t tmpfs none "$0" && mount --bind "$0" "$0" && mount -o remount,bind,ro "$0"';
  return (mountsWork ??=
    process.platform === 'linux' && spawnSync(UNSHARE[0], [UNSHARE[1], 'sh', '-c', script, box.base]).status === 0);
}

const ON_FULL_DISK = `
  mount -t tmpfs -o size=16m none "$BASE" && cp -a "$COPY/." "$BASE" && cd "$WORKSPACE" || exit 99
  head -c "$ROOM" /dev/zero >"$BASE/room"; cat /dev/zero >"$BASE/filler" 2>/dev/null; rm "$BASE/room"
  "$@"; status=$?
  rm -rf "$BASE/filler" "$COPY" && cp -a "$BASE" "$COPY" && exit $status`;

/** On a real file system that has `pages` of 4 KB left. */
export function runOnFullDisk(box, command, pages) {
  if (!canMount(box)) return runCut(box, command, 'ENOSPC', pages + 1);
  const saved = saveState(box);
  const env = { BASE: box.base, COPY: saved.folder, WORKSPACE: box.root, ROOM: String(pages * PAGE) };
  const result = runBundle(box, command, { prefix: [...UNSHARE, 'sh', '-c', ON_FULL_DISK, 'sh'], env });
  saved.restore();
  rmSync(saved.folder, { recursive: true });
  return result;
}

export function runReadOnly(box, command) {
  if (!canMount(box)) return runCut(box, command, 'EROFS', 1);
  const script = 'mount --bind "$BASE" "$BASE" && mount -o remount,bind,ro "$BASE" && cd "$WORKSPACE" && exec "$@"';
  const env = { BASE: box.base, WORKSPACE: box.root };
  return runBundle(box, command, { prefix: [...UNSHARE, 'sh', '-c', script, 'sh'], env });
}

/** As in an agent's sandbox: all is read-only, the home folder and `.git` too, but the workspace. Linux only. */
export function runSandboxed(box, command) {
  const script = `
    for path in "$BASE" "$WORKSPACE" "$WORKSPACE/.git"; do mount --bind "$path" "$path" || exit 99; done
    mount -o remount,bind,ro "$BASE" && mount -o remount,bind,ro "$WORKSPACE/.git" && cd "$WORKSPACE" && exec "$@"`;
  const env = { BASE: box.base, WORKSPACE: box.root };
  return runBundle(box, command, { prefix: [...UNSHARE, 'sh', '-c', script, 'sh'], env });
}

export function saveState(box) {
  const folder = mkdtempSync(`${box.base}-saved-`);
  const options = { recursive: true, preserveTimestamps: true };
  cpSync(box.base, folder, options);
  function restore() {
    rmSync(box.base, { recursive: true });
    cpSync(folder, box.base, options);
  }
  return { folder, restore };
}

/** The bytes of every file in the sandbox, by relative path with slashes. */
export function filesOf(box) {
  const files = readdirSync(box.base, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map(({ parentPath, name }) => join(parentPath, name));
  return new Map(paths.map((path) => [relative(box.base, path).replaceAll(sep, '/'), readFileSync(path)]));
}
