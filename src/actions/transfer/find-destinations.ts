import { MINUTE } from '../../text/time';
import type { ExtraHomes } from '../../tracking/homes';
import { sourceKeyOf, type Transfer } from '../../transfer/transfer';
import { describeHandoffs } from '../handoff/list';
import { loadHandoff } from '../handoff/load';
import type { SessionView } from '../session-view';
import { workspaceSessions } from '../workspace-sessions';
import { newTransfer } from './new-transfer';
import { readTransfers, recordTransfer } from './records';

/** A session is a little older than its first prompt, and file times are coarse. */
const SLACK = MINUTE;

/**
 * The sessions that have turned up since the last look, by transfer key: by the id that we gave, or by the
 * `Handoff id` in the first prompt. A pending handoff's packet that was pasted unannounced gets a transfer here.
 */
export async function findDestinations(
  root: string,
  open: Transfer[],
  homes?: ExtraHomes,
): Promise<Map<string, SessionView>> {
  const found = new Map<string, SessionView>();
  const awaiting = open.filter(({ destination }) => !destination);
  const pending = describeHandoffs(root);
  const times = [...awaiting.map(({ startedAt }) => startedAt), ...pending.map(({ createdAt }) => createdAt)];
  if (times.length === 0) return found;
  const limit = awaiting.some(({ state }) => state !== 'failed') ? Infinity : undefined;
  const { views } = await workspaceSessions([root], { since: Math.min(...times) - SLACK, limit, homes });
  const taken = new Set(readTransfers(root).transfers.map(({ destination }) => destination?.key));
  for (const view of views.filter(({ key }) => !taken.has(key)).reverse()) {
    const free = awaiting.filter(({ key }) => !found.has(key));
    const given = free.find(({ agent, givenId }) => agent === view.agent && givenId === view.id);
    const transfer = given ?? free.findLast((candidate) => carriesPacketOf(view, candidate));
    if (transfer) found.set(transfer.key, view);
    const handoff = pending.find(({ id, sessionId }) => id !== null && id === packetIn(view) && sessionId !== view.id);
    if (transfer || !handoff) continue;
    const startedAt = firstPromptAt(view);
    const pasted = newTransfer(loadHandoff(handoff.path), { key: `${handoff.id} ${view.key}`, way: 'copy', startedAt });
    recordTransfer(root, pasted);
    found.set(pasted.key, view);
  }
  return found;
}

/** A fork holds its parent's first prompt, and is no fresh session. */
function packetIn({ session }: SessionView): string | null {
  return session.forkedFrom === null ? session.resumedHandoffId : null;
}

function firstPromptAt({ session, modifiedAt }: SessionView): number {
  return session.userWords[0]?.at ?? session.startedAt ?? modifiedAt;
}

function carriesPacketOf(view: SessionView, transfer: Transfer): boolean {
  const { handoffId, givenId, agent, startedAt } = transfer;
  const isThatAgent =
    givenId === null && (agent === null || agent === view.agent) && sourceKeyOf(transfer) !== view.key;
  return isThatAgent && packetIn(view) === handoffId && firstPromptAt(view) > startedAt - SLACK;
}
