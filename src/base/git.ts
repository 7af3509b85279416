// Asks git without changing anything, and keeps our own files out of `git status`.
import type { SpawnSyncOptionsWithStringEncoding } from 'node:child_process';
import { appendFileSync, existsSync, lstatSync, rmSync } from 'node:fs';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import { describeError, errorCode, SurfError } from './errors';
import { makeFolder, readTextIfPresent } from './files';
import { isInside } from './paths';
import { childEnvironment, findProgram, pathOutsideWorkspace } from './programs';
import { SECOND } from './time';
import { makeSurfingFolder, SURFING_FOLDER } from './workspace';

// A repository's own configuration can name programs for git to run, and a clone can hold a bare repository with such
// a configuration. `status` would rewrite the index.
const READ_ONLY = ['--no-optional-locks', '-c', 'core.fsmonitor=false', '-c', 'safe.bareRepository=explicit'];
const REDIRECTING = ['DIR', 'WORK_TREE', 'INDEX_FILE', 'COMMON_DIR', 'OBJECT_DIRECTORY', 'PREFIX', 'LITERAL_PATHSPECS'];
const TIMEOUT_SECONDS = 60;

/** Loading this module takes 4 ms, and most writes of our files never need to ask git. */
const childProcess = () => process.getBuiltinModule('node:child_process');

interface GitResult {
  ok: boolean;
  stdout: string;
  stderr: string;
}

/** Runs git without its optional writes. Rejects when git is missing or gives no answer. */
export function git(folder: string, ...args: string[]): Promise<GitResult> {
  return new Promise((resolve, reject) => {
    const { program, options } = gitIn(folder);
    childProcess().execFile(program, [...READ_ONLY, ...args], options, (error, stdout, stderr) => {
      if (!error || typeof error.code === 'number') resolve({ ok: !error, stdout, stderr });
      else reject(noAnswer(error, error.killed === true));
    });
  });
}

/** As `git`, for a quick question that a write has to wait for. */
function gitSync(folder: string, ...args: string[]): GitResult {
  const { program, options } = gitIn(folder);
  const { error, status, stdout, stderr } = childProcess().spawnSync(program, [...READ_ONLY, ...args], options);
  if (error) throw noAnswer(error, errorCode(error) === 'ETIMEDOUT');
  return { ok: status === 0, stdout, stderr };
}

/** A one-line answer, or undefined when the command fails. */
export async function gitValue(folder: string, ...args: string[]): Promise<string | undefined> {
  const { ok, stdout } = await git(folder, ...args);
  return (ok && stdout.replace(/\r?\n$/, '')) || undefined;
}

function gitIn(cwd: string): { program: string; options: SpawnSyncOptionsWithStringEncoding } {
  const folders = pathOutsideWorkspace(cwd);
  const program = findProgram(process.platform === 'win32' ? 'git.exe' : 'git', folders);
  if (!program) throw new SurfError('git is not installed');
  const unset = Object.fromEntries(REDIRECTING.map((name) => [`GIT_${name}`, null]));
  // Git starts programs too, such as the filter of Git LFS.
  const env = childEnvironment({ ...unset, PATH: folders.join(delimiter), LC_ALL: 'C' });
  const limits = { timeout: TIMEOUT_SECONDS * SECOND, maxBuffer: 256 * 1024 * 1024 };
  return { program, options: { cwd, env, encoding: 'utf8', windowsHide: true, ...limits } };
}

function noAnswer(cause: Error, isLate: boolean): SurfError {
  return new SurfError(isLate ? `git did not answer in ${TIMEOUT_SECONDS} s` : cause.message, { cause });
}

/** The path for a file in our folder, which git ignores and does not track. Throws where that cannot be had. */
export function ownFilePath(root: string, name: string, subfolder = ''): string {
  const { folder, isIgnored } = makeSurfingFolder(root, subfolder);
  const path = join(folder, name);
  try {
    if (!isIgnored) hideFromGit(root, path);
    else if (lstatSync(path, { throwIfNoEntry: false })) requireUntracked(path);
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
  const tracked = names.some(mayBeShipped) ? trackedIn(folder) : [];
  for (const name of names) if (!tracked.includes(name)) rmSync(join(folder, name), { force: true });
}

/** The names of the files that git tracks directly in a folder. */
export function trackedIn(folder: string): string[] {
  if (!isInRepository(folder)) return [];
  return gitSync(folder, 'ls-files', '-z', '--', ':(glob)*').stdout.split('\0').filter(Boolean);
}

function requireUntracked(path: string): void {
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

/** `info/exclude` belongs to one clone, so a rule there changes no file that git tracks. */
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
