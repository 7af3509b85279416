// Our user-level folder and its fault log.
import { appendFileSync, renameSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Machine } from '../agents/agent';
import { redact } from '../secrets/redact';
import { makeFolder } from './files';
import { clip, oneLine, plainText } from './text';
import { isoSeconds } from './time';

/** The folder of ours in which an agent is asked one question. Nothing that runs there is a session. */
export const COLD_CALLS = 'cold-calls';

export function thisMachine(): Machine {
  const platform = process.platform === 'win32' || process.platform === 'darwin' ? process.platform : 'linux';
  // `homedir` reads the same variable, but misses the environment that a worker thread was given.
  const home = process.env[platform === 'win32' ? 'USERPROFILE' : 'HOME'] || homedir();
  return { platform, home, env: process.env };
}

/** A path in our user-level folder, `~/.context-surf` or `SURF_HOME`. Nothing is created. */
export function homePath(...parts: string[]): string {
  const moved = process.env.SURF_HOME;
  return join(moved ? resolve(moved) : join(homedir(), '.context-surf'), ...parts);
}

/** Creates a folder in our user-level folder, for the user's eyes only. */
export function ensureHomeFolder(...parts: string[]): string {
  const folder = homePath(...parts);
  makeFolder(folder, 0o700);
  return folder;
}

const ROTATE_AT = 256 * 1024;

export function faultLogPath(): string {
  return homePath('surf.log');
}

/** Records a fault where nobody is there to be told, as in a hook. Never throws. */
export function logFault(source: string, message: string): void {
  const path = faultLogPath();
  try {
    ensureHomeFolder();
    if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > ROTATE_AT) renameSync(path, `${path}.1`);
    const text = clip(oneLine(redact(plainText(message))), 2000);
    appendFileSync(path, `${isoSeconds(Date.now())} ${source}: ${text}\n`, { mode: 0o600 });
  } catch {
    // The log is the last resort, so a failure to write it has nowhere to go.
  }
}
