import { parse as parseJsonc } from 'jsonc-parser';
import { asArray, asObject, asString, type JsonObject } from '../../base/json';
import { baseName, resolvePath } from '../../base/paths';
import type { Machine } from '../agent';
import type { Layout } from '../files/parser';
import { pathOfUri } from './uri';

const EDITORS = ['Code', 'Code - Insiders', 'VSCodium', 'VSCodium - Insiders', 'Code - OSS'];
const SERVERS = ['.vscode-server', '.vscode-server-insiders', '.vscodium-server'];
const CHAT_FILE = /\.jsonl?$/;

/** An editor in a browser writes no `workspace.json`, so our extension names the folders in its own storage. */
export const FOLDERS_NOTE = { path: 'context-surf.context-surf/folders.json', version: 1 };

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

export function homes({ platform, home, env }: Machine): string[] {
  const settings = {
    linux: env.XDG_CONFIG_HOME || resolvePath(home, '.config'),
    darwin: resolvePath(home, 'Library/Application Support'),
    win32: env.APPDATA || resolvePath(home, 'AppData/Roaming'),
  }[platform];
  const codeServer =
    platform === 'win32'
      ? resolvePath(env.LOCALAPPDATA || resolvePath(home, 'AppData/Local'), 'code-server/Data')
      : resolvePath(env.XDG_DATA_HOME || resolvePath(home, '.local/share'), 'code-server');
  return [
    ...(env.VSCODE_PORTABLE ? [resolvePath(env.VSCODE_PORTABLE, 'user-data')] : []),
    ...EDITORS.map((editor) => resolvePath(env.VSCODE_APPDATA || settings, editor)),
    codeServer,
    ...SERVERS.map((server) => resolvePath(home, `${server}/data`)),
  ].map((data) => resolvePath(data, 'User'));
}

function rootsOf(workspaceFile: string, text: string | undefined): string[] {
  return asArray(parseObject(text).folders).flatMap((root) => {
    const path = asString(asObject(root).path);
    return path === undefined
      ? (pathOfUri(asObject(root).uri) ?? [])
      : resolvePath(resolvePath(workspaceFile, '..'), path);
  });
}

function parseObject(text = ''): JsonObject {
  try {
    return asObject(parseJsonc(text));
  } catch {
    // The parser recurses, so deep nesting overflows the stack.
    return {};
  }
}
