import type { Timeline } from './timeline';

/** The turn that a key moves to, or undefined for a key that means nothing in the chart. */
export function turnAfterKey(
  key: string,
  from: number,
  { turns, marks }: Pick<Timeline, 'turns' | 'marks'>,
): number | undefined {
  const [first, last] = [turns[0]?.turn ?? 1, turns.at(-1)?.turn ?? 1];
  const leap = Math.max(10, Math.round(turns.length / 20));
  const moves: Record<string, number> = {
    arrowleft: from - 1,
    arrowdown: from - 1,
    arrowright: from + 1,
    arrowup: from + 1,
    pagedown: from - leap,
    pageup: from + leap,
    home: first,
    end: last,
    p: marks.findLast(({ turn }) => turn < from)?.turn ?? from,
    n: marks.find(({ turn }) => turn > from)?.turn ?? from,
  };
  const to = moves[key.toLowerCase()];
  return to === undefined ? undefined : Math.max(first, Math.min(last, to));
}
