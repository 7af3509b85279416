import { lstatSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describeError, SurfError } from './errors';
import type * as GitExclude from './git';
import { makeSurfingFolder } from './workspace-folder';

// Our files in a workspace never show in `git status`. The hook writes some, so git is asked only where there is doubt.

/** Loaded on use, since the module that starts programs costs a hook call milliseconds. */
export function gitExclude(): typeof GitExclude {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- the unit tests' loader cannot follow `import()`
  return require('./git') as typeof GitExclude;
}

/** The path for a file in our folder, which git ignores and does not track. Throws where that cannot be had. */
export function ownFilePath(root: string, name: string, subfolder = ''): string {
  const { folder, isIgnored } = makeSurfingFolder(root, subfolder);
  const path = join(folder, name);
  try {
    if (!isIgnored) gitExclude().hideFromGit(root, path);
    else if (lstatSync(path, { throwIfNoEntry: false })) gitExclude().requireUntracked(path);
    return path;
  } catch (error) {
    throw new SurfError(`Cannot write ${path} without changing git status: ${describeError(error)}.`, { cause: error });
  }
}

/** Removes old logs from a folder, but none that git tracks. */
export function removeOldLogs(folder: string, names: string[]): void {
  // We write them for the user alone, which a checkout does not.
  const mayBeShipped = (name: string): boolean =>
    ((lstatSync(join(folder, name), { throwIfNoEntry: false })?.mode ?? 0) & 0o077) !== 0;
  const tracked = names.some(mayBeShipped) ? gitExclude().trackedIn(folder) : [];
  for (const name of names) if (!tracked.includes(name)) rmSync(join(folder, name), { force: true });
}
