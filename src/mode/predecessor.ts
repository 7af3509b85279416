// Finds the cleared or crashed session whose work a starting session should carry on.
import { sessionExists, stampIfReadable } from '../agents/sessions';
import { recitalOf } from '../anchor/reminder';
import { MINUTE } from '../base/time';
import { isReader } from '../commands/classify';
import { stepsOf } from '../commands/steps';
import { emptySession } from '../record/fold-state';
import { readSession } from '../record/read-session';
import { type Action, type Session, type SessionRecord } from '../record/session';
import { readRecord } from '../record/stored-record';
import { taskOf } from '../record/task';
import { requestLine } from '../rules/requests';
import {
  clearedAmong,
  endedAt,
  fateOf,
  hostRuns,
  lifeOf,
  RESUMED_WITHIN,
  type Earlier,
  type Newcomer,
} from '../transfer/fate';
import { hasHandoffSince } from '../transfer/journal';
import { readBudgetFor } from './hook-context';
import { modeSessions, recordResume, type ModeSession } from './journal';
import { CARRY_ON, openTasks, withoutTaskList, type SessionLog } from './session-log';
import { logOf } from './write-log';

const MOST_CONSIDERED = 8;
const READ_BUDGET_MS = 1000;
const LONGEST_JOB = 500;

interface Predecessor {
  log: SessionLog;
  /** What to do, and the job and the rules that held there. */
  notes: string[];
  cause: 'cleared' | 'crashed';
  lastActivityAt: number;
}

interface Judged extends ModeSession, Earlier {
  isRead: boolean;
}

/** The unfinished work that a starting session should carry on, which from now on is its own. It can be asked twice. */
export function takeOverWork(newcomer: Newcomer): Predecessor | undefined {
  const { root } = newcomer;
  const judged = judgeEarlier(newcomer);
  const latest = latestOf(judged, newcomer);
  if (latest?.fate !== 'cleared' && latest?.fate !== 'crashed') return undefined;
  // Two clears in a row leave the work with the session before them.
  const origin = latest.session.turns > 0 ? latest : judged.find(({ key }) => key === latest.resumed?.from);
  if (!origin?.isRead || hasHandoffSince({ ...origin, root })) return undefined;
  const { key, transcript, session } = origin;
  const record = transcript === undefined ? undefined : readRecord(transcript, READ_BUDGET_MS);
  if (transcript === undefined || !record) return undefined;
  const log = logOf(root, { key, file: transcript, session });
  const advice = openWorkIn(log, record);
  if (!advice || !claim(newcomer, origin, openTasks(log), judged)) return undefined;
  const recital = recitalOf({ root, file: transcript, session: record });
  const job = taskOf(record)?.text;
  const notes = [advice, job && job !== log.lastPrompt && `Its job: "${requestLine(job, LONGEST_JOB)}"`, recital];
  return { log, notes: notes.flatMap((note) => note || []), cause: latest.fate, lastActivityAt: origin.activeAt };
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
  const cleared = clearedAmong(judged, now);
  if (cleared ?? afterClear) return cleared;
  return judged
    .toSorted((one, other) => endedAt(other) - endedAt(one))
    .find(({ fate, session }) => fate !== 'live' && session.turns > 0);
}

function judgeEarlier(newcomer: Newcomer): Judged[] {
  const { root, key, process, now } = newcomer;
  const recent = [...modeSessions(root).values()]
    .filter((known) => known.key !== key)
    .map((known) => ({ known, at: Math.max(known.at, writtenAt(known.transcript)) }))
    .filter(({ at }) => now - at < RESUMED_WITHIN)
    .map(({ known, at }) => ({ known: { ...known, ...lifeOf(known.key) }, at }))
    .sort((one, other) => other.at - one.at)
    .filter(({ known }, index) => index < MOST_CONSIDERED || known.host?.process === process)
    .slice(0, 2 * MOST_CONSIDERED);
  return recent.map(({ known, at }) => {
    const read = sessionAt(known.transcript, READ_BUDGET_MS);
    // One that cannot be read keeps its place, or an older session would be resumed in its stead.
    const session = read ?? { ...emptySession(), turns: 1, lastActivityAt: at };
    // It has only just started, and its process is not known yet.
    const isWaiting = session.turns === 0 && !known.ended && hostRuns(known) === undefined && now - known.at < MINUTE;
    const fate = isWaiting && known.host?.process !== process ? 'live' : fateOf({ ...known, session }, newcomer);
    return { ...known, session, isRead: read !== undefined, fate, activeAt: session.lastActivityAt ?? known.at };
  });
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

/**
 * What to tell the session that takes this work over; undefined when it is finished. Many models keep no task list,
 * so without one the last reply has to show what is left.
 */
export function openWorkIn(log: SessionLog, record: SessionRecord): string | undefined {
  const { activity, turns, turnLog, actions, replies } = record;
  const isAnswered = turns === 0 || activity === 'done' || (activity === 'closed' && turnLog.at(-1)?.hasReply);
  if (openTasks(log).length > 0 || !isAnswered) return CARRY_ON;
  const isWork = ({ action }: Action): boolean => action.type === 'edit' || !stepsOf(action.command).every(isReader);
  return log.tasks.length === 0 && actions.some(isWork) ? withoutTaskList(replies.at(-1)?.text ?? '') : undefined;
}
