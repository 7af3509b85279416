// Decides which plan still travels, and what is kept of one that was carried out.

import { mayHaveWorked } from '../../agents/events';
import type { SessionRecord } from '../../record/session';
import { pasted } from '../../rules/handoff-entries';
import type { Entry } from '../../rules/handoff-labels';
import type { DraftAnchor } from './anchor';
import { openWorkIn } from './next-action';
import { asExcerpt, joinPassages, splitPassages } from './passages';
import { placesInDocument } from './pasted';

const EARLIER_PLANS = 3;
const AIMS_LENGTH = 1500;

/**
 * A plan of the chat shows no progress by itself. It is carried out once edits have followed it and their turn has
 * ended, unless the agent has named open work since and the user has not moved on to another job.
 */
function isCarriedOut(session: SessionRecord, planTurn: number, jobTurn: number): boolean {
  const edit = session.operations.find(
    ({ turn, action, outcome }) =>
      turn >= planTurn &&
      mayHaveWorked(outcome) &&
      action.type === 'edit' &&
      action.paths.some((path) => !/\.md$/i.test(path)),
  );
  const closings = session.replies.filter(({ turn, isFinal }) => isFinal && turn >= (edit?.turn ?? Infinity));
  const [first] = closings;
  if (!first) return false;
  const lastEdited = session.operations.findLast(({ action }) => action.type === 'edit')?.turn;
  const closing = closings.find(({ turn }) => turn === lastEdited);
  return jobTurn > first.turn || (closing !== undefined && openWorkIn(closing.text) === undefined);
}

/** The anchor without a plan that is finished, and without that plan's steps and questions. */
export function withLivePlan(anchor: DraftAnchor, session: SessionRecord, jobTurn: number): DraftAnchor {
  const { plan, openItems } = anchor;
  const proposed = session.plans.findLast(({ text }) => text === plan?.text);
  const isStarted = openItems.some(({ status }) => status === 'in-progress') && session.todosChangedIn >= jobTurn;
  const isFinished = plan?.isDone === true || (proposed && !isStarted && isCarriedOut(session, proposed.turn, jobTurn));
  if (!isFinished) return anchor;
  const isTodo = ({ text }: { text: string }): boolean => session.todos.some((todo) => todo.text === text);
  return { ...anchor, plan: null, openQuestions: [], openItems: openItems.filter(isTodo) };
}

/** The aims and decisions of plans that no longer travel, which the user approved. */
export function earlierPlans({ plans }: SessionRecord, live: DraftAnchor['plan']): Entry[] {
  const titleOf = (text: string): string => text.trimStart().split('\n', 1).join('');
  const titles = new Set([titleOf(live?.text ?? '')]);
  return plans
    .slice(-EARLIER_PLANS)
    .toReversed()
    .filter(({ text }) => !titles.has(titleOf(text)) && titles.add(titleOf(text)))
    .flatMap(({ turn, text }) => {
      const passages = splitPassages(text);
      const places = placesInDocument(passages);
      let left = AIMS_LENGTH;
      const kept = passages.map(
        (passage, at) => places[at]?.section === 'aims' && passage.kind !== 'code' && (left -= passage.text.length) > 0,
      );
      if (!kept.includes(true)) return [];
      const aims = joinPassages(text, passages, (at) => at === 0 || kept[at] === true);
      return [pasted('plan-reasons', asExcerpt(aims).trim(), { turn })];
    });
}
