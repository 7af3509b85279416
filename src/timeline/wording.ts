// The words of the timeline page.
import { counted, withThousands } from '../base/text';
import { percent } from '../health/assess';
import { shareOf } from '../health/context';
import type { Level, Outlook, Timeline, Turn } from './messages';
import { hasFigures } from './scale';

export const LEVEL_NAMES: Record<Level['kind'], string> = {
  aging: 'Filling up from',
  thin: 'Too full from',
  compaction: 'Compaction due at about',
  limit: 'Limit',
};

/** `950`, `12.5k`, `167k`, `1.2M`. */
export function shortCount(count: number): string {
  if (count < 1000) return String(Math.round(count));
  const [scaled, unit] = count < 999_500 ? [count / 1000, 'k'] : [count / 1_000_000, 'M'];
  return `${Number(scaled.toPrecision(3))}${unit}`;
}

/** How full the context is, and how long it will last. */
export function describeContext({ tokens, limit, floor, outlook, points }: Timeline): string {
  if (!hasFigures({ points })) return 'The agent has recorded no figure for it, so how full it is cannot be told.';
  if (tokens === null) return 'How full it is now is not known.';
  const share = shareOf(tokens, { scale: limit, floor });
  if (share === null || limit === null) return `It holds ${shortCount(tokens)} tokens. Its limit is not known.`;
  const uncounted = floor > 0 ? `, of which the agent's own meter leaves out the first ${shortCount(floor)}` : '';
  const use = `It is ${percent(share)} full: ${shortCount(tokens)} of ${shortCount(limit)} tokens${uncounted}.`;
  return outlook.kind === 'range' ? `${use} ${describeOutlook(outlook)}` : use;
}

export function describeOutlook(outlook: Outlook): string {
  if (outlook.kind === 'reached') return '';
  if (outlook.kind === 'unknown') return `No estimate of the turns left: ${outlook.why}.`;
  const { fewest, most } = outlook;
  if (most === 0) return 'At this pace the next turn makes it too full.';
  const lead = fewest === most ? 'about' : fewest === 0 ? 'at most' : `${fewest} to`;
  return `At this pace it is too full after ${lead} ${counted(most, 'more turn')}.`;
}

export function describeUse(tokens: number | null, { limit, floor }: Pick<Timeline, 'limit' | 'floor'>): string {
  if (tokens === null) return 'not recorded';
  const share = shareOf(tokens, { scale: limit, floor });
  return `${withThousands(tokens)} tokens${share === null ? '' : ` (${percent(share)})`}`;
}

/** What a turn did to the context. */
export function describeCost({ turn, added, toolCalls }: Turn): string {
  const calls = counted(toolCalls, 'tool call');
  if (added === null) return calls;
  const change = `${added < 0 ? '−' : '+'}${withThousands(Math.abs(added))} tokens`;
  return `${calls}, ${change}${turn === 1 ? " with the agent's instructions" : ''}`;
}
