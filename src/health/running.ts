import type { RunningCall, Session } from '../session/session';
import { checksIn } from '../record/checks';
import { isUpload } from '../record/effects';
import { stepsOf } from '../record/steps';
import { clip, oneLine } from '../text/clip';
import { baseName } from '../text/paths';
import { MINUTE } from '../text/time';

/** A transcript that has been silent for this long belongs to a session that is over, or has crashed. */
export const LIVE_FOR = 30 * MINUTE;

export function isLive({ activity, lastActivityAt, hasEnded }: Session, now: number): boolean {
  return !hasEnded && activity !== 'closed' && lastActivityAt !== null && now - lastActivityAt < LIVE_FOR;
}

/** What is running that a transfer must not cut across. */
export function unsafeReasons(session: Session, now: number): string[] {
  if (!isLive(session, now)) return [];
  // A command that the agent stopped asking about has most likely ended, and no record will ever say so.
  const followed = session.running.filter(({ polledInTurn = session.turns }) => polledInTurn === session.turns);
  return followed.flatMap((call) => describeUnsafe(call) ?? []);
}

/** An agent that asks for its own handoff is waiting on that very command. */
export function isOwnCommand(command: string): boolean {
  const steps = stepsOf(command).filter(({ program, isFilter }) => program !== 'cd' && !isFilter);
  return steps[0]?.program === 'surf';
}

export function isOwnCall({ action, name }: RunningCall): boolean {
  return action.type === 'command' ? isOwnCommand(action.command) : /surf/i.test(name);
}

function describeUnsafe({ action, background }: RunningCall): string | undefined {
  if (action.type === 'edit') return `an edit is running: ${action.paths.map(baseName).join(', ')}`;
  if (action.type === 'subagent') return `a subagent is running: ${clip(oneLine(action.task), 80)}`;
  if (action.type !== 'command') return undefined;
  if (isOwnCommand(action.command)) return undefined;
  // A server left in the background never ends, and is no reason to wait.
  if (background && checksIn(action.command).length === 0 && !isUpload(action.command)) return undefined;
  return `a command is running: ${clip(oneLine(action.command), 80)}`;
}
