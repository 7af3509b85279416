import { join, resolve } from 'node:path';
import type { Connection, DataFolder } from '../../agents/connection';
import { connectionFor, CONNECTIONS } from '../../agents/connections';
import { agentById } from '../../agents/list';
import { hooksEntry, serverEntry } from '../../install/entries';
import type { SettingsFile } from '../../install/file-change';
import { thisMachine } from '../../storage/home';
import { SurfError, UsageError } from '../../text/errors';
import { agentHomes } from '../../tracking/homes';
import { realPath } from '../../workspace/root';

export interface Places {
  settings: SettingsFile[];
  skill: string;
}

export function connectionNamed(name: string): Connection {
  const connection = connectionFor(name);
  if (connection) return connection;
  throw new UsageError(`"${name}" is no agent. Choose from ${CONNECTIONS.map(({ agent }) => agent).join(', ')}.`);
}

export function agentName({ agent }: Connection): string {
  return agentById(agent)?.name ?? agent;
}

/** The one in use. It need not exist. */
export function dataFolder(connection: Connection): DataFolder {
  const home = agentHomes().find(({ agent }) => agent.id === connection.agent);
  if (!home) throw new SurfError(`The data folder of ${agentName(connection)} is not known.`);
  const [usual = ''] = home.agent.locator.homes({ ...thisMachine(), env: {} });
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
    skill: join(whole(files.skills), 'context-surf', 'SKILL.md'),
  };
}
