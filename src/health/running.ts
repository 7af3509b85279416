import type { RunningCall, Session } from '../session/session';
import { isTestOrBuild, isUpload } from '../session/command-kinds';
import { clip, oneLine } from '../text/clip';
import { baseName } from '../text/paths';
import { MINUTE } from '../text/time';

/** A transcript that has been silent for this long belongs to a session that is over, or has crashed. */
export const LIVE_FOR = 30 * MINUTE;

export function isLive({ activity, lastActivityAt }: Session, now: number): boolean {
  return activity !== 'closed' && lastActivityAt !== null && now - lastActivityAt < LIVE_FOR;
}

/** What is running that a transfer must not cut across. */
export function unsafeReasons(session: Session, now: number): string[] {
  return isLive(session, now) ? session.running.flatMap((call) => describeUnsafe(call) ?? []) : [];
}

/** An agent that asks for its own handoff is waiting on that very command. */
export function isOwnCommand(command: string): boolean {
  return /^\s*(?:npx )?surf (?!run\b)/.test(command);
}

function describeUnsafe({ action, background }: RunningCall): string | undefined {
  if (action.type === 'edit') return `an edit is running: ${action.paths.map(baseName).join(', ')}`;
  if (action.type === 'subagent') return `a subagent is running: ${clip(oneLine(action.task), 80)}`;
  if (action.type !== 'command') return undefined;
  if (isOwnCommand(action.command)) return undefined;
  // A server left in the background never ends, and is no reason to wait.
  if (background && !isTestOrBuild(action.command) && !isUpload(action.command)) return undefined;
  return `a command is running: ${clip(oneLine(action.command), 80)}`;
}
