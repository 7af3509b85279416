// Copilot Chat: where it keeps its sessions, its windows, its hooks, and how it is started.
import { parse as parseJsonc } from 'jsonc-parser';
import { attempt } from '../../base/errors';
import { asArray, asObject, asString, type JsonObject } from '../../base/json';
import { baseName, resolvePath } from '../../base/paths';
import type { Agent, Machine } from '../agent';
import { COPILOT, COPILOT_HOOKS } from '../copilot/agent';
import { editorsFolder } from '../editors';
import { fileLoader } from '../files/loader';
import type { Layout } from '../files/parser';
import { pathOfUri } from './document';
import { PARSER } from './parser';

const EDITORS = ['Code', 'Code - Insiders', 'VSCodium', 'VSCodium - Insiders', 'Code - OSS'];
const SERVERS = ['.vscode-server', '.vscode-server-insiders', '.vscodium-server'];
const CHAT_FILE = /\.jsonl?$/;
/** An editor in a browser writes no `workspace.json`, so our extension names the folders in its own storage. */
export const FOLDERS_NOTE = { path: 'context-surf.context-surf/folders.json', version: 1 };
const OWN_TRANSCRIPT = /[\\/]github\.copilot-chat[\\/]transcripts[\\/][^\\/]+$/i;

export const LAYOUT: Layout = {
  paths: [
    [/^workspaceStorage$/, /^[^.]/, /^chatSessions$/, CHAT_FILE],
    [/^globalStorage$/, /^emptyWindowChatSessions$/, CHAT_FILE],
  ],
  idFromPath: (file) => baseName(file).replace(CHAT_FILE, ''),
  foldersOf(file, readText) {
    const { folder, workspace, configuration } = parseObject(readText(resolvePath(file, '../../workspace.json')));
    const single = pathOfUri(folder);
    if (single) return [single];
    const workspaceFile = pathOfUri(workspace ?? configuration);
    if (workspaceFile) return rootsOf(workspaceFile, readText(workspaceFile));
    const { version, folders } = parseObject(readText(resolvePath(file, `../../${FOLDERS_NOTE.path}`)));
    return version === FOLDERS_NOTE.version ? asArray(folders).flatMap((path) => asString(path) ?? []) : [];
  },
};

export const COPILOT_CHAT: Agent = {
  id: 'copilot-chat',
  name: 'Copilot Chat',
  homes,
  loader: fileLoader(PARSER, LAYOUT),
  // The same service sets the limits. When Chat compacts depends on the size of its tools, which no file records.
  windows: { ...COPILOT.windows, meter: (limit) => ({ scale: limit }) },
  instructions: {
    ...COPILOT.instructions,
    inEachFolder: [['.github/copilot-instructions.md'], ['AGENTS.md']],
    userFiles: [],
  },
  // VS Code's Local harness, which reads the Copilot runtime's hook files.
  hooks: {
    ...COPILOT_HOOKS,
    recognises: (payload) => OWN_TRANSCRIPT.test(asString(payload.transcript_path) ?? ''),
    refine(call) {
      // The payload's transcript shows neither tokens nor compactions. The editor's record of the chat does.
      if (!call.transcript || !OWN_TRANSCRIPT.test(call.transcript) || !/^[\w-]+$/.test(call.sessionId)) return call;
      // A second window on a workspace stores under `<id>-1`, while its chats stay under `<id>`.
      const storage = call.transcript.replace(OWN_TRANSCRIPT, '').replace(/(?<=[\da-f])-\d{1,3}$/, '');
      return { ...call, transcript: resolvePath(storage, `chatSessions/${call.sessionId}.jsonl`) };
    },
    replacesOutput: 'never',
    endsUnmarked: true,
  },
  // The editor starts the servers that a project declares.
  mcpClient: { name: /^(?:Visual Studio Code|code-server|VSCodium)/i, sessionKey: 'vscode.conversationId' },
  launch: { chat: true, manualClosing: () => "Archive the source in the Chat view's list of sessions." },
};

function homes(machine: Machine): string[] {
  const { platform, home, env } = machine;
  const codeServer =
    platform === 'win32'
      ? resolvePath(env.LOCALAPPDATA || resolvePath(home, 'AppData/Local'), 'code-server/Data')
      : resolvePath(env.XDG_DATA_HOME || resolvePath(home, '.local/share'), 'code-server');
  return [
    ...(env.VSCODE_PORTABLE ? [resolvePath(env.VSCODE_PORTABLE, 'user-data')] : []),
    ...EDITORS.map((editor) => resolvePath(editorsFolder(machine), editor)),
    codeServer,
    ...SERVERS.map((server) => resolvePath(home, `${server}/data`)),
  ].map((data) => resolvePath(data, 'User'));
}

function rootsOf(workspaceFile: string, text: string | undefined): string[] {
  return asArray(parseObject(text).folders).flatMap((root) => {
    const path = asString(asObject(root).path);
    if (path === undefined) return pathOfUri(asObject(root).uri) ?? [];
    return resolvePath(resolvePath(workspaceFile, '..'), path);
  });
}

function parseObject(text = ''): JsonObject {
  // The parser recurses, so deep nesting overflows the stack.
  return asObject(attempt<unknown>(() => parseJsonc(text)));
}
