// What is stored of a workspace's transfers, and what a session asks about them.
import { existsSync, rmSync } from 'node:fs';
import * as v from 'valibot';
import { agentById } from '../agents/list';
import { causeOf, SurfError } from '../base/errors';
import { replaceFile } from '../base/files';
import { ensureHomeFolder, homePath } from '../base/home';
import {
  appendEntry,
  claimOnce,
  dataOf,
  entriesOf,
  entryKind,
  readJournal,
  sessionJournal,
  type Journal,
  type JournalId,
} from '../base/journal';
import type { JsonObject } from '../base/json';
import { fingerprint } from '../base/text';
import { realPath } from '../base/workspace';
import { HANDOFF_ENTRY } from '../handoff/folder';
import type { SessionView } from '../health/session-view';
import type { Session } from '../record/session';
import { sourceEditWarning } from './describe';
import {
  editsSince,
  foldTransfers,
  hasLeft,
  isUnderWay,
  sourceKeyOf,
  TRANSFER,
  TRANSFER_CHANGE,
  type Transfer,
  type TransferChange,
} from './transfer';

const BEGUN = entryKind('transfer-begun', TRANSFER);
const CHANGED = entryKind('transfer-changed', TRANSFER_CHANGE);

const folded = new WeakMap<Journal, Transfer[]>();

export interface Transfers {
  /** The oldest first. */
  transfers: Transfer[];
  problems: string[];
}

/** Set in the environment of an agent that we start, for the moment before its first prompt is on disk. */
export const HANDOFF_VARIABLE = 'SURF_HANDOFF_ID';

interface KnownSession {
  /** `<agent>:<session id>`. */
  key: string;
  /** Undefined while there is no transcript. */
  session?: Session;
}

/** It holds until the session compacts again. */
const DISMISSED = entryKind('reminder-dismissed', v.object({ compactions: v.number() }));

export function transferJournal(root: string): JournalId {
  return { scope: 'transfers', key: realPath(root) };
}

/** A workspace's transfers as they were last settled. Writes nothing, and never throws. */
export function readTransfers(root: string): Transfers {
  const journal = readJournal(transferJournal(root));
  const transfers = folded.get(journal) ?? foldTransfers(journal.lines.flatMap(recordsIn));
  folded.set(journal, transfers);
  return { transfers: [...transfers], problems: journal.problem ? [journal.problem] : [] };
}

function recordsIn(line: JsonObject): Parameters<typeof foldTransfers>[0] {
  const [begun, change] = [dataOf(line, BEGUN), dataOf(line, CHANGED)];
  return begun ? [{ begun }] : change ? [{ change }] : [];
}

export function findTransfer(root: string, key: string): Transfer | undefined {
  return readTransfers(root).transfers.find((transfer) => transfer.key === key);
}

/** False when another start of the same handoff came first. */
export function recordTransfer(root: string, transfer: Transfer): boolean {
  // What cannot be read may be a start by a newer version.
  const [problem] = readTransfers(root).problems;
  if (problem) throw new SurfError(problem);
  appendEntry(transferJournal(root), BEGUN, transfer);
  return findTransfer(root, transfer.key) !== undefined;
}

/** Records what differs, and returns the transfer with it. */
export function changeTransfer(root: string, transfer: Transfer, change: Partial<Transfer>): Transfer {
  const before: Record<string, unknown> = transfer;
  const news = Object.entries(change).filter(
    ([name, value]) => value !== before[name] && JSON.stringify(value) !== JSON.stringify(before[name]),
  );
  const entry: TransferChange = { ...Object.fromEntries(news), key: transfer.key };
  if (news.length > 0) appendEntry(transferJournal(root), CHANGED, entry);
  return { ...transfer, ...change };
}

export function transfersOfFile(root: string, file: string): Transfer[] {
  const path = realPath(file);
  return readTransfers(root).transfers.filter((transfer) => transfer.file === path);
}

/** The id of the handoff that this session is the destination of. */
export function handoffReceivedBy(root: string, { key, session }: KnownSession, env = process.env): string | undefined {
  if (session?.resumedHandoffId) return session.resumedHandoffId;
  const isThis = (transfer: Transfer): boolean => {
    const { handoffId, agent, givenId, destination } = transfer;
    if (destination) return destination.key === key;
    if (givenId !== null) return `${agent}:${givenId}` === key;
    // The variable outlives the transfer, in the agent's later sessions and in whatever it starts.
    return isUnderWay(transfer) && env[HANDOFF_VARIABLE] === handoffId && !session?.turns;
  };
  return readTransfers(root).transfers.findLast(isThis)?.handoffId;
}

/** The transfer that has taken this session's work elsewhere, or is doing so. */
export function transferAwayFrom(root: string, key: string): Transfer | undefined {
  return readTransfers(root).transfers.findLast((transfer) => sourceKeyOf(transfer) === key && hasLeft(transfer));
}

/** The warning for a session that goes on editing after it was handed off. Only one caller ever gets it. */
export function takeSourceWarning(root: string, { key, session }: Required<KnownSession>): string | undefined {
  const transfer = transferAwayFrom(root, key);
  const files = transfer ? editsSince(transfer, session) : [];
  const isFirst = files.length > 0 && claimOnce(sessionJournal(key), `source edits after ${transfer?.handoffId}`);
  return isFirst ? sourceEditWarning(files) : undefined;
}

/** Whether the session is reminded of its rules, as it is after a compaction. */
export function hasReminder(view: SessionView): boolean {
  const { compactionCount, compactions } = view.session;
  if (compactionCount === 0 || hasHandoffSince(view, compactions.at(-1)?.turn ?? 0)) return false;
  const dismissals = entriesOf(readJournal(sessionJournal(view.key)), DISMISSED);
  return dismissals.every((dismissal) => dismissal.compactions < compactionCount);
}

/** Whether its work has left, or a handoff was written from it in that turn or later. */
export function hasHandoffSince(
  { key, root, session }: Pick<SessionView, 'key' | 'root' | 'session'>,
  turn = session.turns,
): boolean {
  if (root !== null && transferAwayFrom(root, key)) return true;
  return entriesOf(readJournal(sessionJournal(key)), HANDOFF_ENTRY).some((entry) => entry.turn >= turn);
}

/** False when there was none to dismiss. */
export function dismissReminder(view: SessionView): boolean {
  if (!hasReminder(view)) return false;
  appendEntry(sessionJournal(view.key), DISMISSED, { compactions: view.session.compactionCount });
  return true;
}

/** The path is part of the name, as a file may claim any id. */
export function backupPath({ id, path }: { id: string; path: string }): string {
  return homePath('backups', `${id}-${fingerprint(realPath(path)).slice(0, 8)}.md`);
}

/** Whether this way's prompt only names the packet. */
export function pointsToFile({ way, agent }: { way: Transfer['way']; agent?: string | null }): boolean {
  return way === 'panel' && agentById(agent)?.launch?.panel?.pointsToFile === true;
}

/** The copy of a packet that such a prompt names. */
export function pointedPath(backup: string): string {
  return backup.replace(/\.md$/, '-packet.md');
}

export function saveBackup(path: string, packet: string): void {
  ensureHomeFolder('backups');
  replaceFile(path, packet, { mode: 0o600 });
}

/** Returns the files that were removed. The handoff itself need not exist any more. */
export function removeBackup(root: string, file: string): string[] {
  return transfersOfFile(root, file).flatMap((transfer) => {
    const path = backupPath({ id: transfer.handoffId, path: transfer.file });
    const existed = existsSync(path);
    try {
      for (const copy of [path, pointedPath(path)]) rmSync(copy, { force: true });
    } catch (error) {
      throw new SurfError(`Cannot remove ${path}: ${causeOf(error)}.`, { cause: error });
    }
    changeTransfer(root, transfer, { backup: null });
    return existed ? [path] : [];
  });
}
