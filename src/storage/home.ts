import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Machine } from '../agents/agent';
import { makeFolder } from './make-folder';

export function thisMachine(): Machine {
  const platform = process.platform === 'win32' || process.platform === 'darwin' ? process.platform : 'linux';
  return { platform, home: homedir(), env: process.env };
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
