// Each session's record, kept in our home folder. It is made when something first needs it, carried on from where
// it stopped, and can always be made again from the transcript.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { placeOf, sessionExists } from '../agents/sessions';
import { BUILD, removeCache } from '../base/cache';
import { attempt } from '../base/errors';
import { makeFolder, readStart, replaceFile } from '../base/files';
import { homePath } from '../base/home';
import { asObject, parseJson, unicodeEscape } from '../base/json';
import { clip, fingerprint } from '../base/text';
import { realPath } from '../base/workspace';
import { followRules, type SuggestedRule } from '../rules/suggest';
import { redact } from '../secrets/redact';
import { LENGTH } from './clean';
import { emptyState } from './fold-state';
import { emptyHistory } from './history';
import {
  openReading,
  readOn,
  savedForm,
  saveSummary,
  sessionKey,
  stateSoFar,
  type SavedReading,
  type SessionReading,
} from './read-session';
import { receivedBy, withReceived } from './received';
import type { Session, SessionRecord, UserWords } from './session';

const VERSION = 1;
/** A process that stays, such as the editor's, keeps this many records open. */
const MOST_OPEN = 3;
const LONGEST_HEADER = 8 * 1024;

/** The first line of a record's file. The second is its `Body`. */
interface Header {
  version: number;
  transcript: string;
  /** The session's key. */
  key: string;
  checksum: string;
}

interface Body extends SavedReading {
  rules: FoundRules;
}

/** The rules in the user's first `count` messages, and a mark by which those messages are known again. */
interface FoundRules {
  list: SuggestedRule[];
  count: number;
  mark: string;
}

export interface StoredRecord extends Pick<Header, 'transcript' | 'key'> {
  path: string;
  /** Other code made it, so it is not carried on. It still tells of a session whose transcript is gone. */
  isOfAnotherBuild: boolean;
}

const NO_RULES: FoundRules = { list: [], count: 0, mark: '' };
const opened = new Map<string, { reading: SessionReading; rules: FoundRules }>();
const bySummary = new WeakMap<Session, SessionRecord>();

/** The record behind a summary, with what the summary says of the present. Throws a `SurfError` when there is none. */
export function recordOf({ file, session }: { file: string; session: Session }): SessionRecord {
  if ('userWords' in session) return session as SessionRecord;
  const record = bySummary.get(session) ?? {
    ...emptyHistory(),
    rules: [],
    // A summary without turns has no history to miss, and its view names the fault.
    ...(session.turns > 0 ? currentOrLastRecord(file) : attempt(() => currentOrLastRecord(file))),
    ...session,
  };
  bySummary.set(session, record);
  return record;
}

/** A transcript's record, or the last one that was made of it if it can no longer be read. Else a `SurfError`. */
export function currentOrLastRecord(file: string): SessionRecord | undefined {
  try {
    return readRecord(file);
  } catch (error) {
    const last = lastRecordOf(file);
    if (!last) throw error;
    return last;
  }
}

/**
 * Brings a transcript's record up to date, and its summary with it. Throws a `SurfError` that names the cause.
 * Undefined when `budgetMs` runs out, and the next call carries on.
 */
export function readRecord(file: string, budgetMs?: number): SessionRecord | undefined {
  const place = realPath(placeOf(file));
  const path = recordPath(place);
  const open = opened.get(path) ?? openRecord(place, path);
  const { reading } = open;
  opened.delete(path);
  const { agent, isComplete, isSaveDue } = readOn(reading, budgetMs, file);
  opened.set(path, open);
  for (const other of [...opened.keys()].slice(0, -MOST_OPEN)) opened.delete(other);

  const { session, history = emptyHistory() } = stateSoFar(reading);
  const key = sessionKey(agent.id, session.sessionId ?? redact(agent.loader.idOf(place)));
  const whole = withReceived(history, receivedBy(key));
  if (isComplete) open.rules = rulesAmong(whole.userWords, open.rules);
  if (isSaveDue) {
    const saved = savedForm(reading);
    writeRecord(path, { transcript: redact(place), key }, { ...saved, rules: open.rules });
    // A record that is still catching up lies behind the summary, and must not set it back.
    if (isComplete) saveSummary(place, saved);
  }
  return isComplete ? { ...session, ...whole, rules: open.rules.list } : undefined;
}

function openRecord(place: string, path: string): { reading: SessionReading; rules: FoundRules } {
  const body = readBody(path);
  return { reading: openReading(place, body, () => emptyState(emptyHistory())), rules: body?.rules ?? NO_RULES };
}

/** Rules are slow to find, so only new messages are read, unless a rewind took some of the earlier ones back. */
function rulesAmong(userWords: UserWords[], earlier: FoundRules): FoundRules {
  const markOf = (count: number): string =>
    fingerprint(
      userWords
        .slice(0, count)
        .map(({ turn, at, text }) => `${turn} ${at} ${text.length} ${text.slice(0, 40)}`)
        .join(),
    );
  const known = earlier.mark === markOf(earlier.count) ? earlier : NO_RULES;
  if (known.count === userWords.length) return known;
  const list = suggestedRules(userWords.slice(known.count), known.list);
  return { list, count: userWords.length, mark: markOf(userWords.length) };
}

/** The rules after these messages. */
export function suggestedRules(userWords: UserWords[], before: SuggestedRule[] = []): SuggestedRule[] {
  return userWords
    .filter(({ isAside }) => !isAside)
    .reduce((rules, { text, turn }) => followRules(rules, clip(text, LENGTH.prompt), turn), before);
}

/** Each build has a folder of its own, so that two that run side by side do not undo each other's work. */
function recordPath(place: string, build = BUILD): string {
  return homePath('records', build, `${fingerprint(place)}.jsonl`);
}

/** What any build last recorded of a transcript that can no longer be read. */
function lastRecordOf(file: string): SessionRecord | undefined {
  const bodies = namesIn(homePath('records')).flatMap((build) => readBody(recordPath(realPath(file), build)) ?? []);
  const activeAt = ({ fold }: Body): number => fold.session.lastActivityAt ?? 0;
  const [body] = bodies.sort((one, other) => activeAt(other) - activeAt(one));
  return body && { ...body.fold.session, ...emptyHistory(), ...body.fold.history, rules: body.rules.list };
}

/** The module is loaded on use, as the meter needs no record and it costs 4 ms. */
const checksumOf = (body: Buffer): string =>
  process.getBuiltinModule('node:crypto').createHash('sha1').update(body).digest('hex');

/** Undefined when the file is missing, damaged or of another version. */
function readBody(path: string): Body | undefined {
  try {
    const bytes = readFileSync(path);
    const body = bytes.subarray(bytes.indexOf('\n') + 1);
    // The checksum shows that we wrote these very bytes, which vouches for their shape.
    return headerIn(bytes)?.checksum === checksumOf(body) ? (JSON.parse(body.toString()) as Body) : undefined;
  } catch {
    return undefined;
  }
}

function headerIn(bytes: Buffer): Header | undefined {
  const { version, transcript, key, checksum } = asObject(parseJson(bytes.toString('utf8', 0, bytes.indexOf('\n'))));
  const isKnown = version === VERSION && typeof transcript === 'string' && typeof key === 'string';
  return isKnown ? { version, transcript, key, checksum: String(checksum) } : undefined;
}

/** Never throws: a full or read-only disk only makes the next run slower. */
function writeRecord(path: string, names: Pick<Header, 'transcript' | 'key'>, content: Body): void {
  // Text that is all ASCII is decoded several times as fast.
  const body = Buffer.from(JSON.stringify(content).replace(/[\u0080-\uffff]/g, unicodeEscape));
  const header: Header = { version: VERSION, ...names, checksum: checksumOf(body) };
  try {
    makeFolder(dirname(path), 0o700);
    replaceFile(path, Buffer.concat([Buffer.from(`${JSON.stringify(header)}\n`), body]), {
      mode: 0o600,
      disposable: true,
    });
  } catch {
    // Whatever was there before is still whole.
  }
}

/** Every record of this version on the machine. One from a newer version is left alone. */
export function storedRecords(): StoredRecord[] {
  return namesIn(homePath('records')).flatMap((build) =>
    namesIn(homePath('records', build)).flatMap((name) => {
      const path = homePath('records', build, name);
      const header = attempt(() => headerIn(readStart(path, LONGEST_HEADER)));
      return header
        ? [{ path, transcript: header.transcript, key: header.key, isOfAnotherBuild: build !== BUILD }]
        : [];
    }),
  );
}

/** The name of the cache entry in which recall keeps a session's words. */
export function digestName(file: string): string {
  return `digest-${fingerprint(realPath(file))}`;
}

/** The name of the cache entry in which Insights keeps what filled a session's context. */
export function fillName(file: string): string {
  return `fill-${fingerprint(realPath(file))}`;
}

/** What the cache holds of it goes with it. */
export function removeRecord({ path, transcript }: StoredRecord): void {
  rmSync(path, { force: true });
  if (!sessionExists(transcript))
    [fingerprint(transcript), digestName(transcript), fillName(transcript)].forEach(removeCache);
}

function namesIn(folder: string): string[] {
  return attempt(() => readdirSync(folder)) ?? [];
}
