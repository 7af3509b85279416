import { listed } from '../../anchor/messages';
import { reportOutcome, submitReview, type Recovery } from '../../anchor/recovery';
import { UsageError } from '../../base/errors';
import type { Step } from '../../health/recovery';
import type { SessionView } from '../../health/session-view';
import { describeSignal } from '../../health/signal-kinds';
import { OFFERS, reviewText, STEP_TITLES, takeStep } from '../recover';
import type { ToolInput } from './definitions';

const HOW_TO_GO_ON: Partial<Record<Step, string>> = {
  're-anchor':
    'Read the anchor below and restate the task. Then call surf_recover with the outcome "resolved" if your work fits it, or "failed" if not.',
  'cold-review':
    'Give the brief below to a fresh subagent, and call surf_recover with its answer as "review". Never review yourself: without a subagent, give the outcome "failed".',
  'ask-user':
    'Show the user both lists, and ask whether they can be brought back together. Call surf_recover with their answer as the outcome: "resolved", "failed" or "goal-changed".',
  remedy: 'Once it is mended, call surf_recover with the outcome "resolved".',
};

export async function recover(
  view: SessionView,
  { outcome, review, nextAction }: ToolInput<'surf_recover'>,
): Promise<string> {
  if (outcome !== undefined && review !== undefined) throw new UsageError('Give "outcome" or "review", not both.');
  if (outcome !== undefined) reportOutcome(view, outcome);
  if (outcome === 'resolved') return 'The episode is closed.';
  const reviewed = review === undefined ? undefined : submitReview(view, review);
  if (reviewed?.closed) return `${reviewed.verdict}. The episode is closed. ${reviewed.corrections}`.trim();
  const { warnings, ...recovery } = await takeStep(view, { nextAction });
  return [reviewed ? reviewText(reviewed) : [], stepText(recovery), warnings].flat().join('\n\n');
}

/** As `surf recover` prints it, but addressed to the agent. */
function stepText({ step, why, offers, signals, message, sideBySide, handoff }: Recovery): string {
  if (handoff !== null) return `The handoff is at ${handoff}\nThe reason: ${why}. Tell the user both, and stop.`;
  return [
    `${STEP_TITLES[step]} (${why}).`,
    listed('Open signals', signals.map(describeSignal)),
    listed(
      'Advised',
      offers.map((offer) => OFFERS[offer].label),
    ),
    listed('Planned', sideBySide?.planned ?? []),
    listed('Actual', sideBySide?.actual ?? []),
    HOW_TO_GO_ON[step] ?? [],
    message === null ? [] : `---\n${message}`,
  ]
    .flat()
    .join('\n\n');
}
