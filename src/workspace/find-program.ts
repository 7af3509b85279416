import { accessSync, constants, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Settings } from '../storage/setting-table';

/** An agent's program: the one that the `agents.programs` setting names, else `name` on the PATH. */
export function findAgentProgram(agentId: string, name: string, settings: Settings): string | undefined {
  return findProgram(settings['agents.programs'][agentId] || name);
}

/** The absolute path of a program, given its name or its path. The current folder is never searched. */
export function findProgram(name: string, env = process.env): string | undefined {
  const path = name.replace(/^~(?=[\\/])/, () => homedir());
  const folders = /[\\/]/.test(path) ? [] : (env.PATH ?? '').split(delimiter);
  const places = [path, ...folders.map((folder) => join(folder, path))].filter((place) => isAbsolute(place));
  return places.flatMap((place) => withExtensions(place, env)).find(isProgram);
}

/** On Windows npm puts a shell script without an extension beside each `.cmd`, and that one cannot be started. */
function withExtensions(path: string, env: NodeJS.ProcessEnv): string[] {
  if (process.platform !== 'win32') return [path];
  const extensions = (env.PATHEXT ?? '.COM;.EXE;.BAT;.CMD').toLowerCase().split(';').filter(Boolean);
  if (extensions.some((extension) => path.toLowerCase().endsWith(extension))) return [path];
  return extensions.map((extension) => `${path}${extension}`);
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
