// The decision to continue, checkpoint or hand off, from figures alone.
import { counted } from '../base/text';
import type { Thresholds } from './health';

export type Decision = 'continue' | 'checkpoint' | 'handoff-ready' | 'handoff-needs-authorization' | 'handoff-deferred';

/** What can make a session aging or thin, in the order in which a person is told of it. */
export const CAUSE_KINDS = [
  'strong-signal',
  'canary',
  'context',
  'compactions',
  'near-compaction',
  'figure-stopped',
  'signals',
  'self-check',
  'tool-calls',
] as const;

export interface Cause {
  kind: (typeof CAUSE_KINDS)[number];
  level: 'aging' | 'thin';
  /** As JSON and agents get it. */
  reason: string;
}

export interface Circumstances {
  requested: boolean;
  standingAuthorization: boolean;
  unsafe: string[];
}

export interface Gauges extends Circumstances {
  usedTokens: number | null;
  contextWindow: number | null;
  compactions: number;
  signals: number;
  /** Causes that only a whole session shows, such as its canary. */
  otherCauses?: Cause[];
}

export interface Assessment {
  decision: Decision;
  authorized: boolean;
  contextRatio: number | null;
  checkpointReasons: string[];
  handoffReasons: string[];
  unsafeReasons: string[];
}

/** The first match wins, and the gauges never add up. */
export function assess(gauges: Gauges, thresholds: Thresholds): Assessment {
  const ratio = ratioOf(gauges);
  const causes = causesOf(gauges, thresholds);
  const reasonsFor = (wanted: Cause['level']): string[] =>
    causes.filter(({ level }) => level === wanted).map(({ reason }) => reason);
  const measured = {
    authorized: false,
    contextRatio: ratio === null ? null : Number(ratio.toFixed(4)),
    checkpointReasons: reasonsFor('aging'),
    handoffReasons: reasonsFor('thin'),
    unsafeReasons: [],
  };
  return reassess(measured, gauges);
}

function ratioOf({ usedTokens, contextWindow }: Gauges): number | null {
  return usedTokens !== null && contextWindow ? usedTokens / contextWindow : null;
}

/** A gauge that has reached both of its thresholds is a cause at each level. */
export function causesOf(gauges: Gauges, thresholds: Thresholds): Cause[] {
  const { compactions, signals, otherCauses = [] } = gauges;
  const ratio = ratioOf(gauges);
  const reached = (
    level: Cause['level'],
    ratioLimit: number,
    compactionLimit: number,
    signalLimit: number,
  ): Cause[] => {
    const causes: Cause[] = [];
    if (ratio !== null && ratio >= ratioLimit)
      causes.push({ kind: 'context', level, reason: `the context is ${percent(ratio)} full` });
    if (compactions >= compactionLimit)
      causes.push({ kind: 'compactions', level, reason: counted(compactions, 'compaction') });
    if (signals >= signalLimit) causes.push({ kind: 'signals', level, reason: counted(signals, 'open drift signal') });
    return causes;
  };
  return [
    ...reached('aging', thresholds.checkpointRatio, thresholds.checkpointCompactions, thresholds.checkpointSignals),
    ...otherCauses,
    ...reached('thin', thresholds.handoffRatio, thresholds.handoffCompactions, thresholds.handoffSignals),
  ];
}

/** The decision for the same gauges in further circumstances. */
export function reassess(measured: Omit<Assessment, 'decision'>, circumstances: Circumstances): Assessment {
  const { requested, standingAuthorization, unsafe } = circumstances;
  const handoffReasons = [...measured.handoffReasons, ...(requested ? ['a handoff was requested'] : [])];
  const unsafeReasons = [...measured.unsafeReasons, ...unsafe];
  const authorized = measured.authorized || requested || standingAuthorization;
  const handoff =
    unsafeReasons.length > 0 ? 'handoff-deferred' : authorized ? 'handoff-ready' : 'handoff-needs-authorization';
  const milder = measured.checkpointReasons.length > 0 ? 'checkpoint' : 'continue';
  return {
    ...measured,
    decision: handoffReasons.length > 0 ? handoff : milder,
    authorized,
    handoffReasons,
    unsafeReasons,
  };
}

/** Rounded down, so that a figure never shows a threshold that it has not reached. */
export function percent(ratio: number): string {
  return `${Math.floor(ratio * 100 + 1e-9)}%`;
}
