/** Where a secret lies in a text. It never holds the value, so it is safe to show. */
export interface Secret {
  start: number;
  end: number;
  kind: string;
}

export interface Detector {
  /**
   * Lower-case literals, one of which every match holds. V8 compiles a regular expression when it first runs,
   * so a hook call pays only for those that its text hints at.
   */
  hints: string[];
  find(text: string): Secret[];
}

/** For each run of three characters, the latest text that held it. Runs share places, so a mark only means "perhaps". */
const SEEN = new Uint32Array(1 << 16);
let texts = 0;
/** A hook call or a short session stays below this many texts, for which plain searches are quicker. */
const TEXTS_BEFORE_INDEXING = 1000;

const placeOf = (text: string, at: number): number =>
  ((text.charCodeAt(at) << 10) ^ (text.charCodeAt(at + 1) << 5) ^ text.charCodeAt(at + 2)) & 0xffff;

/** The detectors that a text hints at. One pass over it rules out most of the hundreds of hints without a search. */
export function hintedAt(text: string, detectors: Detector[]): Detector[] {
  const lower = text.toLowerCase();
  const isInText = (hint: string): boolean => lower.includes(hint);
  const mark = ++texts;
  if (mark <= TEXTS_BEFORE_INDEXING) return detectors.filter(({ hints }) => hints.some(isInText));
  for (let at = 0; at < lower.length - 2; at++) SEEN[placeOf(lower, at)] = mark;
  const mayHold = (hint: string): boolean =>
    hint.length < 3 || (SEEN[placeOf(hint, 0)] === mark && SEEN[placeOf(hint, hint.length - 3)] === mark);
  const holds = (hint: string): boolean => mayHold(hint) && isInText(hint);
  return detectors.filter(({ hints }) => hints.some(holds));
}

/**
 * A detector for a global expression. The secret is the whole match, or its one group, which must end the match.
 * Every unbounded repeat must come last or follow a boundary, or the search turns quadratic.
 */
export function pattern(
  kind: string,
  hints: string[],
  expression: RegExp,
  accepts: (value: string) => boolean = () => true,
): Detector {
  return {
    hints,
    find(text) {
      const found: Secret[] = [];
      expression.lastIndex = 0;
      for (let match; (match = expression.exec(text));) {
        const value = match[1] ?? match[0];
        if (accepts(value)) found.push({ start: expression.lastIndex - value.length, end: expression.lastIndex, kind });
      }
      return found;
    },
  };
}
