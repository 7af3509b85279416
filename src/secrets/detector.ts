// What a detector is, and how the few that a text hints at are picked from all of them.

/** Where a secret lies in a text. It never holds the value, so it is safe to show. */
export interface Secret {
  start: number;
  end: number;
  kind: string;
}

export interface Detector {
  /** Lower-case literals, one of which every match holds. A detector's patterns are compiled only once one is met. */
  hints: string[];
  find(text: string): Secret[];
}

/** Indexing the hints takes as long as searching for each of them in about this many texts, or in one long one. */
const INDEX_AFTER = { texts: 50, length: 10_000 };

/** The function that gives the detectors that a text hints at. */
export function detectorPicker(detectors: Detector[]): (text: string) => Detector[] {
  let texts = 0;
  let indexed: ((lower: string) => Detector[]) | undefined;
  return (text) => {
    const lower = text.toLowerCase();
    if (++texts > INDEX_AFTER.texts || text.length > INDEX_AFTER.length) indexed ??= indexedPicker(detectors);
    const isInText = (hint: string): boolean => lower.includes(hint);
    return indexed?.(lower) ?? detectors.filter(({ hints }) => hints.some(isInText));
  };
}

/** Finds all the hints in one pass over a text, by their first three characters. */
function indexedPicker(detectors: Detector[]): (lower: string) => Detector[] {
  const all = detectors.flatMap(({ hints }, owner) => hints.map((hint) => ({ hint, owner })));
  const short = all.filter(({ hint }) => hint.length < 3);
  // A rolling hash of the last three characters. Their low bytes are enough, and much quicker to read.
  const roll = (hash: number, byte: number): number => ((hash << 5) ^ byte) & 0x7fff;
  const byHash = new Array<typeof all | undefined>(0x8000).fill(undefined);
  for (const entry of all.filter(({ hint }) => hint.length >= 3)) {
    (byHash[Buffer.from(entry.hint.slice(0, 3), 'latin1').reduce(roll, 0)] ??= []).push(entry);
  }
  return (lower) => {
    const isHinted = new Uint8Array(detectors.length);
    for (const { hint, owner } of short) if (!isHinted[owner] && lower.includes(hint)) isHinted[owner] = 1;
    const bytes = Buffer.from(lower, 'latin1');
    for (let at = 0, hash = 0; at < bytes.length; at++) {
      const entries = byHash[(hash = roll(hash, bytes[at] ?? 0))];
      if (!entries) continue;
      for (const { hint, owner } of entries)
        if (!isHinted[owner] && lower.startsWith(hint, at - 2)) isHinted[owner] = 1;
    }
    return detectors.filter((_, index) => isHinted[index]);
  };
}

/**
 * A detector for a global expression, or for its source. The secret is the whole match, or its one group, which must
 * end the match. Every unbounded repeat must come last or follow a boundary, or the search turns quadratic.
 */
export function pattern(
  kind: string,
  hints: string[],
  source: RegExp | string,
  accepts?: (value: string) => boolean,
): Detector {
  let expression: RegExp | undefined;
  return {
    hints,
    find(text) {
      const found: Secret[] = [];
      expression ??= typeof source === 'string' ? new RegExp(source, 'g') : source;
      expression.lastIndex = 0;
      for (let match; (match = expression.exec(text));) {
        const value = match[1] ?? match[0];
        if (accepts?.(value) ?? true)
          found.push({ start: expression.lastIndex - value.length, end: expression.lastIndex, kind });
      }
      return found;
    },
  };
}

/** For a detector whose hints are common: `cue` is a small pattern that every match holds. */
export function behind(cue: RegExp, { hints, find }: Detector): Detector {
  return { hints, find: (text) => (cue.test(text) ? find(text) : []) };
}
