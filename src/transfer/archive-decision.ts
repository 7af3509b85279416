export const GOAL_STATUSES = ['active', 'complete', 'blocked', 'paused', 'none', 'unknown'] as const;
export type GoalStatus = (typeof GOAL_STATUSES)[number];

export type Lifecycle =
  | 'CHECKPOINTED'
  | 'DESTINATION_VERIFIED'
  | 'SOURCE_ARCHIVE_READY'
  | 'SOURCE_ARCHIVED_CONFIRMED'
  | 'HANDOFF_VERIFIED_WITH_SOURCE_STILL_ACTIVE';

export const STILL_ACTIVE = 'HANDOFF_VERIFIED_WITH_SOURCE_STILL_ACTIVE';

export interface ArchiveFacts {
  goalStatus: GoalStatus;
  verified: boolean;
  /** Confirmed, or waived by the user. */
  discoverable: boolean;
  packetAvailable: boolean;
  sourceThreadId?: string;
  sourceHostId?: string;
  authorized: boolean;
  apiAvailable: boolean;
  confirmationAvailable: boolean;
  alreadyArchived: boolean;
  unsafe: string[];
}

export interface ArchivePlan {
  decision:
    | 'archive-ready'
    | 'archive-confirmed'
    | 'archive-skipped'
    | 'handoff-visibility-unverified'
    | 'handoff-verified-source-still-active';
  archive: boolean;
  archivedConfirmed: boolean;
  blockers: string[];
  lifecycle: Lifecycle;
  goalMayResume: boolean;
  manualFallbackRequired: boolean;
}

export interface ArchiveResult {
  decision: 'archive-confirmed' | 'archive-prohibited' | 'handoff-verified-source-still-active';
  archivedConfirmed: boolean;
  failure: string | null;
  lifecycle: Lifecycle;
  manualFallbackRequired: boolean;
}

const NOT_VERIFIED = 'the destination has not verified the handoff';
const NOT_DISCOVERABLE = "the destination's title and pin are not confirmed, and that was not waived";

/** Whether the source may be archived now. */
export function planArchive(facts: ArchiveFacts): ArchivePlan {
  const goalMayResume = facts.goalStatus === 'active' || facts.goalStatus === 'unknown';
  const unlessMet = (isMet: unknown, blocker: string): string[] => (isMet ? [] : [blocker]);
  const toLetGo = [
    ...unlessMet(facts.verified, NOT_VERIFIED),
    ...unlessMet(facts.packetAvailable, 'the backup packet is not in place'),
    ...unlessMet(facts.sourceThreadId, "the source's thread id is unknown"),
    ...unlessMet(facts.sourceHostId, "the source's host is unknown"),
    ...facts.unsafe,
  ];
  const toAct = [
    ...unlessMet(facts.discoverable, NOT_DISCOVERABLE),
    ...unlessMet(facts.authorized, 'archiving was not authorized'),
    ...unlessMet(facts.apiAvailable, 'no archive API is available'),
    ...unlessMet(facts.confirmationAvailable, 'the result could not be read back'),
  ];
  const blockers = facts.alreadyArchived && toLetGo.length === 0 ? [] : [...toLetGo, ...toAct];
  const plan = (decision: ArchivePlan['decision'], lifecycle: Lifecycle): ArchivePlan => ({
    decision,
    archive: decision === 'archive-ready',
    archivedConfirmed: decision === 'archive-confirmed',
    blockers,
    lifecycle,
    goalMayResume,
    manualFallbackRequired: goalMayResume && blockers.length > 0,
  });
  if (!facts.verified) return plan('archive-skipped', 'CHECKPOINTED');
  if (blockers.length === 0) {
    if (facts.alreadyArchived) return plan('archive-confirmed', 'SOURCE_ARCHIVED_CONFIRMED');
    return plan('archive-ready', 'SOURCE_ARCHIVE_READY');
  }
  const lifecycle = goalMayResume ? STILL_ACTIVE : 'DESTINATION_VERIFIED';
  if (blockers.length === 1 && !facts.discoverable) return plan('handoff-visibility-unverified', lifecycle);
  return plan(goalMayResume ? 'handoff-verified-source-still-active' : 'archive-skipped', lifecycle);
}

/** What an attempt to archive came to. Only a read-back confirms it. */
export function judgeArchive(attempt: { verified: boolean; confirmed: boolean; failure?: string }): ArchiveResult {
  const result = (
    decision: ArchiveResult['decision'],
    lifecycle: Lifecycle,
    failure: string | null,
  ): ArchiveResult => ({
    decision,
    archivedConfirmed: decision === 'archive-confirmed',
    failure,
    lifecycle,
    manualFallbackRequired: lifecycle === STILL_ACTIVE,
  });
  if (!attempt.verified) return result('archive-prohibited', 'CHECKPOINTED', NOT_VERIFIED);
  if (attempt.confirmed) return result('archive-confirmed', 'SOURCE_ARCHIVED_CONFIRMED', null);
  return result('handoff-verified-source-still-active', STILL_ACTIVE, attempt.failure || 'archiving was not confirmed');
}
