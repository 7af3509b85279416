import * as cue from './cues';
import { GAP, type Passage } from './passages';

// What a passage is worth to a successor, from 0 to 100. Only the order matters.

export const ESSENTIAL = 100;
const PASTED_LOG = 5;
/** People rarely type more than this in one message; beyond it, a text with a document's structure was pasted. */
const TYPED_LENGTH = 2500;

const ITEMS_OF_A_BRIEF = 20;
const REPEATED_LINES = 10;
const ERROR_LINE = /\b(?:\w*error|fail(?:ed|ure)?|exception|fatal|panic)\b/i;
const KEY_SECTION =
  /\b(?:context|goals?|summary|problem|decisions?|constraints?|rules|requirements|criteria|acceptance|verif\w+|scope|non-goals)\b/i;
const LOG_LINE =
  /^\s*(?:at \S+ ?\(?\S*:\d+|File "[^"]+", line \d|\[?\d{4}[-/]\d\d[-/]\d\d[T ](?:\d\d|\[?[A-Z]{4})|\[?\d\d:\d\d:\d\d|\[?(?:INFO|WARN(?:ING)?|DEBUG|ERROR|TRACE|FAIL|PASS)\b|npm (?:ERR|WARN|error)|\S+\.\w{1,4}:\d+[:\s]|[+-]{3} |@@ |diff --git|--- (?:FAIL|PASS)|=== RUN|[{}[\]],?$|"[^"]{1,60}": |[│├└┌⎿✓✗✔✖]|<\/?[a-z][^>]{0,80}>$)/;

export function looksPasted({ kind, text }: Pick<Passage, 'kind' | 'text'>): boolean {
  if (kind === 'code' || LOG_LINE.test(text.slice(0, 200))) return true;
  const letters = text.replace(/[^\p{L}\p{M} ]/gu, '').length;
  return text.length > 30 && (letters < text.length * 0.55 || /\S {4,}\S.* {3,}\S/.test(text));
}

/** Which passages of a message were pasted: code, log lines, and lines that start as many others do. */
export function pastedPassages(passages: Passage[]): boolean[] {
  const shapeOf = ({ text }: Passage): string =>
    /^\s*[^\s\p{L}*#|>+\d-]|^\S{1,40}[:\]] /u.test(text) ? text.trimStart().slice(0, 2) : '';
  const counts = new Map<string, number>();
  for (const shape of passages.map(shapeOf)) counts.set(shape, (counts.get(shape) ?? 0) + 1);
  const isRepeated = (shape: string): boolean => shape !== '' && (counts.get(shape) ?? 0) >= REPEATED_LINES;
  return passages.map((passage) => looksPasted(passage) || isRepeated(shapeOf(passage)));
}

function hasStructure(passages: Passage[], pasted: boolean[]): boolean {
  const items = passages.filter(({ text }, index) => !pasted[index] && /^\s*(?:[-*]|\d{1,2}\.) \p{L}/u.test(text));
  return items.length >= ITEMS_OF_A_BRIEF || passages.some(({ kind }) => kind === 'heading');
}

/** `recency` runs from 0 for the first turn to 1 for the last. */
export function worthOfUserWords(text: string, passages: Passage[], recency: number, isKey: boolean): number[] {
  const pasted = pastedPassages(passages);
  const pastedLength = passages.reduce((sum, passage, index) => sum + (pasted[index] ? passage.text.length : 0), 0);
  const isDocument = text.length > TYPED_LENGTH && hasStructure(passages, pasted);
  const isMostlyLog = text.length > 1000 && pastedLength > text.length * 0.5 && !isDocument;
  const inDocument = isDocument ? worthOfDocument(passages) : [];
  const standing = (isKey ? 4 : 0) + recency * 3;
  let errorsKept = 0;
  return passages.map((passage, index) => {
    const depth = Math.min(passage.start, (text.length - passage.end) * 2);
    if (pasted[index] && pastedLength > 300) {
      if (index === 0) return 88;
      return ERROR_LINE.test(passage.text) && passage.text.length < 300 && errorsKept++ < 3 ? 50 : PASTED_LOG;
    }
    if (depth < (isMostlyLog ? 300 : 600)) return 90 + standing - depth / 200;
    if (isMostlyLog) return /^\p{L}\S* (?:\S+ ){4}/u.test(passage.text) && depth < 3000 ? 55 : 15;
    return (inDocument[index] ?? Math.max(55, 86 - depth / 400)) + standing;
  });
}

/** A plan or a brief that no file holds: its aims, decisions and checks count for more than its steps. */
export function worthOfDocument(passages: Passage[]): number[] {
  let section = { start: 0, isKey: true };
  const isHeading = ({ kind, text }: Passage): boolean => kind === 'heading' && text.startsWith('#');
  const opensSection = passages.some(isHeading) ? isHeading : ({ text }: Passage) => /^\p{L}.{0,60}:$/u.test(text);
  return passages.map((passage) => {
    const { kind, text, start } = passage;
    if (opensSection(passage)) section = { start, isKey: KEY_SECTION.test(text) };
    if (kind === 'code') return section.isKey && text.length < 160 ? 60 : 20;
    const emphasis = cue.CRITERION.test(text) || /\b(?:never|always|not|don't|only)\b/i.test(text) ? 8 : 0;
    const depth = Math.min(18, (start - section.start) / (section.isKey ? 120 : 40));
    return (section.isKey ? 72 : 52) + Math.min(12, emphasis + cueWorth(text) / 2) - depth - Math.min(20, start / 2500);
  });
}

export interface ClaimSetting {
  recency: number;
  /** Turns between this one and the last. */
  turnsAgo: number;
  /** `at-work` remarks are all that is known of an unfinished last turn. */
  kind: 'final' | 'mid-turn' | 'at-work';
  isCorrected: boolean;
}

const CUE_WORTH: [RegExp, number][] = [
  [cue.CORRECTION, 26],
  [cue.DEAD_END, 24],
  [cue.DECISION, 14],
  [cue.OPEN_WORK, 12],
  [cue.OUT_OF_SCOPE, 10],
  [cue.OBSTACLE, 10],
  [cue.CONCESSION, 6],
  [cue.RESULT, 7],
  [/https?:\/\/|#\d{2,}|\b[A-Z]{2,6}-\d+\b/, 6],
  [cue.STIPULATION, 8],
  [/`[^`]+`/, 2],
];

/** How strongly a sentence's wording marks it as a decision, a dead end or open work. */
export function cueWorth(text: string): number {
  const found = CUE_WORTH.filter(([pattern]) => pattern.test(text)).map(([, worth]) => worth);
  return found.reduce((sum, worth, index) => sum + worth / (index + 1), 0);
}

export function worthOfClaims(
  passages: Passage[],
  { recency, turnsAgo, kind: reply, isCorrected }: ClaimSetting,
): number[] {
  const freshness = recency * 8 + 16 / (1 + turnsAgo);
  const standing =
    { final: 28 + freshness, 'at-work': 42, 'mid-turn': 14 + freshness / 2 }[reply] - (isCorrected ? 8 : 0);
  const length = passages.at(-1)?.end ?? 0;
  return passages.map(({ kind, text, parent, start }, index) => {
    if (kind === 'heading' || text === GAP || !/[\p{L}\p{N}]/u.test(text)) return 1;
    if (kind === 'code') return standing - (text.length < 160 ? 0 : 18);
    const context = parent === undefined ? 0 : cueWorth(passages[parent]?.text ?? '') / 2;
    // A reply opens with its answer and closes with what is left; a long one mostly explains in between.
    const place = reply !== 'final' ? 0 : index === 0 || start < 120 ? 9 : length - start < 300 ? 3 : 0;
    const idle =
      (cue.NARRATION.test(text) && reply !== 'mid-turn' ? 8 : 0) +
      (cue.WAITING.test(text) ? 14 : 0) +
      (cue.SPECULATION.test(text) && turnsAgo > 1 ? 8 : 0) +
      (text.startsWith('|') ? 5 : 0) +
      ((text.length < 50 ? /[:?]\**$/ : /\?$/).test(text.slice(-3)) ? 12 : 0) +
      (text.length < 25 && parent === undefined ? 12 : 0);
    return Math.min(78, standing + cueWorth(text) + context + place - idle - text.length / 40);
  });
}
