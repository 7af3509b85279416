import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { thisMachine } from '../base/home';
import { loadSettings } from '../base/settings';
import { realPath } from '../base/workspace';
import type { Agent } from './agent';
import { AGENTS } from './list';

/** More data folders by agent id, such as the one that the running editor keeps its chats in. */
export type ExtraHomes = Record<string, string[]>;

export interface AgentHome {
  agent: Agent;
  folder: string;
  exists: boolean;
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
