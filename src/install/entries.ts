// Our hooks and our MCP server as entries in an agent's settings.
import { SERVER_NAME, type Connection } from '../agents/agent';
import { thisMachine } from '../base/home';
import { asArray, asObject, asString, type JsonObject } from '../base/json';
import { memoized } from '../base/text';
import { hookCommand, hookLaunch, namesLauncher, serverCommand } from './launchers';
import {
  addJson,
  addTomlTable,
  isHollow,
  parseJsonObject,
  parseToml,
  removeJson,
  removeTomlTable,
  tomlTable,
  type Draft,
  type JsonPath,
} from './text-edits';

/** `outdated`: ours is there, but incomplete, doubled or pointing elsewhere. `foreign`: the user made their own. */
export type EntryState = 'missing' | 'current' | 'outdated' | 'foreign';

export const isDue = (state: EntryState): boolean => state === 'missing' || state === 'outdated';
export const isOurs = (state: EntryState): boolean => state === 'current' || state === 'outdated';

/** What we keep in one file for one purpose. Each function throws when the text cannot be understood. */
export interface Entry {
  part: 'hooks' | 'mcp' | 'statusLine';
  stateIn(text: string): EntryState;
  /** The objects and lists on the way to ours that the text has, as `hooks.Stop`. */
  containersIn(text: string): string[];
  add(draft: Draft): Draft;
  /** Containers that this leaves empty go too, unless they are `found`. */
  remove(text: string, found: string[]): string;
  /** For a preview. It holds nothing of the user's. */
  shown: string;
}

// A plan asks many questions of one text, and Claude Code's can be tens of megabytes.
const jsonOf = memoized(2, parseJsonObject);
const tomlOf = memoized(2, parseToml);

export function parseSettings(file: string, text: string): JsonObject {
  return file.endsWith('.toml') ? tomlOf(text) : jsonOf(text);
}

export function hooksEntry(connection: Extract<Connection, { module?: never }>): Entry {
  const place = [connection.agent, thisMachine().platform, connection.usesBashOnWindows] as const;
  const [launch, command] = [hookLaunch(...place), hookCommand(...place)];
  const events = Object.keys(connection.dialect.events);
  return {
    part: 'hooks',
    stateIn(text) {
      const handlers = ourHandlers(text);
      if (handlers.length === 0) return 'missing';
      const isServed = (event: string): boolean =>
        handlers.some((one) => one.path[1] === event && one.command === command);
      return handlers.length === events.length && events.every(isServed) ? 'current' : 'outdated';
    },
    containersIn(text) {
      const { hooks } = jsonOf(text);
      const lists = events.filter((event) => event in asObject(hooks)).map((event) => `hooks.${event}`);
      return hooks === undefined ? [] : ['hooks', ...lists];
    },
    add: (draft) =>
      events.reduce(
        (added, event) =>
          addJson(added, ['hooks', event], undefined, connection.hookEntry(launch.command, event, launch.args)),
        withFields(draft, connection.hooksFileSeed),
      ),
    // From the last, so that the paths of the others stay right.
    remove: (text, found) => ourHandlers(text).reduceRight((left, { path }) => removeAndPrune(left, path, found), text),
    shown: `hooks on ${events.join(', ')}:\n  ${command}`,
  };
}

function withFields(draft: Draft, fields: JsonObject = {}): Draft {
  const missing = Object.entries(fields).filter(([key]) => !(key in jsonOf(draft.text)));
  return missing.reduce((added, [key, value]) => addJson(added, [], key, value), draft);
}

/** A group that holds only ours counts as one with it. `command` includes any `args`. */
export function ourHandlers(text: string): { path: JsonPath; command: unknown }[] {
  return Object.entries(asObject(jsonOf(text).hooks)).flatMap(([event, items]) =>
    asArray(items).flatMap((item, index) => {
      const group = asObject(item).hooks;
      const handlers = Array.isArray(group) ? asArray(group) : [item];
      return handlers.flatMap((handler, inner) => {
        const command = [asObject(handler).command, ...asArray(asObject(handler).args)].map(asString).join(' ');
        const path = ['hooks', event, index, ...(handlers.length > 1 ? ['hooks', inner] : [])];
        return namesLauncher(command, 'surf-hook') ? [{ path, command }] : [];
      });
    }),
  );
}

function removeAndPrune(text: string, path: JsonPath, found: string[]): string {
  const removed = removeJson(text, path);
  const parent = path.slice(0, -1);
  if (parent.length === 0 || found.includes(parent.join('.')) || !isHollow(removed, parent)) return removed;
  // A group without handlers is invalid, so it goes with its matcher.
  return removeAndPrune(removed, parent.length === 4 ? parent.slice(0, 3) : parent, found);
}

export function serverEntry(connection: Connection, file: string): Entry {
  const launch = serverCommand(thisMachine().platform);
  const fields = { ...launch, ...connection.serverFields };
  const isToml = file.endsWith('.toml');
  const parent = isToml ? 'mcp_servers' : 'mcpServers';
  function stateIn(text: string): EntryState {
    const server = asObject(parseSettings(file, text)[parent])[SERVER_NAME];
    if (server === undefined) return 'missing';
    const words = [asObject(server).command, ...asArray(asObject(server).args)];
    if (!words.some((word) => namesLauncher(word, 'surf-mcp'))) return 'foreign';
    return [launch.command, ...launch.args].every((word, index) => word === words[index]) ? 'current' : 'outdated';
  }
  return {
    part: 'mcp',
    stateIn,
    containersIn: (text) => (parent in parseSettings(file, text) ? [parent] : []),
    add(draft) {
      if (stateIn(draft.text) === 'foreign') return draft;
      return isToml ? addTomlTable(draft, parent, SERVER_NAME, fields) : addJson(draft, [parent], SERVER_NAME, fields);
    },
    remove(text, found) {
      if (!isOurs(stateIn(text))) return text;
      return isToml ? removeTomlTable(text, parent, SERVER_NAME) : removeAndPrune(text, [parent, SERVER_NAME], found);
    },
    shown: isToml
      ? `the MCP server:\n  ${tomlTable(parent, SERVER_NAME, fields).trimEnd().replaceAll('\n', '\n  ')}`
      : `the MCP server "${SERVER_NAME}":\n  ${JSON.stringify(fields)}`,
  };
}
