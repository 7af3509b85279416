import { handoffIdIn } from '../../rules/packet-prompt';
import { entriesOf, readJournal } from '../../storage/journal';
import { counted } from '../../text/clip';
import { baseName, displayPath } from '../../text/paths';
import { describeAge } from '../../text/time';
import { isUnderWay, type Transfer } from '../../transfer/transfer';
import { type HandoffFile, pendingHandoffs } from '../../workspace/handoff-folder';
import { WRITTEN_ENTRY } from '../handoff/entries';
import { workspaceJournal } from '../session-journal';
import { handoffReceivedBy } from '../transfer/destination';
import { readTransfers } from '../transfer/records';
import type { Firing } from './firing';

const MOST_LISTED = 5;

export interface Pending {
  /** The pending handoffs, without the one that this session is taking over. */
  others: HandoffFile[];
  isDestination: boolean;
}

export function pendingFor({ call, key, root, view }: Firing): Pending {
  if (root === null) return { others: [], isDestination: false };
  const prompts = [call.prompt, view?.session.userWords[0]?.text].filter((text) => typeof text === 'string');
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
export function awaitsDestination({ root }: Firing): boolean {
  const isOpen = (transfer: Transfer): boolean =>
    transfer.destination === null && transfer.givenId === null && (transfer.state === 'copied' || isUnderWay(transfer));
  return root !== null && readTransfers(root).transfers.some(isOpen);
}

/** Paths and ages only: a cloned repository can ship a handoff, so nothing that one holds is quoted. */
export function announcementText(handoffs: HandoffFile[], { call, now }: Firing): string {
  // A file's name is the repository's text too. In quotes it cannot start a line of its own.
  const line = ({ path, modifiedAt }: HandoffFile): string =>
    `- ${JSON.stringify(displayPath(call.cwd, path))}, written ${describeAge(modifiedAt, now)}`;
  const unlisted = handoffs.length - MOST_LISTED;
  return [
    `Context Surf: this workspace has ${counted(handoffs.length, 'pending handoff')}.`,
    ...handoffs.slice(0, MOST_LISTED).map(line),
    ...(unlisted > 0 ? [`- and ${unlisted} older (surf handoff list)`] : []),
    'If the user wants that work continued, read the handoff and check it against the workspace (surf handoff verify FILE). ' +
      'Consume it (surf handoff consume FILE) only after a successful re-entry. ' +
      "If the user's prompt already carries a handoff, or asks for other work, follow the prompt.",
  ].join('\n');
}
