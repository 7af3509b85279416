// Answers the calls at which there is nothing new to say, which are nearly all, without judging the session again.
// A full call leaves `QuietLimits` behind. While the transcript's new events stay within them, health cannot change.
import type { Agent } from '../../agents/agent';
import type { SessionEvent } from '../../agents/events';
import { readHookCall } from '../../agents/hook-dialect';
import { eventsOf, sameStamp } from '../../agents/loader';
import type { ReadCursor } from '../../agents/sessions';
import { readCache } from '../../base/cache';
import { stampText } from '../../base/files';
import { thisMachine } from '../../base/home';
import type { JsonObject } from '../../base/json';
import { fingerprint } from '../../base/text';
import { MINUTE } from '../../base/time';
import { hasStopped } from '../../health/context';
import { noteHookRan } from '../../install/launchers';
import { mayMoveCanary, requestedName } from '../../record/canary';
import { frustratedSentence, mayHaveFailed } from '../../record/detect';
import type { Session } from '../../record/session';

/** Each quick call reads all that is new since the last full one, so that is kept short. */
const MOST_NEW_BYTES = 128 * 1024;
/** What has no stamp, such as the agent's own settings and the passing of time, is looked at again after this long. */
const VALID_FOR = 5 * MINUTE;

/** What may happen in a session before the hook could have something to say. */
export interface EventLimits extends Pick<Session, 'model' | 'cwd' | 'statedLimit' | 'compactsAt' | 'unmeasured'> {
  /** A request's size may be from the first up to the second. */
  tokens: [number, number];
  calls: number;
  failures: number;
  editMisses: number;
  /** A check has failed, so any later result may be another failure. */
  isFailing: boolean;
  hasCanary: boolean;
  /** The canary has a warning or a signal is open, which a reply or a new turn can end. */
  mayRecover: boolean;
}

export interface QuietLimits {
  at: number;
  /** The name of the limits need not tell sessions apart: some payloads name theirs in a field of their own. */
  sessionId: string;
  place: string;
  cursor: ReadCursor;
  /** The id under which the context figure is looked up, where the transcript has none. */
  besideId?: string;
  /** The journals and settings that the answer depended on, with their stamps. */
  files: Record<string, string>;
  window: number | undefined;
  events: EventLimits;
  /** The state, zone and compactions that the session has been told of. */
  told: string;
  hasHadPrompt: boolean;
  /** Null where the next prompt needs a full call. */
  prompt: {
    turnsUntilReminder: number;
    /** Whether the session is one that gets checkpoints, and if so whether its last turn's end has one. */
    checkpoint: 'none' | 'in-turn' | 'at-turn-end';
  } | null;
}

export function limitsName({ session_id, transcript_path }: JsonObject, installedFor: string | undefined): string {
  return `hook-${fingerprint(JSON.stringify([session_id, transcript_path, installedFor]))}`;
}

/** False when the call needs the full treatment. It loads the code of one agent, and no other. */
export function isQuiet(
  payload: JsonObject,
  installedFor: string | undefined,
  loadAgent: (id: string) => Agent,
): boolean {
  const limits = readCache<QuietLimits | null>(limitsName(payload, installedFor));
  if (!limits || isStale(limits, VALID_FOR)) return false;
  const agent = loadAgent(limits.cursor.agent);
  const dialect = agent.hooks && { ...agent.hooks, agent: agent.id };
  const call = dialect && readHookCall(dialect, payload, () => agent.homes(thisMachine()));
  if (!dialect || typeof call !== 'object' || call.sessionId !== limits.sessionId) return false;
  const isUsual = call.event === 'tool' || (call.event === 'prompt' && call.heard);
  if (!isUsual || (call.window !== undefined && call.window !== limits.window)) return false;

  // At a call that the main session does not hear, nothing is said whatever has happened.
  const isHeard = call.heard && !call.subagent;
  const events = isHeard ? newEvents(agent, limits) : [];
  if (!events || !staysWithin(limits.events, events)) return false;
  if (call.event === 'prompt' && isHeard && !isQuietPrompt(limits, events)) return false;
  noteHookRan(agent.id);
  return true;
}

/** Whether what a full call left behind is too old, or a file that it depended on has changed. */
export function isStale({ at, files }: Pick<QuietLimits, 'at' | 'files'>, validFor: number): boolean {
  return Math.abs(Date.now() - at) > validFor || Object.entries(files).some(([path, was]) => stampText(path) !== was);
}

/** Undefined when the session was rewritten, has grown too much or is in doubt. */
export function newEvents(
  agent: Agent,
  limits: Pick<QuietLimits, 'place' | 'cursor' | 'besideId'>,
): SessionEvent[] | undefined {
  const { place, besideId } = limits;
  const events = newInTranscript(agent, limits);
  const beside = events && besideId !== undefined && agent.loader.beside?.read(place, besideId);
  return beside ? [...eventsOf(beside), ...events] : events;
}

function newInTranscript(
  { loader, name }: Agent,
  { place, cursor }: Pick<QuietLimits, 'place' | 'cursor'>,
): SessionEvent[] | undefined {
  const stamp = loader.stamp(place);
  if (sameStamp(stamp, cursor.stamp)) return [];
  if (stamp.size - cursor.stamp.size > MOST_NEW_BYTES) return undefined;
  const events: SessionEvent[] = [];
  let hasStartedOver = false;
  const reading = loader.open(place, cursor.reading);
  // The limits already take in what the reader was holding back, which it now gives again.
  const known = (reading.held?.() ?? []).map((event) => JSON.stringify(event));
  const result = reading.read({
    stamp,
    agentName: name,
    homes: () => [],
    emit: (event) => events.push(event),
    startOver: () => (hasStartedOver = true),
  });
  if (!result?.isComplete || result.doubt || hasStartedOver) return undefined;
  return [...events, ...(reading.held?.() ?? [])].filter((event) => {
    const index = known.length === 0 ? -1 : known.indexOf(JSON.stringify(event));
    if (index !== -1) known.splice(index, 1);
    return index === -1;
  });
}

/** True only if these events cannot change the session's state or zone. Doubt is false. */
export function staysWithin(limits: EventLimits, events: SessionEvent[]): boolean {
  const left = { ...limits };
  return events.every((event) => isRoutine(event, left));
}

/** It takes what the event uses up off `left`. */
function isRoutine(event: SessionEvent, left: EventLimits): boolean {
  const isStillMeasured = (requests: number, characters: number): boolean => {
    const before = left.unmeasured;
    left.unmeasured = { requests: before.requests + requests, characters: before.characters + characters };
    return left.tokens[1] === 0 || !hasStopped(left.unmeasured);
  };
  switch (event.kind) {
    case 'usage': {
      const { tokens, limit = left.statedLimit, compactsAt = left.compactsAt } = event;
      if (tokens) left.unmeasured = { requests: 0, characters: 0 };
      const isInRange = !tokens || (tokens >= left.tokens[0] && tokens < left.tokens[1]);
      return isInRange && limit === left.statedLimit && compactsAt === left.compactsAt;
    }
    case 'tool-start':
      return (event.uncounted === true || --left.calls >= 0) && isStillMeasured(1, 0);
    case 'tool-end':
      left.isFailing ||= mayHaveFailed(event);
      if (left.isFailing && --left.failures < 0) return false;
      if (event.textNotFound && --left.editMisses < 0) return false;
      return event.outcome !== 'background' && isStillMeasured(0, event.size ?? 0);
    case 'reply':
      return !left.mayRecover && !mayMoveCanary(event.text) && isStillMeasured(1, 0);
    case 'prompt':
    case 'user-words':
      if (event.kind === 'prompt' && (left.hasCanary || left.mayRecover)) return false;
      return !frustratedSentence(event.text) && !requestedName(event.text) && isStillMeasured(0, event.text.length);
    case 'turn-end':
      return !left.hasCanary && event.outcome !== 'failed';
    case 'model':
      return event.model === left.model;
    case 'meta':
      return (event.cwd ?? left.cwd) === left.cwd;
    case 'todos':
    case 'plan':
      return true;
    case 'compaction':
    case 'summary':
    case 'rewind':
    case 'closed':
      return false;
  }
}

/** False when the reminder or a checkpoint may be due. */
function isQuietPrompt({ prompt }: QuietLimits, events: SessionEvent[]): boolean {
  const turns = events.filter(({ kind }) => kind === 'prompt').length;
  if (!prompt || turns >= prompt.turnsUntilReminder) return false;
  const last = events.findLast(({ kind }) => kind === 'prompt' || kind === 'turn-end');
  return (
    prompt.checkpoint === 'none' || last?.kind === 'prompt' || (prompt.checkpoint === 'at-turn-end' && turns === 0)
  );
}
