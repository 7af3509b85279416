import { isLive } from '../health/running';
import type { Session } from '../session/session';
import { openTasks, type SessionLog } from './session-log';

/** An earlier session of the workspace, as a session that is starting sees it. */
export interface Earlier {
  session: Session;
  /** Whether its agent's process still runs; undefined where that is not known. */
  isRunning: boolean | undefined;
  /** Its agent's process is the starting session's too. */
  sharesProcess: boolean;
  /** How its agent told a hook that it ended. */
  end: 'clear' | 'exit' | undefined;
  /** Its agent leaves no mark of an orderly end. */
  endsUnmarked: boolean;
}

export type Fate = 'live' | 'cleared' | 'crashed' | 'over';

/** `afterClear` is the starting session's own word that it follows a clear. */
export function fateOf(earlier: Earlier, afterClear: boolean, now: number): Fate {
  const { session, isRunning, sharesProcess, end, endsUnmarked } = earlier;
  const hasEnded = end !== undefined || session.activity === 'closed';
  // An agent with no word for a clear closes one session and opens the next. One that hosts several leaves them open.
  if (sharesProcess && (hasEnded || afterClear)) return 'cleared';
  // Another window's clear is for that window to resume.
  if (end === 'clear') return isRunning === true ? 'live' : afterClear ? 'cleared' : 'over';
  const wasCutOff = session.activity === 'working' || session.activity === 'failed';
  if (hasEnded) return wasCutOff ? 'crashed' : 'over';
  if (isRunning ?? isLive(session, now)) return 'live';
  return wasCutOff || (isRunning === false && !endsUnmarked) ? 'crashed' : 'over';
}

/** Open tasks, or else a last request that was never answered. Many models keep no task list. */
export function isUnfinished(log: SessionLog, { activity, turns, replies }: Session): boolean {
  if (openTasks(log).length > 0) return true;
  if (turns === 0 || activity === 'done') return false;
  return activity !== 'closed' || replies.at(-1)?.turn !== turns;
}
