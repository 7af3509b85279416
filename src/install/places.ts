// Where an agent's settings lie, and what they say.
import { join, resolve } from 'node:path';
import type { Connection, DataFolder } from '../agents/agent';
import { agentById, agentHomes } from '../agents/list';
import { attempt, SurfError } from '../base/errors';
import { readTextIfPresent } from '../base/files';
import { thisMachine } from '../base/home';
import { asObject, type JsonObject } from '../base/json';
import { realPath } from '../base/workspace';
import { hooksEntry, parseSettings, serverEntry } from './entries';
import type { SettingsFile } from './file-change';
import { moduleEntries } from './module-entries';
import { statusLineEntry } from './status-line-entry';

export interface Places {
  settings: SettingsFile[];
  hooksFile: string;
  /** The agent's folder of skills. */
  skills: string;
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
  const [forHooks, forServer] = connection.module
    ? moduleEntries(connection)
    : [hooksEntry(connection), serverEntry(connection, files.mcp)];
  const hooks = { file: whole(files.hooks), entries: [forHooks], seed };
  const mcp = { file: whole(files.mcp), entries: [forServer], seed: '' };
  const usersFile = connection.hasStatusLine && !project && connection.settingsFiles?.user;
  const own = usersFile && join(dataFolder(connection).path, usersFile);
  const settings: SettingsFile[] = [];
  for (const each of [hooks, mcp, ...(own ? [{ file: own, entries: [statusLineEntry(connection)], seed: '' }] : [])]) {
    const same = settings.find(({ file }) => file === each.file);
    if (same) same.entries.push(...each.entries);
    else settings.push(each);
  }
  return {
    settings,
    hooksFile: hooks.file,
    skills: whole(files.skills),
  };
}

/** Empty for a file that is missing or does not parse. */
export function settingsIn(file: string): JsonObject {
  return attempt(() => parseSettings(file, readTextIfPresent(file) ?? '')) ?? {};
}

/** One of the agent's own settings, from the last file that sets it. Without a `root`, only the user's file counts. */
export function agentSetting(
  connection: Connection,
  path: string[],
  root: string | null,
): { file: string; value: unknown } | undefined {
  if (!connection.settingsFiles) return undefined;
  const { user, project } = connection.settingsFiles;
  const files = [join(dataFolder(connection).path, user), ...(root ? project.map((file) => join(root, file)) : [])];
  return files
    .map((file) => ({ file, value: path.reduce<unknown>((parent, key) => asObject(parent)[key], settingsIn(file)) }))
    .findLast(({ value }) => value !== undefined);
}
