// Where an agent's settings lie, and what of ours works there.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Connection, DataFolder } from '../agents/agent';
import type { HookDialect } from '../agents/hook-dialect';
import { agentById, agentHomes, connectionFor } from '../agents/list';
import { SurfError } from '../base/errors';
import { readTextIfPresent } from '../base/files';
import { thisMachine } from '../base/home';
import { asObject } from '../base/json';
import { realPath } from '../base/workspace';
import { hooksEntry, parseSettings, serverEntry } from './entries';
import { entryState, type SettingsFile } from './file-change';
import { hookLastRan, launcherPath } from './launchers';
import { commandFile, type SlashCommand } from './skills';

interface Connected {
  /** Installed, able to start, and not turned off. Only `hookLastRan` shows that the user has approved them. */
  hooks: boolean;
  mcp: boolean;
  hookLastRan: number | null;
  /** Whether a connected hook can condense a command's output. */
  replacesOutput: HookDialect['replacesOutput'];
}

export interface Places {
  settings: SettingsFile[];
  /** The agent's folder of skills. */
  skills: string;
}

/** What works for an agent, from the user's settings or those of the project at `root`. Never throws. */
export function connectedFor(agent: string, root: string | null): Connected {
  const connection = connectionFor(agent);
  const projects = root ? [undefined, root] : [undefined];
  const parts = connection ? projects.flatMap((project) => partsIn(connection, project)) : [];
  const canStart = existsSync(launcherPath('surf-hook', thisMachine().platform));
  const hooks = connection !== undefined && parts.includes('hooks') && canStart && !hooksTurnedOff(connection);
  const dialect = agentById(agent)?.hooks;
  return {
    hooks,
    mcp: parts.includes('mcp'),
    hookLastRan: hookLastRan(agent),
    replacesOutput: hooks && dialect ? dialect.replacesOutput : 'never',
  };
}

/** A slash command as the user types it in that agent, such as `/surf:handoff`. Undefined when the agent lacks it. */
export function slashCommand(agent: string, name: SlashCommand, root: string | null): string | undefined {
  const connection = connectionFor(agent);
  if (connection?.agent !== agent) return undefined;
  const isInstalled = (project?: string): boolean =>
    existsSync(commandFile(connection, placesOf(connection, project).skills, name));
  return isInstalled() || (root !== null && isInstalled(root)) ? connection.commands.prefix + name : undefined;
}

function partsIn(connection: Connection, project: string | undefined): string[] {
  return placesOf(connection, project).settings.flatMap(({ file, entries }) => {
    try {
      return entries.filter((entry) => entryState(file, entry) !== 'missing').map(({ part }) => part);
    } catch {
      // The agent cannot read that file either. The doctor names it.
      return [];
    }
  });
}

/** The file and the setting that turn all of the agent's hooks off, if one does. */
export function hooksTurnedOff(connection: Connection): { file: string; setting: string } | undefined {
  const { path, value } = connection.offSwitch;
  const file = join(dataFolder(connection).path, connection.offSwitch.file);
  try {
    const settings = parseSettings(file, readTextIfPresent(file) ?? '');
    const found = path.reduce<unknown>((parent, key) => asObject(parent)[key], settings);
    return found === value ? { file, setting: path.join('.') } : undefined;
  } catch {
    return undefined;
  }
}

export function agentName({ agent }: Connection): string {
  return agentById(agent)?.name ?? agent;
}

/** The one in use. It need not exist. */
export function dataFolder(connection: Connection): DataFolder {
  const home = agentHomes().find(({ agent }) => agent.id === connection.agent);
  if (!home) throw new SurfError(`The data folder of ${agentName(connection)} is not known.`);
  const [usual = ''] = home.agent.homes({ ...thisMachine(), env: {} });
  return { path: home.folder, isMoved: home.folder !== realPath(usual) };
}

/** The files of the project at `project`, or the user's. */
export function placesOf(connection: Connection, project?: string): Places {
  const files = project ? connection.projectFiles : connection.userFiles(dataFolder(connection), thisMachine());
  const whole = (path: string): string => resolve(project ?? '', path);
  const seed = connection.hooksFileSeed ? `${JSON.stringify(connection.hooksFileSeed, null, 2)}\n` : '';
  const hooks = { file: whole(files.hooks), entries: [hooksEntry(connection)], seed };
  const mcp = { file: whole(files.mcp), entries: [serverEntry(connection, files.mcp)], seed: '' };
  return {
    settings: hooks.file === mcp.file ? [{ ...hooks, entries: [...hooks.entries, ...mcp.entries] }] : [hooks, mcp],
    skills: whole(files.skills),
  };
}
