// Reads OpenCode's sessions from its SQLite store. The store also has tables of credentials, which no query names.
import { basename, dirname } from 'node:path';
import { attempt, causeOf } from '../../base/errors';
import { asObject, asString, isObject, parseJson, type JsonObject } from '../../base/json';
import { counted } from '../../base/text';
import { hasSqlite, NO_SQLITE, storeFiles, withStore, type Store } from '../files/sqlite';
import type { Listing, Loader, Reading, ReadRequest, ReadResult } from '../loader';
import { readMessage, startMarks, type Marks, type Part } from './parser';
import { isStoreName, mainSessionsIn, storedSession, storesIn, type StoredSession } from './sessions';

const PLACE = /^(.+)#(ses_[\w-]+)$/s;
const STORE_FILE = /\.(?:db|sqlite3?)$/i;
const AFTER = 'FROM message WHERE session_id = ? AND (time_created, id) > (?, ?)';
const PAGE = 200;
const MOST_NAMED = 5;

type Position = [createdAt: number, id: string];

/** It holds only ids, counts and a model's name, so there is nothing to redact. */
interface StoreCursor {
  /** The last message that can change no more, and how many lie up to it. */
  settled: Position;
  count: number;
  /** What the user had undone, as `session.revert` names it. */
  undone: string;
  damaged: number;
  marks: Marks;
}

export const placeIn = (store: string, id: string): string => `${store}#${id}`;

export const LOADER: Loader = {
  list,
  obstacle: () => (hasSqlite() ? undefined : NO_SQLITE),
  homeOf(place) {
    const { store } = partsOf(place);
    return isStoreName(basename(store)) ? dirname(store) : undefined;
  },
  recognise(path) {
    if (PLACE.test(path)) return path;
    if (!STORE_FILE.test(path)) return undefined;
    const [id, other] = attempt(() => mainSessionsIn(path)) ?? [];
    return id && !other ? placeIn(path, id) : path;
  },
  stamp(place) {
    const { size, modifiedAt, revision } = sessionAt(place);
    return { size, modifiedAt, revision };
  },
  watchPaths: (place) => storeFiles(partsOf(place).store),
  idOf: (place) => partsOf(place).id,
  describe(place) {
    const { folder, isSubagent } = sessionAt(place);
    return { id: partsOf(place).id, folders: [folder], isSubagent };
  },
  open,
  titleOf: (place) => attempt(() => sessionAt(place).title),
  isArchived: (place) => attempt(() => sessionAt(place).isArchived) ?? false,
};

function partsOf(place: string): { store: string; id: string } {
  const [, store = place, id = ''] = PLACE.exec(place) ?? [];
  return { store, id };
}

/** A store alone names a session only while it holds just one. */
function sessionAt(place: string): StoredSession {
  const { store, id } = partsOf(place);
  if (id) return storedSession(store, id);
  const timeOf = (one: string): number => storedSession(store, one).modifiedAt;
  const ids = mainSessionsIn(store).sort((one, other) => timeOf(other) - timeOf(one));
  const latest = `. Add # and the id of one to its path. The latest are ${ids.slice(0, MOST_NAMED).join(', ')}`;
  throw new Error(`it holds ${counted(ids.length, 'session')}${ids.length > 0 ? latest : ''}`);
}

function list(home: string): Listing {
  const problems: string[] = [];
  const stores = storesIn(home, problems);
  const placesOf = (store: string): string[] => mainSessionsIn(store).map((id) => placeIn(store, id));
  const places = stores.flatMap((store) => {
    try {
      return placesOf(store);
    } catch (error) {
      problems.push(`Cannot read OpenCode's sessions in ${store}: ${causeOf(error)}.`);
      return [];
    }
  });
  const isCurrent = (): boolean => {
    const now = stores.flatMap((store) => attempt(() => placesOf(store)) ?? []);
    return now.length === places.length && now.every((place, index) => place === places[index]);
  };
  return { places, watchPaths: stores.flatMap(storeFiles), isCurrent, problems };
}

function open(place: string, saved?: unknown): Reading {
  const { store, id } = partsOf(place);
  // Only `cursor` below writes what is saved, and the cache vouches for the bytes.
  let cursor = structuredClone(saved) as StoreCursor | undefined;
  return {
    read: (request) =>
      withStore(store, (tables) => {
        const session = tables.get('SELECT directory, parent_id, revert, time_created FROM session WHERE id = ?', id);
        if (!session) throw new Error('it is gone');
        const { messageID, partID } = asObject(parseJson(asString(session.revert) ?? ''));
        const undone = { message: asString(messageID), part: asString(partID) };
        if (cursor && (cursor.undone !== JSON.stringify(undone) || wasCut(tables, id, cursor))) return undefined;
        if (!cursor) {
          const facts = { sessionId: id, cwd: asString(session.directory), subagent: session.parent_id !== null };
          request.emit({ kind: 'meta', at: Number(session.time_created), ...facts });
        }
        cursor ??= { settled: [0, ''], count: 0, undone: JSON.stringify(undone), damaged: 0, marks: startMarks() };
        return resultOf(tables, id, cursor, readOn(tables, id, cursor, undone, request));
      }),
    cursor: () => structuredClone(cursor),
  };
}

/** Whether a message that was read has been deleted, as the prompt after an undo does. */
function wasCut({ get }: Store, id: string, { settled, count, marks }: StoreCursor): boolean {
  const kept = get(
    'SELECT count(*) AS n FROM message WHERE session_id = ? AND (time_created, id) <= (?, ?)',
    id,
    ...settled,
  );
  return kept?.n !== count || (marks.open !== '' && !get('SELECT 1 FROM message WHERE id = ?', marks.open));
}

/** Reads up to what the user has undone, or into the first message that is still being written. False when stopped. */
function readOn(
  tables: Store,
  id: string,
  cursor: StoreCursor,
  undone: { message?: string; part?: string },
  { emit, shouldStop }: ReadRequest,
): boolean {
  if (undone.message === cursor.settled[1]) return true;
  for (const { position, data } of messagesAfter(tables, id, cursor.settled)) {
    const [at, messageId] = position;
    const isUndone = messageId === undone.message;
    if (isUndone && !undone.part) return true;
    const stored = tables.all('SELECT id, data FROM part WHERE message_id = ? ORDER BY id', messageId);
    const kept = isUndone ? stored.filter((part) => String(part.id) < (undone.part ?? '')) : stored;
    const parts = kept.flatMap((part): Part | [] => {
      const fields = parseJson(String(part.data));
      return isObject(fields) ? { id: String(part.id), data: fields } : [];
    });
    const isSettled = isUndone || canChangeNoMore(tables, id, position, asObject(data));
    readMessage({ id: messageId, at, data: asObject(data), parts, isSettled }, cursor.marks, emit);
    if (!isSettled) return true;
    cursor.damaged += kept.length - parts.length + (isObject(data) ? 0 : 1);
    Object.assign(cursor, { settled: position, count: cursor.count + 1 });
    if (isUndone) return true;
    if (shouldStop?.()) return false;
  }
  return true;
}

function* messagesAfter({ all }: Store, id: string, start: Position): Iterable<{ position: Position; data: unknown }> {
  const page = `SELECT id, time_created, data ${AFTER} ORDER BY time_created, id LIMIT ${PAGE}`;
  for (let position = start, isFull = true; isFull;) {
    const rows = all(page, id, ...position);
    isFull = rows.length === PAGE;
    for (const row of rows) {
      position = [Number(row.time_created), String(row.id)];
      yield { position, data: parseJson(String(row.data)) };
    }
  }
}

/** A prompt's parts follow it, and one can be queued behind a reply. After a crash, a reply is never completed. */
function canChangeNoMore({ get }: Store, id: string, position: Position, { role, time }: JsonObject): boolean {
  if (asObject(time).completed !== undefined) return true;
  const byWhat = role === 'assistant' ? `AND data LIKE '%"role":"assistant"%'` : '';
  return get(`SELECT 1 ${AFTER} ${byWhat}`, id, ...position) !== undefined;
}

function resultOf({ get }: Store, id: string, { damaged, count, marks }: StoreCursor, isComplete: boolean): ReadResult {
  const notices = damaged > 0 ? [`Passed over ${counted(damaged, 'damaged row')} of the store.`] : [];
  // This table is empty today, and is where a coming format keeps its messages.
  const hasMoved =
    get("SELECT 1 FROM sqlite_master WHERE name = 'session_message'") &&
    get(
      `SELECT 1 FROM session_message WHERE session_id = ? AND type IN ('user', 'assistant')
        AND time_created > (SELECT coalesce(max(time_updated), 0) FROM message WHERE session_id = ?)`,
      id,
      id,
    );
  const isForeign = hasMoved ?? (count > 1 && !marks.isUnderstood);
  const doubt = isComplete && isForeign ? 'this version does not understand these records of OpenCode' : undefined;
  return { isComplete, notices, doubt };
}
