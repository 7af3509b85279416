import { execFile } from 'node:child_process';
import { SurfError } from '../text/errors';
import { SECOND } from '../text/time';

// A repository's own configuration can name programs for git to run, and `status` would rewrite the index.
const READ_ONLY = ['--no-optional-locks', '-c', 'core.fsmonitor=false'];
const REDIRECTING = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX)$/;

export interface GitResult {
  ok: boolean;
  stdout: string;
  stderr: string;
}

/** Runs git without its optional writes. Throws when git is missing or gives no answer. */
export function git(folder: string, ...args: string[]): Promise<GitResult> {
  const inherited = Object.entries(process.env).filter(([name]) => !REDIRECTING.test(name));
  const env = { ...Object.fromEntries(inherited), LC_ALL: 'C' };
  const options = { cwd: folder, env, timeout: 60 * SECOND, maxBuffer: 256 * 1024 * 1024, windowsHide: true };
  return new Promise((resolve, reject) => {
    execFile('git', [...READ_ONLY, ...args], options, (error, stdout, stderr) => {
      if (!error || typeof error.code === 'number') return resolve({ ok: !error, stdout, stderr });
      const cause =
        error.code === 'ENOENT' ? 'git is not installed' : error.killed ? 'git did not answer in 60 s' : error.message;
      reject(new SurfError(cause, { cause: error }));
    });
  });
}

/** A one-line answer, or undefined when the command fails. */
export async function gitValue(folder: string, ...args: string[]): Promise<string | undefined> {
  const { ok, stdout } = await git(folder, ...args);
  return (ok && stdout.replace(/\r?\n$/, '')) || undefined;
}
