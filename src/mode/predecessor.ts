// Finds the cleared or crashed session whose work a starting session should carry on.
import { AGENTS } from '../agents/list';
import { sessionExists, stampIfReadable } from '../agents/sessions';
import { entriesOf, readJournal, sessionJournal } from '../base/journal';
import { isRunning } from '../base/programs';
import { DAY, MINUTE } from '../base/time';
import { HANDOFF_ENTRY } from '../handoff/folder';
import { isLive } from '../health/health';
import { emptySession } from '../record/fold-state';
import { readSession } from '../record/read-session';
import { cutOffIn, type Session } from '../record/session';
import { readRecord } from '../record/stored-record';
import { transferAwayFrom } from '../transfer/journal';
import { readBudgetFor } from './hook-context';
import { modeSessions, recordResume, type ModeSession } from './journal';
import { openTasks, type SessionLog } from './session-log';
import { logOf } from './write-log';

const RESUMED_WITHIN = 7 * DAY;
const MOST_CONSIDERED = 8;
const READ_BUDGET_MS = 1000;

/** The session that is starting. */
interface Newcomer {
  root: string;
  key: string;
  /** Its agent's process, from `parentProcess`. */
  process: string;
  afterClear: boolean;
  now: number;
}

interface Predecessor {
  log: SessionLog;
  cause: 'cleared' | 'crashed';
  lastActivityAt: number;
}

interface Judged extends ModeSession {
  session: Session;
  isRead: boolean;
  fate: Fate;
  activeAt: number;
}

/** The unfinished work that a starting session should carry on, which from now on is its own. It can be asked twice. */
export function takeOverWork(newcomer: Newcomer): Predecessor | undefined {
  const { root } = newcomer;
  const judged = judgeEarlier(newcomer);
  const latest = latestOf(judged, newcomer);
  if (latest?.fate !== 'cleared' && latest?.fate !== 'crashed') return undefined;
  // Two clears in a row leave the work with the session before them.
  const origin = latest.session.turns > 0 ? latest : judged.find(({ key }) => key === latest.resumed?.from);
  if (!origin?.isRead || wasHandedOff(root, origin)) return undefined;
  const { key, transcript, session } = origin;
  if (transcript === undefined || !readRecord(transcript, READ_BUDGET_MS)) return undefined;
  const log = logOf(root, { key, file: transcript, session });
  if (!isUnfinished(log, session) || !claim(newcomer, origin, openTasks(log), judged)) return undefined;
  return { log, cause: latest.fate, lastActivityAt: origin.activeAt };
}

/** The first claim in the journal wins, unless its session went without a prompt, or the origin has worked on since. */
function claim({ root, key }: Newcomer, origin: Judged, tasks: string[], judged: Judged[]): boolean {
  const from = origin.key;
  recordResume(root, key, from, tasks);
  const gaveUp = judged.filter(({ fate, session }) => fate !== 'live' && session.turns === 0).map((each) => each.key);
  const claims = [...modeSessions(root).values()].flatMap(({ key: by, resumed }) => {
    const holds = resumed?.from === from && (by === key || (resumed.at >= origin.activeAt && !gaveUp.includes(by)));
    return holds ? [{ by, order: resumed.order }] : [];
  });
  const isFirst = claims.sort((one, other) => one.order - other.order)[0]?.by === key;
  if (!isFirst) recordResume(root, key, null, []);
  return isFirst;
}

/** After a clear, the session that was cleared. Otherwise the last one that is over: later work supersedes a crash. */
function latestOf(judged: Judged[], { afterClear, now }: Newcomer): Judged | undefined {
  const endedAt = ({ ended, activeAt }: Judged): number => Math.max(ended?.at ?? 0, activeAt);
  const latestFirst = judged.toSorted((one, other) => endedAt(other) - endedAt(one));
  const isFresh = (each: Judged): boolean => each.host?.isSure === true || now - endedAt(each) < 30 * MINUTE;
  const cleared = latestFirst.find((each) => each.fate === 'cleared' && isFresh(each));
  if (cleared ?? afterClear) return cleared;
  return latestFirst.find(({ fate, session }) => fate !== 'live' && session.turns > 0);
}

function judgeEarlier({ root, key, process, afterClear, now }: Newcomer): Judged[] {
  const recent = [...modeSessions(root).values()]
    .filter((known) => known.key !== key)
    .map((known) => ({ known, at: Math.max(known.at, writtenAt(known.transcript)) }))
    .filter(({ at }) => now - at < RESUMED_WITHIN)
    .sort((one, other) => other.at - one.at)
    .filter(({ known }, index) => index < MOST_CONSIDERED || known.host?.process === process)
    .slice(0, 2 * MOST_CONSIDERED);
  return recent.map(({ known, at }) => {
    const { transcript, host, ended } = known;
    const read = sessionAt(transcript, READ_BUDGET_MS);
    // One that cannot be read keeps its place, or an older session would be resumed in its stead.
    const session = read ?? { ...emptySession(), turns: 1, lastActivityAt: at };
    const endsUnmarked = AGENTS.some(({ id, hooks }) => hooks?.endsUnmarked && known.key.startsWith(`${id}:`));
    const sharesProcess = host?.process === process;
    const earlier = { session, isRunning: runs(host), sharesProcess, end: ended?.by, endsUnmarked };
    // It has only just started, and its process is not known yet.
    const isWaiting = session.turns === 0 && !ended && earlier.isRunning === undefined && now - known.at < MINUTE;
    const fate = isWaiting && !sharesProcess ? 'live' : fateOf(earlier, afterClear, now);
    return { ...known, session, isRead: read !== undefined, fate, activeAt: session.lastActivityAt ?? known.at };
  });
}

/** That a passing shell has gone says nothing of the agent. */
function runs(host: ModeSession['host']): boolean | undefined {
  const answer = host && isRunning(host.process);
  return answer === false && !host?.isSure ? undefined : answer;
}

function writtenAt(file: string | undefined): number {
  return (file !== undefined && stampIfReadable(file)?.modifiedAt) || 0;
}

/** Empty before the first prompt, and undefined when the transcript cannot be read to its end. */
export function sessionAt(transcript: string | undefined, budgetMs?: number): Session | undefined {
  if (transcript === undefined || !sessionExists(transcript)) return emptySession();
  try {
    const { session, problem, isBlank } = readSession(transcript, {
      budgetMs: budgetMs && readBudgetFor(transcript, budgetMs),
    });
    return problem === undefined || isBlank ? session : undefined;
  } catch {
    return undefined;
  }
}

function wasHandedOff(root: string, { key, session }: Judged): boolean {
  const handoffs = entriesOf(readJournal(sessionJournal(key)), HANDOFF_ENTRY);
  return transferAwayFrom(root, key) !== undefined || handoffs.some(({ turn }) => turn >= session.turns);
}

/** An earlier session of the workspace, as a session that is starting sees it. */
export interface Earlier {
  session: Session;
  /** Whether its agent's process still runs; undefined where that is not known. */
  isRunning: boolean | undefined;
  /** Its agent's process is the starting session's too. */
  sharesProcess: boolean;
  /** How its agent told a hook that it ended. */
  end: 'clear' | 'exit' | undefined;
  /** Its agent leaves no mark of an orderly end. */
  endsUnmarked: boolean;
}

type Fate = 'live' | 'cleared' | 'crashed' | 'over';

/** `afterClear` is the starting session's own word that it follows a clear. */
export function fateOf(earlier: Earlier, afterClear: boolean, now: number): Fate {
  const { session, isRunning, sharesProcess, end, endsUnmarked } = earlier;
  const hasEnded = end !== undefined || session.activity === 'closed';
  // An agent with no word for a clear closes one session and opens the next. One that hosts several leaves them open.
  if (sharesProcess && (hasEnded || afterClear)) return 'cleared';
  // Another window's clear is for that window to resume.
  if (end === 'clear') return isRunning === true ? 'live' : afterClear ? 'cleared' : 'over';
  const wasCutOff = cutOffIn(session) !== undefined;
  if (hasEnded) return wasCutOff ? 'crashed' : 'over';
  if (isRunning ?? isLive(session, now)) return 'live';
  return wasCutOff || (isRunning === false && !endsUnmarked) ? 'crashed' : 'over';
}

/** Open tasks, or else a last request that was never answered. Many models keep no task list. */
export function isUnfinished(log: SessionLog, { activity, turns, turnLog }: Session): boolean {
  if (openTasks(log).length > 0) return true;
  if (turns === 0 || activity === 'done') return false;
  return activity !== 'closed' || !turnLog.at(-1)?.hasReply;
}
