// Our plugin, as an agent has it installed.
import { readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { PLUGIN_ID, type Connection } from '../agents/agent';
import { attempt } from '../base/errors';
import { asString } from '../base/json';
import { agentSetting, dataFolder, settingsIn } from './places';

export interface InstalledPlugin {
  isEnabled: boolean;
  /** The settings file that says so. */
  file: string;
  /** Where the agent runs it from, if the user's own settings say. A project's could name any program. */
  folder: string | undefined;
}

/** The plugin's folder, in a hook or server that the plugin started. */
export function runningPlugin(): string | undefined {
  return process.env.SURF_PLUGIN ? resolve(process.env.SURF_PLUGIN) : undefined;
}

export function installedPlugin(connection: Connection, root: string | null): InstalledPlugin | undefined {
  const { plugin } = connection;
  const enabled = plugin && agentSetting(connection, plugin.switchPath, root);
  if (!enabled) return undefined;
  const folder =
    'copies' in plugin.runsFrom
      ? latestIn(join(dataFolder(connection).path, plugin.runsFrom.copies))
      : asString(agentSetting(connection, plugin.runsFrom.setting, null)?.value);
  return { isEnabled: enabled.value === true, file: enabled.file, folder };
}

export function versionOf(folder: string): string | undefined {
  return asString(settingsIn(join(folder, 'plugin.json')).version);
}

function latestIn(copies: string): string {
  const folders = (attempt(() => readdirSync(copies)) ?? []).map((name) => join(copies, name));
  const changedAt = (folder: string): number => statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return folders.sort((one, other) => changedAt(other) - changedAt(one))[0] ?? copies;
}

/** The agent's own command that adds our plugin or removes it. */
export function pluginCommand({ program, plugin }: Connection, verb: 'add' | 'remove'): string {
  return `${program} plugin ${plugin?.verbs[verb] ?? verb} ${PLUGIN_ID}`;
}
