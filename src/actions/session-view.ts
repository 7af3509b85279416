import { afterTurn, withUsersName } from '../canary/track';
import { type Health, judgeHealth } from '../health/health';
import type { Policy } from '../health/policy';
import { isLive } from '../health/running';
import type { Signal } from '../health/signal';
import type { Session } from '../session/session';
import { titleOf } from '../session/title';
import { entriesOf, readJournal } from '../storage/journal';
import type { Settings } from '../storage/setting-table';
import { samePath } from '../text/paths';
import { MINUTE } from '../text/time';
import { readAgentSetup } from '../tracking/agent-setup';
import type { TrackedSession } from '../tracking/tracked';
import { relatedCheckout } from '../workspace/root';
import { signalsOf } from './anchor/signals';
import { ENVIRONMENT_ENTRY, hasEnded, reportedLimit, sessionJournal } from './session-journal';

/** All that any surface shows about one session. Plain JSON, so that it can cross threads. */
export interface SessionView {
  key: string;
  id: string;
  file: string;
  agent: string;
  agentName: string;
  title: string;
  /** The workspace folder that it belongs to; null when the session's folder is not on this machine. */
  root: string | null;
  modifiedAt: number;
  live: boolean;
  session: Session;
  health: Health;
  /** Every signal, the dismissed and resolved ones too. */
  signals: Signal[];
  /** Faults that do not change the state, such as a journal from a newer version. */
  notices: string[];
}

export function viewSession(
  tracked: TrackedSession,
  root: string | null,
  settings: Settings,
  now = Date.now(),
): SessionView {
  const { key, id, file, agent, problem, modifiedAt } = tracked;
  const journal = readJournal(sessionJournal(key));
  const session = {
    ...tracked.session,
    canary: withUsersName(canaryOf(tracked.session, now), settings['canary.name']),
    ...(hasEnded(journal, tracked.session) && { hasEnded: true }),
  };
  const { setup, problems } = readAgentSetup(
    tracked,
    entriesOf(journal, ENVIRONMENT_ENTRY).at(-1)?.variables ?? process.env,
  );
  const signals = signalsOf(session, journal, root);
  const health = judgeHealth({
    session,
    windows: agent.windows,
    setup,
    policy: policyOf(settings),
    signals,
    reportedLimit: reportedLimit(journal, session),
    problem,
    now,
  });
  return {
    key,
    id,
    file,
    agent: agent.id,
    agentName: agent.name,
    title: titleOf(session) ?? id,
    root,
    modifiedAt,
    live: isLive(session, now),
    session,
    health,
    signals,
    notices: [...(journal.problem ? [journal.problem] : []), ...problems],
  };
}

/** A reply that may be the last is judged once nothing has followed it for a while: text in mid-turn needs no canary. */
function canaryOf({ canary, isEndAssumed, lastActivityAt, turns }: Session, now: number): Session['canary'] {
  return isEndAssumed && now - (lastActivityAt ?? 0) > 5 * MINUTE ? afterTurn(canary, turns, false) : canary;
}

/** Where a session works now: its own folder, or another worktree of the repository that it has gone on to. */
export function workplaceOf({ root, session }: SessionView): { checkout: string | null; cwd: string | null } {
  const latest = root && session.workedIn.map((folder) => relatedCheckout(root, folder)).findLast(Boolean);
  return !latest || samePath(latest, root) ? { checkout: root, cwd: session.cwd } : { checkout: latest, cwd: latest };
}

export function policyOf(settings: Settings): Policy {
  return {
    thresholds: {
      checkpointRatio: settings['thresholds.checkpointRatio'],
      handoffRatio: settings['thresholds.handoffRatio'],
      checkpointCompactions: settings['thresholds.checkpointCompactions'],
      handoffCompactions: settings['thresholds.handoffCompactions'],
      checkpointSignals: settings['thresholds.checkpointSignals'],
      handoffSignals: settings['thresholds.handoffSignals'],
    },
    zones: {
      policy: settings['zones.policy'],
      greenUpTo: settings['zones.greenUpTo'],
      yellowUpTo: settings['zones.yellowUpTo'],
    },
    contextLimit: settings.contextLimit || null,
    standingAuthorization: settings['handoff.standingAuthorization'],
  };
}
