import { resolve } from 'node:path';
import type { Agent } from '../agents/agent';
import { redact } from '../secrets/redact';
import type { Emit } from '../record/events';
import { emptySession } from '../session/fold';
import type { Session } from '../session/session';
import { causeOf, SurfError } from '../text/errors';
import { SECOND } from '../text/time';
import { realPath } from '../workspace/root';
import { advance, canCarryOn, readFromStart, sessionSoFar } from './advance';
import { NothingWritten } from './detect';
import { faultsOf } from './faults';
import { agentHomes, placeInHome } from './homes';
import { neighbourFolders, neighbourTitle } from './neighbours';
import { loadProgress, type Progress, saveProgress } from './progress';
import { sameStamp, type Stamp, stampOf, withSource } from './source';
import { sessionKey, type TrackedSession } from './tracked';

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
