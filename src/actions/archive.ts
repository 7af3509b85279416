// The decisions about archiving a transfer's source, from facts that the caller gives. They change nothing.
import { UsageError } from '../base/errors';
import { redact } from '../secrets/redact';
import { judgeArchive, planArchive } from '../transfer/archive';
import { GOAL_STATUSES, type GoalStatus } from '../transfer/transfer';
import { defineAction } from './action';
import { field, type InputOf } from './input';
import { briefReport } from './report';

const DESTINATION = {
  goalStatus: field.choice(
    'STATUS',
    "The source's Goal: active, complete, blocked, paused, none or unknown",
    GOAL_STATUSES,
  ),
  destinationVerified: field.flag('The destination verified the handoff'),
  destinationRegression: field.flag('The destination reported a regression'),
};

const PLAN = defineAction({
  name: 'archive-plan',
  summary: 'Decide whether a source may be archived',
  input: {
    ...DESTINATION,
    destinationDiscoverable: field.flag("The destination's title and pin are confirmed, or waived"),
    packetAvailable: field.flag('The backup packet is in place'),
    sourceThreadId: field.text('ID', "The source's thread"),
    sourceHostId: field.text('ID', "The source's host"),
    authorized: field.flag('The user asked for it'),
    standingPreference: field.flag("The user's settings allow it"),
    apiAvailable: field.flag('The agent has an archive API'),
    confirmationAvailable: field.flag('The result can be read back'),
    alreadyArchived: field.flag('The source is archived already'),
    unsafe: field.list('REASON', 'Something that is still running'),
  },
  run(input) {
    const { goalStatus, verified } = destinationOf(input);
    const { decision, blockers, lifecycle, ...planned } = planArchive({
      goalStatus,
      verified,
      discoverable: input.destinationDiscoverable === true,
      packetAvailable: input.packetAvailable === true,
      sourceThreadId: input.sourceThreadId,
      sourceHostId: input.sourceHostId,
      authorized: input.authorized === true || input.standingPreference === true,
      apiAvailable: input.apiAvailable === true,
      confirmationAvailable: input.confirmationAvailable === true,
      alreadyArchived: input.alreadyArchived === true,
      unsafe: (input.unsafe ?? []).map(redact),
    });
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
    return { data, report: briefReport(`${decision} (${lifecycle})`, blockers) };
  },
});

const RESULT = defineAction({
  name: 'archive-result',
  summary: 'Decide what an attempt to archive came to',
  input: {
    ...DESTINATION,
    archiveConfirmed: field.flag('The source was read back as archived'),
    failure: field.text('TEXT', 'Why it was not'),
  },
  run({ archiveConfirmed: confirmed = false, failure: given, ...input }) {
    const { verified } = destinationOf(input);
    if (confirmed && given !== undefined) throw new UsageError('Give --archive-confirmed or --failure, not both.');
    const { decision, failure, lifecycle, ...judged } = judgeArchive({
      verified,
      confirmed,
      failure: given && redact(given),
    });
    const data = {
      decision,
      archived_confirmed: judged.archivedConfirmed,
      failure,
      lifecycle_state: lifecycle,
      manual_fallback_required: judged.manualFallbackRequired,
    };
    return { data, report: briefReport(`${decision} (${lifecycle})`, [failure || null]) };
  },
});

export const ARCHIVE_ACTIONS = [PLAN, RESULT];

function destinationOf(input: InputOf<typeof DESTINATION>): { goalStatus: GoalStatus; verified: boolean } {
  const { goalStatus, destinationVerified: verified = false } = input;
  if (!goalStatus) throw new UsageError(`--goal-status is missing. It takes ${GOAL_STATUSES.join(', ')}.`);
  if (verified && input.destinationRegression) {
    throw new UsageError('Give --destination-verified or --destination-regression, not both.');
  }
  return { goalStatus, verified };
}
