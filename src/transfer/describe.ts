// What the command line and agents read about a transfer. The editor's words are in plain-words.ts.
import { agentById } from '../agents/list';
import { baseName } from '../base/paths';
import type { Changes } from '../handoff/compare';
import {
  REGRESSION,
  VERIFIED,
  type GoalStatus,
  type SentinelRun,
  type ThreadFacts,
  type Transfer,
  type TransferState,
} from './transfer';

export const VISIBILITY_UNVERIFIED = 'HANDOFF MOBILE VISIBILITY UNVERIFIED';

export const STATE_WORDS: Record<TransferState, string> = {
  copied: 'copied, not started',
  starting: 'starting',
  started: 'waiting for the destination',
  arrived: 'arrived, no verdict yet',
  verified: VERIFIED,
  regression: REGRESSION,
  silent: 'no verdict',
  failed: 'failed',
};

const SENTINEL_WORDS: Record<SentinelRun, string> = {
  none: 'The sentinel has no command to run.',
  ran: 'The destination ran the sentinel.',
  failed: 'The destination ran the sentinel, and it failed.',
  unknown: 'The destination called the sentinel, but its transcript has no result.',
  'not-run': 'The destination did not run the sentinel.',
};

export function agentName(id: string | null | undefined): string {
  return agentById(id)?.name ?? 'another agent';
}

/** `Claude Code → Codex`. */
export function routeOf({ source, agent }: Transfer): string {
  return `${source ? agentName(source.agent) : 'File'} → ${agentName(agent)}`;
}

/** What there is to say about a transfer's outcome, a sentence or two each. */
function outcomeNotes(transfer: Transfer): string[] {
  const { state, reason, sentinelRun, differences, editedBeforeVerdict } = transfer;
  return [
    reason,
    sentinelRun && SENTINEL_WORDS[sentinelRun],
    state === 'verified' && differences === null && 'Context Surf could not compare the identity itself.',
    editedBeforeVerdict && 'The destination edited files before its verdict.',
  ].filter((note) => typeof note === 'string');
}

/** The outcome, and all else that is known. */
export function transferNotes(transfer: Transfer): string[] {
  const { thread, goalStatus, archival, sourceEdits, backup } = transfer;
  return [
    ...outcomeNotes(transfer),
    sourceEdits.length > 0 && sourceEditWarning(sourceEdits),
    thread && describeThread(thread),
    goalStatus !== 'unknown' && `The source's Goal status was ${goalStatus}.`,
    archival && [`${archival.lifecycle}.`, ...archival.notes].join(' '),
    backup && `Backup: ${backup}`,
  ].filter((note) => typeof note === 'string');
}

function describeThread({ id, title, pinned, hostName, doubts }: ThreadFacts): string {
  const known = `Thread ${id ?? 'id unknown'}, ${title === null ? 'title unconfirmed' : `titled "${title}"`}, ${pinned ? 'pinned' : 'pin unconfirmed'}, on ${hostName} (host name).`;
  return doubts.length === 0 ? known : [`${VISIBILITY_UNVERIFIED}.`, known, ...doubts].join(' ');
}

export function sourceEditWarning(files: string[]): string {
  return `The source went on editing after it was handed off (${files.map(baseName).join(', ')}). Two sessions may now overwrite each other's work.`;
}

/** What the user should hear at once, before the destination has answered. */
export function launchWarning({ goalStatus }: Transfer): string[] {
  return goalStatus === 'active' ? goalWarning(goalStatus) : [];
}

/** What to tell and ask before a handoff is brought up to date. */
export function describeChanges({ moved, lost }: Changes): { headline: string; lines: string[] } {
  const headline =
    lost.length > 0
      ? `${REGRESSION}: work that the handoff recorded is gone.`
      : 'Things have moved on since the handoff was written.';
  return { headline, lines: [...lost, ...moved] };
}

/** For a source that stays active. */
export function goalWarning(status: GoalStatus): string[] {
  if (status === 'none' || status === 'complete') return [];
  if (status === 'unknown') return ['An unfinished Goal, if it has one, may resume there by itself.'];
  const risk = status === 'active' ? 'may resume there by itself until you pause it' : 'may be resumed there';
  return [`The source has an unfinished Goal (${status}), which ${risk}.`];
}

export function listDifferences(differences: string[]): string {
  const more = differences.length > 5 ? [`${differences.length - 5} more`] : [];
  return [...differences.slice(0, 5), ...more].join('; ');
}
