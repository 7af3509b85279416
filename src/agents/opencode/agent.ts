// OpenCode: where it keeps its sessions, its windows, its hooks, and how it is started.
import { attempt } from '../../base/errors';
import { asNumber, asObject, asString, type JsonObject } from '../../base/json';
import { baseName, isAbsolutePath, resolvePath } from '../../base/paths';
import type { Agent } from '../agent';
import type { FinishedCommand } from '../hook-dialect';
import { LOADER, placeIn } from './loader';
import { pluginText, SESSION_VARIABLE } from './plugin';
import { storedSession, storesIn } from './sessions';
import { folderOf, readSetup } from './settings';

const filesIn = (folder: string) => {
  const plugin = `${folder}/plugins/context-surf.js`;
  return { hooks: plugin, mcp: plugin, skills: `${folder}/skills` };
};

export const OPENCODE: Agent = {
  id: 'opencode',
  name: 'OpenCode',
  homes(machine) {
    const store = machine.env.OPENCODE_DB ?? '';
    return [...(isAbsolutePath(store) ? [resolvePath(store, '..')] : []), folderOf('DATA', machine)];
  },
  loader: LOADER,
  sessionVariable: SESSION_VARIABLE,
  shellMarker: 'OPENCODE',
  windows: {
    limitOf: (_model, { window }) => window,
    known: [],
    meter: (limit, _model, { window, compactsAt }) => ({ scale: limit, ...(window === limit && { compactsAt }) }),
    readSetup,
    variables: /^(?:XDG_(?:CONFIG|CACHE)_HOME|OPENCODE_(?:CONFIG|CONFIG_DIR|DISABLE_AUTOCOMPACT))$/,
  },
  instructions: {
    mainFile: 'AGENTS.md',
    inEachFolder: [['AGENTS.md', 'CLAUDE.md', 'CONTEXT.md']],
    readsAboveRepository: false,
    readsSubfolders: true,
    userFiles: (machine) => [
      resolvePath(folderOf('CONFIG', machine), 'AGENTS.md'),
      resolvePath(machine.home, '.claude/CLAUDE.md'),
    ],
    imports: false,
  },
  // Our plugin makes the payloads and reads the answers.
  hooks: {
    events: {
      SessionStart: 'session-start',
      UserPromptSubmit: 'prompt',
      PostToolUse: 'tool',
      PreCompact: 'before-compaction',
      Stop: 'turn-end',
      SessionEnd: 'session-end',
    },
    recognises: (payload) => payload.client === 'opencode',
    refine: (call, payload, homes) => ({
      ...call,
      transcript: placeOfSession(call.sessionId, homes()),
      window: asNumber(payload.context_window),
      command: finishedCommand(asObject(payload.shell)),
    }),
    answer: ({ context, output }) => ({ context, output }),
    sizeCap: 20_000,
    compactionLags: false,
    replacesOutput: 'always',
    // Only its terminal interface could show one.
    showsMessages: false,
    endsUnmarked: true,
  },
  connection: {
    program: 'opencode',
    userFiles: (_data, machine) => filesIn(folderOf('CONFIG', machine)),
    projectFiles: filesIn('.opencode'),
    commands: { prefix: '/surf-', file: 'commands/surf-*.md' },
    module: pluginText,
    approvals: { user: [], project: [] },
  },
  // It passes nothing that names the session.
  mcpClient: { name: /^opencode/i },
  launch: {
    terminal: {
      program: 'opencode',
      args: ({ isInteractive, prompt, title }) =>
        isInteractive ? [`--prompt=${prompt}`] : ['run', `--title=${title}`],
      // As an argument of `run`, it would gain quotes and backslashes.
      pipesPrompt: true,
      homeVariables: (folder): Record<string, string> =>
        baseName(folder) === 'opencode'
          ? { XDG_DATA_HOME: resolvePath(folder, '..') }
          : { OPENCODE_DB: resolvePath(folder, 'opencode.db') },
    },
    manualClosing: () => 'End the source session with /exit.',
  },
};

function placeOfSession(id: string, homes: string[]): string | null {
  const stores = homes.flatMap((home) => storesIn(home));
  const store = stores.length === 1 ? stores[0] : stores.find((one) => attempt(() => storedSession(one, id)));
  return store === undefined ? null : placeIn(store, id);
}

function finishedCommand(shell: JsonObject): FinishedCommand | undefined {
  const [command, output, exitCode] = [asString(shell.command), asString(shell.output), asNumber(shell.exit)];
  if (command === undefined || output === undefined || exitCode === undefined) return undefined;
  return { id: asString(shell.id) ?? command, command, exitCode, output, savedTo: asString(shell.outputPath) };
}
