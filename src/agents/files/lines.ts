// Splits a transcript into its JSON records, whatever damage lies between them.
import { isAscii } from 'node:buffer';
import { isObject, parseJson, type JsonObject } from '../../base/json';
import type { Parser, Unread } from './parser';
import { asciiAt, bytesAt, decode, SIZE_LIMIT, SIZE_LIMIT_TEXT, textAt, type Source } from './source';

const FIRST_CHUNK = 32 * 1024;
const LARGEST_CHUNK = 1024 * 1024;
const HEAD_LENGTH = 1024;
/** In a shorter line, finding the unread values costs more than parsing them. */
const WORTH_CUTTING = 1500;
const LINE_FEED = 0x0a;
const CHUNK_OVERLAP = 2;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const COLON = 0x3a;
const COMMA = 0x2c;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;
const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;

/** How far a file has been read, and what was met on the way. */
export interface Position {
  offset: number;
  goodLines: number;
  damagedLines: number;
  /** Damaged lines since the last good one. */
  damagedAtEnd: number;
  oversizedLines: number;
}

interface Visitor extends Pick<Parser, 'canSkip' | 'unread'> {
  record(record: JsonObject): void;
  /** Asked after each line. */
  shouldStop?(): boolean;
}

export function startPosition(): Position {
  return { offset: 0, goodLines: 0, damagedLines: 0, damagedAtEnd: 0, oversizedLines: 0 };
}

/** Whether the file is one JSON object spread over many lines. */
export function isDocument(source: Source): boolean {
  return /^\s*\{[ \t]*\r?\n/.test(bytesAt(source, 0, HEAD_LENGTH).toString());
}

/** Visits the records from `position`, and moves it. False when the visitor stopped before the end. */
export function scanRecords(source: Source, position: Position, visitor: Visitor): boolean {
  if (position.offset === 0 && isDocument(source)) return scanDocument(source, position, visitor);
  let buffer = Buffer.allocUnsafe(FIRST_CHUNK);
  while (position.offset < source.size) {
    const chunk = source.read(buffer, position.offset);
    let start = 0;
    for (let end = chunk.indexOf(LINE_FEED); end !== -1; end = chunk.indexOf(LINE_FEED, start)) {
      visitLine(chunk.subarray(start, end), position, visitor);
      position.offset += end + 1 - start;
      start = end + 1;
      if (visitor.shouldStop?.()) return position.offset >= source.size;
    }
    if (buffer.length < LARGEST_CHUNK && chunk.length === buffer.length) buffer = Buffer.allocUnsafe(buffer.length * 2);
    else if (start === 0) {
      if (!visitLongOrLastLine(source, buffer, position, visitor)) break;
      if (visitor.shouldStop?.()) return position.offset >= source.size;
    }
  }
  return true;
}

function scanDocument(source: Source, position: Position, visitor: Visitor): boolean {
  if (source.size > SIZE_LIMIT) throw new Error(`it is one JSON document larger than ${SIZE_LIMIT_TEXT}`);
  const record = parseJson(textAt(source, 0, source.size).trim());
  if (!isObject(record)) throw new Error('its JSON is damaged or half written');
  visitor.record(record);
  position.offset = source.size;
  position.goodLines++;
  return true;
}

/** A line is searched as Latin-1, which is a plain copy. Only what is parsed is decoded. */
function visitLine(line: Buffer, position: Position, visitor: Visitor): void {
  const isShort = line.length <= WORTH_CUTTING;
  const head = line.toString('latin1', 0, isShort ? line.length : HEAD_LENGTH);
  if (visitor.canSkip?.(head) && !mayHoldAnotherRecord(isShort ? head : line.toString('latin1'))) {
    return countLine(position, true);
  }
  const unread = isShort ? undefined : visitor.unread?.(head);
  const record = parseJson(unread ? textToRead(line, unread) : isShort && isAscii(line) ? head : decode(line));
  // A line that is damaged, or holds several records, does not parse in either form, and is read whole.
  if (isObject(record)) visitRecord(record, position, visitor);
  else visitText(decode(line), position, visitor);
}

function textToRead(line: Buffer, unread: Unread): string {
  const kept = withoutUnread(line.toString('latin1'), unread);
  if (isAscii(line)) return kept;
  return kept.length === line.length ? line.toString() : decode(Buffer.from(kept, 'latin1'));
}

function visitRecord(record: JsonObject, position: Position, visitor: Visitor): void {
  visitor.record(record);
  countLine(position, true);
}

function visitText(line: string, position: Position, visitor: Visitor): void {
  const { records, isWhole } = splitLine(line);
  for (const record of records) visitor.record(record);
  if (records.length > 0 || !isWhole) countLine(position, records.length > 0);
}

/** False when the line is still being written. Its end is found first, so that a skipped line is never held. */
function visitLongOrLastLine(source: Source, buffer: Buffer, position: Position, visitor: Visitor): boolean {
  const { length, isEnded, mayHoldMore } = measureLine(source, buffer, position.offset);
  if (!isEnded) return visitUnendedLine(source, length, position, visitor);
  const head = bytesAt(source, position.offset, Math.min(length, HEAD_LENGTH)).toString('latin1');
  if (!mayHoldMore && visitor.canSkip?.(head)) countLine(position, true);
  else if (length > SIZE_LIMIT) position.oversizedLines++;
  else {
    const text = asciiAt(source, position.offset, length);
    const unread = visitor.unread?.(head);
    const record = parseJson(unread ? withoutUnread(text, unread) : text);
    if (isObject(record)) visitRecord(record, position, visitor);
    else visitText(textAt(source, position.offset, length), position, visitor);
  }
  position.offset += length + 1;
  return true;
}

/** A last line without a line feed counts once its JSON is complete. */
function visitUnendedLine(source: Source, length: number, position: Position, visitor: Visitor): boolean {
  const tailLength = Math.min(length, HEAD_LENGTH);
  const tail = bytesAt(source, position.offset + length - tailLength, tailLength).toString('latin1');
  if (!tail.trimEnd().endsWith('}')) return false;
  if (length > SIZE_LIMIT) throw new Error(`its last record is larger than ${SIZE_LIMIT_TEXT}`);
  const { records, isWhole } = splitLine(textAt(source, position.offset, length));
  if (!isWhole) return false;
  for (const record of records) visitor.record(record);
  countLine(position, true);
  position.offset += length;
  return true;
}

function measureLine(source: Source, buffer: Buffer, start: number) {
  let mayHoldMore = false;
  // The chunks overlap, so that a record that starts between two of them is seen.
  for (let length = 0; ; length += buffer.length - CHUNK_OVERLAP) {
    const chunk = source.read(buffer, start + length);
    const end = chunk.indexOf(LINE_FEED);
    mayHoldMore ||= mayHoldAnotherRecord(chunk.toString('latin1', 0, end === -1 ? undefined : end));
    if (end !== -1) return { length: length + end, isEnded: true, mayHoldMore };
    if (chunk.length < buffer.length) return { length: length + chunk.length, isEnded: false, mayHoldMore };
  }
}

function countLine(position: Position, isGood: boolean): void {
  position[isGood ? 'goodLines' : 'damagedLines']++;
  position.damagedAtEnd = isGood ? 0 : position.damagedAtEnd + 1;
}

/**
 * The records on one line: nearly always one, but writers that race or crash leave several, or a broken one.
 * It `isWhole` when it holds nothing else.
 */
export function splitLine(line: string): { records: JsonObject[]; isWhole: boolean } {
  const only = parseJson(line);
  if (isObject(only)) return { records: [only], isWhole: true };
  const records: JsonObject[] = [];
  // `trim` removes a byte order mark too.
  let rest = line.trim();
  while (rest.startsWith('{')) {
    const length = valueEnd(rest, 0) + 1;
    const record = parseJson(rest.slice(0, length));
    if (!isObject(record)) break;
    records.push(record);
    rest = rest.slice(length).trimStart();
  }
  const survivor = recordAfterDamage(rest);
  return { records: survivor ? [...records, survivor] : records, isWhole: rest === '' };
}

/** Whether an object starts where no nested one can. Skipping such a line for its first record could lose another. */
function mayHoldAnotherRecord(text: string): boolean {
  for (let at = text.indexOf('{"', 1); at !== -1; at = text.indexOf('{"', at + 2)) {
    const before = text.charCodeAt(at - 1);
    if (before !== COLON && before !== COMMA && before !== OPEN_BRACKET) return true;
  }
  return false;
}

/** A client that is restarted after a crash appends its next record to the half-written one. */
function recordAfterDamage(text: string): JsonObject | undefined {
  if (!text.endsWith('}')) return undefined;
  let depth = 0;
  let inString = false;
  for (let index = text.length - 1; index > 0; index--) {
    const char = text[index];
    if (char === '"' && !isEscaped(text, index)) inString = !inString;
    else if (!inString && char === '}') depth++;
    else if (!inString && char === '{' && --depth === 0) {
      // After one of these it may be a part of the broken record, such as a subagent's nested message.
      if (/[:,[]$/.test(text.slice(0, index).trimEnd().slice(-1))) return undefined;
      const record = parseJson(text.slice(index));
      return isObject(record) ? record : undefined;
    }
  }
  return undefined;
}

function isEscaped(text: string, index: number): boolean {
  let start = index;
  while (text.charCodeAt(start - 1) === BACKSLASH) start--;
  return (index - start) % 2 === 1;
}

/**
 * A line's text with its unread values emptied. A quote within a string is always escaped, so an opening matches
 * only a real key, and the result is valid JSON whenever the line is.
 */
function withoutUnread(text: string, { after = '', openings }: Unread): string {
  const start = text.indexOf(after);
  let kept = '';
  let from = 0;
  for (openings.lastIndex = start; start !== -1 && openings.test(text);) {
    const end = valueEnd(text, openings.lastIndex - 1);
    if (end === -1) break;
    kept += text.slice(from, openings.lastIndex);
    openings.lastIndex = from = end;
  }
  return kept + text.slice(from);
}

/** Where the string, list or object that opens at `start` closes, or -1. */
function valueEnd(text: string, start: number): number {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) {
      do at = text.indexOf('"', at + 1);
      while (at !== -1 && isEscaped(text, at));
    } else if (code === OPEN_BRACE || code === OPEN_BRACKET) depth++;
    else if (code === CLOSE_BRACE || code === CLOSE_BRACKET) depth--;
    if (depth === 0 || at === -1) return at;
  }
  return -1;
}
