import { isLive } from '../health/running';
import type { Session } from '../session/session';
import { MINUTE } from '../text/time';
import { type Arrival, HANDSHAKE_TURNS } from './arrival';
import { listDifferences } from './describe';
import type { Transfer } from './transfer';
import { VERIFIED } from './verdict';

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
