// What the editor says about a transfer, to somebody who has read no manual. Records, JSON and the command line keep their terms.
import { agentById } from '../agents/list';
import { SurfError } from '../base/errors';
import { baseName } from '../base/paths';
import { clip } from '../base/text';
import { agentName, launchWarning } from './describe';
import { CANCELLED, type Transfer, type TransferState } from './transfer';

type Rewording = [pattern: RegExp | string, replacement: string];

const STOP_WAITING = 'first choose "Stop Waiting for Fresh Session" on its row.';

/** Sentences that are said differently as a whole. */
const SENTENCES: Rewording[] = [
  [/^The destination reported: no reason\./, 'It gave no reason.'],
  [/^The destination reported: (.*?)\.(?= At launch the workspace differed: |$)/, 'It said: “$1”.'],
  [/^The destination said HANDOFF VERIFIED, which our own check overrules\./, 'It overlooked that.'],
  [/ ?The sentinel had passed in the source\.$/, ''],
  [/^HANDOFF (?:NEEDS COMPATIBLE WORKSPACE|MOBILE VISIBILITY UNVERIFIED)\. ?/, ''],
  [/ is consumed\. To send it again.*/, ' has been used already. To send it again, first mark it as waiting.'],
  [/^(This handoff was already started[^(.]*?)(?: \(.*\))?\. To start.*/, `$1. To start it again, ${STOP_WAITING}`],
  [/^A transfer of (.*) is under way\..*/, `A fresh session is checking $1. To delete it, ${STOP_WAITING}`],
  [/^No transfer of (.*) is under way\./, 'No fresh session is awaited for $1.'],
  [/^The packet of /, 'The text to send for '],
  [/\bPending:$/m, 'Waiting:'],
  [CANCELLED, 'You stopped waiting for it.'],
];

/** Our own phrases. They are long enough that no file's name holds one. */
const PHRASES: Rewording[] = [
  [/\b([Tt]he) destination\b/g, '$1 fresh session'],
  [/\b([Tt]he) source(?: session| thread)?\b/g, '$1 old session'],
  [/(?<=handoff is (?:still )?)pending/g, 'waiting'],
  ['gave no verdict', 'did not confirm the handoff'],
  ['without a verdict', 'without confirming the handoff'],
  ['session with the packet', 'session with the handoff'],
  ['At launch the', 'When it started, the'],
  ['the backup packet is not in place', "the handoff's backup is gone"],
  [', and that was not waived', ''],
  ['did not read back as', 'is not listed as'],
  ['unfinished Goal', 'unfinished Codex goal'],
  ["handoff's sentinel as it now stands", "handoff's check commands as they now stand"],
  ['Mark it as consumed', 'Mark it as used'],
  [' (--plain)', ''],
];

const RESULTS: Record<TransferState, string> = {
  copied: 'Copied, not pasted',
  starting: 'Starting',
  started: 'Starting',
  arrived: 'Being checked',
  verified: 'Taken over',
  regression: 'Workspace differs',
  silent: 'Not confirmed',
  failed: 'Start failed',
};

/** A sentence of ours from a record, an error or a comparison. What it quotes stays as it was said. */
export function inPlainWords(text: string): string {
  const reword = (part: string, table: Rewording[]): string =>
    table.reduce((result, [pattern, replacement]) => result.replace(pattern, replacement), part);
  return reword(text, SENTENCES)
    .split(/(“.*”|"[^"]*")/)
    .map((part, index) => (index % 2 === 1 ? part : reword(part, PHRASES)))
    .join('');
}

/** With a `name` from `quotedName`, the error says which handoff or session "this" is. */
export function throwInPlainWords(error: unknown, name?: string): never {
  if (!(error instanceof SurfError)) throw error;
  const named = (whole: string, what: string): string =>
    name === undefined ? whole : `The ${what}${what === 'handoff' ? ' of' : ''} ${name}`;
  throw new SurfError(inPlainWords(error.message).replace(/^This (handoff|session)/, named), { cause: error });
}

/** How it stands, in the few words that lead a row. */
export function resultOf(transfer: Transfer): string {
  if (isCancelled(transfer)) return 'Cancelled';
  if (awaitsFirstPrompt(transfer)) return 'Needs a prompt';
  return hasFailedCheck(transfer) ? 'Check failed' : RESULTS[transfer.state];
}

export function isCancelled({ state, ending }: Transfer): boolean {
  return state === 'failed' && ending?.cause === CANCELLED;
}

/** The hook has given it to a cleared session, in which nobody has typed yet. */
export function awaitsFirstPrompt({ state, way }: Transfer): boolean {
  return state === 'copied' && way === 'hook';
}

function hasFailedCheck({ state, sentinelRun, differences }: Transfer): boolean {
  return state === 'regression' && sentinelRun === 'failed' && !differences?.length;
}

/** Only an agent with threads can archive one. */
export function canArchive({ state, source, archival }: Transfer): boolean {
  const hasThreads = agentById(source?.agent)?.launch?.threads !== undefined;
  return state === 'verified' && hasThreads && archival?.lifecycle !== 'SOURCE_ARCHIVED_CONFIRMED';
}

/** A session's title or a handoff's task, as a message names it. */
export function quotedName(name: string): string {
  return `"${clip(name, 50)}"`;
}

/** What happened, why, and what to do. `name` is from `quotedName`. */
export function storyOf(transfer: Transfer, name: string): string[] {
  const { state, agent, reason, way } = transfer;
  const fresh = `fresh ${agent === null ? '' : `${agentName(agent)} `}session`;
  const why = reason === null ? [] : [inPlainWords(reason)];
  switch (state) {
    case 'copied':
      return awaitsFirstPrompt(transfer)
        ? [`The handoff of ${name} waits in the cleared session.`, 'Tell the agent there to go on.']
        : [`The handoff of ${name} has not reached a session yet.`, 'Paste it into a fresh one in the same folder.'];
    case 'starting':
    case 'started':
      return way === 'panel'
        ? [`The handoff of ${name} is filled in for a ${fresh}.`, 'Send it there.']
        : [`A ${fresh} is starting with the handoff of ${name}.`, 'Answer any question that it asks.'];
    case 'arrived':
      return [`A ${fresh} is checking the handoff of ${name} against the workspace.`];
    case 'verified':
      return [`A ${fresh} checked the handoff of ${name} and took over.`, ...doubtsOf(transfer), ...closing(transfer)];
    case 'regression': {
      const cause = hasFailedCheck(transfer)
        ? "the handoff's check command fails there"
        : 'the workspace no longer matches the handoff';
      return [`The ${fresh} could not take over ${name}: ${cause}.`, ...why];
    }
    case 'silent':
      return [`It is not known whether a ${fresh} took over ${name}.`, ...why, 'Look at it, or start again.'];
    case 'failed':
      return isCancelled(transfer)
        ? [`You stopped waiting for a ${fresh} to take over ${name}.`]
        : [`The ${fresh} for ${name} failed.`, ...why];
  }
}

function doubtsOf({ sentinelRun, differences, editedBeforeVerdict }: Transfer): string[] {
  return [
    sentinelRun === 'not-run' && "It did not run the handoff's check command.",
    sentinelRun === 'unknown' && "The result of the handoff's check command is not recorded.",
    sentinelRun === 'failed' && "The handoff's check command fails, and had last passed on older code.",
    differences === null && 'Context Surf could not compare the workspace itself.',
    editedBeforeVerdict && 'It edited files before it had checked.',
  ].filter((doubt) => typeof doubt === 'string');
}

function closing(transfer: Transfer): string[] {
  const { source, archival } = transfer;
  if (archival?.lifecycle === 'SOURCE_ARCHIVED_CONFIRMED') return ['Go on there. The old session is archived.'];
  if (archival && canArchive(transfer)) return ['Go on there.', ...archival.notes.map(inPlainWords).filter(Boolean)];
  return [source ? 'Go on there, and close the old session.' : 'Go on there.'];
}

/** What the user should hear at the start. */
export function warningsOf(transfer: Transfer): string[] {
  const unlisted = `${agentName(transfer.agent)} did not confirm the fresh session's title and pin, so it may be hard to find later.`;
  return [...launchWarning(transfer).map(inPlainWords), ...(transfer.thread?.doubts.length ? [unlisted] : [])];
}

export function laterEditsWarning({ sourceEdits }: Transfer, name: string): string {
  return `The old session ${name} edited ${sourceEdits.map(baseName).join(', ')} after it was handed off. Close it, or the two sessions may overwrite each other's work.`;
}
