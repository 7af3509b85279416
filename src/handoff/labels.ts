import { inlineCode, oneLine } from '../base/text';
import { bare, fieldValue } from './entries';
import type { Entry, Parts } from './model';

// The words that lead an entry say whose it is, so that a handoff means the same after a user has edited it.

export const TASK = 'Task';
export const EXIT_REASON = 'Exit reason';
export const SENTINEL_CHECK = 'Check';
export const STALE_SENTINEL = 'code changed afterwards, so a failure may be unfinished work';
export const FILES_EDITED = 'Files edited';
export const LAST_REPLY = "Agent's last reply";
export const READ_AFRESH = 'to be read afresh';
export const USERS_CRITERION = 'From the user';
export const EARLIER_PLAN = 'Earlier plan';
export const CORRECTED = 'partly revised in turn';
export const MID_TURN = 'in mid-turn';
/** A remark in a last turn that has no final reply. */
export const AT_WORK = 'while at work';

export function isUsers({ lead }: Entry): boolean {
  return /^User\b/.test(bare(lead));
}

/** What the agent said, as opposed to a question that the user answered. */
export function isAgents({ lead, quote }: Entry): boolean {
  return quote !== undefined && /^(?:UNVERIFIED — )?Agent(?! asked)\b/.test(bare(lead));
}

export function turnOf({ lead }: Entry): number | undefined {
  const turn = /\bturn (\d{1,7})\b/.exec(lead)?.[1];
  return turn === undefined ? undefined : Number(turn);
}

export function markOf(lead: string): 'VERIFIED' | 'UNVERIFIED' | undefined {
  const mark = /^[`_[]{0,2}(un)?verified\b(?! (?:that|the|by|with|it|in|on)\b)/i.exec(bare(lead));
  return mark ? (mark[1] ? 'UNVERIFIED' : 'VERIFIED') : undefined;
}

/** Someone's few words, for use inside a lead. */
export function inQuotes(text: string): string {
  return `“${oneLine(text).replace(/[“”]/g, '"')}”`;
}

export function unquoted(text: string): string {
  return text.replace(/^“(.*)”$/, '$1');
}

/** A path or a command, for use inside a lead. */
export function code(text: string): string {
  return inlineCode(text.replace(/\s*\n\s*/g, ' ').trim());
}

/** The task in one line. */
export function goalOf({ info, request }: Parts): string {
  const [first] = request;
  const goal = fieldValue([...info, ...request], TASK) ?? first?.quote ?? bare(first?.lead ?? '');
  return unquoted(oneLine(goal.slice(0, 1000)));
}

/** The commands of the sentinel: bullets that hold nothing but one piece of code, and the lines of a fence. */
export function sentinelCommands({ sentinel }: Parts): string[] {
  return sentinel.flatMap(({ lead, document }) => {
    if (document !== undefined) return document.split('\n').filter((line) => /^\s*[^\s#]/.test(line));
    const command = /^(?:[-*+]|\d+\.) ?(?:(?:Check|Run):? )?(`+)(?!`)(.{1,2000}?)\1(?!`)/i.exec(lead)?.[2]?.trim();
    return command ? [command] : [];
  });
}

/** The sentinel was last seen to pass on earlier code, so its failure proves no regression. */
export function isSentinelStale({ sentinel }: Parts): boolean {
  return sentinel.some(({ lead }) => lead.includes(STALE_SENTINEL));
}

export function isFileList({ lead }: Entry): boolean {
  return bare(lead).startsWith(FILES_EDITED);
}

export function editedFilesIn({ completed }: Parts): string[] {
  return completed
    .filter(isFileList)
    .flatMap(({ lead }) => [...lead.matchAll(/`([^`]+)`/g)].map(([, path = '']) => path));
}
