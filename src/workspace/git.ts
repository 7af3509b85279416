import { execFile, spawnSync, type SpawnSyncOptionsWithStringEncoding } from 'node:child_process';
import { delimiter } from 'node:path';
import { errorCode, SurfError } from '../text/errors';
import { SECOND } from '../text/time';
import { childEnvironment, findProgram, pathOutsideWorkspace } from './programs';

// A repository's own configuration can name programs for git to run, and a clone can hold a bare repository with such
// a configuration. `status` would rewrite the index.
const READ_ONLY = ['--no-optional-locks', '-c', 'core.fsmonitor=false', '-c', 'safe.bareRepository=explicit'];
const REDIRECTING = ['DIR', 'WORK_TREE', 'INDEX_FILE', 'COMMON_DIR', 'OBJECT_DIRECTORY', 'PREFIX', 'LITERAL_PATHSPECS'];
const PATIENCE_SECONDS = 60;

export interface GitResult {
  ok: boolean;
  stdout: string;
  stderr: string;
}

/** Runs git without its optional writes. Rejects when git is missing or gives no answer. */
export function git(folder: string, ...args: string[]): Promise<GitResult> {
  return new Promise((resolve, reject) => {
    const { program, options } = gitIn(folder);
    execFile(program, [...READ_ONLY, ...args], options, (error, stdout, stderr) => {
      if (!error || typeof error.code === 'number') resolve({ ok: !error, stdout, stderr });
      else reject(noAnswer(error, error.killed === true));
    });
  });
}

/** As `git`, for a quick question that a write has to wait for. */
export function gitSync(folder: string, ...args: string[]): GitResult {
  const { program, options } = gitIn(folder);
  const { error, status, stdout, stderr } = spawnSync(program, [...READ_ONLY, ...args], options);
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
  const limits = { timeout: PATIENCE_SECONDS * SECOND, maxBuffer: 256 * 1024 * 1024 };
  return { program, options: { cwd, env, encoding: 'utf8', windowsHide: true, ...limits } };
}

function noAnswer(cause: Error, isLate: boolean): SurfError {
  return new SurfError(isLate ? `git did not answer in ${PATIENCE_SECONDS} s` : cause.message, { cause });
}
