import * as v from 'valibot';
import { appendEntry, entriesOf, entryKind, type JournalId, readJournal } from '../storage/journal';

// A settings file can hold keys, so no copy of it is kept: only where we inserted, and a fingerprint of the result.

const RECEIPT_SCHEMA = v.object({
  /** The fingerprint of the text as we left it. */
  after: v.string(),
  insertions: v.array(v.tuple([v.number(), v.number()])),
  /** The objects and lists on the way to our entries that were there before, as `hooks.Stop`. */
  found: v.array(v.string()),
  createdFile: v.boolean(),
  createdFolders: v.number(),
});
const RECEIPT = entryKind('receipt', v.object({ receipt: v.nullable(RECEIPT_SCHEMA) }));

export type Receipt = v.InferOutput<typeof RECEIPT_SCHEMA>;

function journalOf(file: string): JournalId {
  return { scope: 'agents', key: file };
}

/** What the last install did to a file. Throws when a newer version has been at it. */
export function readReceipt(file: string): Receipt | null {
  return receiptsOf(file).at(-1) ?? null;
}

/** Whether an install left a text with this fingerprint. Not only the last: it may have died after its receipt. */
export function wasWrittenByUs(file: string, after: string): boolean {
  return receiptsOf(file).some((receipt) => receipt?.after === after);
}

function receiptsOf(file: string): (Receipt | null)[] {
  const journal = readJournal(journalOf(file));
  if (journal.problem) throw new Error(journal.problem.replace(/\.$/, ''));
  return entriesOf(journal, RECEIPT).map(({ receipt }) => receipt);
}

export function saveReceipt(file: string, receipt: Receipt | null): void {
  appendEntry(journalOf(file), RECEIPT, { receipt });
}
