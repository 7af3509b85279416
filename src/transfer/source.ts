// The source of a handoff: its session, its Goal and its checkout.
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { sessionExists } from '../agents/sessions';
import { SurfError } from '../base/errors';
import { isFolder } from '../base/files';
import { isAbsolutePath } from '../base/paths';
import { SECOND } from '../base/time';
import { realPath, relatedCheckout, workspaceRoot } from '../base/workspace';
import { compareWorkspace } from '../handoff/compare';
import { differencesFrom } from '../handoff/identity';
import type { LoadedHandoff } from '../handoff/load';
import { cutOffOf, type SessionView } from '../health/session-view';
import { viewOfFile } from '../health/sessions';
import type { ReadMemory } from '../record/read-session';
import { fieldValue } from '../rules/handoff-entries';
import { readGoalStatus, withAppServer } from './app-server';
import { serverOf } from './clients';
import type { GoalStatus } from './transfer';

/** Undefined when the transcript has gone, or is now another session's. `read` has views that are fresh, by file. */
export async function viewIfPresent(
  known: { sessionId: string; transcript: string } | null,
  read?: ReadonlyMap<string, SessionView>,
): Promise<SessionView | undefined> {
  const fresh = known && read?.get(known.transcript);
  if (fresh && fresh.id === known.sessionId) return fresh;
  if (!known || !sessionExists(known.transcript)) return undefined;
  const view = await viewOfFile(known.transcript).catch((error: unknown) => {
    if (!(error instanceof SurfError)) throw error;
  });
  return view?.id === known.sessionId ? view : undefined;
}

export function isMidTurn({ live, session }: SessionView): boolean {
  return live && session.activity === 'working';
}

/** What is running in a source. One that has hit its usage limit will not see the end of anything. */
export function busyReasons(view: SessionView): string[] {
  return cutOffOf(view) === 'limit' ? [] : view.health.assessment.unsafeReasons;
}

/** Follows a session until it `isDue`, and returns it as it then is. */
export async function waitForSession(
  transcript: string,
  isDue: (view: SessionView) => boolean,
  signal?: AbortSignal,
): Promise<SessionView> {
  const memory: ReadMemory = new Map();
  while (!signal?.aborted) {
    const view = await viewOfFile(transcript, { memory });
    if (isDue(view)) return view;
    await sleep(SECOND / 2);
  }
  throw new SurfError('It was cancelled. Nothing was started.');
}

export function waitForTurnEnd(transcript: string, signal?: AbortSignal): Promise<SessionView> {
  const isAtRest = (view: SessionView): boolean => !isMidTurn(view) && busyReasons(view).length === 0;
  return waitForSession(transcript, isAtRest, signal);
}

/** A source whose client is missing or broken can still be handed off, with its Goal unknown. */
export async function sourceGoalStatus(
  source: { agent: string; sessionId: string } | null,
  folder: string,
  signal?: AbortSignal,
): Promise<GoalStatus> {
  try {
    const options = source && serverOf(source.agent, folder, signal);
    return options ? await withAppServer(options, (server) => readGoalStatus(server, source.sessionId)) : 'unknown';
  } catch (error) {
    if (signal?.aborted || !(error instanceof SurfError)) throw error;
    return 'unknown';
  }
}

/** The workspace that a handoff belongs to: the one that holds it, or else the caller's. */
export function rootFor(handoff: LoadedHandoff, cwd: string): string {
  return handoff.root === null ? workspaceRoot(cwd) : realPath(handoff.root);
}

/** The exact folder of the source, by the handoff's own word. One that names none is for its workspace. */
export function sourceFolder({ source, identity, parts, formerWorktree }: LoadedHandoff, root: string): string {
  const written = fieldValue(parts.workspace, 'path') ?? '';
  const stated = /^`([^`]+)`/.exec(written)?.[1] ?? written;
  return source?.cwd ?? identity?.path ?? (isAbsolutePath(stated) ? stated : (formerWorktree ?? root));
}

/** What to do about a handoff whose worktree has been removed. Empty for any other. */
export function removedWorktreeNotes({ formerWorktree, identity }: LoadedHandoff): string[] {
  if (formerWorktree === undefined || existsSync(formerWorktree)) return [];
  const revision = identity?.branch ?? identity?.head;
  const otherWay = identity
    ? 'move the handoff to this checkout with surf handoff update'
    : 'paste the prompt in the checkout that has the work now';
  return [
    `This handoff is for the worktree ${formerWorktree}${revision ? ` (${revision})` : ''}, which has been removed. ` +
      `Add it again with git worktree add, or ${otherWay}.`,
  ];
}

/** A file's word never starts a program outside the file's own workspace and its worktrees. */
export function isFolderOf(root: string, folder: string): boolean {
  try {
    return isFolder(realPath(folder)) && relatedCheckout(root, folder) !== undefined;
  } catch {
    return false;
  }
}

/** The checkout that a handoff is for: that of its workspace, or the worktree in which the source worked. */
export function checkoutFor(handoff: LoadedHandoff, root: string): string {
  return relatedCheckout(root, sourceFolder(handoff, root)) ?? root;
}

/** How a checkout differs from the handoff's identity; null when it records none. A commit of the same work is no difference. */
export async function differencesAt(checkout: string, handoff: LoadedHandoff): Promise<string[] | null> {
  const { identity } = handoff;
  if (!identity || identity.kind === 'unknown') return null;
  const differences = await differencesFrom(identity, checkout);
  const isSame = differences.length === 0 || (await compareWorkspace({ ...handoff, identity }, checkout)).isSameWork;
  return isSame ? [] : differences;
}
