// How a session is, why, and the one thing to do, in words for somebody who has read no manual.
import { cutOffIn, isEndUnknown, lacks } from '../record/session';
import { asSentence, describeCompactions, describeFill, explainCauses, explainSign, warningSigns } from './causes';
import type { SessionView } from './session-view';
import { brokenRule } from './signal-kinds';
import { isOver } from './status';
import type { Health } from './health';

export interface Advice {
  /** How the session is, in a few words. */
  headline: string;
  /** Why, in whole sentences, the worst first. There is at least one. */
  reasons: string[];
  /** What to do, in a sentence or two. */
  todo: string;
  /** The button that does it: the editor's command `contextSurf.<command>`, which takes the session's key. */
  action: { title: string; command: string } | null;
}

type Step = Pick<Advice, 'todo' | 'action'>;

export const HAND_OFF = { title: 'Hand Off Now', command: 'handOffNow' };
export const RECOVER = { title: 'Get Back on Track', command: 'recover' };
export const CHECKPOINT = { title: 'Save a Checkpoint', command: 'checkpoint' };
export const OPEN_TRANSCRIPT = { title: 'Open Transcript', command: 'openTranscript' };

const CONDITIONS = { ok: 'healthy', aging: 'aging', thin: 'running thin', unknown: 'unreadable' };
const WITH_A_HANDOFF = 'with a handoff: a note of your task, your rules and the work so far';

export function adviceOn(view: SessionView): Advice {
  const { health, continuedIn } = view;
  if (health.state === 'unknown') return onUnread(view);
  if (continuedIn !== undefined)
    return {
      headline: 'This session has been handed off',
      reasons: [`A fresh ${continuedIn} session checked the handoff and took the work over.`],
      todo: 'Carry on in the fresh session. There is nothing to do in this one.',
      action: null,
    };
  if (health.limit) return atLimit(view, health.limit);
  if (!view.live) return onInactive(view);
  return { headline: headlineOf(view), reasons: reasonsOf(view), ...stepFor(view) };
}

/** Says what the state means, since "thin" and "aging" sound as if they were only about room. */
function headlineOf(view: SessionView): string {
  const { contextState: state } = view.health;
  if (state === 'ok') return `This session is ${conditionOf(view)}`;
  if (isOnlyOffTrack(view))
    return `The agent ${state === 'thin' ? 'has gone' : 'may be going'} off track, so this session counts as ${state}`;
  return `This session is ${CONDITIONS[state]}: ${state === 'thin' ? 'the agent is likely to forget things now' : 'still usable, but showing wear'}`;
}

function conditionOf({ session, health: { contextState, context } }: SessionView): string {
  const isUnmeasured = context.ratio === null && lacks(session, 'compactions');
  return contextState === 'ok' && isUnmeasured ? 'free of warning signs' : CONDITIONS[contextState];
}

function isOnlyOffTrack({ health }: SessionView): boolean {
  const decisive = health.causes.filter(({ level }) => level === health.contextState);
  return decisive.every(({ kind }) => kind === 'signals' || kind === 'strong-signal');
}

function onUnread({ isTailOnly, health }: SessionView): Advice {
  return isTailOnly
    ? {
        headline: 'This session is still being read',
        reasons: [`It is long, and only its end has been read so far. ${describeFill(health.context.ratio)}.`],
        todo: 'Wait a moment for the rest.',
        action: null,
      }
    : {
        headline: 'This session cannot be read',
        reasons: health.reasons.map(asSentence),
        todo: "Open its transcript, the agent's own record of the session, to see what is wrong with it.",
        action: OPEN_TRANSCRIPT,
      };
}

function atLimit(view: SessionView, { hasReset, resetTime }: NonNullable<Health['limit']>): Advice {
  const reset = resetTime === null ? '' : ` The limit ${hasReset ? 'reset' : 'resets'} ${resetTime}.`;
  const reasons = [`${view.agentName} stopped because your usage allowance ran out.${reset}`, ...explainCauses(view)];
  if (!hasReset)
    return {
      headline: 'This session has stopped at a usage limit',
      reasons,
      todo: `Wait until the limit resets, or go on now in another agent, ${WITH_A_HANDOFF}.`,
      action: HAND_OFF,
    };
  const step =
    view.health.contextState === 'thin' ? stepFor(view) : { todo: 'Tell the agent to continue.', action: null };
  return { headline: "This session's usage limit has reset", reasons, ...step };
}

/** Nobody is at work in it, so nothing is urgent. */
function onInactive(view: SessionView): Advice {
  const { session, health } = view;
  const condition = conditionOf(view);
  const cutOff = cutOffIn(session);
  const stopped = cutOff === 'mid-turn' ? ['It stopped in the middle of a turn.'] : [];
  const step =
    health.contextState === 'thin' || cutOff !== undefined || view.hasCrashed
      ? { todo: `If you want to go on with this work, start a fresh session ${WITH_A_HANDOFF}.`, action: HAND_OFF }
      : { todo: 'There is nothing to do.', action: null };
  return {
    headline: isOver(view)
      ? `This session was ${condition} when it ended`
      : `This session is idle, and was ${condition}`,
    reasons: [...reasonsOf(view), ...stopped],
    ...step,
  };
}

function reasonsOf(view: SessionView): string[] {
  const { session, health, signals } = view;
  const causes = health.causes.length > 0 ? explainCauses(view) : [whyHealthy(view)];
  // A sign may be open and yet too slight to change the state. The canary's is among the causes.
  const signs = signals.filter(({ status, kind }) => status === 'open' && kind !== 'canary').map(explainSign);
  const failure = session.error === null ? [] : [asSentence(`Its last turn failed: ${session.error}`)];
  return [...new Set([...causes, ...signs, ...failure, ...unknownsOf(view)])];
}

function unknownsOf({ session, agentName }: SessionView): string[] {
  const unknown = [
    lacks(session, 'compactions') && 'whether it has been compacted',
    lacks(session, 'results') && 'how its commands and edits went',
    isEndUnknown(session) && 'whether its last turn has ended',
  ].filter(Boolean);
  return unknown.length > 0 ? [`${agentName} does not record ${unknown.join(', or ')}.`] : [];
}

function whyHealthy(view: SessionView): string {
  const { session, health, signals } = view;
  const fill = describeFill(health.context.ratio);
  if (session.compactionCount > 0) return `${fill}. ${describeCompactions(view)}`;
  if (lacks(session, 'compactions')) return `${fill}.`;
  const calm = signals.some(({ status }) => status === 'open') ? '' : ', and there is no warning sign';
  return `${fill}. It still holds the whole conversation${calm}.`;
}

function stepFor(view: SessionView): Step {
  const { session, health, signals } = view;
  if (health.contextState === 'thin' && !isOnlyOffTrack(view)) return { todo: howToHandOff(view), action: HAND_OFF };
  if (warningSigns(view).some(brokenRule))
    return { todo: 'Check what the agent did against your rule, and get the work back on track.', action: RECOVER };
  if (signals.some(({ status }) => status === 'open'))
    return { todo: 'Bring the agent back on track, step by step.', action: RECOVER };
  if (health.contextState === 'aging')
    return {
      todo: 'Finish this piece of work here, and start the next in a fresh session. A checkpoint is a note of the work so far, from which you can still hand off after a crash.',
      action: CHECKPOINT,
    };
  return {
    todo: session.error === null ? 'There is nothing to do in this session. Carry on.' : 'Ask the agent to try again.',
    action: null,
  };
}

function howToHandOff({ health }: SessionView): string {
  const [running] = health.assessment.unsafeReasons;
  const wait = running === undefined ? '' : ` ${asSentence(`It will wait while ${running}`)}`;
  return `Go on in a fresh session, ${WITH_A_HANDOFF}.${wait}`;
}
