// Joins an agent's loader, the fold and the cache.
import type { Agent } from '../agents/agent';
import type { Emit } from '../agents/events';
import { NothingWritten } from '../agents/files/head';
import {
  agentByPlace,
  openSession,
  placeOf,
  stampIfReadable,
  type Cursor,
  type Progress,
  type SessionReader,
} from '../agents/sessions';
import { causeOf, SurfError } from '../base/errors';
import { fingerprint } from '../base/text';
import { SECOND } from '../base/time';
import { realPath } from '../base/workspace';
import { redact } from '../secrets/redact';
import { readCache, writeCache } from './cache';
import { emptySession, startFold, type Fold, type FoldState } from './fold';
import { cleanLine } from './fold-state';
import type { Session } from './session';

const SAVE_EVERY = 10 * SECOND;

/** Open readings by file, for a process that reads the same sessions again and again. */
export type ReadMemory = Map<string, OpenSession>;

interface OpenSession {
  reader: SessionReader;
  fold: Fold;
  savedAt: number;
}

export interface ReadOptions {
  /** Stop after about this long, with a `partial` result. The next read carries on from there. */
  budgetMs?: number;
  /** Whose transcript it should be. A file that cannot be read is then a `problem`, not an error. */
  agent?: Agent;
  memory?: ReadMemory;
  /** Called when the file has to be read from its start. Its result hears every event, which spares a second read. */
  listen?: () => Emit;
}

/** Throws a `SurfError` when the file is missing, or is no transcript and lies in no agent's folder. */
export async function readSession(path: string, options: ReadOptions = {}): Promise<TrackedSession> {
  const file = placeOf(path);
  const realFile = realPath(file);
  try {
    const open = options.memory?.get(realFile) ?? load(realFile);
    const { agent, stamp, isComplete, notices = [], doubt } = catchUp(realFile, open, options);
    options.memory?.set(realFile, open);
    const tracked = { ...identify(file, agent, sessionSoFar(open)), modifiedAt: stamp.modifiedAt, notices };
    if (!isComplete) return { ...tracked, partial: true, problem: 'The transcript has not been read to its end yet.' };
    return doubt ? { ...tracked, problem: redact(`Cannot read ${file}: ${doubt}.`) } : tracked;
  } catch (error) {
    options.memory?.delete(realFile);
    const problem = redact(`Cannot read ${file}: ${causeOf(error)}.`);
    const stamp = stampIfReadable(realFile);
    const agent = options.agent ?? agentByPlace(realFile);
    if (!stamp || !agent) throw new SurfError(problem, { cause: error });
    const isBlank = error instanceof NothingWritten;
    return { ...identify(file, agent, emptySession()), modifiedAt: stamp.modifiedAt, problem, isBlank };
  }
}

function load(file: string): OpenSession {
  const stored = readCache<{ cursor: Cursor; fold: FoldState }>(fingerprint(file));
  return { reader: openSession(file, stored?.cursor), fold: startFold(stored?.fold), savedAt: 0 };
}

function catchUp(file: string, open: OpenSession, { budgetMs, listen }: ReadOptions): Progress {
  const startedAt = Date.now();
  let listener: Emit | undefined;
  const progress = open.reader.read({
    emit(event) {
      open.fold.apply(event);
      listener?.(event);
    },
    startOver() {
      open.fold = startFold();
      listener = listen?.();
    },
    shouldStop: budgetMs === undefined ? undefined : () => Date.now() - startedAt >= budgetMs,
  });
  if (listener) open.reader.held().forEach((event) => listener?.(event));
  if (progress.hasChanged && startedAt - open.savedAt >= SAVE_EVERY) {
    writeCache(fingerprint(file), { cursor: open.reader.cursor(), fold: open.fold.save() });
    open.savedAt = startedAt;
  }
  return progress;
}

/** The session as far as it was read, with what the reader still holds back. */
function sessionSoFar({ reader, fold }: OpenSession): Session {
  const held = reader.held();
  const shown = held.length > 0 ? startFold(fold.save()) : fold;
  for (const event of held) shown.apply(event);
  return shown.session();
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
  /** The `problem` is only that nothing has been written yet. */
  isBlank?: boolean;
  /** What was passed over. */
  notices?: string[];
  modifiedAt: number;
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
