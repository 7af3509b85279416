import { existsSync } from 'node:fs';
import { hostname } from 'node:os';
import { SurfError } from '../base/errors';
import { asArray, asObject, asString, type JsonObject } from '../base/json';
import { samePath } from '../base/paths';
import { MINUTE } from '../base/time';
import { realPath } from '../base/workspace';
import { Refusal, type AppServer } from './app-server';
import type { GoalStatus } from './archive-decision';
import type { ThreadFacts } from './transfer';

/** An id goes onto a command line, where it must not pass for an option. */
export const THREAD_ID = /^\w[\w-]{0,79}$/;
const TURN_SILENCE = 15 * MINUTE;
const PINNED = 'Pinned';
const MOST_PAGES = 50;

const GOALS: Record<string, GoalStatus> = {
  active: 'active',
  complete: 'complete',
  paused: 'paused',
  blocked: 'blocked',
  usageLimited: 'blocked',
  budgetLimited: 'blocked',
};

export interface NewThread {
  facts: ThreadFacts & { id: string };
  /** An old client writes a thread only with its first turn, so no other process could open it before. */
  isStored: boolean;
}

/**
 * The server must run in `folder`. Naming the folder, or a sandbox, would make it write trust for the project into the
 * user's settings, which is theirs to give.
 */
export async function createThread(
  server: AppServer,
  { folder, title, model }: { folder: string; title: string; model: string | null },
): Promise<NewThread> {
  const thread = asObject((await server.call('thread/start', model ? { model } : {})).thread);
  const threadId = asString(thread.id) ?? '';
  if (!THREAD_ID.test(threadId)) throw server.nonsense('thread/start');
  const placed = asString(thread.cwd) ?? folder;
  if (!samePath(realPath(placed), realPath(folder))) throw new Misplaced(placed);
  const refusals = [
    ...(await refusalOf(server.call('thread/name/set', { threadId, name: title }))),
    ...(await refusalOf(pin(server, threadId))),
  ];
  const facts = await readBack(server, threadId, title);
  return {
    facts: { ...facts, doubts: facts.doubts.length > 0 ? [...refusals, ...facts.doubts] : [] },
    isStored: existsSync(asString(thread.path) ?? ''),
  };
}

/** The server put the thread in another folder, which is the message. */
export class Misplaced extends Error {}

async function pin(server: AppServer, threadId: string): Promise<void> {
  const sections = asArray((await server.call('threadSection/list', {})).data).map(asObject);
  const sectionId = asString(sections.find(({ name }) => name === PINNED)?.id);
  if (sectionId === undefined) throw new Refusal(`The server lists no "${PINNED}" section.`);
  await server.call('thread/section/move', { threadId, sectionId });
}

/** What the server itself says of a thread that should be pinned under this title. */
export async function readBack(server: AppServer, threadId: string, title: string): Promise<NewThread['facts']> {
  let thread: JsonObject = {};
  const read = async (): Promise<void> => {
    thread = asObject((await server.call('thread/read', { threadId })).thread);
  };
  const refusals = await refusalOf(read());
  const isSame = thread.id === threadId;
  const name = isSame ? (asString(thread.name) ?? null) : null;
  const pinned = isSame && asObject(thread.section).name === PINNED;
  const doubts = isSame
    ? [...(name === title ? [] : ['The title did not read back.']), ...(pinned ? [] : ['The pin did not read back.'])]
    : [...refusals, 'The thread did not read back.'];
  return { id: threadId, title: name, pinned, hostName: hostname(), doubts };
}

/** Plays one turn to its end: stopping the server any sooner would abort it. */
export async function playTurn(server: AppServer, threadId: string, text: string): Promise<void> {
  const [{ turn }] = await Promise.all([
    server.notification('turn/completed', (params) => params.threadId === threadId, TURN_SILENCE),
    server.call('turn/start', { threadId, input: [{ type: 'text', text }] }),
  ]);
  const { status, error } = asObject(turn);
  if (status === 'completed') return;
  throw new SurfError(
    `The first turn did not complete: ${asString(asObject(error).message) ?? asString(status) ?? 'no reason given'}`,
  );
}

/** Only reads: the thread is not loaded, which would set an active Goal going. */
export async function readGoalStatus(server: AppServer, threadId: string): Promise<GoalStatus> {
  try {
    const { goal } = await server.call('thread/goal/get', { threadId });
    if (goal === null) return 'none';
    return Object.entries(GOALS).find(([status]) => status === asObject(goal).status)?.[1] ?? 'unknown';
  } catch (error) {
    if (error instanceof Refusal) return 'unknown';
    throw error;
  }
}

/** Undefined for a thread that the server does not know. A revert moves a thread on to another file. */
export async function findThread(server: AppServer, threadId: string): Promise<{ file?: string } | undefined> {
  const answer = await server.call('thread/read', { threadId }).catch((error: unknown) => {
    if (!(error instanceof Refusal)) throw error;
  });
  const { id, path } = asObject(answer?.thread);
  return id === threadId ? { file: asString(path) } : undefined;
}

export async function isArchived(server: AppServer, threadId: string): Promise<boolean> {
  // By default the list leaves out other providers' threads, and those of `exec`. An old server ignores the id.
  const sourceKinds = ['cli', 'vscode', 'exec', 'appServer', 'unknown'];
  const filter = { archived: true, includedThreadIds: [threadId], modelProviders: [], sourceKinds, limit: 100 };
  let cursor: string | undefined;
  for (let page = 0; page < MOST_PAGES; page++) {
    const { data, nextCursor } = await server.call('thread/list', { ...filter, cursor });
    if (!Array.isArray(data)) throw server.nonsense('thread/list');
    if (data.some((thread) => asObject(thread).id === threadId)) return true;
    cursor = asString(nextCursor);
    if (cursor === undefined) break;
  }
  return false;
}

/** Undefined once it reads back as archived, else why it is not. `askOwner` is tried when another program has it. */
export async function archiveThread(
  server: AppServer,
  threadId: string,
  askOwner: () => Promise<void>,
): Promise<string | undefined> {
  const [refusal] = await refusalOf(server.call('thread/archive', { threadId }));
  const isLocked = refusal?.includes('active writer');
  if (isLocked) await askOwner();
  if (await isArchived(server, threadId)) return undefined;
  if (isLocked) return 'The source thread is locked: another program still has it open.';
  return refusal ?? 'The source did not read back as archived.';
}

async function refusalOf(work: Promise<unknown>): Promise<string[]> {
  try {
    await work;
    return [];
  } catch (error) {
    if (error instanceof Refusal) return [error.message];
    throw error;
  }
}
