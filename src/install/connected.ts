// What of ours works in an agent.
import { existsSync } from 'node:fs';
import { PLUGIN_NAME, type Connection } from '../agents/agent';
import type { HookCall, HookDialect } from '../agents/hook-dialect';
import { agentById, connectionFor } from '../agents/list';
import { attempt } from '../base/errors';
import { thisMachine } from '../base/home';
import { workspaceRoot } from '../base/workspace';
import type { EntryState } from './entries';
import { entryState } from './file-change';
import { hookCommand, hookLastRan, launcherPath } from './launchers';
import { hookSources, isApproved, obstaclesTo } from './obstacles';
import { placesOf } from './places';
import { installedPlugin, runningPlugin } from './plugin';
import { commandFile, type SlashCommand } from './skills';

interface Connected {
  /** Installed, able to start, and not turned off. Only `hookLastRan` shows that the user has approved them. */
  hooks: boolean;
  mcp: boolean;
  hookLastRan: number | null;
  /** Whether a connected hook can condense a command's output. */
  replacesOutput: HookDialect['replacesOutput'];
}

const launcherExists = (): boolean => existsSync(launcherPath('surf-hook', thisMachine().platform));

/** What works for an agent, from its plugin, the user's settings or those of the project at `root`. Never throws. */
export function connectedFor(agent: string, root: string | null): Connected {
  const connection = connectionFor(agent);
  const sources = connection ? hookSources(connection, root) : [];
  const hooks = sources.some(
    (source) =>
      connection && (source.scope === 'plugin' || launcherExists()) && !obstaclesTo(connection, source, root).length,
  );
  const servers = connection ? serverStates(connection, root) : [];
  const dialect = agentById(agent)?.hooks;
  return {
    hooks,
    mcp: sources.some(({ scope }) => scope === 'plugin') || servers.some((state) => state !== 'missing'),
    hookLastRan: hookLastRan(agent),
    replacesOutput: hooks && dialect ? dialect.replacesOutput : 'never',
  };
}

/** A slash command as the user types it in that agent, such as `/surf:handoff`. Undefined when the agent lacks it. */
export function slashCommand(agent: string, name: SlashCommand, root: string | null): string | undefined {
  const connection = connectionFor(agent);
  if (connection?.agent !== agent) return undefined;
  const { prefix } = connection.commands;
  const isInstalled = (project?: string): boolean =>
    existsSync(commandFile(connection, placesOf(connection, project).skills, name));
  if (isInstalled() || (root !== null && isInstalled(root))) return prefix + name;
  const hasPlugin = connection.plugin && (runningPlugin() ?? installedPlugin(connection, root)?.isEnabled);
  return hasPlugin ? `${prefix.charAt(0)}${PLUGIN_NAME}:${name}` : undefined;
}

/** Whether the plugin started this hook, and the agent's settings surely start another for the same event. */
export function isSecondHook(agent: string, { eventName, cwd }: HookCall): boolean {
  const connection = runningPlugin() === undefined ? undefined : connectionFor(agent);
  if (!connection || !launcherExists()) return false;
  const root = cwd === null ? null : workspaceRoot(cwd);
  const command = hookCommand(connection.agent, thisMachine().platform, connection.usesBashOnWindows);
  return hookSources(connection, root).some((source) => {
    const handlers = source.handlers.filter((handler) => handler.event === eventName && handler.command === command);
    if (handlers.length === 0 || obstaclesTo(connection, source, root).length > 0) return false;
    return isApproved(connection, { ...source, handlers }, root);
  });
}

/** Whether the plugin started this server, beside one from the agent's settings. */
export function isSecondServer(agent: string, root: string | null): boolean {
  const connection = runningPlugin() === undefined ? undefined : connectionFor(agent);
  if (!connection?.plugin?.startsSecondServer) return false;
  return serverStates(connection, root).some(
    (state) => state === 'foreign' || (state === 'current' && launcherExists()),
  );
}

function serverStates(connection: Connection, root: string | null): EntryState[] {
  const files = [undefined, ...(root ? [root] : [])].flatMap((project) => placesOf(connection, project).settings);
  return files.flatMap(({ file, entries }) =>
    entries.flatMap((entry) => (entry.part === 'mcp' && attempt(() => entryState(file, entry))) || []),
  );
}
