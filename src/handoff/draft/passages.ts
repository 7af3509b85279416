// Divides a text into the pieces that are kept or cut, and joins the kept ones.

import type { Entry } from '../../rules/handoff-labels';

/** The smallest piece of a text that is kept or cut as a whole: a short line, a sentence, or a short code block. */
export interface Passage {
  start: number;
  end: number;
  text: string;
  kind: 'prose' | 'heading' | 'code';
  /** The passage without which this one would mislead: its list's introduction, or its line's first sentence. */
  parent?: number;
}

/** An entry with its text in passages. Of a line, the text includes the label. */
export interface Divided {
  entry: Entry;
  text: string;
  passages: Passage[];
}

interface Block {
  start: number;
  end: number;
  isCode: boolean;
}

export const GAP = '[…]';

const WHOLE_LINE = 160;
const LONGEST = 500;
const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|vs|etc|\d))[.!?][)"'*_`”]{0,3} (?=\S)|[。！？]/g;
const LIST_ITEM = /^\s*(?:[-*+•]|\d{1,3}[.)])\s|^\s*\|/;

/** A short line is one passage, unless `bySentence`. Then a sentence does not need its line's first one either. */
export function splitPassages(text: string, bySentence = false): Passage[] {
  const passages: Passage[] = [];
  /** Open introductions, with the indentation of the list items that they govern. */
  let intros: { index: number; indent: number }[] = [];
  let heading: number | undefined;
  for (const { start, end, isCode } of blocksOf(text)) {
    const line = text.slice(start, end);
    const isItem = LIST_ITEM.test(line);
    const indent = isItem || isCode ? line.length - line.trimStart().length : -1;
    const isHeading = !isCode && /^(?:#{1,6} .{1,100}|\*\*[^*]{1,80}\*\*:?)$/.test(line.trim());
    if (!isCode) intros = intros.filter((intro) => intro.indent < indent);
    const first = passages.length;
    const parent = isHeading ? undefined : (intros.at(-1)?.index ?? heading);
    for (const [from, to] of isCode
      ? pieces(text, start, end, '\n')
      : sentencesOf(text, start, end, bySentence ? 1 : WHOLE_LINE)) {
      const kind = isCode ? 'code' : isHeading ? 'heading' : 'prose';
      const head = passages.length > first && !bySentence ? first : parent;
      passages.push({ start: from, end: to, text: text.slice(from, to), kind, parent: head });
    }
    if (isHeading) heading = first;
    else if (line.startsWith('|'))
      intros = intros.some((intro) => intro.indent === -0.5) ? intros : [...intros, { index: first, indent: -0.5 }];
    else if (!isCode && (isItem || /:\**$/.test(line.slice(-4).trimEnd())))
      intros.push({ index: isItem ? first : passages.length - 1, indent });
  }
  return passages;
}

/** The passage at `index`, and those that it needs, as far as they are not chosen yet. */
export function withParents(passages: Passage[], index: number, chosen: Set<number>): number[] {
  const needed: number[] = [];
  for (let at: number | undefined = index; at !== undefined && !chosen.has(at); at = passages[at]?.parent)
    needed.push(at);
  return needed;
}

/** The kept passages as they stood, with a mark wherever something is left out. */
export function joinPassages(text: string, passages: Passage[], isKept: (index: number) => boolean): string {
  let joined = '';
  let previous: Passage | undefined;
  let skipped = false;
  passages.forEach((passage, index) => {
    if (!isKept(index) || passage.text === GAP) {
      skipped = true;
      return;
    }
    const between = text.slice(previous?.end ?? 0, passage.start);
    if (!skipped) joined += between;
    else if (!previous) joined += `${GAP}\n`;
    else joined += `${gapAfter(previous)}${between.includes('\n') ? '\n' : ' '}`;
    joined += passage.text;
    previous = passage;
    skipped = false;
  });
  if (!skipped) return joined + text.slice(previous?.end ?? 0);
  return previous ? `${joined}${gapAfter(previous)}` : GAP;
}

function gapAfter({ kind, text }: Passage): string {
  return text.endsWith(GAP) ? '' : `${kind === 'code' ? '\n' : ' '}${GAP}`;
}

/** For the agent's earlier words, which are excerpts anyway: no marks at the ends, and no blank lines. */
export function asExcerpt(joined: string): string {
  return joined.replace(/^\[…\]\n|\s\[…\]$/g, '').replace(/\n{2,}/g, '\n');
}

/** The sentences of a text that are no code. */
export function proseSentences(text: string): string[] {
  return blocksOf(text).flatMap(({ start, end, isCode }) =>
    isCode ? [] : sentencesOf(text, start, end, 0).map(([from, to]) => text.slice(from, to).trim()),
  );
}

export const isQuestion = (sentence: string): boolean => /[?？][*_)]*$/.test(sentence);

/** Each line that holds something, a fenced block counting as one. */
function blocksOf(text: string): Block[] {
  const blocks: Block[] = [];
  let fence: Block | undefined;
  let start = 0;
  for (const line of text.split('\n')) {
    const end = start + line.length;
    const isFence = /^\s{0,8}`{3,}[^`]*$/.test(line);
    if (fence) fence.end = end;
    else if (line.trim()) blocks.push({ start, end, isCode: isFence });
    if (isFence) fence = fence ? undefined : blocks.at(-1);
    start = end + 1;
  }
  return blocks;
}

function sentencesOf(text: string, start: number, end: number, whole: number): [number, number][] {
  if (end - start <= whole) return [[start, end]];
  const ranges: [number, number][] = [];
  let from = start;
  for (const match of text.slice(start, end).matchAll(SENTENCE_END)) {
    const to = start + match.index + match[0].trimEnd().length;
    if (whole > 0 && to - from < 12) continue;
    ranges.push([from, to]);
    from = start + match.index + match[0].length;
  }
  if (from < end) ranges.push([from, end]);
  return ranges.flatMap(([first, last]) => pieces(text, first, last, ' '));
}

/** A stretch that is too long to keep or cut whole, divided at `separator` where it has one. */
function pieces(text: string, start: number, end: number, separator: string): [number, number][] {
  const ranges: [number, number][] = [];
  let from = start;
  while (end - from > LONGEST) {
    const at = text.slice(from, from + LONGEST).lastIndexOf(separator);
    const splitsPair = /[\uD800-\uDBFF]/.test(text.charAt(from + LONGEST - 1));
    const to = from + (at > 0 ? at : LONGEST - (splitsPair ? 1 : 0));
    ranges.push([from, to]);
    from = at > 0 ? to + 1 : to;
  }
  return from < end ? [...ranges, [from, end]] : ranges;
}
