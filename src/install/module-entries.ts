// Our hooks and our MCP server for an agent that loads them from a JavaScript file, which is all ours.
import { SERVER_NAME, type Connection, type ModulePrograms } from '../agents/agent';
import { thisMachine } from '../base/home';
import { isOurs, type Entry, type EntryState } from './entries';
import { hookCommand, launcherPath, serverCommand, startCommand } from './launchers';
import { insert, type JsonPath } from './text-edits';

const HEADER = '// Written by Context Surf, which replaces it on updates.';

type ModuleConnection = Extract<Connection, { hookEntry?: never }>;

/** One file holds both parts, so they come and go together. */
export function moduleEntries(connection: ModuleConnection): [hooks: Entry, server: Entry] {
  const programs = programsOf(connection);
  const whole = `${HEADER}\n${connection.module(programs)}`;
  const stateIn = (text: string): EntryState => {
    if (text.trim() === '') return 'missing';
    if (!text.startsWith(HEADER)) return 'foreign';
    return text.replaceAll('\r\n', '\n') === whole ? 'current' : 'outdated';
  };
  const entry: Omit<Entry, 'part' | 'shown'> = {
    stateIn,
    containersIn: () => [],
    add: (draft) => (stateIn(draft.text) === 'missing' ? insert(draft, 0, whole) : draft),
    remove: (text) => (isOurs(stateIn(text)) ? '' : text),
  };
  return [
    { ...entry, part: 'hooks', shown: `a plugin that calls the hook:\n  ${programs.hook.join(' ')}` },
    { ...entry, part: 'mcp', shown: `the MCP server "${SERVER_NAME}":\n  ${programs.server.join(' ')}` },
  ];
}

/** The hooks that a text gives, as if they stood in the agent's settings. */
export function moduleHandlers(connection: ModuleConnection, text: string): { path: JsonPath; command: unknown }[] {
  const state = moduleEntries(connection)[0].stateIn(text);
  const command = state === 'current' ? hookCommand(connection.agent, thisMachine().platform) : undefined;
  const events = isOurs(state) ? Object.keys(connection.dialect.events) : [];
  return events.map((event) => ({ path: ['hooks', event, 0], command }));
}

function programsOf({ agent }: Connection): ModulePrograms {
  const { platform } = thisMachine();
  const [hook, server] = [startCommand(launcherPath('surf-hook', platform), platform), serverCommand(platform)];
  return { hook: [hook.command, ...hook.args, agent], server: [server.command, ...server.args] };
}
