// The one list of agents, and the ways to look one up.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { SurfError } from '../base/errors';
import { thisMachine } from '../base/home';
import { asString, type JsonObject } from '../base/json';
import { loadSettings } from '../base/settings';
import { realPath } from '../base/workspace';
import type { Agent, Caller, Connection, Instructions, Machine } from './agent';
import { CLAUDE_CODE } from './claude-code/agent';
import { CODEX } from './codex/agent';
import { COPILOT_CHAT } from './copilot-chat/agent';
import { COPILOT } from './copilot/agent';
import { CURSOR } from './cursor/agent';
import { GEMINI } from './gemini/agent';
import type { HookDialect } from './hook-dialect';
import { OPENCODE } from './opencode/agent';

/** OpenCode comes after any other agent with a store, since it takes every SQLite file that is left. */
export const AGENTS: Agent[] = [CLAUDE_CODE, CODEX, COPILOT, COPILOT_CHAT, CURSOR, GEMINI, OPENCODE];

/** More data folders by agent id, such as the one that the running editor keeps its chats in. */
export type ExtraHomes = Record<string, string[]>;

export interface AgentHome {
  agent: Agent;
  folder: string;
  exists: boolean;
}

export function agentById(id: string | null | undefined): Agent | undefined {
  return AGENTS.find((agent) => agent.id === id);
}

/** Why this runtime can read no session of the agent, even before there is one, as a sentence. */
export function whyUnreadable(agentId: string | undefined): string | undefined {
  const agent = agentById(agentId);
  const cause = agent?.loader.obstacle?.();
  return cause && `Cannot read ${agent?.name}'s sessions: ${cause}.`;
}

export function instructionsFor(agentId: string): Instructions {
  const agent = agentById(agentId);
  if (!agent) throw new SurfError(`The instruction files of "${agentId}" are not known.`);
  return agent.instructions;
}

/** The connections of the agents into which hooks and the MCP server can be installed. */
export function connections(): Connection[] {
  return AGENTS.flatMap(({ id, hooks, connection }) =>
    connection ? { ...connection, agent: id, dialect: hooks } : [],
  );
}

/** By an agent's id or its program's name. */
export function connectionFor(name: string): Connection | undefined {
  return connections().find(({ agent, program, alsoServes = [] }) =>
    [agent, program, ...alsoServes].includes(name.toLowerCase()),
  );
}

/** The payload's own shape comes before the agent that the hook was installed for. */
export function dialectOf(payload: JsonObject, installedFor: string | undefined): HookDialect | undefined {
  const agent = AGENTS.find(({ hooks }) => hooks?.recognises(payload)) ?? agentById(installedFor);
  return agent?.hooks && { ...agent.hooks, agent: agent.id };
}

/** An agent that another one started inherits that one's variable, so a known client is only asked for its own. */
export function callerOf(clientName: string, meta: JsonObject, env: Machine['env']): Caller {
  const field = (key: string | undefined): string | undefined => asString(key && meta[key]) || undefined;
  const read = ({ id, mcpClient, sessionVariable = '' }: Agent): Caller => ({
    agent: id,
    sessionId: field(mcpClient?.sessionKey),
    callId: field(mcpClient?.callKey),
    startedFor: field(mcpClient?.parentKey) || env[sessionVariable] || undefined,
  });
  const known = AGENTS.find(({ mcpClient }) => mcpClient?.name.test(clientName));
  if (known) return read(known);
  const callers = AGENTS.map(read);
  const [started, other] = callers.filter(({ startedFor }) => startedFor);
  return callers.find(({ sessionId, callId }) => sessionId ?? callId) ?? (started && !other ? started : {});
}

/** Every folder in which an agent may keep its data: the user's setting first, then the usual places. */
export function agentHomes(extra: ExtraHomes = {}): AgentHome[] {
  const machine = thisMachine();
  const moved = loadSettings().settings['agents.homes'];
  return AGENTS.flatMap((agent) => {
    const chosen = moved[agent.id]?.replace(/^~(?=$|[\\/])/, () => machine.home);
    const folders = [...(chosen ? [chosen] : []), ...(extra[agent.id] ?? []), ...agent.homes(machine)];
    const distinct = new Set(folders.map((folder) => realPath(resolve(machine.home, folder))));
    return [...distinct].map((folder) => ({ agent, folder, exists: existsSync(folder) }));
  });
}

/** Whether an agent's shell tool may be running us. A terminal that was opened from there has the same variables. */
export function hasAgentsEnvironment(): boolean {
  return AGENTS.some(
    ({ sessionVariable = '', shellMarker = '' }) => process.env[sessionVariable] || process.env[shellMarker],
  );
}
