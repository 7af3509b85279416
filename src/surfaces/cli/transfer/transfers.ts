import { resolve } from 'node:path';
import { displayPath } from '../../../base/paths';
import { describeAge } from '../../../base/time';
import { realPath } from '../../../base/workspace';
import { workspaceOfHandoff } from '../../../handoff/folder';
import { archiveSource } from '../../../transfer/archive';
import { agentName, routeOf, STATE_WORDS, transferNotes } from '../../../transfer/describe';
import { removeBackup } from '../../../transfer/journal';
import { cancelTransfer, settleTransfers } from '../../../transfer/settle';
import { chainThrough, type Transfer } from '../../../transfer/transfer';
import { warn, type Call } from '../call';
import { rootOf } from '../session-choice';
import { interruptible } from './interruptible';

export async function list(call: Call): Promise<void> {
  const named = call.arguments.length > 0 ? placeOf(call) : undefined;
  const root = named?.root ?? rootOf();
  const all = await settled(root);
  const transfers = all.filter(({ file }) => !named || file === named.file).reverse();
  const text = transfers.map((transfer) => describe(transfer, all, root)).join('\n\n');
  call.answer({ transfers }, text || 'No transfers.');
}

export async function cancel(call: Call): Promise<void> {
  const { root, file } = placeOf(call);
  const transfer = await cancelTransfer(root, file);
  const isTooLate = transfer?.state === 'verified';
  call.answer(
    { transfer },
    isTooLate
      ? 'It had already arrived, verified.'
      : 'Cancelled. No session was ended, and the handoff can be started again.',
  );
}

export async function archive(call: Call): Promise<number> {
  const { root, file } = placeOf(call);
  await settled(root);
  const request = { root, file, isRequested: true, waiveVisibility: call.flag('waive-visibility') };
  const archival = await interruptible((signal) => archiveSource(request, signal));
  const hint = archival.needsWaiver ? ['If you can find the destination, add --waive-visibility.'] : [];
  call.answer(archival, [archival.lifecycle, ...archival.notes, ...hint].join('\n  '));
  return archival.archived ? 0 : 1;
}

export function remove(call: Call): void {
  const { root, file } = placeOf(call);
  const removed = removeBackup(root, file);
  call.answer({ removed }, removed.map((path) => `Removed ${path}`).join('\n') || 'This handoff has no backup.');
}

function placeOf(call: Call): { root: string; file: string } {
  const file = realPath(resolve(call.arguments[0] ?? ''));
  return { root: workspaceOfHandoff(file) ?? rootOf(), file };
}

async function settled(root: string): Promise<Transfer[]> {
  const { transfers, problems } = await settleTransfers(root);
  for (const problem of problems) warn(problem);
  return transfers;
}

function describe(transfer: Transfer, all: Transfer[], root: string): string {
  const { state, startedAt, goal, file, destination } = transfer;
  const chain = chainThrough(all, destination?.key ?? '').map(
    ({ agent, sessionId }) => `${agentName(agent)} ${sessionId}`,
  );
  return [
    `${STATE_WORDS[state]} · ${routeOf(transfer)} · ${describeAge(startedAt, Date.now())}`,
    goal,
    displayPath(root, file),
    ...(chain.length > 0 ? [`Sessions: ${chain.join(' → ')}`] : []),
    ...transferNotes(transfer),
  ].join('\n  ');
}
