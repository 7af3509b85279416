import { logFault } from '../../storage/fault-log';
import { describeError } from '../../text/errors';
import { HOUR } from '../../text/time';
import { isUnderWay } from '../../transfer/transfer';
import { readTransfers } from './records';
import { isOpen, settleTransfers } from './settle';

/** For a process that has nobody to tell. `surf handoff transfers` shows the same problems. */
export async function settleQuietly(root: string): Promise<void> {
  await settleTransfers(root).catch((error: unknown) => logFault('transfer', describeError(error)));
}

/** Cheap enough for a timer: no transcript is read unless a verdict may be on its way. */
export async function settleIfAwaited(root: string): Promise<void> {
  const isAwaited = readTransfers(root).transfers.some(
    (transfer) => isUnderWay(transfer) || (Date.now() - transfer.startedAt < HOUR && isOpen(transfer)),
  );
  if (isAwaited) await settleQuietly(root);
}
