import { UsageError } from '../../../base/errors';
import { redact } from '../../../secrets/redact';
import { judgeArchive, planArchive } from '../../../transfer/archive';
import { GOAL_STATUSES, type GoalStatus } from '../../../transfer/transfer';
import type { Call } from '../call';

export function plan(call: Call): void {
  const { goalStatus, verified } = destinationOf(call);
  const planned = planArchive({
    goalStatus,
    verified,
    discoverable: call.flag('destination-discoverable'),
    packetAvailable: call.flag('packet-available'),
    sourceThreadId: call.text('source-thread-id'),
    sourceHostId: call.text('source-host-id'),
    authorized: call.flag('authorized') || call.flag('standing-preference'),
    apiAvailable: call.flag('api-available'),
    confirmationAvailable: call.flag('confirmation-available'),
    alreadyArchived: call.flag('already-archived'),
    unsafe: call.list('unsafe').map(redact),
  });
  const { decision, blockers, lifecycle } = planned;
  const data = {
    decision,
    archive: planned.archive,
    archived_confirmed: planned.archivedConfirmed,
    blockers,
    lifecycle_state: lifecycle,
    goal_status: goalStatus,
    goal_auto_resume_risk: planned.goalMayResume,
    manual_fallback_required: planned.manualFallbackRequired,
  };
  call.answer(data, [`${decision} (${lifecycle})`, ...blockers.map((blocker) => `  ${blocker}`)].join('\n'));
}

export function result(call: Call): void {
  const { verified } = destinationOf(call);
  const confirmed = call.flag('archive-confirmed');
  const given = call.text('failure');
  if (confirmed && given !== undefined) throw new UsageError('Give --archive-confirmed or --failure, not both.');
  const judged = judgeArchive({ verified, confirmed, failure: given && redact(given) });
  const { decision, failure, lifecycle } = judged;
  const data = {
    decision,
    archived_confirmed: judged.archivedConfirmed,
    failure,
    lifecycle_state: lifecycle,
    manual_fallback_required: judged.manualFallbackRequired,
  };
  call.answer(data, `${decision} (${lifecycle})${failure ? `\n  ${failure}` : ''}`);
}

function destinationOf(call: Call): { goalStatus: GoalStatus; verified: boolean } {
  const goalStatus = call.oneOf('goal-status', GOAL_STATUSES);
  if (!goalStatus) throw new UsageError(`--goal-status is missing. It takes ${GOAL_STATUSES.join(', ')}.`);
  const verified = call.flag('destination-verified');
  if (verified && call.flag('destination-regression')) {
    throw new UsageError('Give --destination-verified or --destination-regression, not both.');
  }
  return { goalStatus, verified };
}
