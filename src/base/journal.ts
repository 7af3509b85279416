// Journals are append-only, because several processes write at once and a read-modify-write would lose updates.
import { appendFileSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as v from 'valibot';
import { redactJson } from '../secrets/redact';
import { causeOf, errorCode, SurfError } from './errors';
import { ensureHomeFolder, homePath } from './home';
import { asNumber, isObject, parseJson, type JsonObject } from './json';
import { fingerprint } from './text';
import { repositoryOf } from './workspace';

const VERSION = 1;
const MOST_REMEMBERED = 64;

/** Whose journal it is: a session's key, or any other stable name such as a workspace's path. */
export interface JournalId {
  scope: 'sessions' | 'workspaces' | 'transfers' | 'agents';
  key: string;
  /** For a journal that a repository's worktrees share: the key under which this checkout once kept such entries. */
  formerKey?: string;
}

export interface Journal {
  lines: JsonObject[];
  /** Entries that a newer version wrote, or why the file cannot be read. */
  problem?: string;
}

/** One kind of entry. Its name and shape are a stored format: add optional fields, and never change one. */
export interface EntryKind<Data> {
  name: string;
  schema: v.GenericSchema<unknown, Data>;
}

/** One command can ask for the same journal hundreds of times, so each is parsed once while its file is unchanged. */
const remembered = new Map<string, { stamp: string; journal: Journal }>();
const held = new Map<string, JsonObject[]>();
const checkedEntries = new WeakMap<Journal, Map<EntryKind<unknown>, unknown[]>>();

export function entryKind<Data>(name: string, schema: v.GenericSchema<unknown, Data>): EntryKind<Data> {
  return { name, schema };
}

export function journalPath({ scope, key }: JournalId): string {
  return homePath('journal', scope, `${fingerprint(key)}.jsonl`);
}

/** Appends one entry, redacted. */
export function appendEntry<Data>(id: JournalId, kind: EntryKind<Data>, data: Data, at = Date.now()): void {
  appendLine(id, { ...lineOf(kind, data, at), ...(id.formerKey !== undefined && { shared: true }) });
}

export function lineOf<Data>(kind: EntryKind<Data>, data: Data, at = Date.now()): JsonObject {
  return { v: VERSION, kind: kind.name, at, data: redactJson(data) };
}

/** Of the lines that have the same `once`, only the first is read. */
export function appendLine(id: JournalId, line: JsonObject): void {
  const path = journalPath(id);
  try {
    ensureHomeFolder('journal', id.scope);
    // The leading line feed keeps this entry apart from a line that a crash left unfinished.
    appendFileSync(path, `\n${JSON.stringify(line)}\n`, { mode: 0o600 });
  } catch (error) {
    throw new SurfError(`Cannot write to ${dirname(path)}: ${causeOf(error)}.`, { cause: error });
  }
}

/** Has this process read a journal as if a line that cannot be appended stood at its end. The line needs a `once`. */
export function holdLine(id: JournalId, line: JsonObject): void {
  const path = journalPath(id);
  held.set(path, withoutRepeats([...(held.get(path) ?? []), line]));
}

function withoutRepeats(lines: JsonObject[]): JsonObject[] {
  const seen = new Set<unknown>();
  return lines.filter(({ once }) => once === undefined || (!seen.has(once) && seen.add(once)));
}

/** Every journal of one scope. */
export function* journalsOf(scope: JournalId['scope']): Iterable<Journal> {
  const folder = homePath('journal', scope);
  for (const name of readdirSync(folder)) if (name.endsWith('.jsonl')) yield readJournalFile(join(folder, name));
}

/** Never throws. A damaged line is passed over. The result is shared, and must not be changed. */
export function readJournal(id: JournalId): Journal {
  const path = journalPath(id);
  const [stored, waiting] = [readEitherDriveLetter(id), held.get(path)];
  const journal = waiting ? { ...stored, lines: withoutRepeats([...stored.lines, ...waiting]) } : stored;
  if (id.formerKey === undefined || id.formerKey === id.key) return journal;
  const former = readJournalFile(journalPath({ ...id, key: id.formerKey }));
  if (former.lines.length === 0 && former.problem === undefined) return journal;
  // What this checkout stored for itself outranks what the main one did, until something is stored for all.
  const [ofMain, forAll] = [
    journal.lines.filter(({ shared }) => !shared),
    journal.lines.filter(({ shared }) => shared),
  ];
  return { lines: [...ofMain, ...former.lines, ...forAll], problem: journal.problem ?? former.problem };
}

/** Release 0.1.0 kept the editor's `c:\` in some keys, where the real path has `C:\`. */
function readEitherDriveLetter(id: JournalId): Journal {
  const journal = readJournalFile(journalPath(id));
  const key = id.key.replace(/^[A-Z](?=:\\)/, (letter) => letter.toLowerCase());
  const earlier = key === id.key ? [] : readJournalFile(journalPath({ ...id, key })).lines;
  return earlier.length === 0 ? journal : { ...journal, lines: [...earlier, ...journal.lines] };
}

function readJournalFile(path: string): Journal {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return { lines: [] };
    const stamp = `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
    const known = remembered.get(path);
    if (known?.stamp === stamp) return known.journal;
    const journal = parseJournal(readFileSync(path, 'utf8'), path);
    if (remembered.size >= MOST_REMEMBERED) remembered.clear();
    remembered.set(path, { stamp, journal });
    return journal;
  } catch (error) {
    return { lines: [], ...(errorCode(error) !== 'ENOENT' && { problem: `Cannot read ${path}: ${causeOf(error)}.` }) };
  }
}

function parseJournal(text: string, path: string): Journal {
  const all = text.split('\n').filter(Boolean).map(parseJson).filter(isObject);
  const lines = withoutRepeats(all.filter((line) => line.v === VERSION));
  if (!all.some((line) => (asNumber(line.v) ?? 0) > VERSION)) return { lines };
  return { lines, problem: `${path} has entries from a newer version of Context Surf. They are left alone.` };
}

/** The entries of one kind, oldest first, each with the time at which it was written. */
export function entriesOf<Data>(journal: Journal, kind: EntryKind<Data>): (Data & { at: number })[] {
  const byKind = checkedEntries.get(journal) ?? new Map<EntryKind<unknown>, unknown[]>();
  const entries =
    byKind.get(kind) ??
    journal.lines.flatMap((line) => {
      const data = dataOf(line, kind);
      return data === undefined ? [] : [{ ...data, at: asNumber(line.at) ?? 0 }];
    });
  checkedEntries.set(journal, byKind.set(kind, entries));
  return entries.slice() as (Data & { at: number })[];
}

/** Undefined for a line of another kind, or of the wrong shape. */
export function dataOf<Data>(line: JsonObject, kind: EntryKind<Data>): Data | undefined {
  const parsed = line.kind === kind.name ? v.safeParse(kind.schema, line.data) : undefined;
  return parsed?.success ? parsed.output : undefined;
}

const CLAIM = entryKind('claim', v.object({ name: v.string(), claimant: v.string() }));

/** True for exactly one caller of each name, whichever process it is in: the first entry in the file wins. */
export function claimOnce(id: JournalId, name: string): boolean {
  if (claimantOf(id, name) !== undefined) return false;
  const claimant = `${process.pid}-${Math.floor(Math.random() * 1e9)}`;
  appendEntry(id, CLAIM, { name: fingerprint(name), claimant });
  return claimantOf(id, name) === claimant;
}

export function claimantOf(id: JournalId, name: string): string | undefined {
  const mark = fingerprint(name);
  return entriesOf(readJournal(id), CLAIM).find((claim) => claim.name === mark)?.claimant;
}

export function sessionJournal(key: string): JournalId {
  return { scope: 'sessions', key };
}

export function workspaceJournal(root: string): JournalId {
  return { scope: 'workspaces', key: root };
}

/** For what holds in all worktrees of the repository that has its checkout at `root`. */
export function repositoryJournal(root: string, prefix = ''): JournalId {
  return { scope: 'workspaces', key: prefix + repositoryOf(root), formerKey: prefix + root };
}
