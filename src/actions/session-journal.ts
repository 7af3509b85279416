import * as v from 'valibot';
import type { Session } from '../session/session';
import { appendEntry, entriesOf, entryKind, type Journal, type JournalId } from '../storage/journal';
import { SECOND } from '../text/time';

export function sessionJournal(key: string): JournalId {
  return { scope: 'sessions', key };
}

export function workspaceJournal(root: string): JournalId {
  return { scope: 'workspaces', key: root };
}

/** The window that the agent told a hook, and the session's model (`Session.model`) at that time. */
export const WINDOW_ENTRY = entryKind('window', v.object({ limit: v.number(), model: v.nullable(v.string()) }));

/** A report holds until the session changes its model. */
export function reportedLimit(journal: Journal, session: Session): number | undefined {
  const report = entriesOf(journal, WINDOW_ENTRY).at(-1);
  return report && (report.model === null || report.model === session.model) ? report.limit : undefined;
}

/** The agent's variables that move its window, as a hook inherited them. */
export const ENVIRONMENT_ENTRY = entryKind('environment', v.object({ variables: v.record(v.string(), v.string()) }));

/** The session's program has ended after so many turns, or has been started again. */
const PRESENCE_ENTRY = entryKind('presence', v.object({ hasEnded: v.boolean(), turns: v.nullable(v.number()) }));
/** A client may write its last records just after it has said goodbye. */
const LAST_WRITES = 5 * SECOND;

export function recordPresence(key: string, hasEnded: boolean, turns: number | null): void {
  appendEntry(sessionJournal(key), PRESENCE_ENTRY, { hasEnded, turns });
}

/** The last word on the session's program is that it ended. */
export function isEndRecorded(journal: Journal): boolean {
  return entriesOf(journal, PRESENCE_ENTRY).at(-1)?.hasEnded === true;
}

/** An end holds until the transcript goes on. */
export function hasEnded(journal: Journal, { turns, lastActivityAt }: Session): boolean {
  const end = entriesOf(journal, PRESENCE_ENTRY).at(-1);
  return end?.hasEnded === true && turns <= (end.turns ?? turns) && (lastActivityAt ?? 0) <= end.at + LAST_WRITES;
}
