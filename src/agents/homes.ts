import { existsSync, readdirSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { causeOf, errorCode } from '../base/errors';
import { thisMachine } from '../base/home';
import { pathWithin } from '../base/paths';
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

export interface Listing {
  files: string[];
  /** Every folder that was looked into. */
  folders: string[];
  problems: string[];
}

/** Every folder in which an agent may keep its data: the user's setting first, then the usual places. */
export function agentHomes(extra: ExtraHomes = {}): AgentHome[] {
  const machine = thisMachine();
  const moved = loadSettings().settings['agents.homes'];
  return AGENTS.flatMap((agent) => {
    const chosen = moved[agent.id]?.replace(/^~(?=$|[\\/])/, () => machine.home);
    const folders = [...(chosen ? [chosen] : []), ...(extra[agent.id] ?? []), ...agent.locator.homes(machine)];
    const distinct = new Set(folders.map((folder) => realPath(resolve(machine.home, folder))));
    return [...distinct].map((folder) => ({ agent, folder, exists: existsSync(folder) }));
  });
}

/** Whether a transcript, or a folder on the way to one, would lie at `path`. */
export function placeInHome({ agent, folder }: AgentHome, path: string): 'transcript' | 'folder' | undefined {
  const steps = pathWithin(folder, path)?.split('/').filter(Boolean);
  if (!steps) return undefined;
  const fitting = agent.locator.layouts.filter((layout) => steps.every((step, depth) => layout[depth]?.test(step)));
  if (fitting.length === 0) return undefined;
  return fitting.some((layout) => layout.length === steps.length) ? 'transcript' : 'folder';
}

export function listTranscripts({ agent, folder }: AgentHome): Listing {
  const listing: Listing = { files: [], folders: [], problems: [] };
  const descend = (parent: string, layouts: RegExp[][]): void => {
    for (const name of namesIn(parent, listing)) {
      const rests = layouts.filter(([pattern]) => pattern?.test(name)).map((layout) => layout.slice(1));
      if (rests.some((rest) => rest.length === 0)) listing.files.push(parent + sep + name);
      else if (rests.length > 0) descend(join(parent, name), rests);
    }
  };
  descend(folder, agent.locator.layouts);
  return listing;
}

function namesIn(folder: string, listing: Listing): string[] {
  try {
    const names = readdirSync(folder);
    listing.folders.push(folder);
    return names;
  } catch (error) {
    const isAbsent = errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR';
    if (!isAbsent) listing.problems.push(`Cannot read ${folder}: ${causeOf(error)}.`);
    return [];
  }
}
