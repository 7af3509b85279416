// The scripts that agents' settings name in place of a runtime. A runtime moves with every update of Node or the
// editor, and Codex would ask for its approval again each time.
import { existsSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Machine } from '../agents/agent';
import { ensureHomeFolder, homePath, thisMachine } from '../base/home';
import { findProgram, windowsProgram } from '../base/programs';

export const LAUNCHER_NAMES = ['surf', 'surf-hook', 'surf-mcp'] as const;
type Launcher = (typeof LAUNCHER_NAMES)[number];
const BUNDLES: Record<Launcher, string> = { surf: 'cli', 'surf-hook': 'hook', 'surf-mcp': 'mcp' };
/** Given this in place of an agent, the hook only answers with its name. */
export const TRIAL = '--trial';
type Platform = Machine['platform'];

export interface Runtime {
  path: string;
  /** An editor's program, which acts as Node only when a variable tells it to. No program that we start gets that. */
  electron: boolean;
}

export function launcherPath(name: Launcher, platform: Platform): string {
  return homePath('bin', platform === 'win32' ? `${name}.cmd` : name);
}

export function namesLauncher(command: unknown, name: Launcher): boolean {
  return typeof command === 'string' && new RegExp(String.raw`[\\/]bin[\\/]${name}(?:\.cmd)?(?:['" ]|$)`).test(command);
}

export function hookCommand(agent: string, platform: Platform, usesBashOnWindows = false): string {
  return `${launcherCommand('surf-hook', platform, usesBashOnWindows)} ${agent}`;
}

/** A launcher, as an agent's shell must be given it. */
export function launcherCommand(name: Launcher, platform: Platform, usesBashOnWindows = false): string {
  const path = launcherPath(name, platform);
  if (platform !== 'win32') return quoted(path);
  if (usesBashOnWindows) return quoted(path.replaceAll('\\', '/'));
  // This means the same to cmd and to PowerShell.
  return `${windowsProgram('cmd.exe')} /d /c call "${path}"`;
}

export function serverCommand(platform: Platform): { command: string; args: string[] } {
  return startCommand(launcherPath('surf-mcp', platform), platform);
}

/** Starts a script of ours without a shell. */
export function startCommand(path: string, platform: Platform): { command: string; args: string[] } {
  if (platform !== 'win32') return { command: path, args: [] };
  return { command: windowsProgram('cmd.exe'), args: ['/d', '/c', 'call', path] };
}

/** Tries each runtime in turn, then `node` on the PATH. A hook that cannot run stays silent and exits 0. */
export function launcherScript(name: Launcher, copy: string, runtimes: Runtime[], platform: Platform): string {
  const bundle = join(copy, 'dist', BUNDLES[name], 'main.js');
  const failure = name === 'surf-hook' ? undefined : 'surf: no Node.js was found. Install it, or open the editor once.';
  return platform === 'win32' ? batchScript(bundle, runtimes, failure) : shellScript(bundle, runtimes, failure);
}

function shellScript(bundle: string, runtimes: Runtime[], failure: string | undefined): string {
  return [
    '#!/bin/sh',
    '# Written by Context Surf, which replaces it on updates.',
    `[ -n "$SURF_HOME" ] || export SURF_HOME=${quoted(homePath())}`,
    `bundle=${quoted(bundle)}`,
    ...(failure ? [] : ['[ -f "$bundle" ] || exit 0']),
    ...runtimes.map(
      ({ path, electron }) =>
        `[ -x ${quoted(path)} ] && ${electron ? 'export ELECTRON_RUN_AS_NODE=1 && ' : ''}exec ${quoted(path)} "$bundle" "$@"`,
    ),
    // An empty or relative entry of the PATH would point into the current folder, which is a repository's.
    'set -f; IFS=:',
    'for folder in $PATH; do',
    '  case $folder in /*) [ -f "$folder/node" ] && [ -x "$folder/node" ] && exec "$folder/node" "$bundle" "$@";; esac',
    'done',
    failure ? `echo ${quoted(failure)} >&2; exit 127` : 'exit 0',
    '',
  ].join('\n');
}

function batchScript(bundle: string, runtimes: Runtime[], failure: string | undefined): string {
  const literal = (path: string): string => path.replaceAll('%', '%%');
  return [
    '@echo off',
    'rem Written by Context Surf, which replaces it on updates.',
    'setlocal',
    `if not defined SURF_HOME set "SURF_HOME=${literal(homePath())}"`,
    ...(runtimes.some(({ electron }) => electron) ? ['set "ELECTRON_RUN_AS_NODE=1"'] : []),
    // Otherwise `node` would be looked for in the current folder first, which is a repository's.
    'set "NoDefaultCurrentDirectoryInExePath=1"',
    'set "SURF_NODE=node"',
    ...runtimes.toReversed().map(({ path }) => `if exist "${literal(path)}" set "SURF_NODE=${literal(path)}"`),
    `"%SURF_NODE%" "${literal(bundle)}" %*`,
    failure ? 'exit /b %errorlevel%' : 'exit /b 0',
    '',
  ].join('\r\n');
}

export function quoted(word: string): string {
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

/** What the agent must type to run `surf`. Someone who has only the extension has none on the PATH. */
export function surfProgram(): string {
  const launcher = launcherPath('surf', thisMachine().platform);
  if (findProgram('surf') !== undefined || !existsSync(launcher)) return 'surf';
  return /\s/.test(launcher) ? `"${launcher}"` : launcher;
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
