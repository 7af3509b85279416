// Which earlier session a fresh one takes over from: the one that was just cleared, or the one that "continue" means.
import { existsSync } from 'node:fs';
import { isInside } from '../base/paths';
import { DAY, MINUTE } from '../base/time';
import { realPath } from '../base/workspace';
import { describeHandoffs, type HandoffSummary } from '../handoff/load';
import { cutOffOf, recordPresence, type SessionView } from '../health/session-view';
import { workspaceSessions } from '../health/sessions';
import { activeAt } from '../health/status';
import { cutOffIn } from '../record/session';
import { clearedAmong, endedAt, fateOf, hostRuns, lifeOf, RESUMED_WITHIN, type Earlier, type Newcomer } from './fate';
import { readTransfers, transferAwayFrom } from './journal';

/** A turn that has been silent for this long, with no process known to run it, has most likely been cut off. */
const SILENCE = 2 * MINUTE;
const CLEARED = 'was cleared';

export interface EarlierWork extends Earlier {
  view: SessionView;
  /** Its newest pending handoff that was written on this machine. */
  handoff?: HandoffSummary;
}

export interface Candidate extends EarlierWork {
  /** What became of it, to follow "it" in a sentence. */
  ending: string;
  /** It may still be in use, so it is never taken unasked. */
  mayBeInUse?: true;
}

/** The handoff that the session just cleared had written. A clear after that one is a fresh start. */
export async function handoffBeforeClear(newcomer: Newcomer): Promise<HandoffSummary | undefined> {
  const { handoff, ended } = justCleared(await earlierWork(newcomer), newcomer) ?? {};
  if (!handoff || handoff.createdAt > (ended?.at ?? Infinity)) return undefined;
  const { transfers } = readTransfers(newcomer.root);
  const wasSent = transfers.some(({ handoffId, way }) => handoffId === handoff.id && way === 'hook');
  return wasSent ? undefined : handoff;
}

/** The sessions that a bare "continue" could mean, the latest first. */
export async function workToContinue(newcomer: Newcomer): Promise<Candidate[]> {
  const { root } = newcomer;
  const earlier = await earlierWork(newcomer);
  const cleared = justCleared(earlier, newcomer);
  const isFree = ({ key }: Earlier): boolean => !transferAwayFrom(root, key);
  if (cleared && isFree(cleared)) return [{ ...cleared, ending: CLEARED }];

  // In one terminal, each session is the end of the one before.
  const isFollowed = ({ host, handoff, activeAt, ending }: Candidate): boolean =>
    !handoff &&
    ending === CLEARED &&
    earlier.some((next) => host && next.host?.process === host.process && (next.session.startedAt ?? 0) > activeAt);
  const stopped = earlier
    .filter(isFree)
    .flatMap((each) => asCandidate(each, newcomer) ?? [])
    .filter((each) => !isFollowed(each));
  // Work that was left for other work, or long before the latest, is not what the user has in mind.
  const others = earlier.filter(({ key }) => stopped.every((each) => each.key !== key));
  const movedOnAt = Math.max(0, ...others.map(({ session }) => session.startedAt ?? 0));
  const latestAt = Math.max(...stopped.map(endedAt));
  const recent = stopped.filter(
    (each) => (each.handoff ?? endedAt(each) > movedOnAt) && latestAt - endedAt(each) < DAY,
  );
  const sure = recent.filter(({ mayBeInUse }) => !mayBeInUse);
  return sure.length > 0 ? sure : recent;
}

/** Where its agent told no hook of that end, it is recorded now, or the session would count as live for a while. */
function justCleared(earlier: EarlierWork[], { now }: Newcomer): EarlierWork | undefined {
  const cleared = clearedAmong(earlier, now);
  if (cleared?.view.live) recordPresence(cleared.key, true, cleared.session.turns, { isCleared: true });
  return cleared;
}

function asCandidate(work: EarlierWork, { process, now }: Newcomer): Candidate | undefined {
  const { view, session, fate, handoff, ended, host, activeAt } = work;
  const cutOff = cutOffOf(view);
  if (cutOff === 'limit') return { ...work, ending: 'reached a usage limit' };
  if (cutOff === 'error') return { ...work, ending: 'ended in an error' };
  if (fate === 'cleared' || ended?.by === 'clear') return { ...work, ending: CLEARED };
  if (fate === 'crashed') return { ...work, ending: 'was cut off' };
  if (fate === 'live' && cutOffIn(session)) {
    const isCutOff = hostRuns(work) === undefined && now - activeAt > SILENCE;
    return isCutOff
      ? { ...work, ending: 'was cut off' }
      : { ...work, ending: 'may still be working', mayBeInUse: true };
  }
  if (handoff) return { ...work, ending: 'wrote a handoff' };
  // Some agents open a new session and leave the last one open.
  return fate === 'live' && host?.process === process
    ? { ...work, ending: 'is still open', mayBeInUse: true }
    : undefined;
}

async function earlierWork(newcomer: Newcomer): Promise<EarlierWork[]> {
  const { root, key, now } = newcomer;
  const { views } = await workspaceSessions([root], { since: now - RESUMED_WITHIN });
  const handoffs = describeHandoffs(root).filter(({ writtenHere }) => writtenHere);
  return views
    .filter((view) => view.key !== key && view.session.turns > 0 && belongsTo(root, view))
    .map((view) => {
      const known = { key: view.key, session: view.session, ...lifeOf(view.key) };
      // A server that several terminals share outlives an exit, which is then no clear.
      const hasExited = known.ended !== undefined && known.ended.by !== 'clear' && !newcomer.afterClear;
      return {
        ...known,
        view,
        fate: fateOf(hasExited ? { ...known, host: undefined } : known, newcomer),
        activeAt: activeAt(view),
        handoff: handoffs.find(({ agent, sessionId }) => agent === view.agent && sessionId === view.id),
      };
    });
}

/** A workspace also lists the sessions of its worktrees. Those of a removed one that lay inside it look like its own. */
function belongsTo(root: string, { root: own, session: { cwd } }: SessionView): boolean {
  return own === root && (cwd === null || existsSync(cwd) || !isInside(root, realPath(cwd)));
}
