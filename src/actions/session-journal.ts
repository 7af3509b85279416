import * as v from 'valibot';
import type { Session } from '../session/session';
import { entriesOf, entryKind, type Journal, type JournalId } from '../storage/journal';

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
