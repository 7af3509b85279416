// Decides the next step of a recovery.
import type { Health } from './health';
import { countsAsDrift, reportedKind, type Signal } from './signal-kinds';

export const VERDICTS = ['Healthy', 'Weak signals detected', 'Strong drift detected'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** What can happen in an episode. `closed` ends it, and the next event opens another. */
export const EVENTS = [
  're-anchored',
  'briefed',
  'review-skipped',
  'reviewed',
  'unresolved',
  'goal-changed',
  'exited',
  'closed',
] as const;

export interface RecoveryEvent {
  event: (typeof EVENTS)[number];
  turn: number;
  /** A review's verdict and corrections, or the path of the handoff. */
  detail?: string;
}

type EpisodeStep = 're-anchor' | 'cold-review' | 'ask-user' | 'exit';

/** In order, and in plain words. */
export const PATH_STEPS: Record<EpisodeStep, string> = {
  're-anchor': 'Remind the agent',
  'cold-review': 'Get a second opinion',
  'ask-user': 'Compare the work with the plan',
  exit: 'Hand off',
};

/** Beside an episode's steps: the cures for what is not drift. */
export type RecoveryStep =
  EpisodeStep | 'canary' | 'remedy' | 'red-zone' | 'yellow-zone' | 'thin' | 'aging' | 'unknown' | 'none';

export type Offer =
  | 'checkpoint'
  | 'recite'
  | 'targeted-reads'
  | 're-read-rules'
  | 're-read'
  | 'split'
  | 're-anchor'
  | 'fresh-session'
  | 'reinstall-canary';

export interface NextStep {
  step: RecoveryStep;
  why: string;
  offers: Offer[];
}

/** The events since the last episode closed. */
export function currentEpisode<Event extends RecoveryEvent>(events: Event[]): Event[] {
  return events.slice(events.findLastIndex(({ event }) => event === 'closed') + 1);
}

/** The events that still count. An episode is over, unclosed, once none of the signals that it was about is open. */
export function eventsInForce<Event extends RecoveryEvent>(episode: Event[], signals: Signal[]): Event[] {
  const start = episode.findLastIndex(({ event }) => event === 're-anchored');
  const events = episode.slice(Math.max(0, start));
  const lastTurn = events.at(-1)?.turn ?? 0;
  const isStillOpen = signals.some((signal) => countsAsDrift(signal) && signal.turn <= lastTurn);
  return start < 0 || isStillOpen || events.some(({ event }) => event === 'goal-changed') ? events : [];
}

export function nextStep(episode: RecoveryEvent[], signals: Signal[], health: Health): NextStep {
  const open = signals.filter(({ status }) => status === 'open');
  return episodeStep(episode, open) ?? cure(open, health);
}

function episodeStep(episode: RecoveryEvent[], open: Signal[]): NextStep | undefined {
  const has = (wanted: RecoveryEvent['event']): boolean => episode.some(({ event }) => event === wanted);
  const step = (name: EpisodeStep, why: string): NextStep => ({ step: name, why, offers: [] });
  const strong = open.find(({ strength }) => strength === 'strong');
  const weak = open.find(({ strength }) => strength === 'weak');
  if (strong) return step('exit', `strong signal in turn ${strong.turn}: ${strong.label}`);
  if (has('goal-changed')) return step('exit', 'the goal has changed');
  if (has('unresolved')) return step('exit', 'the drift could not be resolved');
  if (!weak) return undefined;
  if (has('reviewed') || has('review-skipped')) {
    if (open.some(({ kind }) => kind === 'goal-changed')) return step('exit', 'the goal has changed');
    return step('ask-user', has('reviewed') ? 'the cold review found strong drift' : 'there was no cold review');
  }
  if (has('re-anchored')) return step('cold-review', 'the agent has been reminded once');
  return step('re-anchor', `weak signal in turn ${weak.turn}: ${weak.label}`);
}

function cure(open: Signal[], { contextState: state, zone, reasons }: Health): NextStep {
  const canary = open.find(({ kind }) => kind === 'canary');
  const remedies = open.flatMap(({ kind }) => reportedKind(kind)?.remedy ?? []);
  const why = reasons.join('; ');
  if (state === 'unknown') return { step: 'unknown', why, offers: [] };
  if (canary) {
    return {
      step: 'canary',
      why: `${canary.label}: ${canary.evidence}`,
      offers: ['checkpoint', 're-anchor', 'fresh-session', 'reinstall-canary'],
    };
  }
  if (remedies.length > 0)
    return { step: 'remedy', why: open.map(({ label }) => label).join('; '), offers: [...new Set(remedies)] };
  if (zone === 'red')
    return { step: 'red-zone', why: why || 'rules tend to fade after so many', offers: ['re-read-rules', 'split'] };
  if (state === 'thin') return { step: 'thin', why, offers: ['checkpoint', 'fresh-session'] };
  if (zone === 'yellow') {
    return {
      step: 'yellow-zone',
      why: why || 'rules may begin to fade',
      offers: ['checkpoint', 'recite', 'targeted-reads'],
    };
  }
  return state === 'aging'
    ? { step: 'aging', why, offers: ['checkpoint', 'recite'] }
    : { step: 'none', why: 'no signal is open', offers: [] };
}

const HISTORY: Record<RecoveryEvent['event'], string | null> = {
  're-anchored': 'A re-anchor message was given',
  'review-skipped': 'The cold review was skipped',
  reviewed: 'The cold review said',
  unresolved: 'The user could not resolve the drift',
  'goal-changed': 'The user said that the goal has changed',
  briefed: null,
  exited: null,
  closed: null,
};

/** What an episode has tried, for the drift notes. */
export function historyOf(episode: RecoveryEvent[]): string[] {
  return episode.flatMap(({ event, turn, detail }) =>
    HISTORY[event] ? [`Turn ${turn}: ${HISTORY[event]}${detail ? `: ${detail}` : ''}`] : [],
  );
}
