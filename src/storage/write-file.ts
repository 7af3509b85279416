import {
  chmodSync,
  chownSync,
  closeSync,
  existsSync,
  fsyncSync,
  linkSync,
  lstatSync,
  openSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { causeOf, errorCode, SurfError } from '../text/errors';
import { makeFolder } from './make-folder';

// Not `atomically`: it takes a short write for a whole one, so a nearly full disk would truncate the file.

const DRAFT_SUFFIX = '.surf.tmp';
/** No write takes this long, so an older draft is what a killed process left. */
const ABANDONED_AFTER_MS = 10 * 60_000;
const RENAME_ATTEMPTS = 20;

export interface WriteOptions {
  mode?: number;
  /** Skips the flush to disk, for what can be rebuilt. */
  disposable?: boolean;
}

/**
 * Replaces a file of ours in one step: a reader, or a crash, sees the old content or the new.
 * A symbolic link is replaced too, so that a cloned repository cannot steer the write out of the workspace.
 */
export function replaceFile(path: string, content: string | Uint8Array, options: WriteOptions = {}): void {
  publish(path, content, options, (draft) => renameOver(draft, path));
}

/** As `replaceFile`, for a file of the user's: it writes through a symbolic link, and keeps the mode and owner. */
export function replaceUsersFile(path: string, content: Uint8Array, modeIfNew = 0o666): void {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) makeFolder(dirname(path));
  const target = stats ? realpathSync(path) : path;
  publish(target, content, { mode: stats ? 0o600 : modeIfNew }, (draft) => {
    if (stats) copyPermissions(stats, draft);
    renameOver(draft, target);
  });
}

function copyPermissions({ mode, uid, gid }: Stats, draft: string): void {
  for (const copy of [() => chownSync(draft, uid, gid), () => chmodSync(draft, mode)]) {
    try {
      copy();
    } catch {
      // Only root can give a file away, and some file systems have no modes.
    }
  }
}

/** Windows refuses while a reader or a virus scanner has the file open. */
function renameOver(draft: string, path: string): void {
  for (let attempt = 1; ; attempt++) {
    try {
      return renameSync(draft, path);
    } catch (error) {
      const isBusy = process.platform === 'win32' && /^E(PERM|ACCES|BUSY)$/.test(errorCode(error) ?? '');
      if (!isBusy || attempt === RENAME_ATTEMPTS) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 25);
    }
  }
}

/** Creates a file whole, or returns false when the name is taken. Of two writers exactly one wins. */
export function createFile(path: string, content: string | Uint8Array, options: WriteOptions = {}): boolean {
  return publish(path, content, options, (draft) => {
    try {
      linkSync(draft, path);
      return true;
    } catch (error) {
      return errorCode(error) === 'EEXIST' ? false : claimThenRename(draft, path);
    }
  });
}

/** For file systems without hard links. */
function claimThenRename(draft: string, path: string): boolean {
  try {
    closeSync(openSync(path, 'wx'));
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    throw error;
  }
  try {
    renameOver(draft, path);
  } catch (error) {
    rmSync(path, { force: true });
    throw error;
  }
  return true;
}

function publish<Result>(
  path: string,
  content: string | Uint8Array,
  { mode = 0o644, disposable = false }: WriteOptions,
  place: (draft: string) => Result,
): Result {
  const unique = `${process.pid}-${Math.random().toString(36).slice(2, 8)}`;
  const draft = join(dirname(path), `.${basename(path).slice(0, 60)}.${unique}${DRAFT_SUFFIX}`);
  // The cache's folder can hold thousands of files, and is pruned as a whole.
  if (!disposable) removeAbandonedDrafts(dirname(path));
  let created = false;
  try {
    const descriptor = openSync(draft, 'wx', mode);
    created = true;
    try {
      writeFileSync(descriptor, content);
      if (!disposable) fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    return place(draft);
  } catch (error) {
    throw new SurfError(`Cannot write ${path}: ${causeOf(error)}.`, { cause: error });
  } finally {
    // Asking first spares the hook loading `rmSync`'s module when the draft was renamed.
    if (created && existsSync(draft)) rmSync(draft, { force: true });
  }
}

function removeAbandonedDrafts(folder: string): void {
  try {
    for (const name of readdirSync(folder).filter((entry) => entry.startsWith('.') && entry.endsWith(DRAFT_SUFFIX))) {
      const draft = join(folder, name);
      if (Date.now() - lstatSync(draft).mtimeMs > ABANDONED_AFTER_MS) rmSync(draft);
    }
  } catch {
    // Another process was quicker, or the write that follows will name the cause.
  }
}
