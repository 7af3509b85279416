import { OFFERS, STEP_TITLES, takeStep } from '../../../../actions/recover';
import { recoveryOf, reportOutcome, submitReview, type Recovery } from '../../../../anchor/recovery';
import { SurfError } from '../../../../base/errors';
import type { Offer, Step } from '../../../../health/recovery';
import type { SessionView } from '../../../../health/session-view';
import { describeSignal } from '../../../../health/signal-kinds';
import { followup, type Asking } from '../asking';
import { button, heading, list, message, text, type Part, type Reply } from '../reply';

const REVIEW = 'review';
const OUTCOMES = ['resolved', 'failed', 'goal-changed'] as const;

/** What the user can answer at each step: a follow-up's label, and its word. */
const ANSWERS: Partial<Record<Step, Record<string, string>>> = {
  're-anchor': { 'It restated the task rightly': 'resolved', 'It did not: run a cold review': REVIEW },
  'cold-review': {
    'The re-anchor worked': 'resolved',
    'Run the cold review with this model': REVIEW,
    'Skip the review': 'failed',
  },
  'ask-user': { 'It is resolved': 'resolved', 'I cannot resolve it': 'failed', 'The goal has changed': 'goal-changed' },
  remedy: { 'It is mended': 'resolved' },
};

const COMMANDS: Partial<Record<Offer, string>> = {
  checkpoint: 'checkpoint',
  split: 'writeHandoff',
  'fresh-session': 'handOffNow',
  'reinstall-canary': 'installCanary',
};

export async function recover(view: SessionView, { words, place, review }: Asking): Promise<Reply> {
  if (!place.isTrusted && words === '') return describeStep(view, recoveryOf(view));
  if (words.toLowerCase() === REVIEW) return review === undefined ? askForReview(view) : reviewed(view, review);
  const outcome = OUTCOMES.find((known) => known === words.toLowerCase());
  if (words !== '' && !outcome)
    throw new SurfError(`/recover takes nothing, or one of: ${[...OUTCOMES, REVIEW].join(', ')}.`);
  if (outcome) reportOutcome(view, outcome);
  if (outcome === 'resolved') return { parts: [heading('The episode is closed')], followups: [] };
  return nextStep(view);
}

function askForReview(view: SessionView): Reply {
  const { step, message: brief } = recoveryOf(view);
  if (step !== 'cold-review' || brief === null)
    throw new SurfError(`No cold review is due. Next is "${STEP_TITLES[step]}".`);
  return { parts: [], followups: [], review: { brief, sessionId: view.id } };
}

async function reviewed(view: SessionView, answer: string): Promise<Reply> {
  const { verdict, closed, corrections, message: toSend } = submitReview(view, answer);
  const headline = heading(`Cold review: ${verdict}`);
  if (closed)
    return {
      parts: [headline, text('The episode is closed.'), ...message(toSend, 'Copy the Corrections')],
      followups: [],
    };
  const next = await nextStep(view);
  return { ...next, parts: [headline, text(corrections), ...next.parts] };
}

async function nextStep(view: SessionView): Promise<Reply> {
  const { warnings, ...recovery } = await takeStep(view);
  const reply = describeStep(view, recovery);
  return { ...reply, parts: [...reply.parts, ...list('Notes', warnings)] };
}

function describeStep(view: SessionView, recovery: Recovery): Reply {
  const { step, why, signals, sideBySide, handoff, offers } = recovery;
  const offered = (offer: Offer): Part[] => {
    const command = COMMANDS[offer];
    return command ? [button(OFFERS[offer].label, command, view.key)] : [];
  };
  const sendTo = step === 'cold-review' ? 'The brief, for a fresh subagent or this model:' : 'Send this to the agent:';
  return {
    parts: [
      heading(STEP_TITLES[step]),
      text(`Why: ${why}.`),
      ...list('Open signals', signals.map(describeSignal)),
      ...list('Planned', sideBySide?.planned ?? []),
      ...list('Actual', sideBySide?.actual ?? []),
      ...(recovery.message === null ? [] : [text(sendTo), ...message(recovery.message, 'Copy the Message')]),
      ...(handoff === null ? [] : list('The handoff', [{ file: { path: handoff }, text: '' }])),
      ...(handoff === null ? offers.flatMap(offered) : [button('Resume Handoff', 'resumeHandoff', handoff)]),
    ],
    followups: Object.entries(ANSWERS[step] ?? {}).map(([label, word]) => followup(view, label, 'recover', word)),
  };
}
