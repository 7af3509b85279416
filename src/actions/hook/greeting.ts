import * as v from 'valibot';
import type { HookCall } from '../../agents/hook-dialect';
import { appendEntry, entriesOf, entryKind, readJournal } from '../../storage/journal';
import { sessionJournal } from '../session-journal';
import { announcementText, awaitsDestination, pendingFor } from './announcement';
import { resumeText } from './context-mode';
import type { Firing } from './firing';
import { isFirstToSay } from './once';

/** A session's start whose greeting waits for the first prompt. */
const PUT_OFF = entryKind('greeting-put-off', v.object({ cause: v.picklist(['clear', 'resume', 'other']) }));

/** What a session is told when it starts or has compacted: the pending handoffs, or else Context Mode's resume text. */
export async function greeting(firing: Firing, hasCompacted: boolean): Promise<string | undefined> {
  const cause = causeOfStart(firing);
  if (cause === undefined) return hasCompacted ? afterCompaction(firing) : undefined;
  const { others, isDestination } = pendingFor(firing);
  const resumes = others.length === 0 && !isDestination;
  const text = resumes ? await resumeText(firing, cause) : others.length > 0 && announcementText(others, firing);
  const turns = cause === 'resume' ? firing.view?.session.turns : 0;
  return text && isFirstToSay(firing, 'greeting', cause, turns, others[0]?.name) ? text : undefined;
}

/** Handoffs are announced again only where they displace a resume text. */
async function afterCompaction(firing: Firing): Promise<string | undefined> {
  const text = await resumeText(firing, 'compaction');
  const others = text ? pendingFor(firing).others : [];
  return others.length > 0 ? announcementText(others, firing) : text;
}

/** Defined when this call is the one to greet the session. */
function causeOfStart(firing: Firing): HookCall['cause'] | undefined {
  const { call, key } = firing;
  if (call.event === 'session-start') {
    if (call.heard && (call.prompt !== null || !awaitsDestination(firing))) return call.cause;
    appendEntry(sessionJournal(key), PUT_OFF, { cause: call.cause });
  }
  if (call.event !== 'prompt') return undefined;
  const start = entriesOf(readJournal(sessionJournal(key)), PUT_OFF).at(-1);
  return start && isFirstToSay(firing, 'put-off', start.at) ? start.cause : undefined;
}
