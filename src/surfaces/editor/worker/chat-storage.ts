// Makes the sessions of this editor's own chat findable.
import { existsSync, mkdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { COPILOT_CHAT, FOLDERS_NOTE } from '../../../agents/copilot-chat/agent';
import type { ExtraHomes } from '../../../agents/list';
import { describeError } from '../../../base/errors';
import { readTextIfPresent, replaceFile } from '../../../base/files';
import { asNumber, asObject, parseJson } from '../../../base/json';

/** The `homes` option of an action, from `host.editorHome`. A fork or a portable install is in no list of places. */
export function editorHomes(editorHome: string): ExtraHomes {
  return { [COPILOT_CHAT.id]: [editorHome] };
}

/**
 * Says beside this window's chats whose they are, where the editor does not, and returns what went wrong.
 * `storage` is the extension's own folder for the workspace.
 */
export function noteFolders(storage: string, roots: string[]): string[] {
  // A second extension host stores under `<id>-1`, while the chats stay under `<id>`, which may start with a minus.
  const chatsHome = join(storage, '..', '..', basename(dirname(storage)).replace(/(?<=.)-\d+$/, ''));
  if (existsSync(join(chatsHome, 'workspace.json'))) return [];
  const file = join(chatsHome, FOLDERS_NOTE.path);
  const note = JSON.stringify({ version: FOLDERS_NOTE.version, folders: roots });
  try {
    const saved = readTextIfPresent(file);
    if (saved === note) return [];
    if ((asNumber(asObject(parseJson(saved ?? '')).version) ?? 0) > FOLDERS_NOTE.version) {
      return [`This window's chats cannot be found: a newer Context Surf wrote ${file}.`];
    }
    mkdirSync(dirname(file), { recursive: true });
    replaceFile(file, note);
    return [];
  } catch (error) {
    return [`This window's chats may not be found. ${describeError(error)}`];
  }
}
