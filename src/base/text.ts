// Cuts, cleans, quotes and names text.
import stripAnsi from 'strip-ansi';

export function countCodePoints(text: string): number {
  return text.length - (text.match(/[\uD800-\uDBFF][\uDC00-\uDFFF]/g)?.length ?? 0);
}

/** At most `limit` characters, ending in `…` when cut. Redact first: a cut secret no longer matches its pattern. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return `${text.slice(0, limit - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

/** The whole lines within the last `limit` characters. */
export function endOf(text: string, limit: number): string {
  return text.length <= limit ? text : text.slice(-limit).replace(/^.*\n?/, '');
}

export function oneLine(text: string): string {
  // Leaving single spaces alone is several times faster than replacing them.
  return text.replace(/\s{2,}|[^\S ]/g, ' ').trim();
}

/** The first line end of a text, which stands for all of them. */
export function lineEndOf(text: string): string {
  return /\r\n|\n|\r/.exec(text)?.[0] ?? '\n';
}

/** `12,345`. `toLocaleString` would load ICU data, which takes several milliseconds. */
export function withThousands(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** `1 turn`, `2 turns`. */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${withThousands(count)} ${count === 1 ? noun : plural}`;
}

// eslint-disable-next-line no-control-regex -- control characters are what this removes
const CONTROLS = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;

/** Text that cannot steer a terminal or reorder a line. Tabs and line feeds stay. */
export function plainText(text: string): string {
  return stripAnsi(text).replace(CONTROLS, '');
}

/** `text` in a code fence that nothing inside it can close. */
export function fenced(text: string, language = ''): string {
  const fence = '`'.repeat(Math.max(3, longestBacktickRun(text) + 1));
  return `${fence}${language}\n${text}\n${fence}`;
}

/** One line of text as inline code that nothing inside it can close. */
export function inlineCode(text: string): string {
  const ticks = '`'.repeat(longestBacktickRun(text) + 1);
  return ticks.length === 1 ? `\`${text}\`` : `${ticks} ${text} ${ticks}`;
}

function longestBacktickRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

/** `compute` with its results kept. It forgets them all at `capacity`, which costs less than finding the oldest. */
export function memoized<Result extends object | string>(
  capacity: number,
  compute: (text: string) => Result,
): (text: string) => Result {
  const known = new Map<string, Result>();
  return (text) => {
    let result = known.get(text);
    if (result === undefined) {
      if (known.size >= capacity) known.clear();
      known.set(text, (result = compute(text)));
    }
    return result;
  };
}

/** Compares versions such as `1.10.2` by their first three numbers. */
export function isLaterVersion(version: string, other: string): boolean {
  const [first = [], second = []] = [version, other].map((text) => text.split('.', 3).map((part) => parseInt(part)));
  return (first.map((part, index) => part - (second[index] ?? 0)).find(Boolean) ?? 0) > 0;
}

/** A short, stable name for a text, for ids and file names. It is stored, and is not for security. */
export function fingerprint(text: string): string {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    low = Math.imul(low ^ unit, 0x01000193);
    high = Math.imul(high ^ unit, 0x85ebca6b) ^ (high >>> 13);
  }
  return [low, high].map((half) => (half >>> 0).toString(16).padStart(8, '0')).join('');
}

/** Each item on one line, and a count in place of those beyond `most`. */
export function shortList(items: string[], most = 30): string[] {
  const rest = items.length > most ? [`and ${items.length - most} more`] : [];
  return [...items.slice(0, most).map((item) => clip(oneLine(item), 500)), ...rest];
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
