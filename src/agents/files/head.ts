// What a transcript file's first and last records tell, without reading what lies between them.
import { fileURLToPath } from 'node:url';
import { attempt } from '../../base/errors';
import { looksBinary } from '../../base/files';
import { asString, parseJson, type JsonObject } from '../../base/json';
import type { SessionEvent, SessionFacts } from '../events';
import type { Description } from '../loader';
import { isDocument, scanRecords, startPosition, type Position } from './lines';
import type { Parser } from './parser';
import { bytesAt, type Source } from './source';

/** A transcript shows whose it is, and where it works, within this many lines. */
const HEAD_LINES = 200;
/** The most that is read of a file's start, and of its end, for its tail. */
export const HEAD_BYTES = 512 * 1024;
const LONGEST_USAGE_TAIL = 1024 * 1024;
/** The first records hold the session's id, its folder and how it was set up. */
const SETUP_RECORDS = 40;
const TAIL = 64 * 1024;
/** Codex names its folder once a turn, and a turn can be long. */
const LONGEST_TAIL = 16 * 1024 * 1024;
const FOLDER_FIELD = /"cwd": ?"(?:[^"\\\n]|\\.){1,3000}"/g;

export interface Head {
  records: JsonObject[];
  /** Just after those records. */
  position: Position;
}

/** The file holds no whole record yet, as when its agent has only just created it. */
export class NothingWritten extends Error {}

/** The first records, up to the line on which they are enough. */
export function readHead(source: Source, isEnough: (records: JsonObject[]) => boolean = () => true): Head {
  const records: JsonObject[] = [];
  const position = startPosition();
  let hasEnough = false;
  scanRecords(source, position, {
    record(record) {
      records.push(record);
      if (records.length <= HEAD_LINES) hasEnough ||= isEnough(records);
    },
    shouldStop: () => hasEnough || position.goodLines + position.damagedLines >= HEAD_LINES,
  });
  return { records, position };
}

export function whyUnrecognised(source: Source, { records, position }: Head, agentNames: string): Error {
  if (records.length > 0) return new Error(`its records are not a transcript of ${agentNames}`);
  const start = bytesAt(source, 0, 4096).toString().trim();
  if (looksBinary(start)) return new Error('it holds binary data, not a transcript');
  const isUndamaged = position.damagedLines + position.oversizedLines === 0;
  if (isUndamaged && start === '') return new NothingWritten('it is empty');
  if (isUndamaged && start.startsWith('{')) return new NothingWritten('its first record is half written');
  return new Error('it holds no JSON records, so it is not a transcript');
}

export function describeFile(source: Source, parser: Parser): Description {
  const { sessionId, cwd, subagent } = readFacts(source, parser);
  return { id: sessionId, folders: cwd === undefined ? [] : [cwd, ...lastFolders(source)], isSubagent: subagent };
}

/** What the first records say about the session, up to the one that names its folder. */
function readFacts(source: Source, parser: Parser): SessionFacts {
  const facts: SessionFacts = {};
  const note = (event: SessionEvent): void => {
    if (event.kind !== 'meta') return;
    facts.sessionId ??= event.sessionId;
    facts.cwd ??= event.cwd;
    facts.subagent ??= event.subagent;
  };
  const parsing = parser.open(note);
  const position = startPosition();
  scanRecords(source, position, {
    record: (record) => parsing.read(record),
    canSkip: parser.canSkip,
    unread: parser.unread,
    shouldStop: () => facts.cwd !== undefined || position.goodLines + position.damagedLines >= HEAD_LINES,
  });
  parsing.preview?.(note);
  parsing.replay?.(note);
  return facts;
}

/** The folders that a transcript's last records name, the latest first. A session may have moved to one. */
function lastFolders(source: Source): string[] {
  for (let length = TAIL; ; length *= 4) {
    // Only the names are decoded, each once.
    const text = bytesAt(source, Math.max(0, source.size - length), length).toString('latin1');
    const last = text.lastIndexOf('"cwd":');
    const fields = last === -1 ? [] : (text.slice(Math.max(0, last - TAIL)).match(FOLDER_FIELD) ?? []);
    const named = [...new Set(fields.reverse())].flatMap(
      (field) => asString(parseJson(Buffer.from(field.slice('"cwd":'.length), 'latin1').toString())) ?? [],
    );
    const folders = [...new Set(named)].map(asPath);
    if (folders.length > 0 || length >= Math.min(source.size, LONGEST_TAIL)) return folders.slice(0, 3);
  }
}

function asPath(folder: string): string {
  return folder.startsWith('file:///') ? (attempt(() => fileURLToPath(folder)) ?? folder) : folder;
}

/** The session's first facts, then the events of as few of its last records as hold a request's size. */
export function readTail(source: Source, parser: Parser, firstLength = TAIL): SessionEvent[] | undefined {
  if (!parser.tail || isDocument(source)) return undefined;
  const start = { ...source, size: Math.min(source.size, HEAD_BYTES) };
  const first = readHead(start, (records) => records.length >= SETUP_RECORDS).records;
  for (let length = firstLength; length <= LONGEST_USAGE_TAIL; length *= 4) {
    const last = lastRecords(source, length, parser);
    const chosen = last && parser.tail(first, last);
    const events = chosen ? eventsOf(chosen, parser) : [];
    const latest = events.findLastIndex((event) => event.kind === 'usage' && event.tokens !== undefined);
    // What a rewind takes back is counted in turns from the session's start.
    if (events.some(({ kind }, index) => kind === 'rewind' && index > latest)) return undefined;
    if (latest !== -1) {
      const facts: SessionEvent = { kind: 'meta', ...readFacts(start, parser) };
      return [facts, ...events.filter(({ kind }) => kind !== 'rewind' && kind !== 'meta')];
    }
    if (length >= source.size) break;
  }
  return undefined;
}

/** The records on the whole lines among the last bytes, or undefined when one is damaged. */
function lastRecords(source: Source, length: number, { unread }: Parser): JsonObject[] | undefined {
  const from = Math.max(0, source.size - length);
  const lineFeed = bytesAt(source, from, length).indexOf('\n');
  if (lineFeed === -1) return [];
  const records: JsonObject[] = [];
  const position = { ...startPosition(), offset: from === 0 ? 0 : from + lineFeed + 1 };
  scanRecords(source, position, { record: (record) => records.push(record), unread });
  return position.damagedLines === 0 ? records : undefined;
}

function eventsOf(records: JsonObject[], parser: Parser): SessionEvent[] {
  const events: SessionEvent[] = [];
  const emit = (event: SessionEvent): void => void events.push(event);
  const parsing = parser.open(emit);
  for (const record of records) parsing.read(record);
  parsing.preview?.(emit);
  return events;
}
