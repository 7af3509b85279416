// The places that give an agent our hooks, and what would keep it from calling them.
import { join } from 'node:path';
import { PLUGIN_ID, type Connection, type HookPlace } from '../agents/agent';
import { agentById, whyUnreadable } from '../agents/list';
import { attempt } from '../base/errors';
import { readUsersFile } from '../base/users-file';
import { ourHandlers } from './entries';
import { moduleHandlers } from './module-entries';
import { agentName, agentSetting, dataFolder, placesOf, settingsIn } from './places';
import { installedPlugin } from './plugin';
import { extrasIn } from './text-edits';

export interface Problem {
  what: string;
  fix: string;
}

export interface HookSource {
  scope: 'user' | 'project' | 'plugin';
  /** The file that holds the hooks, or that enables the plugin. */
  file: string;
  /** The command is that of the settings. A plugin's is in its own folder. */
  handlers: (HookPlace & { command?: unknown })[];
}

export function hookSources(connection: Connection, root: string | null): HookSource[] {
  const inSettings = (scope: HookSource['scope'], project?: string): HookSource => {
    const file = placesOf(connection, project).hooksFile;
    const handlersIn = (text: string): ReturnType<typeof ourHandlers> =>
      connection.module ? moduleHandlers(connection, text) : ourHandlers(text);
    // The agent cannot read a file that we cannot. The doctor names it.
    const found = attempt(() => handlersIn(readUsersFile(file)?.text ?? '')) ?? [];
    const handlers = found.map(({ path: [, event, group, , index = 0], command }) => ({
      source: file,
      event: String(event),
      group: Number(group),
      index: Number(index),
      command,
    }));
    return { scope, file, handlers };
  };
  const sources = [inSettings('user'), ...(root ? [inSettings('project', root)] : [])];
  const plugin = installedPlugin(connection, root);
  if (plugin?.isEnabled) {
    const source = `${PLUGIN_ID}:${connection.plugin?.hooksFile}`;
    const handlers = Object.keys(connection.dialect.events).map((event) => ({ source, event, group: 0, index: 0 }));
    sources.push({ scope: 'plugin', file: plugin.file, handlers });
  }
  // In the home folder, the project's files are the user's.
  return sources.filter(
    ({ scope, file, handlers }) => handlers.length > 0 && (scope !== 'project' || file !== sources[0]?.file),
  );
}

/** What the user has to change in the agent's settings. */
export function obstaclesTo(connection: Connection, { scope, file }: HookSource, root: string | null): Problem[] {
  const { offSwitch } = connection;
  const off = offSwitch && agentSetting(connection, offSwitch.path, root);
  const isHooksFile = scope !== 'plugin' || file === placesOf(connection).hooksFile;
  return [
    ...(off && off.value === offSwitch.value
      ? [{ what: `${offSwitch.path.join('.')} turns every hook off.`, fix: `Remove it from ${off.file}.` }]
      : []),
    ...(isHooksFile ? rejectionOf(connection, file) : []),
  ];
}

/** What keeps us from the agent's sessions, such as a Node that cannot open its store. Its hooks have little to say then. */
export function unreadSessions(connection: Connection): Problem[] {
  const what = whyUnreadable(connection.agent);
  if (what)
    return [
      { what, fix: `Run "surf install ${connection.agent}" with a newer Node, or Connect Agents in the editor.` },
    ];
  const faults = agentById(connection.agent)?.loader.list(dataFolder(connection).path).problems ?? [];
  return faults.map((what) => ({ what, fix: 'Close what holds it, repair it, or update Context Surf.' }));
}

function rejectionOf(connection: Connection, file: string): Problem[] {
  const { acceptsInHooksFile: accepted } = connection;
  const content = accepted && attempt(() => readUsersFile(file));
  const refused = (content ? extrasIn(content) : []).filter((extra) => !accepted?.includes(extra));
  const because = (cause: string, fix: string): Problem[] => [
    { what: `${agentName(connection)} rejects all of ${file}, because ${cause}.`, fix },
  ];
  if (refused.length > 0) return because(`it has ${refused.join(' and ')}`, 'Save it as plain JSON in UTF-8.');
  const fault = connection.faultInHooksFile?.(settingsIn(file));
  return fault ? because(fault, 'Correct that.') : [];
}

/** False only where the agent's own files show that it skips one of these hooks. */
export function isApproved(connection: Connection, { scope, handlers }: HookSource, root: string | null): boolean {
  const read = (name: string): ReturnType<typeof settingsIn> => settingsIn(join(dataFolder(connection).path, name));
  return connection.hasApproved?.({ places: handlers, ofProject: scope === 'project', root }, read) ?? true;
}
