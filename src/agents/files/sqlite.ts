// The one way to read an agent's SQLite store, while the agent may be writing to it.
import { fileStamp } from './source';

/** A writer holds its lock for milliseconds. One that holds it longer is reported, not waited for. */
const LOCK_PATIENCE_MS = 200;
export const NO_SQLITE = `that needs Node 22.13 or later, and this is ${process.version}`;
const LOCKED = 'another program has locked it';
const DAMAGED = 'it is damaged, or no SQLite database';
/** By SQLite's primary result code. */
const CAUSES: Record<number, string> = {
  5: LOCKED,
  6: LOCKED,
  8: 'its folder is read-only, and SQLite must keep an index there',
  11: DAMAGED,
  14: 'it cannot be opened; check its permissions and those of its folder',
  26: DAMAGED,
};

export type Row = Record<string, unknown>;
type Parameter = string | number;

/** Some stores hold credentials too, so a query names its tables and columns. */
export interface Store {
  get(sql: string, ...parameters: Parameter[]): Row | undefined;
  all(sql: string, ...parameters: Parameter[]): Row[];
}

/** As much of `node:sqlite` as we use. Node 20's types lack it. */
interface Sqlite {
  DatabaseSync: new (
    file: string,
    options: { readOnly: true },
  ) => { exec(sql: string): void; prepare(sql: string): Statement; close(): void };
}

interface Statement {
  get(...parameters: Parameter[]): Row | undefined;
  all(...parameters: Parameter[]): Row[];
}

/** The files of which one changes with each commit: the store and its write-ahead log. */
export function storeFiles(file: string): string[] {
  return [file, `${file}-wal`];
}

/**
 * Lends `use` one consistent view of the store. An error's message completes "Cannot read FILE: ", and its `code` is
 * `ENOENT` when there is no store.
 */
export function withStore<Result>(file: string, use: (store: Store) => Result): Result {
  fileStamp(file);
  const { DatabaseSync } = loadSqlite() ?? {};
  if (!DatabaseSync) throw new Error(NO_SQLITE);
  let database: InstanceType<Sqlite['DatabaseSync']> | undefined;
  try {
    const opened = (database = new DatabaseSync(file, { readOnly: true }));
    opened.exec(`PRAGMA busy_timeout = ${LOCK_PATIENCE_MS}; BEGIN`);
    const statements: Record<string, Statement> = {};
    const prepared = (sql: string): Statement => (statements[sql] ??= opened.prepare(sql));
    return use({
      get: (sql, ...parameters) => prepared(sql).get(...parameters),
      all: (sql, ...parameters) => prepared(sql).all(...parameters),
    });
  } catch (error) {
    throw inPlainWords(error);
  } finally {
    database?.close();
  }
}

export const hasSqlite = (): boolean => loadSqlite() !== undefined;

function loadSqlite(): Sqlite | undefined {
  // Node 22 warns that the module is experimental, which is nothing that a user can act on.
  const emitWarning = Object.getOwnPropertyDescriptor(process, 'emitWarning') ?? {};
  process.emitWarning = () => undefined;
  const sqlite = process.getBuiltinModule('node:sqlite') as Sqlite | undefined;
  Object.defineProperty(process, 'emitWarning', emitWarning);
  return sqlite;
}

function inPlainWords(error: unknown): unknown {
  if (!(error instanceof Error) || !('errcode' in error) || typeof error.errcode !== 'number') return error;
  const cause = error.message.startsWith('no such ')
    ? `its format is not the one that this version knows (${error.message})`
    : CAUSES[error.errcode & 0xff];
  return cause ? new Error(cause, { cause: error }) : error;
}
