// Whether a session's work is ready for review.
import { SurfError } from '../base/errors';
import { clip, oneLine } from '../base/text';
import { runsOf } from '../health/checks';
import { isOwnCall } from '../health/health';
import type { SessionView } from '../health/session-view';
import { coversRun, describeChange, isSound, outcomeOf } from '../record/runs';
import type { SessionRecord } from '../record/session';
import { recordOf } from '../record/stored-record';
import { readAnchor } from './read-anchor';

export interface FinishReport {
  ready: boolean;
  openItems: string[];
  /** Checks that failed, prove nothing, or ran before the last change to code. */
  staleChecks: { command: string; turn: number; why: string }[];
  /** A request without an answer, work that is still running, and parts of the anchor that are gone. */
  obstacles: string[];
  /** What could not be checked. */
  caveats: string[];
}

/** Whether the work is ready for review. It writes nothing. `isFromInside` when it is asked from the session's own turn. */
export async function finishSession(view: SessionView, isFromInside = false): Promise<FinishReport> {
  const { session, health } = view;
  if (health.state === 'unknown') throw new SurfError(health.reasons.join('; '));
  const runs = await runsOf(view);
  const anchor = readAnchor(view);
  const openItems = anchor.openItems.filter(({ status }) => status !== 'unknown').map(({ text }) => text);
  const staleChecks = runs
    .filter(
      (run, index) => !isSound(run) && !runs.slice(0, index).some((later) => isSound(later) && coversRun(later, run)),
    )
    .map((run) => ({
      command: clip(oneLine(run.command), 200),
      turn: run.turn,
      why: outcomeOf(run) + (run.staleBy ? `, and then ${describeChange(run.staleBy)}` : ''),
    }));
  const obstacles = [
    ...unanswered(recordOf(view), isFromInside),
    ...health.assessment.unsafeReasons,
    ...(anchor.planFault === null ? [] : [anchor.planFault]),
  ];
  const caveats = [
    ...(runs.length === 0 && session.filesEdited.length > 0 ? ['no test or build was recorded'] : []),
    ...(runs.length > 0 && runs.every((run) => isSound(run) && !run.isProof)
      ? ['no output shows a test that ran']
      : []),
    ...(anchor.plan && !anchor.plan.hasCheckboxes ? ['the plan has no checkboxes to go by'] : []),
    ...(view.root === null ? ["the session's folder is not on this machine"] : []),
  ];
  return {
    ready: openItems.length + staleChecks.length + obstacles.length === 0,
    openItems,
    staleChecks,
    obstacles,
    caveats,
  };
}

/** An agent that asks whether its own work is ready is still in its turn, and its answer is about to follow. */
function unanswered({ turns, activity, running, replies, userWords }: SessionRecord, isFromInside: boolean): string[] {
  const reply = replies.at(-1);
  const isAsking = isFromInside || running.some((call) => !call.background && isOwnCall(call));
  const isAnswered = reply?.turn === turns && reply.isFinal;
  if (activity === 'interrupted') return [`the user interrupted the request of turn ${turns}`];
  if (activity === 'failed') return [`the request of turn ${turns} ended in an error`];
  if (userWords.length === 0 || isAnswered || activity === 'done' || (isAsking && activity === 'working')) return [];
  return [`the request of turn ${turns} has no answer`];
}
