import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { lstat, readlink } from 'node:fs/promises';
import { GONE } from '../handoff/identity';
import { errorCode } from '../text/errors';
import { MEGABYTE } from '../storage/read-text';

/** Beyond this, a file is known by its size, its time and its two ends, so that a handoff never waits on it. */
export const LARGEST_HASHED = 256 * MEGABYTE;

export function hashText(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 16);
}

/** A checksum of what is at `path`. A symbolic link is its target's name, and is not followed. */
export async function hashContent(path: string): Promise<string> {
  try {
    const stats = await lstat(path);
    if (stats.isSymbolicLink()) return hashText(`link ${await readlink(path)}`);
    if (!stats.isFile()) return 'no file';
    const hash = createHash('sha256');
    const isHuge = stats.size > LARGEST_HASHED;
    if (isHuge) hash.update(`${stats.size} ${stats.mtimeMs}`);
    for (const range of isHuge ? [{ end: MEGABYTE }, { start: stats.size - MEGABYTE }] : [{}]) {
      for await (const chunk of createReadStream(path, range)) hash.update(chunk as Buffer);
    }
    return hash.digest('hex').slice(0, 16);
  } catch (error) {
    const code = errorCode(error);
    return code === 'ENOENT' || code === 'ENOTDIR' ? GONE : `unreadable (${code})`;
  }
}
