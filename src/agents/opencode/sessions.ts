// The sessions in OpenCode's stores, and how each one stands, without reading a message.
import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { asNumber, asString } from '../../base/json';
import { namesIn } from '../files/loader';
import { storeFiles, withStore, type Row } from '../files/sqlite';
import type { Stamp } from '../loader';

const USUAL_NAME = /^opencode(?:-[\w.-]+)?\.db$/;
/** `time_updated` misses some changes, but the sequence counts them all. */
const SESSIONS = `SELECT id, parent_id, directory, title, time_updated, time_archived, seq
  FROM session LEFT JOIN event_sequence ON aggregate_id = id`;
const BYTES_PER_CHANGE = 1000;
/** A second commit this soon after a first may leave the files' times as they are. */
const CLOCK_TICK_MS = 50;

export interface StoredSession extends Stamp {
  folder: string;
  title: string | undefined;
  isSubagent: boolean;
  isArchived: boolean;
}

interface Snapshot {
  state: string;
  sessions: Map<string, StoredSession>;
  /** It has every session but the subagents'. */
  isWhole: boolean;
}

/** By store. Many sessions are asked about after each commit, and one query answers for all. */
const snapshots = new Map<string, Snapshot>();

export function isStoreName(name: string): boolean {
  return USUAL_NAME.test(name) || name === basename(process.env.OPENCODE_DB || '.');
}

/** Unofficial builds each have a store of their own. */
export function storesIn(home: string, problems: string[] = []): string[] {
  return namesIn(home, { places: [], watchPaths: [], problems })
    .filter(isStoreName)
    .map((name) => join(home, name));
}

export function mainSessionsIn(store: string): string[] {
  const state = stateOf(store);
  const known = snapshots.get(store);
  const { sessions } = known?.state === state && known.isWhole ? known : takeSnapshot(store, state);
  return [...sessions.keys()];
}

/** Throws an error with the code `ENOENT` when the session is gone. */
export function storedSession(store: string, id: string): StoredSession {
  const state = stateOf(store);
  const known = snapshots.get(store);
  // A hook asks about one session only, and need not pay for the others.
  const isOnlyOne = !known || (!known.isWhole && known.sessions.has(id));
  const isCurrent = known?.state === state && (known.isWhole || isOnlyOne);
  const session =
    (isCurrent ? known : takeSnapshot(store, state, isOnlyOne ? id : undefined)).sessions.get(id) ??
    query(store, id).get(id);
  if (!session) throw Object.assign(new Error('it is gone'), { code: 'ENOENT' });
  return session;
}

function takeSnapshot(store: string, state: string, id?: string): Snapshot {
  const snapshot = { state, sessions: query(store, id), isWhole: id === undefined };
  snapshots.set(store, snapshot);
  return snapshot;
}

function query(store: string, id: string | undefined): Map<string, StoredSession> {
  const rows = withStore(store, ({ all }) =>
    id === undefined ? all(`${SESSIONS} WHERE parent_id IS NULL`) : all(`${SESSIONS} WHERE id = ?`, id),
  );
  return new Map(rows.map((row) => [String(row.id), sessionOf(row)]));
}

function sessionOf(row: Row): StoredSession {
  const [revision, title] = [asNumber(row.seq) ?? 0, asString(row.title)];
  return {
    size: revision * BYTES_PER_CHANGE,
    modifiedAt: asNumber(row.time_updated) ?? 0,
    revision,
    folder: asString(row.directory) ?? '',
    // It has this name until a model has given it one.
    title: title?.startsWith('New session - ') ? undefined : title,
    isSubagent: row.parent_id !== null,
    isArchived: row.time_archived !== null,
  };
}

/** Differs after each commit, and once more when the clock has moved on from it. */
function stateOf(store: string): string {
  const states = storeFiles(store).map((file) => {
    const stats = statSync(file, { throwIfNoEntry: false });
    return stats?.size ? [stats.ino, stats.size, stats.mtimeMs, Date.now() - stats.mtimeMs < CLOCK_TICK_MS] : [];
  });
  return states.join();
}
