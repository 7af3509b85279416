// Whether a session's work is ready for review, with what it took over from a handoff.
import { readAnchor } from '../anchor/read-anchor';
import { SurfError } from '../base/errors';
import { clip, oneLine } from '../base/text';
import { runsOf } from '../health/checks';
import { isOwnCall } from '../health/health';
import type { SessionView } from '../health/session-view';
import { describeChange, isSound, isUnsettled, outcomeOf, type Run } from '../record/runs';
import type { SessionRecord } from '../record/session';
import { recordOf } from '../record/stored-record';
import { fieldValue, inQuotes } from '../rules/handoff-entries';
import { readableReplies } from './draft/dialogue';
import { separateInherited } from './draft/draft';
import { admittedWorkIn, leftOpenIn, requestToFinish } from './draft/next-action';
import { withoutOwnCommands } from './draft/own-commands';
import { handedRuns, repliesAfterWork, stillToDo } from './draft/unsettled';
import { partsWith, type Parts } from './model';

export interface FinishReport {
  ready: boolean;
  openItems: string[];
  /** Checks that failed, prove nothing, or ran before the last change to code. One that a handoff listed has turn 0. */
  staleChecks: { command: string; turn: number; why: string; failed: boolean }[];
  /** A request without an answer, work that is still running or said to be open, and parts of the anchor that are gone. */
  obstacles: string[];
  /** What could not be checked. */
  caveats: string[];
}

/** Whether the work is ready for review. It writes nothing. `isFromInside` when it is asked from the session's own turn. */
export async function finishSession(view: SessionView, isFromInside = false): Promise<FinishReport> {
  const { health } = view;
  if (health.state === 'unknown') throw new SurfError(health.reasons.join('; '));
  const record = recordOf(view);
  const { inherited } = separateInherited(record.userWords);
  const handed = inherited?.parts ?? partsWith({});
  const runs = await runsOf(view, (own) => [
    ...own,
    ...handedRuns([...handed.completed, ...handed.open], record, own, inherited?.prompt.at ?? null).values(),
  ]);
  const anchor = readAnchor(view);
  const openItems = [
    ...anchor.openItems.filter(({ status }) => status !== 'unknown'),
    ...stillToDo(handed.open, record, anchor.plan?.text),
  ].map(({ text }) => text);
  const staleChecks = runs
    .filter((run) => isUnsettled(run, runs))
    .map((run) => ({
      command: clip(oneLine(run.command), 200),
      turn: run.turn,
      why: outcomeOf(run) + sinceThen(run),
      failed: run.verdict === 'failed',
    }));
  const obstacles = [
    ...unanswered(record, isFromInside),
    ...statedOpenWork(record, handed),
    ...health.assessment.unsafeReasons,
    ...(anchor.planFault === null ? [] : [anchor.planFault]),
  ];
  const caveats = [
    ...(runs.length === 0 ? ['no test or build was recorded'] : []),
    ...(runs.length > 0 && runs.every((run) => isSound(run) && !run.isProof)
      ? ['no output shows a test that ran']
      : []),
    ...(anchor.plan && !anchor.plan.hasCheckboxes ? ['the plan has no checkboxes to go by'] : []),
    ...(view.root === null ? ["the session's folder is not on this machine"] : []),
  ];
  const ready = openItems.length + staleChecks.length + obstacles.length === 0;
  return { ready, openItems, staleChecks, obstacles, caveats };
}

function sinceThen({ staleBy, turn }: Run): string {
  if (!staleBy) return '';
  return `, and then ${turn === 0 && staleBy.what === '' ? 'the code may have changed' : describeChange(staleBy)}`;
}

/** What the agent's latest word says is open, else what the handoff did. Work that is done since outdates either. */
function statedOpenWork(record: SessionRecord, { next, request, open }: Parts): string[] {
  const say = (lead: string, words: string | undefined): string[] =>
    words ? [`${lead}: ${inQuotes(clip(words, 300))}`] : [];
  const editedIn = record.filesEdited.at(-1)?.turn ?? 0;
  const reply = readableReplies(withoutOwnCommands(record).session).findLast(
    ({ isFinal, turn }) => isFinal && turn >= editedIn,
  );
  const own = say('the agent says that work is left', admittedWorkIn(reply?.text ?? ''));
  if (own.length > 0 || record.filesEdited.length > 0 || repliesAfterWork(record).length > 0) return own;
  const lastWords = leftOpenIn(next) ?? fieldValue([...request, ...open], 'last-reply');
  return [
    ...say('the handoff says that work is left', admittedWorkIn(lastWords ?? '')),
    ...say('nothing was changed for the request that the handoff left unfinished', requestToFinish(next)),
  ];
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
