// Output as lines of a known kind.
import { plainText } from '../../base/text';
import { bodyOf, kindOf, type LineKind } from '../line-kinds';
import { findSecrets } from '../../secrets/redact';
import { countLines, type Excerpt } from './excerpts';

export const WIDEST_LINE = 400;

export interface Line {
  /** From 0. Several lines share one when carriage returns parted them. */
  number: number;
  /** As a terminal would have left it, without colours. */
  text: string;
  /** The start of the text, without indentation or the margin that a wrapper put before it. */
  body: string;
  indent: number;
  kind: LineKind;
}

export function isFailure({ kind }: Line): boolean {
  return kind === 'verdict' || kind === 'error' || kind === 'epilogue';
}

export function isNoise({ kind }: Line): boolean {
  return kind === 'pass' || kind === 'progress' || kind === 'chatter' || kind === 'binary';
}

/** The same for lines that differ only in their numbers. */
export function likenessOf({ body }: Line): string {
  return body.replace(/\d[\da-f]*/g, '0');
}

/** The first item of each key, leaving out those with the key of one that is `shown` already. */
export function distinctBy<Item>(items: Item[], keyOf: (item: Item) => string, shown: Iterable<Item> = []): Item[] {
  const seen = new Set(Array.from(shown, keyOf));
  return items.filter((item) => seen.size < seen.add(keyOf(item)).size);
}

function lineOf(raw: string, number: number): Line {
  const undecodable = raw.match(/[\0\uFFFD]/g)?.length ?? 0;
  const isBinary = undecodable * (undecodable > 2 ? 5 : 3) > raw.length;
  const text = plainText(raw).trimEnd();
  const { body, indent } = bodyOf(text);
  const kind = kindOf(body, indent);
  if (isBinary && !/error|fatal|panic/i.test(body)) return { number, text: '', body: '', indent, kind: 'binary' };
  return { number, text, body, indent, kind };
}

/** Of the states that carriage returns drew over each other, the last one, any totals, and a failure with its text. */
export function readLine(raw: string, number: number): Line[] {
  if (!raw.includes('\r')) return [lineOf(raw, number)];
  const states = raw.split('\r').filter((state) => state.trim());
  const lines = [...new Set(states.reverse())].reverse().map((state) => lineOf(state, number));
  const last = lines.findLast(({ kind }) => kind !== 'blank') ?? lineOf('', number);
  const failure = lines.findIndex(isFailure);
  const matters = ({ kind }: Line, index: number): boolean =>
    kind === 'totals' || (failure >= 0 && index >= failure && kind !== 'progress');
  return [...lines.filter((line, index) => line !== last && matters(line, index)), last];
}

export function readLines(excerpts: Excerpt[]): Line[] {
  return joined(excerpts).flatMap(({ line, text }) =>
    withoutKeys(text)
      .split('\n')
      .slice(0, -1)
      .flatMap((raw, index) => readLine(raw, line + index)),
  );
}

function joined(excerpts: Excerpt[]): Excerpt[] {
  const runs: Excerpt[] = [];
  let next = -1;
  for (const { line, text } of excerpts) {
    const last = runs.at(-1);
    if (last && line === next) last.text += text;
    else runs.push({ line, text });
    next = line + countLines(text);
  }
  return runs;
}

/** A private key goes before lines are chosen, since one line of it is not known for a secret. */
function withoutKeys(text: string): string {
  if (!text.includes('PRIVATE KEY')) return text;
  let clean = '';
  let from = 0;
  for (const { start, end } of findSecrets(text).filter(({ kind }) => kind === 'private key')) {
    clean += `${text.slice(from, start)}[REDACTED private key]${'\n'.repeat(countLines(text.slice(start, end)))}`;
    from = end;
  }
  return clean + text.slice(from);
}
