// Reads a transcript file on from a cursor: first the ancestors of a fork, then the file itself.
import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { attempt } from '../../base/errors';
import type { JsonObject } from '../../base/json';
import { counted, fingerprint } from '../../base/text';
import { redactJson } from '../../secrets/redact';
import type { Emit, SessionEvent } from '../events';
import type { Listing, Reading, ReadRequest, ReadResult, Stamp } from '../loader';
import { readHead } from './head';
import { isDocument, scanRecords, startPosition, type Position } from './lines';
import type { ParentHistory, Parser, Parsing } from './parser';
import { bytesAt, fileStamp, SIZE_LIMIT_TEXT, withSource, type Source } from './source';

const MARK_LENGTH = 1024;
const MOST_ANCESTORS = 100;
/** With this many damaged lines at the end, what was read no longer tells how the session stands. */
const DAMAGED_END = 3;
/** No session runs for this many records without a prompt, a call or a request. */
const SILENT_RECORDS = 200;

interface Transcript {
  file: string;
  parser: Parser;
  list(home: string): Listing;
}

interface FileCursor {
  /** The file as it was last seen, or null before the first read. */
  stamp: Stamp | null;
  /** The ancestors that have been read, while a fork's inherited history is under way; null after that. */
  ancestorsRead: number | null;
  lacksAncestor: boolean;
  /** In the ancestor that is being read, else in the file itself. */
  position: Position;
  /** `markAt` that position. */
  mark: string;
  /** Some event has shown that the parser understands the records. */
  isUnderstood: boolean;
  /** What the parser saved. Without it, a file that has changed is read from its start. */
  parsed?: unknown;
}

interface State extends Transcript {
  cursor: FileCursor;
  parsing?: Parsing;
  /** Where the parser's events go during this read. */
  emit: Emit;
}

/** A file that holds history which a fork did not copy. */
type Ancestor = Pick<ParentHistory, 'includes'> & { file: string };

export function openFile(transcript: Transcript, saved?: unknown): Reading {
  // Only `cursor` below writes what is saved, and the cache vouches for the bytes.
  const stored = saved as FileCursor | undefined;
  const cursor: FileCursor = stored
    ? { ...stored, position: { ...stored.position } }
    : { stamp: null, ancestorsRead: 0, lacksAncestor: false, position: startPosition(), mark: '', isUnderstood: false };
  const state: State = { ...transcript, cursor, emit: () => undefined };
  return {
    read: (request) =>
      withSource(state.file, request.stamp.size, (source) =>
        canCarryOn(state, source, request.stamp) ? readOn(state, source, request) : undefined,
      ),
    held: () => heldEvents(state),
    cursor() {
      const parsed = state.parsing ? state.parsing.save?.() : cursor.parsed;
      return { ...cursor, position: { ...cursor.position }, parsed: parsed && redactJson(parsed) };
    },
  };
}

/** Whether the file is the one that was read before, with nothing but appends since. */
function canCarryOn({ cursor, parsing }: State, source: Source, stamp: Stamp): boolean {
  const before = cursor.stamp;
  if (before === null) return true;
  if (parsing === undefined && cursor.parsed === undefined) return false;
  if (stamp.revision !== before.revision || stamp.size < before.size || isDocument(source)) return false;
  const wasRewritten = stamp.size === before.size && stamp.modifiedAt !== before.modifiedAt;
  return !wasRewritten && (cursor.ancestorsRead !== null || markAt(source, cursor.position.offset) === cursor.mark);
}

/** Samples what lies before `offset`. A file that was only appended to keeps its mark. */
function markAt(source: Source, offset: number): string {
  const length = Math.min(offset, MARK_LENGTH);
  const starts = [0, Math.floor((offset - length) / 2), offset - length];
  return fingerprint(starts.map((start) => bytesAt(source, start, length).toString('latin1')).join(''));
}

function readOn(state: State, source: Source, request: ReadRequest): ReadResult {
  const { parser, cursor } = state;
  const { head, shouldStop } = request;
  cursor.stamp = request.stamp;
  if (cursor.ancestorsRead !== null && !readAncestors(state, source, request)) return resultOf(state, request, false);

  state.emit = request.emit;
  const parsing = parsingOf(state);
  if (head) {
    // The first record can be most of the file, so the head lets go of it.
    head.records.splice(0).forEach((record) => parsing.read(record));
    cursor.position = head.position;
  }
  const { canSkip, unread } = parser;
  const record = (next: JsonObject): void => parsing.read(next);
  const isComplete = scanRecords(source, cursor.position, { record, canSkip, unread, shouldStop });
  cursor.mark = markAt(source, cursor.position.offset);
  if (parsing.replay) {
    request.startOver();
    parsing.replay(request.emit);
  }
  return resultOf(state, request, isComplete);
}

function parsingOf(state: State): Parsing {
  const { parser, cursor } = state;
  return (state.parsing ??= parser.open((event) => {
    cursor.isUnderstood ||= showsWork(event);
    state.emit(event);
  }, cursor.parsed));
}

function showsWork(event: SessionEvent): boolean {
  if (event.kind === 'usage') return event.tokens !== undefined;
  if (event.kind === 'meta') return event.subagent === true;
  return event.kind === 'prompt' || event.kind === 'user-words' || event.kind === 'tool-start';
}

function heldEvents(state: State): SessionEvent[] {
  const events: SessionEvent[] = [];
  if (state.parsing ?? state.cursor.parsed) parsingOf(state).preview?.((event) => events.push(event));
  return events;
}

function resultOf(state: State, { agentName }: ReadRequest, isComplete: boolean): ReadResult {
  const { position, lacksAncestor } = state.cursor;
  const { damagedLines, oversizedLines } = position;
  const notices = [
    damagedLines > 0 && `Passed over ${counted(damagedLines, 'damaged line')} of the transcript.`,
    oversizedLines > 0 && `Passed over ${counted(oversizedLines, 'line')} larger than ${SIZE_LIMIT_TEXT}.`,
    lacksAncestor && 'The transcript that this session continues cannot be read, so its history is left out.',
  ].filter((notice) => notice !== false);
  return { isComplete, notices, doubt: isComplete ? doubtAbout(state, agentName) : undefined };
}

function doubtAbout(state: State, agentName: string): string | undefined {
  const { goodLines, damagedLines, damagedAtEnd } = state.cursor.position;
  if (damagedAtEnd >= DAMAGED_END) return `its last ${damagedAtEnd} lines are damaged`;
  if (damagedLines > goodLines) return 'most of its lines are damaged';
  // A change log also records drafts that were never sent, so its length proves nothing.
  if (state.parsing?.replay || goodLines < SILENT_RECORDS || state.cursor.isUnderstood) return undefined;
  if (heldEvents(state).some(showsWork)) return undefined;
  return `this version does not understand these records of ${agentName}`;
}

/** False when it had to stop. */
function readAncestors(state: State, source: Source, request: ReadRequest): boolean {
  const { parser, cursor } = state;
  const { emit, shouldStop } = request;
  const first = parser.parentOf && (request.head ?? readHead(source)).records[0];
  const { ancestors, isComplete } = lineageOf(state, first, request);
  cursor.lacksAncestor = !isComplete;
  // The heir's own facts come first, so that inherited paths are resolved against its folder.
  if (first && ancestors.length > 0) parser.open((event) => event.kind === 'meta' && emit(event)).read(first);
  // An heir takes over what happened, but not its ancestor's id, title or exit.
  state.emit = (event) => event.kind !== 'meta' && event.kind !== 'closed' && emit(event);
  for (const { file, includes } of ancestors.slice(cursor.ancestorsRead ?? 0)) {
    const parsing = parsingOf(state);
    const record = (next: JsonObject): unknown => includes(next) && parsing.read(next);
    const isRead = withSource(file, fileStamp(file).size, (history) =>
      scanRecords(history, cursor.position, { record, canSkip: parser.canSkip, shouldStop }),
    );
    if (!isRead) return false;
    cursor.ancestorsRead = (cursor.ancestorsRead ?? 0) + 1;
    cursor.position = startPosition();
    state.parsing = cursor.parsed = undefined;
  }
  cursor.ancestorsRead = null;
  return true;
}

/** A fork's ancestors, the oldest first, as far as they can be found. */
function lineageOf({ file, parser, list }: Transcript, first: JsonObject | undefined, { homes }: ReadRequest) {
  const ancestors: Ancestor[] = [];
  let parent = first && parser.parentOf?.(first);
  const inHomes = parent ? homes().flatMap((home) => list(home).places) : [];
  while (parent) {
    const seen = [file, ...ancestors.map((ancestor) => ancestor.file)];
    const found = seen.length > MOST_ANCESTORS ? undefined : findParent(parent.fileId, seen, inHomes);
    const record = found && attempt(() => withSource(found, fileStamp(found).size, readHead).records[0]);
    if (!record) return { ancestors, isComplete: false };
    const [own, heir] = [parent, ancestors[0]];
    ancestors.unshift({ file: found, includes: (line) => own.includes(line) && (heir?.includes(line) ?? true) });
    parent = parser.parentOf?.(record);
  }
  return { ancestors, isComplete: true };
}

function findParent(fileId: string, seen: string[], inHomes: string[]): string | undefined {
  const seenNames = seen.map((path) => basename(path));
  const afterId = (path: string): number => basename(path).length - basename(path).lastIndexOf(fileId);
  // A reverted thread's later files hold the id too, followed by their own.
  return [...seen.flatMap(filesBeside), ...inHomes]
    .filter((path) => basename(path).includes(fileId) && !seenNames.includes(basename(path)))
    .sort((first, second) => afterId(first) - afterId(second))[0];
}

function filesBeside(file: string): string[] {
  return attempt(() => readdirSync(dirname(file)))?.map((name) => join(dirname(file), name)) ?? [];
}
