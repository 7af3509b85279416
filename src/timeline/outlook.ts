import type { Level, Outlook, Turn } from './timeline';

const FEWEST_SAMPLES = 4;
const MOST_SAMPLES = 20;
/** Standard deviations on either side. */
const SPREAD = 1.3;
/** However even the last turns were, the next ones are other work. */
const LEAST_VARIATION = 0.6;
/** A range whose ends are further apart than this factor says nothing. */
const WIDEST = 8;
const FURTHEST = 1000;

export interface OutlookInput {
  /** The turns that have ended. */
  turns: Turn[];
  tokens: number | null;
  levels: Level[];
}

/** How many more whole turns fit below the handoff threshold or the agent's own compaction, whichever is lower. */
export function outlookOf({ turns, tokens, levels }: OutlookInput): Outlook {
  const until = levels.find(({ kind }) => kind !== 'checkpoint');
  if (tokens === null) return unknown('the context figure is unknown');
  if (!until) return unknown('the limit is unknown');
  if (tokens >= until.tokens) return { kind: 'reached', until };
  const growth = recentGrowth(turns);
  if (growth.length < FEWEST_SAMPLES) return unknown('too few turns to tell the pace');
  const mean = sum(growth) / growth.length;
  if (mean <= 0) return unknown('the context is not growing');
  const variance = sum(growth.map((added) => (added - mean) ** 2)) / (growth.length - 1);
  const deviation = Math.max(Math.sqrt(variance), mean * LEAST_VARIATION);
  // The doubt about n turns: each one's own variation, and that of a mean taken from few samples.
  const doubt = (count: number): number => SPREAD * deviation * Math.sqrt(count + count ** 2 / growth.length);
  const room = until.tokens - tokens;
  const fewest = turnsThatFit(room, (count) => count * mean + doubt(count));
  const most = turnsThatFit(room, (count) => count * mean - doubt(count));
  if (fewest === FURTHEST) return unknown('the context is hardly growing');
  if (most === FURTHEST || most > WIDEST * Math.max(1, fewest)) return unknown('the growth is too uneven');
  return { kind: 'range', fewest, most, until };
}

/** The first turn also loads the agent's instructions, so it says nothing about the others. */
function recentGrowth(turns: Turn[]): number[] {
  return turns.slice(-MOST_SAMPLES).flatMap(({ turn, added }) => (turn === 1 || added === null ? [] : [added]));
}

function turnsThatFit(room: number, costOf: (count: number) => number): number {
  let count = 0;
  while (count < FURTHEST && costOf(count + 1) < room) count += 1;
  return count;
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const unknown = (why: string): Outlook => ({ kind: 'unknown', why });
