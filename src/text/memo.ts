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
