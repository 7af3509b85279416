import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { errorCode } from '../text/errors';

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
