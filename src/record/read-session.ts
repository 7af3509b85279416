import { resolve } from 'node:path';
import type { Agent } from '../agents/agent';
import type { Emit } from '../agents/events';
import { agentHomes, placeInHome } from '../agents/homes';
import { NothingWritten } from '../agents/loader/head';
import { sameStamp, stampOf, withSource, type Stamp } from '../agents/loader/source';
import { causeOf, SurfError } from '../base/errors';
import { SECOND } from '../base/time';
import { realPath } from '../base/workspace';
import { redact } from '../secrets/redact';
import { advance, canCarryOn, faultsOf, readFromStart, sessionSoFar } from './advance';
import { emptySession } from './fold';
import { neighbourFolders, neighbourTitle } from './neighbours';
import { loadProgress, saveProgress, type Progress } from './progress';
import type { Session } from './session';

const SAVE_EVERY = 10 * SECOND;

/** Open readings by file, for a process that reads the same sessions again and again. */
export type ReadMemory = Map<string, { progress: Progress; savedAt: number }>;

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
  const file = resolve(path);
  const realFile = realPath(file);
  let stamp: Stamp | undefined;
  try {
    stamp = stampOf(realFile);
    const progress = await catchUp(realFile, stamp, options);
    const session = sessionSoFar(progress);
    const faults = faultsOf(file, progress, session);
    return { ...identify(file, progress.agent, session), modifiedAt: stamp.modifiedAt, ...faults };
  } catch (error) {
    options.memory?.delete(realFile);
    const problem = redact(`Cannot read ${file}: ${causeOf(error)}.`);
    const agent = options.agent ?? agentHomes().find((home) => placeInHome(home, realFile) === 'transcript')?.agent;
    if (!stamp || !agent) throw new SurfError(problem, { cause: error });
    const isBlank = error instanceof NothingWritten;
    return { ...identify(file, agent, emptySession()), modifiedAt: stamp.modifiedAt, problem, isBlank };
  }
}

async function catchUp(file: string, stamp: Stamp, { budgetMs, memory, listen }: ReadOptions): Promise<Progress> {
  const startedAt = Date.now();
  const shouldStop = budgetMs === undefined ? undefined : () => Date.now() - startedAt >= budgetMs;
  const held = memory?.get(file);
  const known = held?.progress ?? loadProgress(file);
  let savedAt = held?.savedAt ?? 0;
  if (known?.cursor.isComplete && sameStamp(known.cursor.stamp, stamp)) {
    memory?.set(file, { progress: known, savedAt });
    return known;
  }
  const progress = await withSource(file, stamp.size, async (source) => {
    const step = { file, source, stamp, shouldStop };
    if (!known || !canCarryOn(known, step)) return readFromStart({ ...step, listener: listen?.() });
    await advance(known, step);
    return known;
  });
  if (startedAt - savedAt >= SAVE_EVERY) {
    saveProgress(file, progress);
    savedAt = startedAt;
  }
  memory?.set(file, { progress, savedAt });
  return progress;
}

function identify(file: string, agent: Agent, read: Session): Omit<TrackedSession, 'modifiedAt'> {
  const id = read.sessionId ?? redact(agent.locator.idFromPath(file));
  const cwd = read.cwd ?? neighbourFolders(agent, file)[0] ?? null;
  const title = neighbourTitle(agent, file, id) ?? read.title;
  const session = { ...read, cwd, title };
  if (agent.locator.isArchived?.(file)) Object.assign(session, { activity: 'closed', running: [] });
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
    const stamp = stampOf(file);
    await withSource(file, stamp.size, (source) =>
      readFromStart({ file, source, stamp, listener: emit, skipsFold: true }),
    );
  } catch (error) {
    throw new SurfError(`Cannot read ${file}: ${causeOf(error)}.`, { cause: error });
  }
}
