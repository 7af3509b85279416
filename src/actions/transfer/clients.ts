import { resolve } from 'node:path';
import type { Launch } from '../../agents/launch';
import { LAUNCHES } from '../../agents/launch-list';
import { AGENTS } from '../../agents/list';
import { thisMachine } from '../../storage/home';
import { loadSettings } from '../../storage/settings';
import { SurfError } from '../../text/errors';
import { agentHomes } from '../../tracking/homes';
import { agentName } from '../../transfer/describe';
import type { Way } from '../../transfer/transfer';
import type { ServerOptions } from '../../workspace/app-server';
import { childEnvironment, findAgentProgram } from '../../workspace/programs';
import { type Invocation, invocationOf } from '../../workspace/invocation';
import { realPath } from '../../workspace/root';
import { HANDOFF_VARIABLE } from './destination';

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
