import { readFileSync } from 'node:fs';
import { replaceFile } from './files';

// A cache file holds its content twice. Comparing the halves finds damage far quicker than a checksum would
// in a process that has only just started.

/** Undefined when the file is missing or damaged. */
export function readCacheFile(path: string): Buffer | undefined {
  try {
    const bytes = readFileSync(path);
    const content = bytes.subarray(0, bytes.length >> 1);
    return content.length > 0 && content.equals(bytes.subarray(content.length)) ? content : undefined;
  } catch {
    return undefined;
  }
}

/** Never throws: a full or read-only disk only makes the next run slower. */
export function writeCacheFile(path: string, content: Buffer): void {
  try {
    replaceFile(path, Buffer.concat([content, content]), { mode: 0o600, disposable: true });
  } catch {
    // Whatever was there before is still whole.
  }
}
