import { resolve } from 'node:path';
import { agentHomes } from '../agents/homes';
import type { Launch, Seed } from '../agents/launch';
import { LAUNCHES } from '../agents/launch-list';
import { AGENTS } from '../agents/list';
import { SurfError } from '../base/errors';
import { thisMachine } from '../base/home';
import { childEnvironment, findAgentProgram, invocationOf, type Invocation } from '../base/programs';
import { loadSettings } from '../base/settings';
import { realPath } from '../base/workspace';
import { withAppServer, type ServerOptions } from './app-server';
import { agentName } from './describe';
import { HANDOFF_VARIABLE } from './journal';
import { createThread } from './threads';
import type { Transfer, Way } from './transfer';

/** An agent, and a way into a fresh session of it. */
export type Route = { way: 'copy'; agent?: string } | { way: Exclude<Way, 'copy'>; agent: string };

export interface ProgramRoute {
  way: 'thread' | 'terminal';
  agent: string;
}

/** The ways into the agents whose programs are installed, each agent's best first. */
export function installedRoutes(): ProgramRoute[] {
  return [...LAUNCHES].flatMap(([agent, { threads }]): ProgramRoute[] => {
    if (!programOf(agent)) return [];
    return [...(threads ? [{ agent, way: 'thread' } as const] : []), { agent, way: 'terminal' }];
  });
}

function programOf(agent: string, cwd?: string): string | undefined {
  const name = LAUNCHES.get(agent)?.terminal?.program;
  return name && findAgentProgram(agent, name, loadSettings().settings, cwd);
}

export function requireProgram(
  agent: string,
  cwd?: string,
): { program: string; terminal: NonNullable<Launch['terminal']> } {
  const terminal = LAUNCHES.get(agent)?.terminal;
  if (!terminal) throw new SurfError(`${agentName(agent)} can only be started in the editor. Copy the prompt instead.`);
  const program = programOf(agent, cwd);
  if (program) return { program, terminal };
  const named = loadSettings().settings['agents.programs'][agent];
  const cause = named
    ? `${named}, from contextSurf.agents.programs, is no program`
    : `"${terminal.program}" is not on the PATH`;
  throw new SurfError(
    `${agentName(agent)} was not found: ${cause}. Nothing was started. Install it, or copy the prompt.`,
  );
}

/** How to run the agent's thread server; undefined for an agent that has none. Throws when it is not installed. */
export function serverOf(agent: string, cwd: string, signal?: AbortSignal): ServerOptions | undefined {
  const threads = LAUNCHES.get(agent)?.threads;
  if (!threads) return undefined;
  const { program, terminal } = requireProgram(agent, cwd);
  const name = [terminal.program, ...threads.serverArgs].join(' ');
  return {
    ...invocationOf(program, threads.serverArgs),
    name,
    cwd,
    env: childEnvironment(homeVariables(agent)),
    signal,
  };
}

/** The agent's own command that archives a thread, where it has one. */
export function archiveCommandOf(agent: string, threadId: string, cwd: string): Invocation | undefined {
  const threads = LAUNCHES.get(agent)?.threads;
  return threads && invocationOf(requireProgram(agent, cwd).program, threads.archiveArgs(threadId));
}

/** A data folder that only our own setting names: without it the agent would start signed out, and with no sessions. */
function homeVariables(agentId: string): Record<string, string> {
  const home = agentHomes().find(({ agent }) => agent.id === agentId);
  const [unprompted = ''] = home?.agent.locator.homes(thisMachine()) ?? [];
  if (!home || home.folder === realPath(resolve(thisMachine().home, unprompted))) return {};
  return LAUNCHES.get(agentId)?.terminal?.homeVariables(home.folder) ?? {};
}

/** What a destination's environment gains, and (null) loses: it is no part of the session that may be starting it. */
export function destinationVariables(agent: string, handoffId: string): Record<string, string | null> {
  const inherited = AGENTS.flatMap(({ locator }) => locator.sessionVariable ?? []);
  return {
    ...Object.fromEntries(inherited.map((name) => [name, null])),
    ...homeVariables(agent),
    [HANDOFF_VARIABLE]: handoffId,
  };
}

/** The program that becomes the destination. */
export interface Entrance extends Invocation {
  cwd: string;
  variables: Record<string, string | null>;
  /** It is a thread server: without a terminal, the first turn is played through it. */
  isServer: boolean;
}

interface Opened {
  entrance: Entrance;
  facts: Partial<Transfer>;
}

/**
 * A thread is made by a server that then exits, and is opened by the agent's own terminal program. So the user owns
 * it from its first turn, and answers its approvals.
 */
export async function openEntrance(
  { agent, way }: ProgramRoute,
  { seed, folder, handoffId }: { seed: Seed; folder: string; handoffId: string },
  signal?: AbortSignal,
): Promise<Opened> {
  const { program, terminal } = requireProgram(agent, folder);
  const entrance = (args: string[], isServer = false): Entrance => ({
    ...invocationOf(program, args),
    cwd: folder,
    variables: destinationVariables(agent, handoffId),
    isServer,
  });
  const threads = LAUNCHES.get(agent)?.threads;
  const options = way === 'thread' ? serverOf(agent, folder, signal) : undefined;
  if (threads && options && !seed.isInteractive) return { entrance: entrance(threads.serverArgs, true), facts: {} };
  const plain = entrance(terminal.args(seed));
  if (!threads || !options)
    return { entrance: plain, facts: { givenId: terminal.takesSessionId ? seed.sessionId : null } };

  const { facts, isStored } = await withAppServer(options, (server) => createThread(server, { ...seed, folder }));
  if (isStored)
    return { entrance: entrance(threads.openArgs(facts.id, seed)), facts: { givenId: facts.id, thread: facts } };
  const doubts = [
    ...facts.doubts,
    'This client keeps no thread before its first turn, so a plain session was started.',
  ];
  return { entrance: plain, facts: { thread: { ...facts, id: null, title: null, pinned: false, doubts } } };
}
