// How a session is, why, and the one thing to do, in words for somebody who has read no manual.
import type { HealthState } from './health';
import type { SessionView } from './session-view';

export interface Advice {
  /** How the session is, in a few words. */
  headline: string;
  /** Why, in whole sentences, the worst first. */
  reasons: string[];
  /** What to do, in a sentence. */
  todo: string;
  /** The button that does it: the editor's command `contextSurf.<command>`, which takes the session's key. */
  action: { title: string; command: string } | null;
}

const HEADLINES: Record<HealthState, string> = {
  ok: 'This session is healthy',
  aging: 'This session is aging',
  thin: 'This session is running thin',
  limit: 'This session has stopped at a usage limit',
  unknown: 'This session cannot be read',
};

export function adviceOn({ health, signals }: SessionView): Advice {
  const { state } = health;
  const reasons = health.reasons.map(
    (reason) => `${reason.charAt(0).toUpperCase()}${reason.slice(1).replace(/\.$/, '')}.`,
  );
  const advise = (todo: string, action: Advice['action'] = null): Advice => ({
    headline: HEADLINES[state],
    reasons,
    todo,
    action,
  });
  if (state === 'ok') return advise('There is nothing to do. Carry on.');
  if (state === 'unknown') return advise(health.nextStep, { title: 'Open Transcript', command: 'openTranscript' });
  if (state !== 'aging')
    return advise('Start a fresh session with a handoff: a note of your task, your rules and the work so far.', {
      title: 'Hand Off Now',
      command: 'handOffNow',
    });
  if (signals.some(({ status }) => status === 'open'))
    return advise('Bring the agent back on track, step by step.', { title: 'Get Back on Track', command: 'recover' });
  return advise('Save a checkpoint, a note of where the work stands. Then finish this piece of work.', {
    title: 'Save a Checkpoint',
    command: 'checkpoint',
  });
}
