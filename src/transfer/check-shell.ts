// The shell in which a handoff's check runs again: the one in which it passed.
import { dirname, join } from 'node:path';
import { connectionFor } from '../agents/list';
import { SurfError } from '../base/errors';
import { findProgram, pathOutsideWorkspace, windowsProgram, type Invocation } from '../base/programs';
import type { ShellName } from '../base/shell';

const IS_WINDOWS = process.platform === 'win32';
/** Under Windows' default policy `npm`, which is a script there, would not start. Agents give this flag too. */
const POWERSHELL_FLAGS = ['-NoProfile', '-NonInteractive', '-ExecutionPolicy', 'Bypass', '-Command'];

/** What a handoff says of its check: the shell, where that was not the agent's usual one, and the agent. */
export interface CheckOrigin {
  shell: ShellName | undefined;
  agent: string | undefined;
}

/** With `shell`, `program` is a whole line, which Node quotes for that shell. Throws when the shell is missing. */
export function inShellOf({ shell, agent }: CheckOrigin, line: string, cwd: string): Invocation & { shell?: string } {
  const folders = pathOutsideWorkspace(cwd);
  const bash = IS_WINDOWS ? gitBash(folders) : usersShell(folders);
  const chosen = shell ?? usualShell(agent, bash !== undefined);
  if (chosen === 'cmd' && IS_WINDOWS) return { program: line, args: [], shell: windowsProgram('cmd.exe') };
  if (chosen === 'bash' && bash) return { program: bash, args: ['-c', line] };
  const program = chosen === 'powershell' ? powerShell(folders) : undefined;
  if (program) return { program, args: [...POWERSHELL_FLAGS, withoutAndOperator(line)] };
  const name = { bash: 'Git Bash', powershell: 'PowerShell', cmd: "Windows' cmd" }[chosen];
  throw new SurfError(`The check passed in ${name}, which was not found here. Nothing was run.`);
}

function usualShell(agent: string | undefined, hasBash: boolean): ShellName {
  if (!IS_WINDOWS) return 'bash';
  if (agent === undefined) return 'cmd';
  return hasBash && connectionFor(agent)?.usesBashOnWindows ? 'bash' : 'powershell';
}

/** Agents use the user's bash or zsh. Debian's `sh` has no `source`. */
function usersShell(folders: string[]): string {
  const own = /\/(?:ba|z)sh$/.test(process.env.SHELL ?? '') ? findProgram(process.env.SHELL ?? '') : undefined;
  return own ?? findProgram('bash', folders) ?? '/bin/sh';
}

/** The `bash` on the PATH is WSL's. Git's own program lies in its folder `cmd`, `bin` or `mingw64\bin`. */
function gitBash(folders: string[]): string | undefined {
  const git = findProgram('git.exe', folders);
  const homes = git ? [dirname(dirname(git)), dirname(dirname(dirname(git)))] : [];
  return findProgram(
    'bash.exe',
    homes.map((home) => join(home, 'bin')),
  );
}

function powerShell(folders: string[]): string | undefined {
  if (!IS_WINDOWS) return findProgram('pwsh', folders);
  return findProgram('pwsh.exe', folders) ?? windowsProgram('WindowsPowerShell\\v1.0\\powershell.exe');
}

/** We join a check to its `cd` with `&&`, which the PowerShell that comes with Windows lacks. */
function withoutAndOperator(line: string): string {
  return line.replace(/'[^']*'|"[^"]*"| ?&&/g, (part) => (part.endsWith('&&') ? '; if (-not $?) { exit 1 };' : part));
}
