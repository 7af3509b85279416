import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { SurfError } from '../../text/errors';
import { SECOND } from '../../text/time';
import type { ReadMemory } from '../../tracking/read-session';
import type { GoalStatus } from '../../transfer/archive';
import { withAppServer } from '../../workspace/app-server';
import { readGoalStatus } from '../../workspace/app-server-threads';
import { viewOfFile } from '../choose-session';
import type { SessionView } from '../session-view';
import { serverOf } from './clients';

/** Undefined when the transcript has gone, or is now another session's. */
export async function viewIfPresent(
  known: { sessionId: string; transcript: string } | null,
): Promise<SessionView | undefined> {
  if (!known || !existsSync(known.transcript)) return undefined;
  const view = await viewOfFile(known.transcript).catch((error: unknown) => {
    if (!(error instanceof SurfError)) throw error;
  });
  return view?.id === known.sessionId ? view : undefined;
}

export function isMidTurn({ live, session }: SessionView): boolean {
  return live && session.activity === 'working';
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
  const isAtRest = (view: SessionView): boolean =>
    !isMidTurn(view) && view.health.assessment.unsafeReasons.length === 0;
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
