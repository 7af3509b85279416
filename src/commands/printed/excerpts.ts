// The first of two stages. It reads any amount of text at the speed of one regular expression and keeps a bounded
// part of it: the start, the end, and what lies around the lines of interest between them.
// Until the end, UTF-8 is held as Latin-1, a character for each byte, so that only what is kept is ever decoded.

/** Whole lines, each ending in a line feed. */
export interface Excerpt {
  /** The number of its first line, from 0. */
  line: number;
  text: string;
}

export interface Excerpts {
  excerpts: Excerpt[];
  lineCount: number;
  /** Lines of interest in the middle for which there was no room. */
  passedOver: number;
}

export interface Interest {
  /** Global and quick. It sees bytes, and picks the lines that `holds` is asked about. */
  hint: RegExp;
  holds(line: string): boolean;
  /** How many bytes before and after such a line belong to it. */
  before: number;
  after: number;
  /** How many lines that differ only in their digits are worth keeping. */
  mostAlike: number;
  /** Whether a line is also kept for opening or closing with a word that no earlier line did. */
  keepsOddLines: boolean;
}

const BLOCK = 32 * 1024;
const KEPT_AT_EACH_END = 256 * 1024;
const KEPT_BETWEEN = 512 * 1024;
const LINE_END_KEPT = 8 * 1024;
const MOST_SHAPES = 50_000;
/** With more different words than this at one end of its lines, output has no pattern there to break. */
const MOST_END_WORDS = 60;

export function excerpter(interest: Interest): { write(utf8: Buffer): void; end(): Excerpts } {
  const head: Excerpt[] = [];
  const tail: (Excerpt & { weight: number })[] = [];
  const middle = sieve(interest);
  let [pending, lineCount, headSize, tailSize] = ['', 0, 0, 0];

  function add(text: string): void {
    const line = lineCount;
    const count = countLines(text);
    lineCount += count;
    const block = { line, text, weight: weightOf(text, count) };
    if (headSize < KEPT_AT_EACH_END) {
      head.push(block);
      headSize += block.weight;
      return;
    }
    tail.push(block);
    tailSize += block.weight;
    for (let oldest; (oldest = tail[0]) && tailSize - oldest.weight >= KEPT_AT_EACH_END; tail.shift()) {
      tailSize -= oldest.weight;
      middle.sift(oldest);
    }
  }

  return {
    write(utf8) {
      for (let from = 0; from < utf8.length; from += BLOCK) {
        pending += utf8.toString('latin1', from, from + BLOCK);
        if (pending.length < BLOCK) continue;
        const end = pending.lastIndexOf('\n') + 1;
        if (end > 0) add(pending.slice(0, end));
        pending = pending.slice(end);
        if (pending.length > 2 * LINE_END_KEPT) {
          pending = `${pending.slice(0, LINE_END_KEPT)} ... ${pending.slice(-LINE_END_KEPT)}`;
        }
      }
    },
    end() {
      if (pending) add(pending.endsWith('\n') ? pending : `${pending}\n`);
      const excerpts = [...head, ...middle.kept, ...tail].map(({ line, text }) => ({ line, text: decoded(text) }));
      return { excerpts, lineCount, passedOver: middle.passedOver() };
    },
  };
}

/** What text costs the second stage, which makes an object of each line. */
function weightOf(text: string, lineCount: number): number {
  return text.length + 24 * lineCount;
}

export function countLines(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** The same number for lines that differ only in their digits. */
function shapeOf(text: string, start: number, end: number): number {
  let hash = 0;
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at);
    if (code < 48 || code > 57) hash = (Math.imul(hash, 31) + code) | 0;
  }
  return hash;
}

/** Finds where the lines start whose first or last word is new, digits aside. */
function oddLineFinder(): (text: string, from: number) => number[] {
  const [firsts, lasts] = [new Set<number>(), new Set<number>()];
  const isNew = (seen: Set<number>, word: number): boolean => seen.size < seen.add(word).size;
  const isSpace = (code: number): boolean => code <= 32 || code === 44;
  return (text, from) => {
    const starts: number[] = [];
    for (
      let start = from, end;
      Math.min(firsts.size, lasts.size) < MOST_END_WORDS && (end = text.indexOf('\n', start)) !== -1;
      start = end + 1
    ) {
      let [left, right] = [start, end];
      while (left < end && isSpace(text.charCodeAt(left))) left++;
      while (right > left && isSpace(text.charCodeAt(right - 1))) right--;
      let [afterFirst, beforeLast] = [left, right];
      while (afterFirst < right && !isSpace(text.charCodeAt(afterFirst))) afterFirst++;
      while (beforeLast > left && !isSpace(text.charCodeAt(beforeLast - 1))) beforeLast--;
      const opensOddly = firsts.size < MOST_END_WORDS && isNew(firsts, shapeOf(text, left, afterFirst));
      const closesOddly = lasts.size < MOST_END_WORDS && isNew(lasts, shapeOf(text, beforeLast, right));
      if (opensOddly || closesOddly) starts.push(start);
    }
    return starts;
  };
}

function sieve(interest: Interest): { kept: Excerpt[]; sift(block: Excerpt): void; passedOver(): number } {
  const kept: Excerpt[] = [];
  const timesSeen = new Map<number, number>();
  const keptLines = new Set<string>();
  let [size, passedOver] = [0, 0];
  /** What the last line of interest still claims of the next block. The start may have ended inside a failure. */
  let owed = interest.after;
  /** The end of the previous block, unless it was kept. */
  let lead = '';
  const oddLines = oddLineFinder();

  function isWanted(text: string, start: number, end: number): boolean {
    const shape = shapeOf(text, start, end);
    const times = timesSeen.get(shape) ?? 0;
    if (times < 0) return false;
    if (size >= KEPT_BETWEEN) {
      passedOver++;
      return false;
    }
    if (timesSeen.size > MOST_SHAPES) timesSeen.clear();
    if (times === 0 && !interest.holds(decoded(text.slice(start, end)))) {
      timesSeen.set(shape, -1);
      return false;
    }
    timesSeen.set(shape, times + 1);
    if (times >= interest.mostAlike) {
      passedOver++;
      return false;
    }
    const line = text.slice(start, end);
    if (interest.after === 0 && keptLines.has(line)) return false;
    keptLines.add(detached(line));
    return true;
  }

  function sift(block: Excerpt): void {
    const text = lead + block.text;
    let line = block.line - countLines(lead);
    let done = 0;
    const keep = (from: number, to: number): void => {
      const start = from <= done ? done : text.lastIndexOf('\n', from - 1) + 1;
      const end = text.indexOf('\n', Math.min(to, text.length - 1)) + 1;
      owed = Math.max(0, to - text.length);
      if (end <= done) return;
      line += countLines(text.slice(done, start));
      const excerpt = { line, text: detached(text.slice(start, end)) };
      kept.push(excerpt);
      const count = countLines(excerpt.text);
      line += count;
      size += weightOf(excerpt.text, count);
      done = end;
    };
    if (owed > 0) keep(0, owed);
    const odd = interest.keepsOddLines ? oddLines(text, lead.length) : [];
    const keepOddBefore = (limit: number): void => {
      for (let start; (start = odd[0]) !== undefined && start < limit; odd.shift()) {
        const claim = owed;
        keep(start, start);
        owed = claim;
      }
    };
    interest.hint.lastIndex = lead.length;
    while (interest.hint.test(text)) {
      const start = text.lastIndexOf('\n', interest.hint.lastIndex - 1) + 1;
      keepOddBefore(start - interest.before);
      const end = text.indexOf('\n', interest.hint.lastIndex);
      if (isWanted(text, start, end)) keep(start - interest.before, end + interest.after);
      interest.hint.lastIndex = end + 1;
    }
    keepOddBefore(text.length);
    lead = text.slice(Math.max(done, text.indexOf('\n', text.length - interest.before - 1) + 1));
  }

  return { kept, sift, passedOver: () => passedOver };
}

/** A copy, because a slice keeps the whole of its parent alive. */
function detached(text: string): string {
  return Buffer.from(text, 'latin1').toString('latin1');
}

function decoded(bytes: string): string {
  return Buffer.from(bytes, 'latin1')
    .toString()
    .replace(/^\uFEFF/, '');
}
