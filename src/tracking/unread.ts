import type { UnreadStrings } from '../agents/agent';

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
