// Finds a workspace and its worktrees from the `.git` files, without starting git, and makes our folder in it.
// A repository can ship that folder, with links, tracked files and ignore rules of its own.
import { existsSync, lstatSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { attempt, causeOf, SurfError } from './errors';
import { createFile, makeFolder } from './files';
import { ensureHomeFolder } from './home';
import { isInside, pathWithin } from './paths';

export const SURFING_FOLDER = '.context-surfing';

const LONGEST_POINTER = 8192;
const LARGEST_IGNORE_FILE = 64 * 1024;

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
  return linkedTo(gitFolderOf(root));
}

/** The folder that changes when the repository gets or loses a worktree. */
export function worktreeListOf(root: string): string {
  return join(linkOf(root)?.common ?? gitFolderOf(root), 'worktrees');
}

function linkedTo(gitFolder: string): string[] {
  const list = join(gitFolder, 'worktrees');
  return (attempt(() => readdirSync(list)) ?? []).flatMap((name) => {
    const gitFile = pointerIn(join(list, name, 'gitdir'));
    // Only a worktree that points back counts: an unpacked archive could name any folder here.
    return gitFile && leadsTo(gitFile, join(list, name)) ? [realPath(dirname(gitFile))] : [];
  });
}

function leadsTo(pointer: string, path: string): boolean {
  const target = pointerIn(pointer);
  return target !== undefined && realPath(target) === realPath(path);
}

/** For a linked worktree, its own folder in the repository and the one that all share. Git must know of it. */
function linkOf(root: string): { own: string; common: string } | undefined {
  const own = pointerIn(join(root, '.git'));
  const common = own && pointerIn(join(own, 'commondir'));
  if (!common || realPath(dirname(own)) !== realPath(join(common, 'worktrees'))) return undefined;
  return leadsTo(join(own, 'gitdir'), join(root, '.git')) ? { own, common: realPath(common) } : undefined;
}

/** Tells a linked worktree from any other, also from a later one in the same place. Undefined for any other folder. */
export function worktreeIdOf(root: string): string | undefined {
  const own = linkOf(root)?.own;
  return own && attempt(() => `${basename(own)} ${statSync(join(own, 'commondir')).mtimeMs}`);
}

/**
 * The one path that stands for all worktrees of a repository: its main checkout, or the git folder of a bare repository
 * or a submodule. A folder outside git stands for itself.
 */
export function repositoryOf(root: string): string {
  const common = linkOf(root)?.common;
  if (common) return basename(common) === '.git' ? dirname(common) : common;
  const apart = pointerIn(join(root, '.git'));
  // A `.git` file that names another checkout's git folder does not make this folder a part of that repository.
  return apart && basename(apart) !== '.git' && !existsSync(join(apart, 'commondir')) ? realPath(apart) : root;
}

/** Every checkout of the repository, `root` among them. The main one is first, where there is one. */
export function checkoutsOf(root: string): string[] {
  const repository = repositoryOf(root);
  const isCheckout = existsSync(join(repository, '.git'));
  // A submodule's git folder names its checkout.
  const named = isCheckout ? '.' : /^\s*worktree = (.+)$/m.exec(shortFile(join(repository, 'config')) ?? '')?.[1];
  const main = named === undefined ? [] : [realPath(resolve(repository, named.trim()))];
  const linked = linkedTo(isCheckout ? join(repository, '.git') : repository);
  return [...new Set([...main.filter((folder) => repositoryOf(folder) === repository), ...linked, root])];
}

/** The checkout that holds `folder`, if that is `root`'s own or another worktree of the same repository. */
export function relatedCheckout(root: string, folder: string): string | undefined {
  if (!isAbsolute(folder)) return undefined;
  const place = realPath(folder);
  return checkoutsOf(root)
    .sort((one, other) => other.length - one.length)
    .find((checkout) => isInside(checkout, place));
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
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= LONGEST_POINTER ? readFileSync(file, 'utf8') : undefined;
  } catch {
    return undefined;
  }
}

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
