// Titles for a narrow sidebar, which shows only how each begins.

/** Titles that share this many characters look the same there. */
const IN_SIGHT = 12;

/** Where a title begins as another does, their common words give way to `…`. Equal titles stay as they are. */
export function toldApart(titles: string[]): string[] {
  const sorted = [...new Set(titles)].sort();
  const shown = new Map(
    sorted.map((title, index) => {
      const shared = Math.max(sharedLength(title, sorted[index - 1]), sharedLength(title, sorted[index + 1]));
      if (shared < IN_SIGHT || shared === title.length) return [title, title];
      const wordStart = title.lastIndexOf(' ', shared) + 1;
      return [title, `…${title.slice(shared - wordStart < IN_SIGHT ? wordStart : shared)}`];
    }),
  );
  return titles.map((title) => shown.get(title) ?? title);
}

function sharedLength(one: string, other = ''): number {
  let length = 0;
  for (const character of one) {
    if (!other.startsWith(character, length)) break;
    length += character.length;
  }
  return length;
}
