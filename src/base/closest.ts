// Finds the name that a mistyped word was meant to be.

/** The likeliest of `names`, if any is near: the same but for a slip or two, or one that the word begins. */
export function closest(word: string, names: readonly string[]): string | undefined {
  const typed = word.toLowerCase().slice(0, 100);
  const slipsAllowed = typed.length < 2 ? 0 : typed.length < 6 ? 1 : 2;
  const costOf = (name: string): number =>
    Math.min(slips(typed, name), typed.length > 2 && name.startsWith(typed) ? 1 : Infinity);
  return names
    .map((name) => ({ name, cost: costOf(name.toLowerCase()) }))
    .filter(({ cost }) => cost <= slipsAllowed)
    .sort((one, other) => one.cost - other.cost)[0]?.name;
}

/** ` Did you mean X?`, to follow a sentence, or nothing. */
export function didYouMean(meant: string | undefined): string {
  return meant === undefined ? '' : ` Did you mean ${meant}?`;
}

/** How many letters were added, left out, changed, or swapped with the next. */
function slips(one: string, other: string): number {
  const table: number[][] = [];
  const at = (row: number, column: number): number =>
    row < 0 || column < 0 ? Math.max(row, column) + 1 : (table[row]?.[column] ?? 0);
  for (let row = 0; row < one.length; row++) {
    const cells: number[] = (table[row] = []);
    for (let column = 0; column < other.length; column++) {
      const isSwapped = one[row] === other[column - 1] && one[row - 1] === other[column];
      cells[column] = Math.min(
        at(row - 1, column) + 1,
        at(row, column - 1) + 1,
        at(row - 1, column - 1) + (one[row] === other[column] ? 0 : 1),
        isSwapped ? at(row - 2, column - 2) + 1 : Infinity,
      );
    }
  }
  return at(one.length - 1, other.length - 1);
}
