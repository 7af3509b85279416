import { SurfError } from '../../text/errors';
import { agentName } from '../../transfer/describe';
import { isUnderWay } from '../../transfer/transfer';
import { writeHandoff, type WrittenHandoff } from '../handoff/write';
import type { SessionView } from '../session-view';
import { transferAwayFrom } from './destination';
import { settleTransfers } from './settle';
import type { Start } from './start';

export type WrittenForTransfer = Extract<Start, { outcome: 'deferred' }> | ({ outcome: 'written' } & WrittenHandoff);

/** The first half of "Hand Off Now". Nothing is written while the source is busy, as it would be stale at once. */
export async function writeForTransfer(view: SessionView, root: string): Promise<WrittenForTransfer> {
  const { health, session, file } = view;
  if (health.state === 'unknown' && session.turns === 0) throw new SurfError(health.reasons.join(' '));
  const reasons = health.assessment.unsafeReasons;
  if (reasons.length > 0) return { outcome: 'deferred', reasons, transcript: file };
  await settleTransfers(view.root ?? root);
  const earlier = transferAwayFrom(view.root ?? root, view.key);
  if (earlier && isUnderWay(earlier)) {
    throw new SurfError(
      `This session is being handed off to ${agentName(earlier.agent)} already, with ${earlier.file}.`,
    );
  }
  return { outcome: 'written', ...(await writeHandoff({ view, root })) };
}
