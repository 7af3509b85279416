import type { Context } from '../health/context';
import type { Thresholds } from '../health/policy';
import type { Level } from './timeline';

/** The chart's horizontal lines, lowest first. There are none while the limit is unknown. */
export function levelsOf({ limit, compactsAt }: Context, thresholds: Thresholds): Level[] {
  if (limit === null) return [];
  const levels: Level[] = [
    { kind: 'checkpoint', tokens: Math.round(limit * thresholds.checkpointRatio) },
    { kind: 'handoff', tokens: Math.round(limit * thresholds.handoffRatio) },
    { kind: 'limit', tokens: limit },
  ];
  if (compactsAt !== null) levels.push({ kind: 'compaction', tokens: compactsAt });
  return levels.sort((first, second) => first.tokens - second.tokens);
}
