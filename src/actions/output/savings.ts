import * as v from 'valibot';
import { logFault } from '../../storage/fault-log';
import { appendEntry, entriesOf, entryKind, type Journal, type JournalId } from '../../storage/journal';
import { describeError } from '../../text/errors';

const CONDENSED_ENTRY = entryKind('condensed', v.object({ before: v.number(), after: v.number() }));

/** Never throws: a count that is lost must not cost the output. */
export function countSaving(journal: JournalId, before: number, after: number): void {
  try {
    appendEntry(journal, CONDENSED_ENTRY, { before, after });
  } catch (error) {
    logFault('condense', describeError(error));
  }
}

/** The bytes of command output that condensing kept from the agent. */
export function bytesSaved(journal: Journal): number {
  return entriesOf(journal, CONDENSED_ENTRY).reduce((sum, { before, after }) => sum + before - after, 0);
}
