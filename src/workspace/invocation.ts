import { existsSync } from 'node:fs';
import { win32 } from 'node:path';
import { readTextIfPresent } from '../storage/read-text';
import { withThousands } from '../text/clip';
import { SurfError } from '../text/errors';
import { findProgram } from './programs';

/** A program and its arguments, to be started without a shell. */
export interface Invocation {
  program: string;
  args: string[];
}

/** The machine as data, so that Windows' rules can be tested anywhere. */
export interface System {
  isWindows: boolean;
  exists(path: string): boolean;
  readText(path: string): string | undefined;
  findNode(): string | undefined;
}

const THIS_SYSTEM: System = {
  isWindows: process.platform === 'win32',
  exists: existsSync,
  readText: readTextIfPresent,
  findNode: () => findProgram('node'),
};

const WINDOWS_COMMAND_LINE = 32_766;

/** On Windows a `.cmd` launcher would cut an argument at its first line, so the program behind it is started. */
export function invocationOf(program: string, args: string[], system = THIS_SYSTEM): Invocation {
  if (!system.isWindows) return { program, args };
  const [real = program, ...lead] = /\.(?:cmd|bat)$/i.test(program) ? behindLauncher(program, system) : [];
  const invocation = { program: real, args: [...lead, ...args] };
  const length = [real, ...invocation.args].reduce((sum, word) => sum + quotedLength(word) + 1, 0);
  if (length <= WINDOWS_COMMAND_LINE) return invocation;
  throw new SurfError(
    `The command line would have ${withThousands(length)} characters, and Windows allows ${withThousands(WINDOWS_COMMAND_LINE)}. Copy the prompt instead.`,
  );
}

/** The launchers of npm, pnpm and Yarn all end in a quoted target, given from their own folder, and `%*`. */
function behindLauncher(launcher: string, system: System): string[] {
  const folder = win32.dirname(launcher);
  const call = /((?: -[\w=-]{1,80}){0,8}) {0,9}"%(?:~dp0|dp0%)\\?([^"%]{1,1000})" {1,9}%\*/.exec(
    system.readText(launcher) ?? '',
  );
  const target = call && win32.join(folder, call[2] ?? '');
  if (!target || /\.(?:cmd|bat|ps1)$/i.test(target) || !system.exists(target)) {
    throw new SurfError(
      `${launcher} would cut the packet, and the program behind it was not found. Name that program in contextSurf.agents.programs, or copy the prompt.`,
    );
  }
  if (/\.(?:exe|com)$/i.test(target)) return [target];
  const beside = win32.join(folder, 'node.exe');
  const node = system.exists(beside) ? beside : system.findNode();
  if (!node || !/\.exe$/i.test(node)) throw new SurfError(`${launcher} needs node.exe, which is not on the PATH.`);
  return [node, ...(call[1] ?? '').split(' ').filter(Boolean), target];
}

/** In quotes, where a quote and the backslashes before one are escaped. */
function quotedLength(word: string): number {
  let length = word.length + 2;
  let backslashes = 0;
  for (const char of word) {
    if (char === '"') length += backslashes + 1;
    backslashes = char === '\\' ? backslashes + 1 : 0;
  }
  return length + backslashes;
}
