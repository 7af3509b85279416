import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readCacheFile, writeCacheFile } from '../base/cache-file';
import { ensureHomeFolder, homePath } from '../base/home';
import { parseJson, unicodeEscape } from '../base/json';
import { DAY } from '../base/time';

/** The build defines this as a digest of the code that fills the cache. */
declare const READ_CODE_DIGEST: string | undefined;

export const BUILD = typeof READ_CODE_DIGEST === 'string' ? READ_CODE_DIGEST : 'source';
// Each version of the code has its own folder, so that none reads or overwrites another's entries.
const FOLDER = `read-1-${BUILD}`;
const KEPT_FOR = 30 * DAY;

/** What `writeCache` stored under this name, or undefined when it is missing or damaged in any way. */
export function readCache<Value>(name: string): Value | undefined {
  const content = readCacheFile(homePath('cache', FOLDER, name));
  // The same code wrote these very bytes, which vouches for their shape.
  return content && (parseJson(content.toString('latin1')) as Value | undefined);
}

/** The value must be redacted already. Never throws: without a cache, reading is only slower. */
export function writeCache(name: string, value: unknown): void {
  try {
    writeCacheFile(join(ensureHomeFolder('cache', FOLDER), name), Buffer.from(asciiJson(value), 'latin1'));
  } catch {
    // A home that cannot be written must not keep the status from answering.
  }
}

export function removeCache(name: string): void {
  rmSync(homePath('cache', FOLDER, name), { force: true });
}

/** ASCII is read back without decoding. */
function asciiJson(value: unknown): string {
  return JSON.stringify(value).replace(/[\u0080-\uffff]/g, unicodeEscape);
}

/** Removes the entries, and other versions' folders, that nothing has written for a month. */
export function pruneCache(now: number): void {
  for (const folder of [homePath('cache', FOLDER), homePath('cache', 'prompts'), homePath('cache')]) {
    try {
      for (const path of readdirSync(folder).map((name) => join(folder, name))) {
        if (now - statSync(path).mtimeMs > KEPT_FOR) rmSync(path, { recursive: true, force: true });
      }
    } catch {
      // Another process is pruning too, or there is no cache yet.
    }
  }
}
