// The text of our launchers. Each tries the known runtimes in turn, then `node` on the PATH.
// A hook that cannot run stays silent and exits 0.
import { dirname, join, relative } from 'node:path';
import type { Machine } from '../agents/agent';
import { homePath } from '../base/home';
import { batchPath } from './batch-text';
import { launcherPath, quoted, type Launcher } from './launchers';

const BUNDLES: Record<Launcher, string> = { surf: 'cli', 'surf-hook': 'hook', 'surf-mcp': 'mcp' };
const NO_NODE = 'surf: no Node.js was found. Install it, or open the editor once.';

export interface Runtime {
  path: string;
  /** An editor's program, which acts as Node only when a variable tells it to. No program that we start gets that. */
  electron: boolean;
  hasSqlite?: boolean;
}

/** The launchers for the build in the folder `copy`, after the files that they read. */
export function launcherFiles(
  copy: string,
  runtimes: Runtime[],
  platform: Machine['platform'],
): { path: string; text: string }[] {
  const launchers = (Object.keys(BUNDLES) as Launcher[]).map((name) => ({
    path: launcherPath(name, platform),
    text: (platform === 'win32' ? batchScript : shellScript)(name, copy, runtimes),
  }));
  if (platform !== 'win32') return launchers;
  const folder = dirname(launcherPath('surf', platform));
  const names = runtimes.flatMap(({ path }) => batchPath(path).files);
  // Git Bash finds no `.cmd` file by its bare name, and cmd would cut its arguments at a line break.
  const forGitBash = { path: join(folder, 'surf'), text: shellScript('surf', copy, runtimes, withSlashes) };
  return [...names.map((name) => ({ path: join(folder, name), text: '' })), ...launchers, forGitBash];
}

const bundleOf = (name: Launcher, copy: string): string => join(copy, 'dist', BUNDLES[name], 'main.js');
const withSlashes = (path: string): string => quoted(path.replaceAll('\\', '/'));

export function shellScript(name: Launcher, copy: string, runtimes: Runtime[], word = quoted): string {
  const isSilent = name === 'surf-hook';
  return [
    '#!/bin/sh',
    '# Written by Context Surf, which replaces it on updates.',
    `[ -n "$SURF_HOME" ] || export SURF_HOME=${word(homePath())}`,
    `bundle=${word(bundleOf(name, copy))}`,
    ...(isSilent ? ['[ -f "$bundle" ] || exit 0'] : []),
    ...runtimes.map(
      ({ path, electron }) =>
        `[ -x ${word(path)} ] && ${electron ? 'export ELECTRON_RUN_AS_NODE=1 && ' : ''}exec ${word(path)} "$bundle" "$@"`,
    ),
    // An empty or relative entry of the PATH would point into the current folder, which is a repository's.
    'set -f; IFS=:',
    'for folder in $PATH; do',
    '  case $folder in /*) [ -f "$folder/node" ] && [ -x "$folder/node" ] && exec "$folder/node" "$bundle" "$@";; esac',
    'done',
    isSilent ? 'exit 0' : `echo ${quoted(NO_NODE)} >&2; exit 127`,
    '',
  ].join('\n');
}

function batchScript(name: Launcher, copy: string, runtimes: Runtime[]): string {
  const isSilent = name === 'surf-hook';
  const bundle = `%SURF_HERE%..\\${relative(homePath(), bundleOf(name, copy))}`;
  const tryRuntime = ({ path }: Runtime): string[] => {
    const { lookups, text } = batchPath(path);
    return [...lookups, `if not defined SURF_NODE if exist "${text}" set "SURF_NODE=${text}"`];
  };
  return [
    '@echo off',
    'rem Written by Context Surf, which replaces it on updates.',
    'setlocal DisableDelayedExpansion',
    'call :locate',
    'if not defined SURF_HOME set "SURF_HOME=%SURF_HERE%.."',
    ...(isSilent ? [`if not exist "${bundle}" exit /b 0`] : []),
    ...(runtimes.some(({ electron }) => electron) ? ['set "ELECTRON_RUN_AS_NODE=1"'] : []),
    'set "SURF_NODE="',
    ...runtimes.flatMap(tryRuntime),
    // A bare `node` would be looked for in the current folder first, which is a repository's.
    'if not defined SURF_NODE for %%f in (node.exe) do set "SURF_NODE=%%~$PATH:f"',
    ...(isSilent ? [] : [`if not defined SURF_NODE echo ${NO_NODE} 1>&2`]),
    `if not defined SURF_NODE exit /b ${isSilent ? 0 : 127}`,
    `"%SURF_NODE%" "${bundle}" %*`,
    isSilent ? 'exit /b 0' : 'exit /b %errorlevel%',
    // Outside a subroutine, this is the current folder when the script was found on the PATH by a quoted name.
    ':locate',
    'set "SURF_HERE=%~dp0"',
    'exit /b',
    '',
  ].join('\r\n');
}
