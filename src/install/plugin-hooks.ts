// The plugin's hooks files. The package's are written for a POSIX shell, and our copy on Windows gets its own.
import type { Connection, Machine } from '../agents/agent';
import { connections } from '../agents/list';
import { asArray, asObject, type JsonObject } from '../base/json';
import { windowsLaunch } from './launchers';

/** By their paths in the plugin's folder. */
export function pluginHookFiles(platform: Machine['platform']): Record<string, JsonObject> {
  return Object.fromEntries(connections().flatMap((connection) => hooksFile(connection, platform)));
}

function hooksFile(connection: Connection, platform: Machine['platform']): [string, JsonObject][] {
  const { agent, dialect, plugin, hookEntry, hooksFileSeed, usesBashOnWindows } = connection;
  if (!plugin || !hookEntry) return [];
  const root = `\${${plugin.rootVariable}}`;
  const [script, words] = [`${root}\\scripts\\start.cmd`, ['hook', agent]];
  const inShell = { command: `"${root}/scripts/start" ${words.join(' ')}` };
  const onWindows = platform === 'win32' ? windowsLaunch(script, words, usesBashOnWindows) : undefined;
  const { command, args } = (plugin.windowsField ? undefined : onWindows) ?? { ...inShell, args: undefined };
  const hooks = Object.keys(dialect.events).map((event) => {
    const entry = hookEntry(command, event, args);
    const handler = asObject(asArray(entry.hooks)[0] ?? entry);
    // Where Windows lies is not known when the package is made.
    const line = onWindows?.command ?? `cmd.exe /d /c call "${script}" ${words.join(' ')}`;
    if (plugin.windowsField) handler[plugin.windowsField] = line;
    return [event, [entry]];
  });
  return [[plugin.hooksFile, { ...hooksFileSeed, hooks: Object.fromEntries(hooks) as JsonObject }]];
}
