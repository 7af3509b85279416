import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { isInside } from './paths';
import { SURFING_FOLDER } from './workspace-folder';

// Read from the `.git` files, because starting git would cost more than a whole hook call may.

const LONGEST_POINTER = 8192;

/** `path` with its links resolved as far as it exists. Another system's path stays as it is. */
export function realPath(path: string): string {
  if (!isAbsolute(path)) return path;
  const missing: string[] = [];
  for (let known = path; dirname(known) !== known && missing.length < 64; known = dirname(known)) {
    try {
      return join(realpathSync.native(spellingOnDisk(known)), ...missing);
    } catch {
      missing.unshift(basename(known));
    }
  }
  return path;
}

/** macOS hands out an accented name in either Unicode form, and a copy on another system keeps only one. */
function spellingOnDisk(path: string): string {
  if (/^[ -~]*$/.test(path)) return path;
  return [path, path.normalize('NFC'), path.normalize('NFD')].find(existsSync) ?? path;
}

/** The real path of the workspace that `folder` lies in: its checkout, or else the folder itself. */
export function workspaceRoot(folder: string): string {
  const start = realPath(resolve(folder));
  return checkoutOf(start) ?? start;
}

/** The nearest folder, from a real path upwards, that has a `.git` or a handoff folder. */
export function checkoutOf(folder: string): string | undefined {
  // A repository of dotfiles does not make one workspace of everything in the home folder.
  const ceilings = [homedir(), tmpdir()].map(realPath);
  for (let current = folder; !ceilings.includes(current) && dirname(current) !== current; current = dirname(current)) {
    if (existsSync(join(current, '.git')) || existsSync(join(current, SURFING_FOLDER))) return current;
  }
  return undefined;
}

/** The real paths of the linked worktrees that were made from the checkout at `root`. */
export function worktreesOf(root: string): string[] {
  const list = join(gitFolderOf(root), 'worktrees');
  try {
    return readdirSync(list).flatMap((name) => {
      const gitFile = pointerIn(join(list, name, 'gitdir'));
      // Only a worktree that points back counts: an unpacked archive could name any folder here.
      const back = gitFile && pointerIn(gitFile);
      return back && realPath(back) === realPath(join(list, name)) ? [realPath(dirname(gitFile))] : [];
    });
  } catch {
    return [];
  }
}

/** The checkout that holds `folder`, if that is `root`'s own or another worktree of the same repository. */
export function relatedCheckout(root: string, folder: string): string | undefined {
  if (!isAbsolute(folder)) return undefined;
  const gitFolder = pointerIn(join(root, '.git'));
  const common = gitFolder && pointerIn(join(gitFolder, 'commondir'));
  const main = common && basename(common) === '.git' ? realPath(dirname(common)) : root;
  const linked = worktreesOf(main);
  const checkouts = main === root || linked.includes(root) ? [main, ...linked] : [root];
  const place = realPath(folder);
  return checkouts.sort((one, other) => other.length - one.length).find((checkout) => isInside(checkout, place));
}

/** The branch of the checkout at `root`. Undefined without one, and where HEAD is detached. */
export function branchAt(root: string): string | undefined {
  const head = shortFile(join(gitFolderOf(root), 'HEAD'));
  // With the reftable format, this file names a branch that cannot exist.
  return /^ref: refs\/heads\/(?!\.invalid)([^\s\p{C}]+)/u.exec(head ?? '')?.[1];
}

/** Whether git may track a file whose path holds `name`, given in lower case. True when the index does not tell. */
export function mayBeTracked(root: string, name: string): boolean {
  const gitFolder = gitFolderOf(root);
  try {
    const index = readFileSync(join(gitFolder, 'index'), 'latin1');
    // Version 4 shortens the paths, and a split index keeps them in another file.
    const isPlain = index.charCodeAt(7) < 4 && !readdirSync(gitFolder).some((file) => file.startsWith('sharedindex.'));
    return !isPlain || index.toLowerCase().includes(name);
  } catch {
    return existsSync(join(gitFolder, 'index'));
  }
}

function gitFolderOf(root: string): string {
  return pointerIn(join(root, '.git')) ?? join(root, '.git');
}

/** The path that a `.git` or `gitdir` file holds. */
function pointerIn(file: string): string | undefined {
  const target = shortFile(file)?.replace(/^gitdir:/, '');
  return target === undefined ? undefined : resolve(dirname(file), target.trim());
}

function shortFile(file: string): string | undefined {
  try {
    const stats = statSync(file);
    return stats.isFile() && stats.size <= LONGEST_POINTER ? readFileSync(file, 'utf8') : undefined;
  } catch {
    return undefined;
  }
}
