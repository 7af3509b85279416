import type { FinishedCommand } from '../agents/hook-dialect';
import { describeError } from '../base/errors';
import { logFault } from '../base/home';
import { sessionJournal } from '../base/journal';
import { parentProcess } from '../base/programs';
import { describeAge } from '../base/time';
import { surfProgram } from '../install/launchers';
import { recordOf } from '../record/stored-record';
import { surfRunHint } from './activation';
import { isFirstToSay, withoutCanary, type Firing } from './hook-context';
import { modeSessions, recordEnd, recordHost, recordTranscript } from './journal';
import { takeOverWork } from './predecessor';
import { CARRY_ON, openTasks, resumeText, type SessionLog } from './session-log';
import { completeLog, logOf, refreshLog } from './write-log';

/** A hook call in a workspace whose mode is on. */
export type ModeFiring = Firing & { root: string };

export type StartCause = 'clear' | 'resume' | 'compaction' | 'other';

/** Shorter output is never condensed, so the condenser is not loaded for it. */
const SHORT = 300;

export function condenseInHook(firing: ModeFiring, finished: FinishedCommand): string | undefined {
  const { root, key, settings, view } = firing;
  if (finished.output.length < SHORT && !finished.savedTo) return undefined;
  // An agent's ids can repeat, so a second install is only kept from counting the saving again.
  const isFirst = isFirstToSay(firing, 'condense', finished.id, view?.session.toolCalls);
  const journal = isFirst ? sessionJournal(key) : null;
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- the unit tests' loader cannot follow `import()`
  const { condenseFinished } = require('../output/deliver') as typeof import('../output/deliver');
  return condenseFinished({ command: finished.command, root, filter: settings['output.filter'], journal }, finished);
}

/** Records what a later session needs to know of this one, and refreshes the log. */
export function followSession({ call, key, root, settings, view }: ModeFiring): void {
  const record = modeSessions(root).get(key);
  // An agent can name a transcript that is not the session's, so one that was read has the last word.
  if (record?.transcript === undefined && call.transcript) recordTranscript(root, key, call.transcript);
  const process = parentProcess();
  const isSure = record?.host?.process === process;
  const isReopened = record?.ended !== undefined && (call.event === 'session-start' || call.event === 'prompt');
  // Where every call has another parent, only a start is worth recording.
  const isNews = isSure ? !record.host?.isSure : !record?.host || record.host.isSure || call.event === 'session-start';
  if (isNews) recordHost(root, key, { process, isSure });
  if (isReopened) recordEnd(root, key, null);
  if (call.event === 'session-end') recordEnd(root, key, call.cause === 'clear' ? 'clear' : 'exit');
  if (view) refreshLog(root, view, settings);
}

export async function textForStart(firing: ModeFiring, after: StartCause): Promise<string | undefined> {
  const { root, key, dialect, settings, now } = firing;
  // A session that is opened again still has its history.
  if (after === 'resume') return undefined;
  const hint = surfRunHint(dialect.replacesOutput, surfProgram());
  if (after === 'compaction') {
    const log = workInHand(firing);
    return log && textOf(log, 'This session was compacted.', hint);
  }
  const taken = await takeOverWork({ root, key, process: parentProcess(), afterClear: after === 'clear', now });
  if (!taken) return hint;
  try {
    completeLog(root, taken.log, settings);
  } catch (error) {
    // A log that cannot be written must not cost the session its text.
    logFault('hook', describeError(error));
  }
  const end = taken.cause === 'cleared' ? 'was cleared' : 'stopped before its work was done';
  return textOf(
    taken.log,
    `The last session here ${end}. It was active ${describeAge(taken.lastActivityAt, now)}.`,
    hint,
  );
}

function workInHand({ call, key, root, view }: ModeFiring): SessionLog | undefined {
  if (!view) return undefined;
  const log = logOf(root, key, recordOf(view), modeSessions(root).get(key));
  // At a prompt, the turn that is open is the new one.
  const isMidTurn = call.event !== 'prompt' && view.session.activity === 'working';
  return isMidTurn || openTasks(log).length > 0 ? log : undefined;
}

function textOf(log: SessionLog, cause: string, hint: string | undefined): string {
  const notes = [`Context Surf: ${cause}`, CARRY_ON, ...(hint ? [hint] : [])];
  return resumeText({ ...log, lastPrompt: withoutCanary(log.lastPrompt) }, notes);
}
