// Joins a session's summary with its journal and the settings. Every surface shows this view, so all agree.
import * as v from 'valibot';
import type { AgentSetup } from '../agents/agent';
import { agentById } from '../agents/list';
import { describeError } from '../base/errors';
import { readTextIfPresent } from '../base/files';
import { appendEntry, entriesOf, entryKind, readJournal, sessionJournal, type Journal } from '../base/journal';
import type { JsonObject } from '../base/json';
import { collectOutbox } from '../base/outbox';
import { samePath } from '../base/paths';
import { parseJsonc, type Settings } from '../base/settings';
import { MINUTE, SECOND } from '../base/time';
import { relatedCheckout } from '../base/workspace';
import { afterTurn, withUsersName } from '../record/canary';
import type { TrackedSession } from '../record/read-session';
import { receivedBy, withPacket } from '../record/received';
import { cutOffIn, type Session, type SessionRecord } from '../record/session';
import { titleOf, type Said } from '../record/task';
import { isLive, judgeHealth, type Health, type Policy } from './health';
import type { Signal } from './signal-kinds';
import { signalsOf } from './signals';
import { atUsageLimit } from './usage-limit';

/** All that any surface shows about one session. Plain JSON, so that it can cross threads. */
export interface SessionView {
  key: string;
  id: string;
  file: string;
  agent: string;
  agentName: string;
  title: string;
  /** The job in hand, where the user has set it. */
  chosenTask?: Said;
  /** The workspace folder that it belongs to; null when the session's folder is not on this machine. */
  root: string | null;
  modifiedAt: number;
  live: boolean;
  /** The name of the agent in which a fresh session has taken its work over, while nothing more was asked of this one. */
  continuedIn?: string;
  /** The session that last took its work over, whatever was asked of this one since. */
  successorKey?: string;
  /** Its program was seen to fail, and had not said goodbye. */
  hasCrashed?: true;
  /** Only the context figure is known so far. The state is `unknown`, and the counts say nothing. */
  isTailOnly?: true;
  session: Session;
  health: Health;
  /** Every signal, the dismissed and resolved ones too. */
  signals: Signal[];
  /** Faults that do not change the state, such as a journal from a newer version. */
  notices: string[];
}

/** A view whose session is its whole record. */
export type RecordView = SessionView & { session: SessionRecord };

export function viewSession(
  tracked: TrackedSession,
  root: string | null,
  settings: Settings,
  now = Date.now(),
): SessionView {
  const { key, id, file, agent, problem, modifiedAt } = tracked;
  if (root !== null) collectOutbox(root, key);
  const journal = readJournal(sessionJournal(key));
  const received = receivedBy(key);
  const session = {
    ...tracked.session,
    ...(received && { resumedHandoffId: received.handoffId }),
    canary: withUsersName(canaryOf(tracked.session, now), settings['canary.name']),
    ...(hasEnded(journal, tracked.session) && { hasEnded: true }),
  };
  const { setup, problems } = readAgentSetup(
    tracked,
    entriesOf(journal, ENVIRONMENT_ENTRY).at(-1)?.variables ?? process.env,
  );
  const signals = signalsOf({ session, file, root }, journal);
  const chosenTask = chosenTaskIn(journal);
  const gauged = judgeHealth({
    session,
    windows: agent.windows,
    setup,
    policy: policyOf(settings),
    signals,
    reportedLimit: reportedLimit(journal, session),
    problem,
    now,
  });
  const limit = !problem && session.usageLimit;
  const health = limit ? atUsageLimit(gauged, { id, agent: agent.id, limit }, settings, now) : gauged;
  const successor = entriesOf(journal, SUCCESSOR).at(-1);
  const continuedIn = successor?.turn === session.turns ? successor.agentName : undefined;
  if (continuedIn) health.nextStep = `Its work has gone on in a session of ${continuedIn}.`;
  return {
    key,
    id,
    file,
    agent: agent.id,
    agentName: agent.name,
    title: titleOf({ ...session, prompts: withPacket(session.prompts, received) }, chosenTask) ?? id,
    ...(chosenTask && { chosenTask }),
    root,
    modifiedAt,
    live: isLive(session, now),
    ...(continuedIn && { continuedIn }),
    ...(successor?.key && { successorKey: successor.key }),
    ...(session.hasEnded && recordedEnd(journal)?.isCrash && { hasCrashed: true }),
    ...(tracked.isTailOnly && { isTailOnly: true }),
    session,
    health: tracked.isTailOnly
      ? { ...health, nextStep: 'Wait until the rest has been read. surf status reads it.' }
      : health,
    signals,
    notices: [...(journal.problem ? [journal.problem] : []), ...problems],
  };
}

/** The session's work, as it stood in that turn, has verifiably arrived elsewhere. */
const SUCCESSOR = entryKind(
  'successor',
  v.object({ turn: v.number(), agentName: v.string(), key: v.optional(v.string()) }),
);

export function recordSuccessor(key: string, successor: v.InferOutput<typeof SUCCESSOR.schema>): void {
  appendEntry(sessionJournal(key), SUCCESSOR, successor);
}

/** The task that the user set, or null to follow the session again. */
export const TASK_CHOICE = entryKind('task-choice', v.object({ text: v.nullable(v.string()), turn: v.number() }));

function chosenTaskIn(journal: Journal): Said | undefined {
  const choice = entriesOf(journal, TASK_CHOICE).at(-1);
  return choice?.text ? { turn: choice.turn, text: choice.text } : undefined;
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

/** A live session in mid-turn is at work, and has not stopped. */
export function cutOffOf({ session, live }: SessionView): ReturnType<typeof cutOffIn> {
  const cutOff = cutOffIn(session);
  return cutOff === 'mid-turn' && live ? undefined : cutOff;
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

/** The window that the agent told a hook, and the session's model (`Session.model`) at that time. */
export const WINDOW_ENTRY = entryKind('window', v.object({ limit: v.number(), model: v.nullable(v.string()) }));

/** A report holds until the session changes its model. */
export function reportedLimit(journal: Journal, session: Session): number | undefined {
  const report = entriesOf(journal, WINDOW_ENTRY).at(-1);
  return report && (report.model === null || report.model === session.model) ? report.limit : undefined;
}

/** The agent's variables that move its window, as a hook inherited them. */
const ENVIRONMENT_ENTRY = entryKind('environment', v.object({ variables: v.record(v.string(), v.string()) }));

/** Notes what only a process that the agent starts gets to know: the window, and the agent's environment. */
export function recordSetup(
  key: string,
  agent: string,
  { window: limit, model }: { window: number | undefined; model: string | null },
): void {
  const id = sessionJournal(key);
  const journal = readJournal(id);
  const known = entriesOf(journal, WINDOW_ENTRY).at(-1);
  if (limit && limit > 0 && (known?.limit !== limit || known.model !== model))
    appendEntry(id, WINDOW_ENTRY, { limit, model });
  const wanted = agentById(agent)?.windows.variables;
  const names = Object.keys(process.env).filter((name) => wanted?.test(name));
  const variables = Object.fromEntries(names.sort().map((name) => [name, process.env[name] ?? '']));
  const before = entriesOf(journal, ENVIRONMENT_ENTRY).at(-1)?.variables ?? {};
  if (JSON.stringify(variables) !== JSON.stringify(before)) appendEntry(id, ENVIRONMENT_ENTRY, { variables });
}

/** The session's program has ended after so many turns, or has been started again. */
const PRESENCE_ENTRY = entryKind(
  'presence',
  v.object({
    hasEnded: v.boolean(),
    turns: v.nullable(v.number()),
    isCleared: v.optional(v.boolean()),
    isCrash: v.optional(v.boolean()),
  }),
);
/** A client may write its last records just after it has said goodbye. */
const LAST_WRITES = 5 * SECOND;

type Manner = Pick<v.InferOutput<typeof PRESENCE_ENTRY.schema>, 'isCleared' | 'isCrash'>;

export function recordPresence(key: string, hasEnded: boolean, turns: number | null, manner?: Manner): void {
  appendEntry(sessionJournal(key), PRESENCE_ENTRY, { hasEnded, turns, ...manner });
}

/** Defined when the last word on the session's program is that it ended. */
export function recordedEnd(journal: Journal): (Manner & { at: number; turns: number | null }) | undefined {
  const last = entriesOf(journal, PRESENCE_ENTRY).at(-1);
  return last?.hasEnded ? last : undefined;
}

/** An end holds until the transcript goes on. */
export function hasEnded(journal: Journal, { turns, lastActivityAt }: Session): boolean {
  const end = recordedEnd(journal);
  return end !== undefined && turns <= (end.turns ?? turns) && (lastActivityAt ?? 0) <= end.at + LAST_WRITES;
}

/**
 * The agent's own settings that move its window. A transcript that lies in no home of the agent's came from
 * elsewhere, and has none. `env` is the agent's environment.
 */
function readAgentSetup(
  { agent, file, session }: TrackedSession,
  env: Record<string, string | undefined>,
): { setup: AgentSetup; problems: string[] } {
  const problems: string[] = [];
  const home = agent.loader.homeOf(file);
  if (home === undefined || !agent.windows.readSetup) return { setup: {}, problems };
  const text = (path: string): string | undefined => {
    try {
      return readTextIfPresent(path);
    } catch (error) {
      problems.push(`${describeError(error)} The context figure goes without these settings.`);
      return undefined;
    }
  };
  const onFault = (path: string): void =>
    void problems.push(`${path} does not parse. The context figure goes without it.`);
  const json = (path: string): JsonObject => {
    const { values, fault } = parseJsonc(text(path) ?? '');
    if (fault) onFault(path);
    return values;
  };
  return {
    setup: agent.windows.readSetup({ home, cwd: session.cwd, model: session.model, env, text, json, onFault }),
    problems,
  };
}
