import { MINUTE } from '../base/time';
import { isLive, type Health } from '../health/health';
import type { Session } from '../record/session';
import { HANDSHAKE_TURNS, VERIFIED, type Arrival } from './arrival';
import { listDifferences } from './describe';
import { leadingTransfer, sourceKeyOf, type Transfer, type TransferState } from './transfer';

export const ARRIVAL_MINUTES = 10;

export interface Sighting {
  session: Session;
  arrival: Arrival;
}

type Judgement = Pick<Transfer, 'state' | 'reason'>;

/** A transfer's state, from what is known now. Only `verified` is final: a late verdict still counts. */
export function judgeTransfer(transfer: Transfer, sighting: Sighting | undefined, now: number): Judgement {
  const { ending, differences } = transfer;
  const verdict = sighting?.arrival.verdict;
  if (verdict) {
    const hasFailed = verdict.verified && sighting.arrival.sentinelRun === 'failed' && !transfer.isSentinelStale;
    const found = [
      differences?.length ? `At launch the workspace differed: ${listDifferences(differences)}.` : '',
      hasFailed ? 'The sentinel had passed in the source.' : '',
    ]
      .join(' ')
      .trim();
    if (verdict.verified && !found) return { state: 'verified', reason: null };
    const said = verdict.verified
      ? `The destination said ${VERIFIED}, which our own check overrules.`
      : `The destination reported: ${verdict.detail.replace(/\.$/, '') || 'no reason'}.`;
    return { state: 'regression', reason: `${said} ${found}`.trim() };
  }
  if (sighting) return withoutVerdict(transfer, sighting.session, now);
  if (ending) {
    const wasLaunched = transfer.state !== 'starting';
    const lost = `${ending.cause} No session with the packet was found.`;
    return {
      state: 'failed',
      reason: transfer.state === 'failed' ? transfer.reason : wasLaunched ? lost : ending.cause,
    };
  }
  const isOverdue = transfer.way !== 'copy' && !transfer.owner && now - transfer.startedAt > ARRIVAL_MINUTES * MINUTE;
  if (!isOverdue) return { state: transfer.state, reason: transfer.reason };
  return { state: 'silent', reason: `No session with the packet appeared within ${ARRIVAL_MINUTES} minutes.` };
}

function withoutVerdict({ ending }: Transfer, session: Session, now: number): Judgement {
  if (session.turns > HANDSHAKE_TURNS) {
    return { state: 'silent', reason: `The destination gave no verdict in its first ${HANDSHAKE_TURNS} turns.` };
  }
  if (session.activity === 'failed') {
    return {
      state: 'failed',
      reason: `The destination's turn ended in an error: ${session.error ?? 'no cause given'}`,
    };
  }
  if (ending) return { state: ending.isFault ? 'failed' : 'silent', reason: `${ending.cause} It gave no verdict.` };
  if ((session.activity === 'working' || session.isEndAssumed) && isLive(session, now))
    return { state: 'arrived', reason: null };
  const what = { working: 'fell silent', done: 'ended its turn', interrupted: 'was interrupted', closed: 'was closed' };
  return { state: 'silent', reason: `The destination ${what[session.activity]} without a verdict.` };
}

/** Whether a session is at a safe end of a turn, and ready and authorized to hand off by itself. */
export function isDueForHandoff({
  live,
  session,
  health,
}: {
  live: boolean;
  session: Session;
  health: Health;
}): boolean {
  // A destination that is thin at once would start an endless chain, with nobody there.
  const isUntouchedDestination = session.resumedHandoffId !== null && session.turns <= 1;
  const isReady = health.state === 'thin' && health.assessment.decision === 'handoff-ready';
  return live && session.activity === 'done' && isReady && !isUntouchedDestination;
}

export interface ChainedSession {
  key: string;
  agent: string | null;
  sessionId: string;
  /** Of the transfer that began it; null for the first session. */
  state: TransferState | null;
}

/** The sessions that one piece of work has passed through, before and after this one. */
export function chainThrough(transfers: Transfer[], sessionKey: string): ChainedSession[] {
  return linksThrough(transfers, sessionKey).flatMap((link, index): ChainedSession[] => {
    const { source, destination, agent, state } = link;
    const first = index === 0 &&
      source && { key: sourceKeyOf(link) ?? '', agent: source.agent, sessionId: source.sessionId, state: null };
    const next = destination && { key: destination.key, agent, sessionId: destination.sessionId, state };
    return [...(first ? [first] : []), ...(next ? [next] : [])];
  });
}

/** The transfers that lead to a session and on from it, in order. */
function linksThrough(transfers: Transfer[], sessionKey: string): Transfer[] {
  const links = transfers.filter(({ destination }) => destination);
  const follow = (from: (link: Transfer) => string | undefined, to: typeof from, seen: Transfer[]): Transfer[] => {
    const found: Transfer[] = [];
    for (let key: string | undefined = sessionKey; key !== undefined;) {
      const next = leadingTransfer(links.filter((link) => from(link) === key && ![...seen, ...found].includes(link)));
      if (next) found.push(next);
      key = next && to(next);
    }
    return found;
  };
  const destinationKeyOf = ({ destination }: Transfer): string | undefined => destination?.key;
  const earlier = follow(destinationKeyOf, sourceKeyOf, []).reverse();
  return [...earlier, ...follow(sourceKeyOf, destinationKeyOf, earlier)];
}
