// Tells what a person typed from the logs, code and documents that they pasted.

import { proseSentences, type Passage } from './passages';

/** People rarely type more than this in one message. */
const TYPED_LENGTH = 2500;
const ITEMS_OF_A_BRIEF = 20;
const REPEATED_LINES = 10;

const LOG_LINE =
  /^\s*(?:at \S+ ?\(?\S*:\d+|File "[^"]+", line \d|\[?\d{4}[-/]\d\d[-/]\d\d[T ](?:\d\d|\[?[A-Z]{4})|\[?\d\d:\d\d:\d\d|\[?(?:INFO|WARN(?:ING)?|DEBUG|ERROR|TRACE|FAIL|PASS)\b|npm (?:ERR|WARN|error)|\S+\.\w{1,4}:\d+[:\s]|[+-]{3} |@@ |diff --git|--- (?:FAIL|PASS)|=== RUN|[{}[\]],?$|"[^"]{1,60}": |[│├└┌⎿✓✗✔✖]|<\/?[a-z][^>]{0,80}>$)/;
/** The headings under which a plan or a brief says why, as opposed to how. */
const AIMS =
  /\b(?:context|background|overview|approach|goals?|summary|problem|why|decisions?|constraints?|rules|requirements|criteria|scope|non-goals)\b/i;
const CHECKS = /\b(?:verif\w+|validation|acceptance|testing|done)\b/i;

function looksPasted({ kind, text }: Pick<Passage, 'kind' | 'text'>): boolean {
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

/** The sentences of a message that were not pasted. */
export function typedSentences(text: string): string[] {
  return proseSentences(text).filter((sentence) => !looksPasted({ kind: 'prose', text: sentence }));
}

/** A long message with headings or a long list: a plan or a brief. */
export function isDocument(passages: Passage[]): boolean {
  if ((passages.at(-1)?.end ?? 0) <= TYPED_LENGTH) return false;
  const items = passages.filter(({ text }) => /^\s*(?:[-*]|\d{1,2}\.) \p{L}/u.test(text));
  return items.length >= ITEMS_OF_A_BRIEF || passages.some(({ kind }) => kind === 'heading');
}

interface Place {
  section: 'aims' | 'checks' | 'steps';
  /** Characters from the last heading. */
  depth: number;
}

/** Where each passage stands in a plan or a brief. */
export function placesInDocument(passages: Passage[]): Place[] {
  const isHeading = ({ kind, text }: Passage): boolean => kind === 'heading' && text.startsWith('#');
  const opensSection = passages.some(isHeading) ? isHeading : ({ text }: Passage) => /^\p{L}.{0,60}:$/u.test(text);
  let open = { start: 0, level: 0, section: 'steps' as Place['section'] };
  return passages.map((passage) => {
    const { text, start } = passage;
    if (opensSection(passage)) {
      const level = text.search(/[^#]/);
      const named = level === 1 ? 'steps' : AIMS.test(text) ? 'aims' : CHECKS.test(text) ? 'checks' : 'steps';
      open = open.section !== 'steps' && level > open.level ? { ...open, start } : { start, level, section: named };
    }
    return { section: open.section, depth: start - open.start };
  });
}
