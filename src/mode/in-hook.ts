// Context Mode's part in a hook call.
import type { FinishedCommand, StartCause } from '../agents/hook-dialect';
import { describeError } from '../base/errors';
import { logFault } from '../base/home';
import { sessionJournal } from '../base/journal';
import { describeAge } from '../base/time';
import { surfProgram } from '../install/launchers';
import { condenseFinished } from '../output/deliver';
import { hasRecord, isFirstToSay, newcomerOf, withoutCanary, type HookContext } from './hook-context';
import { isModeOn, modeSessions, recordTranscript } from './journal';
import { takeOverWork } from './predecessor';
import { CARRY_ON, openTasks, resumeText, type SessionLog } from './session-log';
import { surfRunHint } from './wording';
import { completeLog, logOf, refreshLog } from './write-log';

/** A hook call in a workspace whose mode is on. */
type ModeContext = HookContext & { root: string };

/** Shorter output is never condensed, and is not worth a claim in the journal. */
const SHORT = 300;

export function isInMode(hook: HookContext): hook is ModeContext {
  return hook.root !== null && isModeOn(hook.root);
}

/** What replaces a command's output, or undefined to leave it. Called for subagents too, and by each of two installs. */
export function condenseInHook(hook: ModeContext, finished: FinishedCommand): string | undefined {
  const { root, key, settings, view } = hook;
  if (finished.output.length < SHORT && !finished.savedTo) return undefined;
  // An agent's ids can repeat, so a second install is only kept from counting the saving again.
  const isFirst = isFirstToSay(hook, 'condense', finished.id, view?.session.toolCalls);
  const journal = isFirst ? sessionJournal(key) : null;
  return condenseFinished({ command: finished.command, root, filter: settings['output.filter'], journal }, finished);
}

/** Records what a later session needs to know of this one, and refreshes the log. */
export function keepSessionLog(hook: ModeContext): void {
  const { call, key, root, settings, view } = hook;
  const known = modeSessions(root).get(key);
  // An agent can name a transcript that is not the session's, so one that was read has the last word.
  if (known?.transcript === undefined && call.transcript) recordTranscript(root, key, call.transcript);
  if (view && hasRecord(hook)) refreshLog(root, view, settings);
}

/** For a session that starts or has compacted, unless a handoff is pending or the session is one's destination. */
export function textForStart(hook: ModeContext, after: StartCause | 'compaction'): string | undefined {
  const { root, dialect, settings, now } = hook;
  // A session that is opened again still has its history.
  if (after === 'resume') return undefined;
  const hint = surfRunHint(dialect.replacesOutput, surfProgram());
  if (after === 'compaction') {
    const log = workInHand(hook);
    return log && textOf(log, ['Context Surf: This session was compacted.', CARRY_ON], hint);
  }
  const taken = takeOverWork(newcomerOf(hook, root));
  if (!taken) return hint;
  try {
    completeLog(root, taken.log, settings);
  } catch (error) {
    // A log that cannot be written must not cost the session its text.
    logFault('hook', describeError(error));
  }
  const end = taken.cause === 'cleared' ? 'was cleared' : 'stopped before its work was done';
  const cause = `The last session here ${end}. It was active ${describeAge(taken.lastActivityAt, now)}.`;
  return textOf(taken.log, [`Context Surf: ${cause}`, ...taken.notes.map(withoutCanary)], hint);
}

function workInHand(hook: ModeContext): SessionLog | undefined {
  const { call, root, view } = hook;
  if (!view || !hasRecord(hook)) return undefined;
  const log = logOf(root, view);
  // At a prompt, the turn that is open is the new one.
  const isMidTurn = call.event !== 'prompt' && view.session.activity === 'working';
  return isMidTurn || openTasks(log).length > 0 ? log : undefined;
}

function textOf(log: SessionLog, notes: string[], hint: string | undefined): string {
  return resumeText({ ...log, lastPrompt: withoutCanary(log.lastPrompt) }, hint ? [...notes, hint] : notes);
}
