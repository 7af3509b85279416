import type { Health } from '../health/health';
import type { Session } from '../session/session';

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
