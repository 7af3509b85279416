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
