// Where a program is found, how it is started, and whether it still runs. A repository can ship a file named `git`.
import { existsSync, readFileSync, readlinkSync } from 'node:fs';
import { homedir, hostname } from 'node:os';
import { delimiter, isAbsolute, join, resolve, win32 } from 'node:path';
import type Which from 'which';
import { errorCode, SurfError } from './errors';
import { readTextIfPresent } from './files';
import { isInside } from './paths';
import type { Settings } from './settings';
import { fingerprint, withThousands } from './text';
import { checkoutOf, realPath } from './workspace';

/** Changes to an environment. Null removes a variable. */
type Variables = Record<string, string | null>;

const IS_WINDOWS = process.platform === 'win32';
const DEFAULT_PATH = IS_WINDOWS ? [] : ['/usr/bin', '/bin'];
/** With this variable set, every Electron program, such as an editor or an app under test, would start as plain Node. */
const NO_NODE_MODE: Variables = { ELECTRON_RUN_AS_NODE: null };

/** The user's PATHEXT also names scripts, which cannot be started without a shell. */
const STARTABLE = '.com;.exe;.bat;.cmd';
const WINDOWS_COMMAND_LINE = 32_766;
const SHELL = /^(?:sh|ash|bash|dash|zsh|ksh|fish)$/;
const MOST_SHELLS = 3;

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
  isWindows: IS_WINDOWS,
  exists: existsSync,
  readText: readTextIfPresent,
  findNode: () => findProgram('node'),
};

/** An agent's program: the one that the `agents.programs` setting names, else `name` on the PATH. */
export function findAgentProgram(agent: string, name: string, settings: Settings, cwd?: string): string | undefined {
  return findProgram(settings['agents.programs'][agent] || name, pathOutsideWorkspace(cwd));
}

/** The absolute path of a program, given that path or its name. */
export function findProgram(name: string, folders = pathOutsideWorkspace()): string | undefined {
  const path = name.replace(/^~(?=[\\/])/, () => homedir());
  const places = /[\\/]/.test(path) ? [path].filter(isAbsolute) : folders.map((folder) => join(folder, path));
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- It takes over 1 ms to load, and a status needs no program.
  const which = require('which') as typeof Which;
  for (const place of places) {
    // Given a bare name, `which` would look in the current folder first on Windows.
    const found = which.sync(place, { nothrow: true, pathExt: STARTABLE });
    if (found) return found;
  }
  return undefined;
}

/** A program that comes with Windows. Given only its name, Windows would look in the current folder first. */
export function windowsProgram(name: string): string {
  return win32.join(variable('SystemRoot') ?? 'C:\\Windows', 'System32', name);
}

/** The PATH's folders. An empty or relative entry is left out, since it points into the current folder. */
export function pathFolders(): string[] {
  const entries = (variable('PATH') ?? '').split(delimiter);
  const folders = entries.map((entry) => (IS_WINDOWS ? entry.replaceAll('"', '') : entry)).filter(isAbsolute);
  return folders.length > 0 ? folders : DEFAULT_PATH;
}

/** As `pathFolders`, without those in the checkout around `cwd`, such as the `node_modules/.bin` that npx adds. */
export function pathOutsideWorkspace(cwd = process.cwd()): string[] {
  const checkout = checkoutOf(realPath(resolve(cwd)));
  const folders = pathFolders().filter((folder) => checkout === undefined || !isInside(checkout, realPath(folder)));
  return folders.length > 0 ? folders : DEFAULT_PATH;
}

/** The environment for any program or shell that we start: nothing that it starts is looked for in the current folder. */
export function childEnvironment(changes: Variables = {}): NodeJS.ProcessEnv {
  return environmentWith({ ...childVariables(), ...changes });
}

/** How `childEnvironment` differs from our own, for a terminal, whose environment the editor makes. */
export function childVariables(): Variables {
  const path = pathFolders().join(delimiter);
  return {
    ...NO_NODE_MODE,
    ...(path === variable('PATH') ? {} : { PATH: path }),
    ...(IS_WINDOWS ? { NoDefaultCurrentDirectoryInExePath: '1' } : {}),
  };
}

/** The environment that our caller gave us, for a command that must behave as it would without us. */
export function callersEnvironment(): NodeJS.ProcessEnv {
  return environmentWith(NO_NODE_MODE);
}

function environmentWith(changes: Variables): NodeJS.ProcessEnv {
  const kept = Object.entries(process.env).filter(([name]) => !Object.keys(changes).some(isNamed(name)));
  const added = Object.entries(changes).filter((change): change is [string, string] => change[1] !== null);
  return Object.fromEntries([...kept, ...added]);
}

/** Windows ignores the case of a variable's name, but the copy of the environment in a worker thread does not. */
function variable(name: string): string | undefined {
  return process.env[name] ?? process.env[Object.keys(process.env).find(isNamed(name)) ?? name];
}

function isNamed(name: string): (other: string) => boolean {
  return (other) => (IS_WINDOWS ? other.toUpperCase() === name.toUpperCase() : other === name);
}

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

/** The process that started this one, beyond any shells where the system shows them. */
export function parentProcess(): string {
  let pid = process.ppid;
  let stat = statOf(pid);
  for (let shells = 0; stat && SHELL.test(stat.name) && shells < MOST_SHELLS; shells++) {
    pid = stat.parent;
    stat = statOf(pid);
  }
  return nameOfProcess(pid, stat);
}

/** `<place>:<pid>:<start>`, which tells a crash from a pause where a transcript cannot. */
export function nameOfProcess(pid: number, stat = statOf(pid)): string {
  return `${thisPlace()}:${pid}:${stat?.start ?? ''}`;
}

/** Undefined for a process of another machine or container. */
export function isRunning(name: string): boolean | undefined {
  const [place, pid, start] = name.split(':');
  if (place !== thisPlace() || !(Number(pid) > 0)) return undefined;
  const stat = statOf(Number(pid));
  if (stat && start) return stat.start === start && stat.state !== 'Z';
  try {
    return process.kill(Number(pid), 0);
  } catch (error) {
    return errorCode(error) !== 'ESRCH';
  }
}

function thisPlace(): string {
  try {
    return fingerprint(hostname() + readlinkSync('/proc/self/ns/pid'));
  } catch {
    return fingerprint(hostname());
  }
}

/** Linux only. The start time tells a process from a later one with its number. */
function statOf(pid: number): { name: string; state: string; parent: number; start: string } | undefined {
  try {
    const line = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const nameEnd = line.lastIndexOf(')');
    const [state = '', parent, ...rest] = line.slice(nameEnd + 2).split(' ');
    return { name: line.slice(line.indexOf('(') + 1, nameEnd), state, parent: Number(parent), start: rest[17] ?? '' };
  } catch {
    return undefined;
  }
}
