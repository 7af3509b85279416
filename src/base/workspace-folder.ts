import { existsSync, lstatSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { causeOf, SurfError } from './errors';
import { createFile, makeFolder } from './files';
import { ensureHomeFolder } from './home';
import { pathWithin } from './paths';

// A repository can ship our folder, with links, tracked files and ignore rules of its own.

export const SURFING_FOLDER = '.context-surfing';

const LARGEST_IGNORE_FILE = 64 * 1024;

/** Where `path`, which need not exist, lies in `root` once symbolic links are followed. Undefined outside it. */
function realPathWithin(root: string, path: string): string | undefined {
  try {
    let existing = path;
    while (!lstatSync(existing, { throwIfNoEntry: false }) && dirname(existing) !== existing) {
      existing = dirname(existing);
    }
    return pathWithin(realpathSync(root), join(realpathSync(existing), path.slice(existing.length)));
  } catch {
    return undefined;
  }
}

/** Whether `path`, which need not exist, stays in `root` once symbolic links are followed. */
export function staysInside(root: string, path: string): boolean {
  return realPathWithin(root, path) !== undefined;
}

/** The first symbolic link on the way from `root` down to `path`. */
export function linkOnTheWay(root: string, path: string): string | undefined {
  let place = root;
  for (const name of pathWithin(root, path)?.split('/').filter(Boolean) ?? []) {
    const stats = lstatSync((place = join(place, name)), { throwIfNoEntry: false });
    if (stats?.isSymbolicLink()) return place;
    if (!stats?.isDirectory()) break;
  }
  return undefined;
}

/**
 * Why a file of the user's must not be changed through the links on its way, if so. People link `AGENTS.md` to
 * `CLAUDE.md`, but a repository could link it to a script. `fits` judges the path from `root` that a link leads to.
 */
export function faultInLink(root: string, path: string, fits: (target: string) => boolean): string | undefined {
  const target = realPathWithin(root, path);
  if (target === undefined) return 'it leads out of the workspace';
  if (liesInGitFolder(target)) return 'it lies in .git';
  return linkOnTheWay(root, path) && !fits(target) ? `it is a link to ${JSON.stringify(target)}` : undefined;
}

export function liesInGitFolder(path: string): boolean {
  return /(?:^|\/)\.git(?:\/|$)/i.test(path);
}

/**
 * Creates the workspace's own folder, or one inside it, and makes it ignore itself. `isIgnored` is false where the
 * folder already has a `.gitignore` that lets files through, which is left as it is.
 */
export function makeSurfingFolder(root: string, subfolder = ''): { folder: string; isIgnored: boolean } {
  const top = join(root, SURFING_FOLDER);
  const folder = join(top, subfolder);
  if (!existsSync(root)) throw new SurfError(`Cannot write to ${root}: the folder is not on this machine.`);
  requireNoLink(root, folder);
  try {
    makeFolder(folder);
  } catch (error) {
    throw new SurfError(`Cannot create ${folder}: ${causeOf(error)}.`, { cause: error });
  }
  const isTopIgnored = ignoreAllIn(top);
  const needsNoOwnRule = folder === top || (isTopIgnored && !hasIgnoreFile(folder));
  return { folder, isIgnored: needsNoOwnRule ? isTopIgnored : ignoreAllIn(folder) };
}

/** Through a link, our `.gitignore` would hide the files of another folder, and our files would land among them. */
export function requireNoLink(root: string, path: string): void {
  const link = linkOnTheWay(root, path);
  if (link) throw new SurfError(`Cannot write to ${path}: ${link} is a symbolic link. Put a folder in its place.`);
}

/** A folder for logs that git ignores: in the workspace, or in our home where the workspace has no such place. */
export function ensureLogFolder(root: string, name: string): string {
  try {
    const { folder } = makeSurfingFolder(root, name);
    // A rule of its own still holds when a checkout replaces the one above it.
    if (ignoreAllIn(folder)) return folder;
  } catch {
    // A read-only workspace or a link is no reason to lose the log.
  }
  return ensureHomeFolder(name);
}

function hasIgnoreFile(folder: string): boolean {
  return lstatSync(join(folder, '.gitignore'), { throwIfNoEntry: false }) !== undefined;
}

/** Gives a folder a `.gitignore` if it has none, and says whether that ignores everything. No rule above can undo it. */
function ignoreAllIn(folder: string): boolean {
  const file = join(folder, '.gitignore');
  if (!hasIgnoreFile(folder) && createFile(file, '*\n')) return true;
  const stats = lstatSync(file);
  // Git follows no link to a `.gitignore`.
  if (!stats.isFile() || stats.size > LARGEST_IGNORE_FILE) return false;
  const rules = readFileSync(file, 'latin1').split(/\r?\n/);
  const isException = (rule: string): boolean => rule.startsWith('!') && !/^!\/?\.git(?:ignore|keep)$/.test(rule);
  return rules.lastIndexOf('*') > rules.findLastIndex(isException);
}
