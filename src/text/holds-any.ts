/** A hook call stays below this, and so never pays for compiling. */
const CALLS_BEFORE_COMPILING = 400;

/** The test whether a text holds one of `words`. Once it is used often, one pattern stands in for all the searches. */
export function holdsAny(words: string[]): (text: string) => boolean {
  let calls = 0;
  let pattern: RegExp | undefined;
  return (text) => {
    if (++calls <= CALLS_BEFORE_COMPILING) return words.some((word) => text.includes(word));
    pattern ??= new RegExp(words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|'));
    return pattern.test(text);
  };
}
