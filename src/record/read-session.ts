// Joins an agent's loader to the fold, and keeps each session's summary with the point that it was read to.
import type { Agent } from '../agents/agent';
import type { Emit, SessionEvent } from '../agents/events';
import { NothingWritten } from '../agents/files/head';
import { eventsOf } from '../agents/loader';
import {
  agentByPlace,
  openSession,
  placeOf,
  stampIfReadable,
  tailOf,
  type ReadCursor,
  type Progress,
  type SessionReader,
} from '../agents/sessions';
import { readCache, writeCache } from '../base/cache';
import { causeOf, SurfError } from '../base/errors';
import { MEGABYTE } from '../base/files';
import { fingerprint } from '../base/text';
import { SECOND } from '../base/time';
import { realPath } from '../base/workspace';
import { redact } from '../secrets/redact';
import { cleanLine } from './clean';
import { startFold, type Fold } from './fold';
import { emptySession, emptyState, type FoldState } from './fold-state';
import type { Session } from './session';

const SAVE_EVERY = 10 * SECOND;
/** A shorter transcript is read whole in about the time that a person notices. */
const LONG_TRANSCRIPT = 8 * MEGABYTE;
const NOT_READ_YET = 'The transcript has not been read to its end yet.';

/** A transcript, and what reading it gave. */
export interface TrackedSession {
  /** `<agent>:<session id>`. All state about a session is kept under it. */
  key: string;
  id: string;
  file: string;
  agent: Agent;
  /** Empty, or as far as it could be read, when there is a `problem`. */
  session: Session;
  /** Why the transcript cannot be read. */
  problem?: string;
  /** The time ran out before the file's end. There is a `problem` too, as the session is not the current one. */
  partial?: boolean;
  /** Only its last records were read, so all that is known is the context figure. It is `partial` too. */
  isTailOnly?: boolean;
  /** The `problem` is only that nothing has been written yet. */
  isBlank?: boolean;
  /** What was passed over. */
  notices?: string[];
  modifiedAt: number;
}

/** A session as far as it has been read. */
export interface SessionReading {
  reader: SessionReader;
  fold: Fold;
  startState: () => FoldState;
  savedAt: number;
}

export interface SavedReading {
  cursor: ReadCursor | undefined;
  fold: FoldState;
}

/** Open readings by file, for a process that reads the same sessions again and again. */
export type ReadMemory = Map<string, SessionReading>;

export interface ReadOptions {
  /** Stop after about this long, with a `partial` result. The next read carries on from there. */
  budgetMs?: number;
  /** Whose transcript it should be. A file that cannot be read is then a `problem`, not an error. */
  agent?: Agent;
  memory?: ReadMemory;
  /** Of a long transcript that was never read, read only the tail. */
  tailFirst?: boolean;
}

/** A session's summary. Throws a `SurfError` when the file is missing, or is no transcript and in no agent's folder. */
export function readSession(path: string, options: ReadOptions = {}): TrackedSession {
  const file = placeOf(path);
  const place = realPath(file);
  try {
    const reading = options.memory?.get(place) ?? openReading(place, readCache<SavedReading>(fingerprint(place)));
    const tail = options.tailFirst && isFarBehind(place, reading) ? readTail(file) : undefined;
    if (tail) return tail;
    options.memory?.delete(place);
    const { agent, stamp, isComplete, isSaveDue, notices = [], doubt } = readOn(reading, options.budgetMs, file);
    options.memory?.set(place, reading);
    if (isSaveDue) saveSummary(place, savedForm(reading));
    const { session, notice } = stateSoFar(reading);
    const all = notice ? [...notices, notice] : notices;
    const tracked = { ...identify(file, agent, session), modifiedAt: stamp.modifiedAt, notices: all };
    if (!isComplete) return { ...tracked, partial: true, problem: NOT_READ_YET };
    return doubt ? { ...tracked, problem: redact(`Cannot read ${file}: ${doubt}.`) } : tracked;
  } catch (error) {
    const stamp = stampIfReadable(place);
    const agent = options.agent ?? agentByPlace(place);
    if (!stamp || !agent || !(error instanceof SurfError)) throw error;
    const isBlank = error.cause instanceof NothingWritten;
    return { ...identify(file, agent, emptySession()), modifiedAt: stamp.modifiedAt, problem: error.message, isBlank };
  }
}

function isFarBehind(place: string, { reader }: SessionReading): boolean {
  const cursor = reader.cursor();
  const read = cursor?.result.isComplete ? cursor.stamp.size : 0;
  return (stampIfReadable(place)?.size ?? 0) - read > LONG_TRANSCRIPT;
}

/** Undefined where the last records do not settle the context figure. */
function readTail(file: string): TrackedSession | undefined {
  const tail = tailOf(file);
  if (!tail) return undefined;
  const fold = startFold();
  // Calls and texts would only be redacted and then dropped.
  for (const event of tail.events) if (!/^(?:prompt|user-words|reply|tool-)/.test(event.kind)) fold.apply(event);
  const { sessionId, cwd, subagent, model, chosenModel, tokens, peakTokens, statedLimit, compactsAt, lastActivityAt } =
    fold.save().session;
  const known = {
    sessionId,
    cwd,
    subagent,
    model,
    chosenModel,
    tokens,
    peakTokens,
    statedLimit,
    compactsAt,
    lastActivityAt,
  };
  const tracked = identify(file, tail.agent, { ...emptySession(), ...known });
  return { ...tracked, modifiedAt: tail.stamp.modifiedAt, problem: NOT_READ_YET, partial: true, isTailOnly: true };
}

export function openReading(place: string, saved?: SavedReading, startState = () => emptyState()): SessionReading {
  return {
    reader: openSession(place, saved?.cursor),
    fold: startFold(saved?.fold ?? startState()),
    startState,
    savedAt: 0,
  };
}

/** Folds what is new. After an error, which names the session as `file`, the reading is of no more use. */
export function readOn(
  reading: SessionReading,
  budgetMs: number | undefined,
  file: string,
): Progress & { isSaveDue: boolean } {
  const startedAt = Date.now();
  try {
    const progress = reading.reader.read({
      emit: (event) => reading.fold.apply(event),
      startOver: () => void (reading.fold = startFold(reading.startState())),
      shouldStop: budgetMs === undefined ? undefined : () => Date.now() - startedAt >= budgetMs,
    });
    const isSaveDue = progress.hasChanged && startedAt - reading.savedAt >= SAVE_EVERY;
    if (isSaveDue) reading.savedAt = startedAt;
    return { ...progress, isSaveDue };
  } catch (error) {
    throw new SurfError(redact(`Cannot read ${file}: ${causeOf(error)}.`), { cause: error });
  }
}

/** The fold as far as it was read, with what the reader still holds back and what the agent keeps beside it. */
export function stateSoFar({ reader, fold }: SessionReading): FoldState & { notice?: string } {
  const state = afterEvents(fold.save(), reader.held());
  const { sessionId, tokens, turnLog, compactions, lastActivityAt, unmeasured } = state.session;
  const hasFigure = tokens !== null || turnLog.some((turn) => turn.tokens !== null);
  const beside = hasFigure ? undefined : reader.beside(sessionId);
  if (!beside) return state;
  const { activeAt, measuredAt = Infinity, fault } = beside;
  const isOutdated = measuredAt <= (compactions.at(-1)?.at ?? 0);
  const shown = afterEvents(state, eventsOf(isOutdated ? { ...beside, tokens: undefined } : beside));
  shown.session.beside = { statesLimit: Boolean(beside.limit) };
  if (activeAt !== undefined) shown.session.lastActivityAt = Math.max(activeAt, lastActivityAt ?? 0);
  if (!fault || unmeasured.requests === 0) return shown;
  const effect = shown.session.tokens === null ? 'is missing' : 'may be out of date';
  return { ...shown, notice: redact(`The context figure ${effect}. ${fault}`) };
}

function afterEvents(state: FoldState, events: SessionEvent[]): FoldState {
  if (events.length === 0) return state;
  const fold = startFold(state);
  for (const event of events) fold.apply(event);
  return fold.save();
}

export function savedForm({ reader, fold }: SessionReading): SavedReading {
  return { cursor: reader.cursor(), fold: fold.save() };
}

export function saveSummary(place: string, { cursor, fold }: SavedReading): void {
  writeCache(fingerprint(place), { cursor, fold: { ...fold, history: undefined } });
}

function identify(file: string, agent: Agent, read: Session): Omit<TrackedSession, 'modifiedAt'> {
  const { loader } = agent;
  const id = read.sessionId ?? redact(loader.idOf(file));
  const cwd = read.cwd ?? loader.foldersOf?.(file).map(redact)[0] ?? null;
  const name = loader.titleOf?.(file, id);
  const session = { ...read, cwd, title: name ? cleanLine(name) : read.title };
  if (loader.isArchived?.(file)) Object.assign(session, { activity: 'closed', running: [] });
  return { key: sessionKey(agent.id, id), id, file, agent, session };
}

export function sessionKey(agentId: string, sessionId: string): string {
  return `${agentId}:${sessionId}`;
}

/** Every event of a transcript, after those that it inherits as a fork. They are neither redacted nor cached. */
export async function readEvents(file: string, emit: Emit): Promise<void> {
  try {
    const reader = openSession(placeOf(file));
    // A first read starts over only before its first event.
    reader.read({ emit, startOver: () => undefined });
    for (const event of reader.held()) emit(event);
  } catch (error) {
    throw new SurfError(`Cannot read ${file}: ${causeOf(error)}.`, { cause: error });
  }
}
