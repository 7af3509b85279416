import type { Session } from '../../session/session';
import { claimOnce } from '../../storage/journal';
import { sourceEditWarning } from '../../transfer/describe';
import { editsSince, hasLeft, isUnderWay, sourceKeyOf, type Transfer } from '../../transfer/transfer';
import { sessionJournal } from '../session-journal';
import { readTransfers } from './records';

// The hook asks these on its way, so this file imports nothing heavy.

/** Set in the environment of an agent that we start, for the moment before its first prompt is on disk. */
export const HANDOFF_VARIABLE = 'SURF_HANDOFF_ID';

interface KnownSession {
  /** `<agent>:<session id>`. */
  key: string;
  /** Undefined while there is no transcript. */
  session?: Session;
}

/** The id of the handoff that this session is the destination of. */
export function handoffReceivedBy(root: string, { key, session }: KnownSession, env = process.env): string | undefined {
  if (session?.resumedHandoffId) return session.resumedHandoffId;
  const isThis = (transfer: Transfer): boolean => {
    const { handoffId, agent, givenId, destination } = transfer;
    if (destination) return destination.key === key;
    if (givenId !== null) return `${agent}:${givenId}` === key;
    // The variable outlives the transfer, in the agent's later sessions and in whatever it starts.
    return isUnderWay(transfer) && env[HANDOFF_VARIABLE] === handoffId && !session?.turns;
  };
  return readTransfers(root).transfers.findLast(isThis)?.handoffId;
}

/** The transfer that has taken this session's work elsewhere, or is doing so. */
export function transferAwayFrom(root: string, key: string): Transfer | undefined {
  return readTransfers(root).transfers.findLast((transfer) => sourceKeyOf(transfer) === key && hasLeft(transfer));
}

/** Whether its work has verifiably gone on elsewhere, and nobody has prompted it since. */
export function isSuperseded(root: string, { key, session }: Required<KnownSession>): boolean {
  const transfer = transferAwayFrom(root, key);
  return transfer?.state === 'verified' && transfer.source?.turn === session.turns && session.activity !== 'working';
}

/** The warning for a session that goes on editing after it was handed off. Only one caller ever gets it. */
export function takeSourceWarning(root: string, { key, session }: Required<KnownSession>): string | undefined {
  const transfer = transferAwayFrom(root, key);
  const files = transfer ? editsSince(transfer, session) : [];
  const isFirst = files.length > 0 && claimOnce(sessionJournal(key), `source edits after ${transfer?.handoffId}`);
  return isFirst ? sourceEditWarning(files) : undefined;
}
