import { readFileSync, statSync } from 'node:fs';
import { decodeText, looksBinary } from '../text/decode';
import { causeOf, errorCode, SurfError } from '../text/errors';

export const MEGABYTE = 1024 * 1024;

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
