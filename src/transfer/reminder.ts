import * as v from 'valibot';
import { appendEntry, entriesOf, entryKind, readJournal, sessionJournal } from '../base/journal';
import { HANDOFF_ENTRY } from '../handoff/folder';
import type { SessionView } from '../health/session-view';
import { transferAwayFrom } from './journal';

/** It holds until the session compacts again. */
const DISMISSED = entryKind('reminder-dismissed', v.object({ compactions: v.number() }));

/** Whether the session's prompts carry the one-line reminder that follows a compaction. */
export function hasReminder({ key, root, session }: SessionView): boolean {
  if (session.compactionCount === 0 || (root !== null && transferAwayFrom(root, key))) return false;
  const journal = readJournal(sessionJournal(key));
  const isDismissed = entriesOf(journal, DISMISSED).some(({ compactions }) => compactions >= session.compactionCount);
  const compactedIn = session.compactions.at(-1)?.turn ?? 0;
  return !isDismissed && !entriesOf(journal, HANDOFF_ENTRY).some(({ turn }) => turn >= compactedIn);
}

/** False when there was none to dismiss. */
export function dismissReminder(view: SessionView): boolean {
  if (!hasReminder(view)) return false;
  appendEntry(sessionJournal(view.key), DISMISSED, { compactions: view.session.compactionCount });
  return true;
}
