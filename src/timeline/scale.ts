// The chart's geometry, and its keys.
import type { Timeline } from './messages';

/** Where things lie in a chart of a given width, in pixels. */
export interface Scale {
  left: number;
  right: number;
  top: number;
  bottom: number;
  /** The width of one point. */
  step: number;
  mostTokens: number;
  /** The middle of the point at this place. */
  x(place: number): number;
  y(tokens: number): number;
  placeAt(x: number): number;
}

const MARGIN = { left: 44, right: 8, top: 10 };
const PLOT_HEIGHT = 150;
const NARROWEST_PLOT = 80;
/** A young session does not stretch across the whole chart. */
const FEWEST_SLOTS = 10;

export function scaleOf({ points, levels }: Pick<Timeline, 'points' | 'levels'>, width: number): Scale {
  const { left, top } = MARGIN;
  const right = Math.max(left + NARROWEST_PLOT, width - MARGIN.right);
  const height = hasFigures({ points }) ? PLOT_HEIGHT : 0;
  const bottom = top + height;
  const step = (right - left) / Math.max(FEWEST_SLOTS, points.length);
  const mostTokens = [...points, ...levels].reduce((most, { tokens }) => Math.max(most, tokens ?? 0), 1000);
  return {
    left,
    right,
    top,
    bottom,
    step,
    mostTokens,
    x: (place) => left + (place + 0.5) * step,
    y: (tokens) => bottom - (tokens / mostTokens) * height,
    placeAt: (x) => Math.max(0, Math.min(points.length - 1, Math.floor((x - left) / step))),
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

/** Those of the items that lie at least `gap` from each earlier one that is kept, so that labels do not cover each other. */
export function thinnedOut<Item>(items: Item[], positionOf: (item: Item) => number, gap: number): Item[] {
  const kept: Item[] = [];
  for (const item of items)
    if (kept.every((other) => Math.abs(positionOf(item) - positionOf(other)) >= gap)) kept.push(item);
  return kept;
}

/** Some agents record no figure at all. Their chart is only its turns and marks. */
export function hasFigures({ points }: Pick<Timeline, 'points'>): boolean {
  return points.some(({ tokens }) => tokens !== null);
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

/** The place of the point that a key moves to, or undefined for a key that means nothing in the chart. */
export function placeAfterKey(
  key: string,
  from: number,
  { points, turns, marks }: Pick<Timeline, 'points' | 'turns' | 'marks'>,
): number | undefined {
  const leap = Math.max(10, Math.round(points.length / 20));
  const moves: Record<string, number> = {
    arrowleft: from - 1,
    arrowright: from + 1,
    arrowdown: turns.findLast(({ last }) => last < from)?.first ?? 0,
    arrowup: turns.find(({ first }) => first > from)?.first ?? from,
    pagedown: from - leap,
    pageup: from + leap,
    home: 0,
    end: Infinity,
    p: marks.findLast(({ point }) => point < from)?.point ?? from,
    n: marks.find(({ point }) => point > from)?.point ?? from,
  };
  const to = moves[key.toLowerCase()];
  return to === undefined ? undefined : Math.max(0, Math.min(points.length - 1, to));
}
