import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { causeOf, SurfError } from '../text/errors';
import { isInside } from '../text/paths';
import { makeFolder } from './make-folder';
import { createFile } from './write-file';

export const SURFING_FOLDER = '.context-surfing';

/** Whether `path`, which need not exist, stays in `root` once symbolic links are followed. */
export function staysInside(root: string, path: string): boolean {
  try {
    let existing = path;
    while (!lstatSync(existing, { throwIfNoEntry: false }) && dirname(existing) !== existing) {
      existing = dirname(existing);
    }
    return isInside(realpathSync(root), realpathSync(existing));
  } catch {
    return false;
  }
}

/** Creates the workspace's own folder, or one inside it. It ignores itself, so `git status` stays as it was. */
export function ensureSurfingFolder(root: string, ...parts: string[]): string {
  const folder = join(root, SURFING_FOLDER, ...parts);
  if (!existsSync(root)) throw new SurfError(`Cannot write to ${root}: the folder is not on this machine.`);
  if (!staysInside(root, folder)) {
    throw new SurfError(`Cannot write to ${folder}: it is no folder of the workspace, or a link that leads out of it.`);
  }
  try {
    makeFolder(folder);
  } catch (error) {
    throw new SurfError(`Cannot create ${folder}: ${causeOf(error)}.`, { cause: error });
  }
  const ignore = join(root, SURFING_FOLDER, '.gitignore');
  if (!existsSync(ignore)) createFile(ignore, '*\n');
  return folder;
}
