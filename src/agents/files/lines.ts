// Splits a transcript into its JSON records, whatever damage lies between them.
import { isAscii } from 'node:buffer';
import { isObject, parseJson, type JsonObject } from '../../base/json';
import type { Parser, UnreadStrings } from './parser';
import { bytesAt, decode, recordAt, SIZE_LIMIT, SIZE_LIMIT_TEXT, textAt, type Source } from './source';

const FIRST_CHUNK = 32 * 1024;
const LARGEST_CHUNK = 1024 * 1024;
const HEAD_LENGTH = 1024;
/** In a shorter line, finding the unread strings costs more than parsing them. */
const WORTH_CUTTING = 3000;
const LINE_FEED = 0x0a;
const CHUNK_OVERLAP = 2;

/** How far a file has been read, and what was met on the way. */
export interface Position {
  offset: number;
  goodLines: number;
  damagedLines: number;
  /** Damaged lines since the last good one. */
  damagedAtEnd: number;
  oversizedLines: number;
}

export interface Visitor {
  record(record: JsonObject): void;
  canSkip?: Parser['canSkip'];
  unread?: Parser['unread'];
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

function visitLine(line: Buffer, position: Position, visitor: Visitor): void {
  const head = line.toString('latin1', 0, HEAD_LENGTH);
  if (visitor.canSkip?.(head, line.length) && !mayHoldAnotherRecord(line)) return countLine(position, true);
  const unread = line.length > WORTH_CUTTING ? visitor.unread?.(head) : undefined;
  // A line that is damaged, or holds several records, does not parse in this form either, and is read whole.
  const record = unread && parseJson(partsToRead(line, unread).map(decode).join(''));
  if (isObject(record)) visitRecord(record, position, visitor);
  else visitText(line.length === head.length && isAscii(line) ? head : decode(line), position, visitor);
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
  if (!mayHoldMore && visitor.canSkip?.(head, length)) countLine(position, true);
  else if (length > SIZE_LIMIT) position.oversizedLines++;
  else {
    const record = recordAt(source, position.offset, length);
    if (record) visitRecord(record, position, visitor);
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

function measureLine(
  source: Source,
  buffer: Buffer,
  start: number,
): { length: number; isEnded: boolean; mayHoldMore: boolean } {
  let mayHoldMore = false;
  // The chunks overlap, so that a record that starts between two of them is seen.
  for (let length = 0; ; length += buffer.length - CHUNK_OVERLAP) {
    const chunk = source.read(buffer, start + length);
    const end = chunk.indexOf(LINE_FEED);
    mayHoldMore ||= mayHoldAnotherRecord(end === -1 ? chunk : chunk.subarray(0, end));
    if (end !== -1) return { length: length + end, isEnded: true, mayHoldMore };
    if (chunk.length < buffer.length) return { length: length + chunk.length, isEnded: false, mayHoldMore };
  }
}

function countLine(position: Position, isGood: boolean): void {
  position[isGood ? 'goodLines' : 'damagedLines']++;
  position.damagedAtEnd = isGood ? 0 : position.damagedAtEnd + 1;
}

const OBJECT_START = Buffer.from('{"');
const BEFORE_NESTED = Buffer.from(':,[');

export interface SplitLine {
  records: JsonObject[];
  /** Whether the line holds nothing but those records. */
  isWhole: boolean;
}

/** The records on one line: nearly always one, but writers that race or crash leave several, or a broken one. */
export function splitLine(line: string): SplitLine {
  const only = parseJson(line);
  if (isObject(only)) return { records: [only], isWhole: true };
  const records: JsonObject[] = [];
  // `trim` removes a byte order mark too.
  let rest = line.trim();
  while (rest.startsWith('{')) {
    const length = objectLength(rest);
    const record = parseJson(rest.slice(0, length));
    if (!isObject(record)) break;
    records.push(record);
    rest = rest.slice(length).trimStart();
  }
  const survivor = recordAfterDamage(rest);
  return { records: survivor ? [...records, survivor] : records, isWhole: rest === '' };
}

/** Whether an object starts where no nested one can. Skipping such a line for its first record could lose another. */
export function mayHoldAnotherRecord(line: Buffer): boolean {
  for (let at = line.indexOf(OBJECT_START, 1); at !== -1; at = line.indexOf(OBJECT_START, at + 2)) {
    const before = line[at - 1];
    if (before !== BEFORE_NESTED[0] && before !== BEFORE_NESTED[1] && before !== BEFORE_NESTED[2]) return true;
  }
  return false;
}

/** The length of the object that `text` opens with, or 0 when it never closes. */
function objectLength(text: string): number {
  let depth = 0;
  let inString = false;
  for (let index = 0; index < text.length; index++) {
    const char = text[index];
    if (char === '"') inString = !inString;
    else if (inString) index += char === '\\' ? 1 : 0;
    else if (char === '{') depth++;
    else if (char === '}' && --depth === 0) return index + 1;
  }
  return 0;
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
  while (text[start - 1] === '\\') start--;
  return (index - start) % 2 === 1;
}

const QUOTE = 0x22;
const BACKSLASH = 0x5c;

/**
 * The parts of a line around the contents of its unread strings. A quote within a string is always escaped, so an
 * opening matches only a real key, and the parts are valid JSON whenever the line is.
 */
export function partsToRead(line: Buffer, { after, openings }: UnreadStrings): Buffer[] {
  const parts: Buffer[] = [];
  let kept = 0;
  let from = line.indexOf(after, 0, 'latin1');
  for (const opening of from === -1 ? [] : openings) {
    const found = line.indexOf(opening, from, 'latin1');
    const end = found === -1 ? -1 : closingQuote(line, found + opening.length);
    if (end === -1) continue;
    parts.push(line.subarray(kept, found + opening.length));
    from = kept = end;
  }
  parts.push(line.subarray(kept));
  return parts;
}

function closingQuote(line: Buffer, start: number): number {
  for (let at = line.indexOf(QUOTE, start); at !== -1; at = line.indexOf(QUOTE, at + 1)) {
    let escapes = 0;
    while (line[at - escapes - 1] === BACKSLASH) escapes++;
    if (escapes % 2 === 0) return at;
  }
  return -1;
}
