// Reads text files, and writes files in one step.
import {
  chmodSync,
  chownSync,
  closeSync,
  existsSync,
  fsyncSync,
  linkSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  unlinkSync,
  writeFileSync,
  type Stats,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { attempt, causeOf, errorCode, SurfError } from './errors';

export const MEGABYTE = 1024 * 1024;
const DRAFT_SUFFIX = '.surf.tmp';
/** No write takes this long, so an older draft is what a killed process left. */
const ABANDONED_AFTER_MS = 10 * 60_000;
/** How long a write waits for another program to close the file. What can be rebuilt is not worth a long wait. */
const PATIENCE_MS = { kept: 10_000, disposable: 500 };

interface WriteOptions {
  mode?: number;
  /** The file whose mode and owner the new one takes over. */
  like?: Stats;
  /** Skips the flush to disk, for what can be rebuilt. */
  disposable?: boolean;
}

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

/** False too for what cannot be looked at. */
export function isFolder(path: string): boolean {
  return attempt(() => statSync(path).isDirectory()) ?? false;
}

/** A text file in any encoding that editors save. Throws a `SurfError` that names the file and the cause. */
export function readText(path: string, limit = 8 * MEGABYTE): string {
  const text = readTextIfPresent(path, limit);
  if (text === undefined) throw new SurfError(`Cannot read ${path}: no such file.`);
  return text;
}

/** As `readText`, but a missing file is undefined. */
export function readTextIfPresent(path: string, limit = 8 * MEGABYTE): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return undefined;
    // Reading a pipe or a device could wait for ever.
    if (!stats.isFile()) throw new Error(stats.isDirectory() ? 'it is a folder' : 'it is not a regular file');
    if (stats.size > limit) throw new Error(`it is larger than the limit of ${+(limit / MEGABYTE).toFixed(2)} MB`);
    const text = decodeText(readFileSync(path));
    if (looksBinary(text)) throw new Error('it holds binary data');
    return text;
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw new SurfError(`Cannot read ${path}: ${causeOf(error)}.`, { cause: error });
  }
}

/** A file's first bytes. The rest is never read. */
export function readStart(path: string, length: number): Buffer {
  const descriptor = openSync(path, 'r');
  try {
    const bytes = Buffer.alloc(length);
    return bytes.subarray(0, readSync(descriptor, bytes));
  } finally {
    closeSync(descriptor);
  }
}

/** A text that changes whenever the file does. It is empty for one that is missing or cannot be looked at. */
export function stampText(path: string): string {
  const stats = attempt(() => statSync(path, { throwIfNoEntry: false }));
  return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs}` : '';
}

/** Bytes as text without a byte order mark, with `\n` line ends. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes).replace(/\r\n?/g, '\n');
}

/** The encoding that a byte order mark names, UTF-8 without one. */
export function encodingOf(head: Uint8Array): Encoding {
  return getBOMEncoding(head) ?? 'utf-8';
}

export function looksBinary(text: string): boolean {
  return text.includes('\0');
}

/** Creates a folder and those above it. Node's recursive form alone reports a full or read-only disk as ENOENT. */
export function makeFolder(path: string, mode?: number): void {
  try {
    mkdirSync(path, { recursive: true, mode });
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') throw error;
    let highest = path;
    while (!existsSync(dirname(highest)) && dirname(highest) !== highest) highest = dirname(highest);
    // This fails with the true cause.
    mkdirSync(highest, { mode });
    throw error;
  }
}

/**
 * Replaces a file of ours in one step: a reader, or a crash, sees the old content or the new.
 * A symbolic link is replaced too, so that a cloned repository cannot steer the write out of the workspace.
 */
export function replaceFile(path: string, content: string | Uint8Array, options: WriteOptions = {}): void {
  publish(path, content, options, (draft) => {
    if (options.like) copyPermissions(options.like, draft);
    renameOver(draft, path, options.disposable);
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
function renameOver(draft: string, path: string, isDisposable = false): void {
  const patience = isDisposable ? PATIENCE_MS.disposable : PATIENCE_MS.kept;
  for (let waited = 0, pause = 10; ; waited += pause, pause = Math.min(2 * pause, 200)) {
    try {
      return renameSync(draft, path);
    } catch (error) {
      if (!mayBeHeldOpen(error, path)) throw error;
      if (waited >= patience) throw new Error('another program holds it open, or forbids the change', { cause: error });
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
}

/** A folder and a read-only file give the same errors, and no wait helps there. */
function mayBeHeldOpen(error: unknown, path: string): boolean {
  if (process.platform !== 'win32' || !/^E(PERM|ACCES|BUSY)$/.test(errorCode(error) ?? '')) return false;
  const stats = attempt(() => lstatSync(path));
  return !stats || (!stats.isDirectory() && (stats.mode & 0o200) !== 0);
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

/** `atomically` would take a short write for a whole one, so that a nearly full disk would truncate the file. */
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
    if (created && existsSync(draft)) unlinkSync(draft);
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
