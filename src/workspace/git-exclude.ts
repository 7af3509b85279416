import { appendFileSync, existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { makeFolder } from '../storage/make-folder';
import { readTextIfPresent } from '../storage/read-text';
import { SURFING_FOLDER } from '../storage/surfing-folder';
import { SurfError } from '../text/errors';
import { isInside } from '../text/paths';
import { gitSync } from './git';

// `info/exclude` belongs to one clone, so a rule there changes no file that git tracks.

/** The names of the files that git tracks directly in a folder. */
export function trackedIn(folder: string): string[] {
  if (!isInRepository(folder)) return [];
  return gitSync(folder, 'ls-files', '-z', '--', ':(glob)*').stdout.split('\0').filter(Boolean);
}

export function requireUntracked(path: string): void {
  // Where the file system ignores case, git may know the file under another spelling.
  const name = basename(path);
  const isSame = (other: string): boolean =>
    other === name || (other.toLowerCase() === name.toLowerCase() && existsSync(path));
  if (trackedIn(dirname(path)).some(isSame)) throw new SurfError('git tracks it');
}

/**
 * Makes git ignore a file of the workspace whose folder exists, and returns the sentence that says so; none outside
 * a repository. Throws the cause when writing the file would show in `git status`.
 */
export function hideFromGit(root: string, path: string): string | undefined {
  if (!isInRepository(dirname(path))) return undefined;
  requireUntracked(path);
  // The second is the draft of an atomic write, which a `git status` at that moment would see.
  const filePatterns = (prefix: string, name: string): string[] => [
    literal(prefix + name),
    `${literal(`${prefix}.${name.slice(0, 60)}`)}.*.tmp`,
  ];
  if (!isKeptVisible(path)) return exclude(path, filePatterns);
  // A `.gitignore` outranks `info/exclude`, but git reads none inside a folder that is excluded.
  const ours = join(root, SURFING_FOLDER);
  if (isInside(ours, path) && !isKeptVisible(ours) && !showsUntrackedFiles(ours)) {
    return exclude(ours, (prefix, name) => [`${literal(prefix + name)}/`]);
  }
  throw new SurfError('a .gitignore rule keeps git from ignoring it');
}

function exclude(path: string, patternsFor: (prefix: string, name: string) => string[]): string | undefined {
  const [folder, name] = [dirname(path), basename(path)];
  const found = gitSync(folder, 'rev-parse', '--git-path', 'info/exclude', '--show-prefix');
  if (/not a git repository/.test(found.stderr)) return undefined;
  if (!found.ok) throw new SurfError(`git failed: ${found.stderr.split('\n')[0]}`);
  const [excludeFile = '', prefix = '', ...rest] = found.stdout.split(/\r?\n/);
  // What followed the line break would be a rule of its own.
  if (rest.length > 1 || /[\r\n]/.test(name)) throw new SurfError('its path holds a line break');
  const file = resolve(folder, excludeFile);
  const before = readTextIfPresent(file) ?? '';
  const patterns = patternsFor(prefix, name).map((pattern) => `/${pattern}`);
  const missing = patterns.filter((pattern) => !before.split('\n').includes(pattern));
  if (missing.length > 0) {
    makeFolder(dirname(file));
    appendFileSync(file, `${before === '' || before.endsWith('\n') ? '' : '\n'}${missing.join('\n')}\n`);
  }
  if (!decidingRule(path) || isKeptVisible(path)) throw new SurfError('git does not ignore it');
  const state = missing.length > 0 ? `Added ${prefix}${name} to` : `${prefix}${name} is listed in`;
  return `${state} ${file}, so git status stays clean.`;
}

function literal(text: string): string {
  return text.replace(/[\\*?[]/g, '\\$&');
}

/** The ignore rule that has the last word on a path, such as `*.log` or `!session.log`. */
function decidingRule(path: string): string | undefined {
  const { stdout } = gitSync(dirname(path), 'check-ignore', '--verbose', '--no-index', '--', `./${basename(path)}`);
  return /:\d+:(.*)\t/.exec(stdout)?.[1];
}

function isKeptVisible(path: string): boolean {
  return decidingRule(path)?.startsWith('!') ?? false;
}

function showsUntrackedFiles(folder: string): boolean {
  return gitSync(folder, 'ls-files', '--others', '--exclude-standard').stdout !== '';
}

function isInRepository(folder: string): boolean {
  return existsSync(join(folder, '.git')) || (dirname(folder) !== folder && isInRepository(dirname(folder)));
}
