// The agents' programs: which are installed, the environment that they get, and how they are ended.
import { spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { resolve } from 'node:path';
import type { Launch } from '../agents/agent';
import { agentById, agentHomes, AGENTS } from '../agents/list';
import { SurfError } from '../base/errors';
import { thisMachine } from '../base/home';
import { childEnvironment, findAgentProgram, findProgram, invocationOf, windowsProgram } from '../base/programs';
import { loadSettings } from '../base/settings';
import { SECOND } from '../base/time';
import { realPath } from '../base/workspace';
import type { ServerOptions } from './app-server';
import { agentName } from './describe';
import { HANDOFF_VARIABLE } from './journal';
import type { Way } from './transfer';

/** An agent, and a way into a fresh session of it. */
export type Route = { way: 'copy'; agent?: string } | { way: Exclude<Way, 'copy'>; agent: string };

interface ProgramRoute {
  way: 'thread' | 'terminal';
  agent: string;
}

export interface MissingProgram {
  agent: string;
  /** What was looked for: its name, or the path that the user has set. */
  program: string;
}

const TIMEOUT = 20 * SECOND;

/** Spawn options that let `killTree` reach whatever the program starts. */
export const OWN_TREE = { detached: process.platform !== 'win32', windowsHide: true };

/** The ways into the agents whose programs are installed, each agent's best first. */
export function installedRoutes(): ProgramRoute[] {
  return AGENTS.flatMap(({ id: agent, launch: { threads } = {} }): ProgramRoute[] => {
    if (!programOf(agent)) return [];
    return [...(threads ? [{ agent, way: 'thread' } as const] : []), { agent, way: 'terminal' }];
  });
}

export function missingPrograms(): MissingProgram[] {
  const named = loadSettings().settings['agents.programs'];
  return AGENTS.flatMap(({ id: agent, launch: { terminal } = {} }) =>
    terminal && !programOf(agent) ? { agent, program: named[agent] ?? terminal.program } : [],
  );
}

export function programOf(agent: string, cwd?: string): string | undefined {
  const { program, otherName } = agentById(agent)?.launch?.terminal ?? {};
  const find = (name?: string): string | undefined =>
    name && findAgentProgram(agent, name, loadSettings().settings, cwd);
  return find(program) ?? find(otherName);
}

export function requireProgram(
  agent: string,
  cwd?: string,
): { program: string; terminal: NonNullable<Launch['terminal']> } {
  const terminal = agentById(agent)?.launch?.terminal;
  if (!terminal) throw new SurfError(`${agentName(agent)} can only be started in the editor. Copy the prompt instead.`);
  const program = programOf(agent, cwd);
  if (program) return { program, terminal };
  throw new SurfError(`${missingProgram(agent)} Nothing was started. Install it, or copy the prompt.`);
}

export function missingProgram(agent: string): string {
  const named = loadSettings().settings['agents.programs'][agent];
  const cause = named
    ? `${named}, from contextSurf.agents.programs, is no program`
    : `"${agentById(agent)?.launch?.terminal?.program}" is not on the PATH`;
  return `${agentName(agent)} was not found: ${cause}.`;
}

/** How to run the agent's thread server; undefined for an agent that has none. Throws when it is not installed. */
export function serverOf(agent: string, cwd: string, signal?: AbortSignal): ServerOptions | undefined {
  const threads = agentById(agent)?.launch?.threads;
  if (!threads) return undefined;
  const { program, terminal } = requireProgram(agent, cwd);
  const name = [terminal.program, ...threads.serverArgs].join(' ');
  const env = childEnvironment(homeVariables(agent));
  return { ...invocationOf(program, threads.serverArgs), name, cwd, env, signal };
}

/** Runs the agent's own command that archives a thread. Its effect is checked afterwards, so its failure is no error. */
export async function runArchiveCommand(agent: string, threadId: string, server: ServerOptions): Promise<void> {
  const threads = agentById(agent)?.launch?.threads;
  if (!threads) return;
  const { cwd, env, signal } = server;
  const { program, args } = invocationOf(requireProgram(agent, cwd).program, threads.archiveArgs(threadId));
  const limit = { signal, timeout: TIMEOUT, killSignal: 'SIGKILL' } as const;
  const child = spawn(program, args, { cwd, env, stdio: 'ignore', ...limit, ...OWN_TREE });
  await new Promise((resolve) => child.once('exit', resolve).once('error', resolve));
  killTree(child);
}

/** A data folder that only our own setting names: without it the agent would start signed out, and with no sessions. */
function homeVariables(agentId: string): Record<string, string> {
  const home = agentHomes().find(({ agent }) => agent.id === agentId);
  const [unprompted = ''] = home?.agent.homes(thisMachine()) ?? [];
  if (!home || home.folder === realPath(resolve(thisMachine().home, unprompted))) return {};
  return agentById(agentId)?.launch?.terminal?.homeVariables(home.folder) ?? {};
}

/** What a fresh session's environment gains, and (null) loses: it is no part of the session that may be starting it. */
export function freshVariables(agent: string): Record<string, string | null> {
  const inherited = [HANDOFF_VARIABLE, ...AGENTS.flatMap(({ sessionVariable }) => sessionVariable ?? [])];
  return { ...Object.fromEntries(inherited.map((name) => [name, null])), ...homeVariables(agent) };
}

export function destinationVariables(agent: string, handoffId: string): Record<string, string | null> {
  return { ...freshVariables(agent), [HANDOFF_VARIABLE]: handoffId };
}

/** Ends a program that was started with `OWN_TREE`, and its children: an npm launcher is only the real one's parent. */
export function killTree(child: ChildProcess): void {
  const { pid, exitCode } = child;
  if (pid === undefined) return;
  if (process.platform === 'win32') {
    const options = { env: childEnvironment(), windowsHide: true };
    if (exitCode === null) spawnSync(windowsProgram('taskkill.exe'), ['/pid', String(pid), '/t', '/f'], options);
    // Where taskkill has failed, at least the program itself ends.
    return void child.kill();
  }
  sendSignal(-pid, 'SIGKILL');
}

/**
 * Asks a program to end that shares our process group, as one that has the terminal must. Its children in that group are
 * asked too, since not every launcher passes the signal on.
 */
export function askToEnd(child: ChildProcess): void {
  if (child.pid === undefined || child.exitCode !== null) return;
  if (process.platform === 'win32') return killTree(child);
  const rows = listProcesses();
  const ownGroup = rows.find(([pid]) => pid === process.pid)?.[2];
  const family = new Set([child.pid]);
  for (const member of family) {
    for (const [pid, parent, group] of rows) if (pid && parent === member && group === ownGroup) family.add(pid);
  }
  for (const pid of family) sendSignal(pid, 'SIGTERM');
}

/** The id, the parent and the group of each process. Empty where there is no `ps`. */
function listProcesses(): number[][] {
  const ps = findProgram('ps');
  if (!ps) return [];
  const columns = ['-o', 'pid=', '-o', 'ppid=', '-o', 'pgid='];
  const { error, stdout } = spawnSync(ps, ['-A', ...columns], { env: childEnvironment(), encoding: 'utf8' });
  return error ? [] : stdout.split('\n').map((line) => line.trim().split(/ +/).map(Number));
}

function sendSignal(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has ended already.
  }
}
