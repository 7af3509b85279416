// The scripts that agents' settings name in place of a runtime. A runtime moves with every update of Node or the
// editor, and Codex would ask for its approval again each time.
import { existsSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Machine } from '../agents/agent';
import { ensureHomeFolder, homePath, thisMachine } from '../base/home';
import { findProgram, windowsProgram } from '../base/programs';

export type Launcher = 'surf' | 'surf-hook' | 'surf-mcp';
/** Given this in place of an agent, the hook only answers with its name. */
export const TRIAL = '--trial';
type Platform = Machine['platform'];

/** A hook's command: a line for a shell, or with `args` a program that is started without one. */
interface HookLaunch {
  command: string;
  args?: string[];
}

export function launcherPath(name: Launcher, platform: Platform): string {
  return homePath('bin', platform === 'win32' ? `${name}.cmd` : name);
}

export function namesLauncher(command: unknown, name: Launcher): boolean {
  return typeof command === 'string' && new RegExp(String.raw`[\\/]bin[\\/]${name}(?:\.cmd)?(?:['" ]|$)`).test(command);
}

export function hookLaunch(agent: string, platform: Platform, usesBashOnWindows = false): HookLaunch {
  const path = launcherPath('surf-hook', platform);
  if (platform === 'win32') return windowsLaunch(path, [agent], usesBashOnWindows);
  return { command: `${quoted(path)} ${agent}` };
}

/** A hook's command with its arguments, to show and to compare. */
export function hookCommand(agent: string, platform: Platform, usesBashOnWindows = false): string {
  const { command, args = [] } = hookLaunch(agent, platform, usesBashOnWindows);
  return [command, ...args].join(' ');
}

/** Starts a batch file as a hook. */
export function windowsLaunch(script: string, words: string[], takesArgs = false): HookLaunch {
  const { command, args } = startCommand(script, 'win32');
  // This means the same to cmd and to PowerShell, which keeps the quotes only around a space.
  if (!takesArgs) return { command: [command, ...args.with(-1, `"${args.at(-1)}"`), ...words].join(' ') };
  // Other agents read these settings too, and may give `command` alone to a shell. A bare cmd would then run the hook's
  // input as commands. Spelled with a space, it is a program that no shell finds.
  return { command: withSpace(command), args: [...args, ...words] };
}

/** `surf`, as it must be typed in any shell that an agent uses. */
export function surfCommand(platform: Platform): string {
  // On Windows, Git Bash takes the script of this name, and the others add `.cmd`.
  const path = homePath('bin', 'surf');
  return platform === 'win32' ? inAnyWindowsShell(path) : quoted(path);
}

/** Bash drops backslashes, and PowerShell takes a word that opens with a quote for text, so the quote opens later. */
export function inAnyWindowsShell(path: string): string {
  const [, root = '', rest = ''] = /^((?:\w:)?\/*)(.*)/s.exec(path.replaceAll('\\', '/')) ?? [];
  if (/^[\p{L}\d_./-]*$/u.test(rest)) return root + rest;
  return root + (/[$`]/.test(rest) ? `'${rest.replaceAll("'", `'"'"'`)}'` : `"${rest}"`);
}

export function serverCommand(platform: Platform): { command: string; args: string[] } {
  return startCommand(launcherPath('surf-mcp', platform), platform);
}

/** Starts a script of ours without a shell. */
export function startCommand(path: string, platform: Platform): { command: string; args: string[] } {
  if (platform !== 'win32') return { command: path, args: [] };
  // An argument is quoted only if it has a space, and cmd would split `R&D` or `Ana(2)`.
  const isSafe = /\s|^[\p{L}\d_:\\.'-]+$/u.test(path);
  return { command: windowsProgram('cmd.exe'), args: ['/d', '/c', 'call', isSafe ? path : withSpace(path)] };
}

/** The same file, by way of a folder with a space in its name. Windows drops that step without looking for it. */
function withSpace(path: string): string {
  return path.replace(/\\[^\\]+\\[^\\]+$/, '\\as one word\\..$&');
}

export function quoted(word: string): string {
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

/** What the agent must type to run `surf`. Someone who has only the extension has none on the PATH. */
export function surfProgram(): string {
  const { platform } = thisMachine();
  const isOffPath = existsSync(launcherPath('surf', platform)) && findProgram('surf') === undefined;
  return isOffPath ? surfCommand(platform) : 'surf';
}

/** An empty file for each agent. Its time of change is the record. */
export function noteHookRan(agent: string): void {
  writeFileSync(join(ensureHomeFolder('hook-runs'), agent), '');
}

export function hookLastRan(agent: string): number | null {
  try {
    return Math.round(statSync(homePath('hook-runs', agent)).mtimeMs);
  } catch {
    return null;
  }
}
