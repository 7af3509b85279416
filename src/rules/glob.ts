/** Wildcard matching that goes back only to the latest star, so that no pattern can make it explode. */
function matchesAll(
  pattern: ArrayLike<string>,
  items: ArrayLike<string>,
  star: string,
  same: (wanted: string, item: string) => boolean,
): boolean {
  let [at, index, starAt, starIndex] = [0, 0, -1, 0];
  while (index < items.length) {
    const wanted = pattern[at];
    if (wanted === star) [starAt, starIndex] = [at++, index];
    else if (wanted !== undefined && same(wanted, items[index] ?? '')) [at, index] = [at + 1, index + 1];
    else if (starAt === -1) return false;
    else [at, index] = [starAt + 1, ++starIndex];
  }
  while (pattern[at] === star) at++;
  return at === pattern.length;
}

const matchesName = (pattern: string, name: string): boolean =>
  matchesAll(pattern, name, '*', (wanted, char) => wanted === '?' || wanted === char);

const stepsOf = (path: string): string[] =>
  path
    .toLowerCase()
    .split(/[\\/]/)
    .filter((step) => step !== '' && step !== '.');

/**
 * Whether a path from the workspace matches a pattern, read as `.gitignore` would but in any letter case:
 * a bare name matches at any depth, and a folder takes in all that is below it.
 */
export function matchesGlob(pattern: string, path: string): boolean {
  const wanted = stepsOf(pattern);
  const isRooted = wanted.length > 1 || /^\.?[\\/]/.test(pattern);
  const steps = [...(isRooted ? [] : ['**']), ...wanted, '**'];
  return wanted.length > 0 && matchesAll(steps, stepsOf(path), '**', matchesName);
}
