import { appendEntry, entriesOf, entryKind, type JournalId, readJournal } from '../../storage/journal';
import { SurfError } from '../../text/errors';
import { foldTransfers, type Transfer, TRANSFER, TRANSFER_CHANGE, type TransferChange } from '../../transfer/transfer';
import { realPath } from '../../workspace/root';

// The hook reads transfers, so this file imports nothing heavy.

const BEGUN = entryKind('transfer-begun', TRANSFER);
const CHANGED = entryKind('transfer-changed', TRANSFER_CHANGE);

export interface Transfers {
  /** The oldest first. */
  transfers: Transfer[];
  problems: string[];
}

export function transferJournal(root: string): JournalId {
  return { scope: 'transfers', key: realPath(root) };
}

/** A workspace's transfers as they were last settled. Writes nothing, and never throws. */
export function readTransfers(root: string): Transfers {
  const { lines, problem } = readJournal(transferJournal(root));
  const untimed = <Data>({ at: _at, ...data }: Data & { at: number }): Omit<Data, 'at'> => data;
  const records = lines.flatMap((line) => [
    ...entriesOf({ lines: [line] }, BEGUN).map((begun) => ({ begun: untimed(begun) })),
    ...entriesOf({ lines: [line] }, CHANGED).map((change) => ({ change: untimed(change) })),
  ]);
  return { transfers: foldTransfers(records), problems: problem ? [problem] : [] };
}

export function findTransfer(root: string, key: string): Transfer | undefined {
  return readTransfers(root).transfers.find((transfer) => transfer.key === key);
}

/** False when another start of the same handoff came first. */
export function recordTransfer(root: string, transfer: Transfer): boolean {
  // What cannot be read may be a start by a newer version.
  const [problem] = readTransfers(root).problems;
  if (problem) throw new SurfError(problem);
  appendEntry(transferJournal(root), BEGUN, transfer);
  return findTransfer(root, transfer.key) !== undefined;
}

/** Records what differs, and returns the transfer with it. */
export function changeTransfer(root: string, transfer: Transfer, change: Partial<Transfer>): Transfer {
  const before: Record<string, unknown> = transfer;
  const news = Object.entries(change).filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name]));
  const entry: TransferChange = { ...Object.fromEntries(news), key: transfer.key };
  if (news.length > 0) appendEntry(transferJournal(root), CHANGED, entry);
  return { ...transfer, ...change };
}

export function transfersOfFile(root: string, file: string): Transfer[] {
  const path = realPath(file);
  return readTransfers(root).transfers.filter((transfer) => transfer.file === path);
}
