// What the editor's store holds on one chat. It is large, so only single keys are read, and any field may be missing.
import { thisMachine } from '../../base/home';
import { asArray, asNumber, asObject, asString, parseJson, type JsonObject } from '../../base/json';
import { resolvePath } from '../../base/paths';
import { editorsFolder } from '../editors';
import { lookUp } from '../files/look-up';
import type { Store } from '../files/sqlite';
import type { Beside } from '../loader';

type Chat = Pick<Beside, 'title' | 'model' | 'tokens' | 'limit'> & { folder?: string };

const HAS_TABLE = `SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?`;
const HEADER = 'SELECT CAST(value AS TEXT) AS json FROM composerHeaders WHERE composerId = ?';
// The list is parsed only if it names the chat, which it never does for a session of the terminal program.
const LISTED_HEADER = `SELECT header.value AS json
  FROM (SELECT ? AS id) AS chat, ItemTable AS item, json_each(CAST(item.value AS TEXT), '$.allComposers') AS header
  WHERE item.key = 'composer.composerHeaders' AND instr(CAST(item.value AS TEXT), chat.id)
  AND header.value ->> 'composerId' = chat.id`;
// A chat's value can be megabytes, of which only these leave SQLite.
const DATA = `SELECT json_extract(CAST(value AS TEXT), '$.promptTokenBreakdown.totalUsedTokens', '$.contextTokensUsed',
  '$.contextTokenLimit', '$.modelConfig.modelName', '$.name', '$.workspaceIdentifier') AS json
  FROM cursorDiskKV WHERE key = ?`;

export function storeFile(): string {
  return resolvePath(editorsFolder(thisMachine()), 'Cursor/User/globalStorage/state.vscdb');
}

export const chatIn = lookUp((store, id): Chat => {
  const [total, used, limit, model, name, workspace] = asArray(jsonOf(store, DATA, `composerData:${id}`));
  const header = name && workspace ? {} : headerOf(store, id);
  return {
    title: asString(header.name ?? name),
    // "default" stands for Auto, and names no model.
    model: model === 'default' ? undefined : asString(model),
    tokens: asNumber(total) || asNumber(used),
    limit: asNumber(limit),
    folder: asString(asObject(asObject(header.workspaceIdentifier ?? workspace).uri).fsPath),
  };
});

function headerOf(store: Store, id: string): JsonObject {
  const from = (table: string, sql: string): unknown => store.get(HAS_TABLE, table) && jsonOf(store, sql, id);
  return asObject(from('composerHeaders', HEADER) ?? from('ItemTable', LISTED_HEADER));
}

function jsonOf(store: Store, sql: string, key: string): unknown {
  return parseJson(asString(store.get(sql, key)?.json) ?? '');
}
