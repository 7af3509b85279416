// How an earlier session ended, as a session that is starting sees it: cleared, crashed, over, or not at all.
import * as v from 'valibot';
import { AGENTS } from '../agents/list';
import { appendEntry, entriesOf, entryKind, readJournal, sessionJournal } from '../base/journal';
import { isRunning, parentProcess } from '../base/programs';
import { DAY, MINUTE } from '../base/time';
import { isLive } from '../health/health';
import { recordedEnd } from '../health/session-view';
import { cutOffIn, type Session } from '../record/session';

/** The parent of a session's hooks. Only one that two calls had in common is sure to be the agent, and no passing shell. */
const HOST = entryKind('host', v.object({ process: v.string(), isSure: v.boolean() }));

/** Work that stopped longer ago is not offered to a new session. */
export const RESUMED_WITHIN = 7 * DAY;

/** What its hooks have recorded of a session's program. */
export interface Life {
  host?: { process: string; isSure: boolean };
  ended?: { by: 'clear' | 'exit' | 'crash'; at: number };
}

/** The session that is starting. */
export interface Newcomer {
  root: string;
  key: string;
  /** Its agent's process, from `parentProcess`. */
  process: string;
  /** Its agent says that it follows a clear. */
  afterClear: boolean;
  now: number;
}

export type Fate = 'live' | 'cleared' | 'crashed' | 'over';

export interface Earlier extends Life {
  key: string;
  session: Session;
  fate: Fate;
  activeAt: number;
}

export function lifeOf(key: string): Life {
  const journal = readJournal(sessionJournal(key));
  const [host, ended] = [entriesOf(journal, HOST).at(-1), recordedEnd(journal)];
  const by = ended?.isCleared ? 'clear' : ended?.isCrash ? 'crash' : 'exit';
  return { ...(host && { host }), ...(ended && { ended: { by, at: ended.at } }) };
}

export function recordHost(key: string, host: NonNullable<Life['host']>): void {
  appendEntry(sessionJournal(key), HOST, host);
}

/** Notes the process that runs this hook, where that is news. */
export function noteHost(key: string, isStart: boolean): void {
  const { host } = lifeOf(key);
  const process = parentProcess();
  const isSure = host?.process === process;
  // Where every call has another parent, only a start is worth recording.
  if (isSure ? !host.isSure : !host || host.isSure || isStart) recordHost(key, { process, isSure });
}

/** Whether its agent's process still runs; undefined where that is not known. A passing shell's end says nothing. */
export function hostRuns({ host }: Life): boolean | undefined {
  const answer = host && isRunning(host.process);
  return answer === false && !host?.isSure ? undefined : answer;
}

export function fateOf(earlier: Life & Pick<Earlier, 'key' | 'session'>, { process, afterClear, now }: Newcomer): Fate {
  const { key, session, host, ended } = earlier;
  const hasEnded = ended !== undefined || session.activity === 'closed';
  // An agent with no word for a clear closes one session and opens the next. One that hosts several leaves them open.
  if (host?.process === process && (hasEnded || afterClear)) return 'cleared';
  const runs = hostRuns(earlier);
  // Another window's clear is for that window to resume.
  if (ended?.by === 'clear') return runs === true ? 'live' : afterClear ? 'cleared' : 'over';
  const wasCutOff = cutOffIn(session) !== undefined;
  if (hasEnded) return wasCutOff || ended?.by === 'crash' ? 'crashed' : 'over';
  if (runs ?? isLive(session, now)) return 'live';
  const endsUnmarked = AGENTS.some(({ id, hooks }) => hooks?.endsUnmarked && key.startsWith(`${id}:`));
  return wasCutOff || (runs === false && !endsUnmarked) ? 'crashed' : 'over';
}

/** A server may report an exit long after the user has left the session, so only a clear's time counts. */
export function endedAt({ ended, activeAt }: Earlier): number {
  return Math.max(ended?.by === 'clear' ? ended.at : 0, activeAt);
}

/** The session that the newcomer's clear ended. Where the process is in doubt, only a recent one can be it. */
export function clearedAmong<One extends Earlier>(earlier: One[], now: number): One | undefined {
  const isFresh = (each: One): boolean => each.host?.isSure === true || now - endedAt(each) < 30 * MINUTE;
  const [latest, ...others] = earlier
    .filter((each) => each.fate === 'cleared' && isFresh(each))
    .sort((one, other) => endedAt(other) - endedAt(one));
  // Terminals that share one server mark no end, so of two that worked side by side either may have been cleared.
  const isOpen = ({ ended, session }: One): boolean => !ended && session.activity !== 'closed';
  const isBeside = (other: One): boolean => isOpen(other) && other.activeAt > (latest?.session.startedAt ?? Infinity);
  return latest && isOpen(latest) && others.some(isBeside) ? undefined : latest;
}
