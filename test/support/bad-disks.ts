// Ways to run a bundle in a sandbox while something goes wrong. Each returns `{ status, signal, stdout, stderr }`.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';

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
function canMount(box) {
  const script = 'mount -t tmpfs none "$0" && mount --bind "$0" "$0" && mount -o remount,bind,ro "$0"';
  return (mountsWork ??= spawnSync(UNSHARE[0], [UNSHARE[1], 'sh', '-c', script, box.base]).status === 0);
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

/** The bytes of every file in the sandbox, by relative path. */
export function filesOf(box) {
  const files = readdirSync(box.base, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map(({ parentPath, name }) => join(parentPath, name));
  return new Map(paths.map((path) => [relative(box.base, path), readFileSync(path)]));
}
