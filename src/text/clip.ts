export function countCodePoints(text: string): number {
  return text.length - (text.match(/[\uD800-\uDBFF][\uDC00-\uDFFF]/g)?.length ?? 0);
}

/** At most `limit` characters, ending in `…` when cut. Redact first: a cut secret no longer matches its pattern. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return `${text.slice(0, limit - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

export function oneLine(text: string): string {
  // Leaving single spaces alone is several times faster than replacing them.
  return text.replace(/\s{2,}|[^\S ]/g, ' ').trim();
}

/** `12,345`. `toLocaleString` would load ICU data, which costs a hook call several milliseconds. */
export function withThousands(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** `1 turn`, `2 turns`. */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${withThousands(count)} ${count === 1 ? noun : plural}`;
}
