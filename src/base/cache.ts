// What we keep only to be quick. Any of it may be missing, and none of it holds a secret.
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { makeFolder, replaceFile } from './files';
import { homePath } from './home';
import { parseJson } from './json';
import { fingerprint } from './text';
import { DAY } from './time';

/** The build defines this as a digest of the code that fills the cache. */
declare const READ_CODE_DIGEST: string | undefined;

export const BUILD = typeof READ_CODE_DIGEST === 'string' ? READ_CODE_DIGEST : 'source';
// Each version of the code has its own folder, so that none reads or overwrites another's entries.
const FOLDER = `read-1-${BUILD}`;
const KEPT_FOR = 30 * DAY;
/** Runs differ, so each of the first ones adds the functions that it needed to the compiled code. */
const LEARNING_RUNS = 8;

/** What `writeCache` stored under this name, or undefined when it is missing or damaged in any way. */
export function readCache<Value>(name: string): Value | undefined {
  const content = readEntry(homePath('cache', FOLDER, name));
  // The same code wrote these very bytes, which vouches for their shape.
  return content && (parseJson(content.toString()) as Value | undefined);
}

/** The value must be redacted already. */
export function writeCache(name: string, value: unknown): void {
  writeEntry(homePath('cache', FOLDER, name), Buffer.from(JSON.stringify(value)));
}

export function removeCache(name: string): void {
  rmSync(homePath('cache', FOLDER, name), { force: true });
}

/**
 * As `require`, for one of our bundles, with the code that V8 compiled for it in earlier runs. Compiling takes most
 * commands longer than their work, and Node 20 has no `enableCompileCache`.
 */
export function loadBundle<Exports>(file: string): Exports {
  const { size, ctimeMs } = statSync(file);
  const path = homePath('cache', `code-${fingerprint([file, size, ctimeMs, process.arch, process.version].join())}`);
  // The code, then one byte that counts the runs.
  const stored = readEntry(path);
  const source = `(function(module,require,__filename,__dirname){${readFileSync(file, 'utf8')}\n})`;
  const script = new Script(source, { filename: file, cachedData: stored?.subarray(0, -1) });
  const runs = script.cachedDataRejected ? 0 : (stored?.at(-1) ?? 0);
  process.once('exit', () => {
    // A run that has read nothing leaves nothing behind.
    if (runs < LEARNING_RUNS && existsSync(dirname(path)))
      writeEntry(path, Buffer.concat([script.createCachedData(), Buffer.of(runs + 1)]));
  });
  const loaded = { exports: {} as Exports };
  (script.runInThisContext() as (...variables: unknown[]) => void)(loaded, require, file, dirname(file));
  return loaded.exports;
}

/** An entry holds its content twice. In a new process, comparing the halves finds damage far sooner than a checksum. */
function readEntry(path: string): Buffer | undefined {
  try {
    const bytes = readFileSync(path);
    const content = bytes.subarray(0, bytes.length >> 1);
    return content.length > 0 && content.equals(bytes.subarray(content.length)) ? content : undefined;
  } catch {
    return undefined;
  }
}

function writeEntry(path: string, content: Buffer): void {
  try {
    makeFolder(dirname(path), 0o700);
    replaceFile(path, Buffer.concat([content, content]), { mode: 0o600, disposable: true });
  } catch {
    // A full or read-only disk only makes the next run slower.
  }
}

/** Removes the entries, and other versions' folders, that nothing has written for a month. */
export function pruneCache(now: number): void {
  for (const folder of [homePath('cache', FOLDER), homePath('cache')]) {
    try {
      for (const path of readdirSync(folder).map((name) => join(folder, name))) {
        if (now - statSync(path).mtimeMs > KEPT_FOR) rmSync(path, { recursive: true, force: true });
      }
    } catch {
      // Another process is pruning too, or there is no cache yet.
    }
  }
}
