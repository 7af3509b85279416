import type { FinishedCommand } from '../../agents/hook-dialect';
import type { Firing } from '../../mode/hook-context';
import type * as InHook from '../../mode/in-hook';
import { isModeOn } from '../../mode/journal';

// Context Mode's part in a hook call. While the mode is off, none of its code is loaded.
// A function that throws is logged, and the rest of the call goes on.

function isInMode(firing: Firing): firing is InHook.ModeFiring {
  return firing.root !== null && isModeOn(firing.root);
}

function mode(): typeof InHook {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- the unit tests' loader cannot follow `import()`
  return require('../../mode/in-hook') as typeof InHook;
}

/** What replaces a command's output, or undefined to leave it. Called for subagents too, and by each of two installs. */
export function condensedOutput(firing: Firing, command: FinishedCommand): string | undefined {
  return isInMode(firing) ? mode().condenseInHook(firing, command) : undefined;
}

/** Called on every event of the main session, its end included, after the messages are made. */
export function keepSessionLog(firing: Firing): void {
  if (isInMode(firing)) mode().followSession(firing);
}

/**
 * Called when a session starts or has compacted, unless a handoff is pending or the session is one's destination.
 * It may be called twice for one start, and the text is sent once.
 */
export async function resumeText(firing: Firing, after: InHook.StartCause): Promise<string | undefined> {
  return isInMode(firing) ? mode().textForStart(firing, after) : undefined;
}
