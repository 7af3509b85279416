// The decision to continue, checkpoint or hand off, from figures alone.
import { counted } from '../base/text';
import type { Thresholds } from './health';

export type Decision = 'continue' | 'checkpoint' | 'handoff-ready' | 'handoff-needs-authorization' | 'handoff-deferred';

export interface Circumstances {
  requested: boolean;
  standingAuthorization: boolean;
  unsafe: string[];
}

interface Gauges extends Circumstances {
  usedTokens: number | null;
  contextWindow: number | null;
  compactions: number;
  signals: number;
  /** Causes that only a whole session shows, such as its canary. */
  otherCheckpointReasons?: string[];
  otherHandoffReasons?: string[];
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
  const { usedTokens, contextWindow, compactions, signals } = gauges;
  const ratio = usedTokens !== null && contextWindow ? usedTokens / contextWindow : null;
  const reached = (ratioLimit: number, compactionLimit: number, signalLimit: number): string[] => [
    ...(ratio !== null && ratio >= ratioLimit ? [`the context is ${percent(ratio)} full`] : []),
    ...(compactions >= compactionLimit ? [counted(compactions, 'compaction')] : []),
    ...(signals >= signalLimit ? [counted(signals, 'open drift signal')] : []),
  ];
  const measured = {
    authorized: false,
    contextRatio: ratio === null ? null : Number(ratio.toFixed(4)),
    checkpointReasons: [
      ...reached(thresholds.checkpointRatio, thresholds.checkpointCompactions, thresholds.checkpointSignals),
      ...(gauges.otherCheckpointReasons ?? []),
    ],
    handoffReasons: [
      ...(gauges.otherHandoffReasons ?? []),
      ...reached(thresholds.handoffRatio, thresholds.handoffCompactions, thresholds.handoffSignals),
    ],
    unsafeReasons: [],
  };
  return reassess(measured, gauges);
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
