// What a session is told when it starts.
import * as v from 'valibot';
import type { StartCause } from '../../agents/hook-dialect';
import { appendEntry, entriesOf, entryKind, readJournal, sessionJournal, workspaceJournal } from '../../base/journal';
import { baseName, displayPath } from '../../base/paths';
import { counted } from '../../base/text';
import { describeAge } from '../../base/time';
import { pendingHandoffs, WRITTEN_ENTRY, type HandoffFile } from '../../handoff/folder';
import { formerWorktreeOf } from '../../handoff/worktrees';
import { BEGAN_BY_CLEAR, isFirstToSay, type HookContext } from '../../mode/hook-context';
import { isInMode, textForStart } from '../../mode/in-hook';
import { handoffIdIn, ownFilesIn } from '../../rules/sentences';
import { handoffReceivedBy, readTransfers } from '../../transfer/journal';
import { isUnderWay, REGRESSION, VERIFIED, type Transfer } from '../../transfer/transfer';
import { pinnedRules } from './keep-list';

/** A session's start whose greeting waits for the first prompt. */
const PUT_OFF = entryKind('greeting-put-off', v.object({ cause: v.picklist(['clear', 'resume', 'other']) }));

const HOW_TO_ARRIVE =
  'read the handoff and check it against the workspace (surf handoff verify FILE). ' +
  `Before you change anything, say ${VERIFIED}, or ${REGRESSION} with what differs, on a line of its own.`;

/** What a session is told when it starts or has compacted: the pinned rules, and pending handoffs or Context Mode's text. */
export function greeting(hook: HookContext, cause: StartCause | undefined, hasCompacted: boolean): string | undefined {
  const handshake = handshakeForNamedFile(hook);
  if (cause === undefined) return hasCompacted ? afterCompaction(hook) : handshake;
  const { others, isDestination } = pendingFor(hook);
  const resumes = others.length === 0 && !isDestination;
  const work = resumes ? resumeText(hook, cause) : others.length > 0 && announcementText(others, hook);
  // A session that is opened again still has its history.
  const pinned = cause !== 'resume' && pinnedRules(hook.root, `${work || ''}\n${hook.call.prompt ?? ''}`);
  const turns = cause === 'resume' ? hook.view?.session.turns : 0;
  const text = [pinned, work].filter(Boolean).join('\n\n');
  const isFirst = text !== '' && isFirstToSay(hook, 'greeting', cause, turns, others[0]?.name);
  return [isFirst && text, handshake].filter(Boolean).join('\n\n');
}

/** A packet brings its own handshake, but a handoff file has none. */
function handshakeForNamedFile(hook: HookContext): string | undefined {
  const { call, root, view } = hook;
  const prompt = call.heard && (view?.session.turns ?? 0) <= 1 ? (call.prompt ?? '') : '';
  const names = handoffIdIn(prompt) ? [] : ownFilesIn(prompt);
  const isNamed = root !== null && names.length > 0 && pendingHandoffs(root).some(({ name }) => names.includes(name));
  return isNamed && isFirstToSay(hook, 'handshake')
    ? `Context Surf: to take that work over, ${HOW_TO_ARRIVE}`
    : undefined;
}

function resumeText(hook: HookContext, after: StartCause | 'compaction'): string | undefined {
  return isInMode(hook) ? textForStart(hook, after) : undefined;
}

/** Handoffs are announced again only where they displace a resume text. */
function afterCompaction(hook: HookContext): string | undefined {
  const text = resumeText(hook, 'compaction');
  const others = text ? pendingFor(hook).others : [];
  return others.length > 0 ? announcementText(others, hook) : text;
}

/** Defined when this call is the one to greet the session. */
export function causeOfStart(hook: HookContext): StartCause | undefined {
  const { call, key, dialect } = hook;
  if (call.event === 'session-start') {
    if (call.cause === 'clear') isFirstToSay(hook, BEGAN_BY_CLEAR);
    if (call.heard && (call.prompt !== null || !awaitsDestination(hook))) return call.cause;
    appendEntry(sessionJournal(key), PUT_OFF, { cause: call.cause });
  }
  if (call.event !== (dialect.greetsAt ?? 'prompt')) return undefined;
  const start = entriesOf(readJournal(sessionJournal(key)), PUT_OFF).at(-1);
  return start && isFirstToSay(hook, 'put-off', start.at) ? start.cause : undefined;
}

const MOST_LISTED = 5;

export interface Pending {
  /** The pending handoffs, without the one that this session is taking over. */
  others: HandoffFile[];
  isDestination: boolean;
}

function pendingFor({ call, key, root, view }: HookContext): Pending {
  if (root === null) return { others: [], isDestination: false };
  const prompts = [call.prompt, view?.session.prompts[0]?.text].filter((text) => typeof text === 'string');
  const id = handoffIdIn(call.prompt ?? '') ?? handoffReceivedBy(root, { key, session: view?.session });
  const pending = pendingHandoffs(root);
  const ownName = id === undefined ? undefined : nameOfHandoff(root, id);
  const others = pending.filter(({ name }) => name !== ownName && !prompts.some((prompt) => prompt.includes(name)));
  const isMatched = ownName !== undefined || others.length < pending.length;
  // A handoff whose file cannot be told might be any of them.
  return { others: id !== undefined && !isMatched ? [] : others, isDestination: id !== undefined || isMatched };
}

function nameOfHandoff(root: string, id: string): string | undefined {
  const transfer = readTransfers(root).transfers.findLast(({ handoffId }) => handoffId === id);
  if (transfer) return baseName(transfer.file);
  return entriesOf(readJournal(workspaceJournal(root)), WRITTEN_ENTRY).find((entry) => entry.id === id)?.name;
}

/** Whether a handoff has left for a session that only its first prompt will identify. */
function awaitsDestination({ root }: HookContext): boolean {
  const isOpen = (transfer: Transfer): boolean =>
    transfer.destination === null && transfer.givenId === null && (transfer.state === 'copied' || isUnderWay(transfer));
  return root !== null && readTransfers(root).transfers.some(isOpen);
}

/** Paths and ages only: a cloned repository can ship a handoff, so nothing that one holds is quoted. */
function announcementText(handoffs: HandoffFile[], { call, root, now }: HookContext): string {
  // A file's name is the repository's text too. In quotes it cannot start a line of its own.
  const line = ({ path, modifiedAt }: HandoffFile): string =>
    `- ${JSON.stringify(displayPath(call.cwd, path))}, written ${describeAge(modifiedAt, now)}` +
    (root !== null && formerWorktreeOf(root, path) ? ' for a removed worktree' : '');
  const unlisted = handoffs.length - MOST_LISTED;
  return [
    `Context Surf: this workspace has ${counted(handoffs.length, 'pending handoff')}.`,
    ...handoffs.slice(0, MOST_LISTED).map(line),
    ...(unlisted > 0 ? [`- and ${unlisted} older (surf handoff list)`] : []),
    `If the user wants that work continued, ${HOW_TO_ARRIVE} If their prompt carries a handoff, or asks for other work, follow the prompt.`,
  ].join('\n');
}
