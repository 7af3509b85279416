// The chart's geometry, and its keys.
import type { Timeline } from './messages';

/** Where things lie in a chart of a given width, in pixels. */
export interface Scale {
  left: number;
  right: number;
  top: number;
  bottom: number;
  firstTurn: number;
  lastTurn: number;
  /** The width of one turn. */
  step: number;
  mostTokens: number;
  /** The middle of a turn. */
  x(turn: number): number;
  y(tokens: number): number;
  turnAt(x: number): number;
}

const MARGIN = { left: 58, right: 146, top: 14 };
const PLOT_HEIGHT = 230;
const NARROWEST_PLOT = 80;
/** A young session does not stretch across the whole chart. */
const FEWEST_SLOTS = 10;

export function scaleOf({ turns, levels }: Pick<Timeline, 'turns' | 'levels'>, width: number): Scale {
  const { left, top } = MARGIN;
  const right = Math.max(left + NARROWEST_PLOT, width - (levels.length > 0 ? MARGIN.right : 12));
  const bottom = top + PLOT_HEIGHT;
  const [firstTurn, lastTurn] = [turns[0]?.turn ?? 1, turns.at(-1)?.turn ?? 1];
  const step = (right - left) / Math.max(FEWEST_SLOTS, turns.length);
  const highest = turns.reduce((most, turn) => Math.max(most, turn.tokens ?? 0, turn.compactedAt ?? 0), 1000);
  const mostTokens = Math.max(highest, ...levels.map(({ tokens }) => tokens));
  return {
    left,
    right,
    top,
    bottom,
    firstTurn,
    lastTurn,
    step,
    mostTokens,
    x: (turn) => left + (turn - firstTurn + 0.5) * step,
    y: (tokens) => bottom - (tokens / mostTokens) * PLOT_HEIGHT,
    turnAt: (x) => Math.max(firstTurn, Math.min(lastTurn, firstTurn + Math.floor((x - left) / step))),
  };
}

/** Round whole numbers from `from` to `to`, no more than about `most` of them. */
export function ticksBetween(from: number, to: number, most: number): number[] {
  const rough = Math.max(1, (to - from) / Math.max(1, most));
  const power = 10 ** Math.floor(Math.log10(rough));
  const gap = ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10) * power;
  const first = Math.ceil(from / gap) * gap;
  return Array.from({ length: Math.floor((to - first) / gap) + 1 }, (_, index) => first + index * gap);
}

/** Moves ascending positions on until they are `gap` apart, so that labels do not cover each other. */
export function spreadOut(positions: number[], gap: number): number[] {
  let last = -Infinity;
  return positions.map((position) => (last = Math.max(position, last + gap)));
}

/** Splits a list wherever `startsRun` says so. */
export function runsOf<Item>(items: Item[], startsRun: (item: Item, before: Item) => boolean): Item[][] {
  const runs: Item[][] = [];
  for (const item of items) {
    const before = runs.at(-1)?.at(-1);
    if (before === undefined || startsRun(item, before)) runs.push([item]);
    else runs.at(-1)?.push(item);
  }
  return runs;
}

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
