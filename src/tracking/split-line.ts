import { isObject, type JsonObject, parseJson } from '../text/json';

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
