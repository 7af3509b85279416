import { type Context, contextLevels } from '../health/context';
import type { Thresholds } from '../health/policy';
import type { Level } from './timeline';

/** The chart's horizontal lines, lowest first. There are none while the limit is unknown. */
export function levelsOf(context: Context, thresholds: Thresholds): Level[] {
  const { scale, compactsAt } = context;
  const reached = contextLevels(context, thresholds);
  if (scale === null || reached === null) return [];
  const levels: Level[] = [
    { kind: 'checkpoint', tokens: Math.round(reached.aging) },
    { kind: 'handoff', tokens: Math.round(reached.full) },
    { kind: 'limit', tokens: scale },
  ];
  if (compactsAt !== null) levels.push({ kind: 'compaction', tokens: compactsAt });
  return levels.sort((first, second) => first.tokens - second.tokens);
}
