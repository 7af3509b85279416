import { LAUNCHES } from '../../../agents/launch-list';
import { SurfError } from '../../../base/errors';
import { baseName } from '../../../base/paths';
import { agentName } from '../../../transfer/describe';
import { isUnderWay, type Transfer } from '../../../transfer/transfer';
import type { Frame } from '../frame/frame';
import { pickHandoff } from '../frame/handoffs';
import { confirm, tell } from '../frame/messages';
import { openInExtension } from './deliver';
import type { ListedTransfer, Monitor } from './monitor';

// What can be done with a transfer once it has begun.

export async function cancel(frame: Frame, monitor: Monitor, argument: unknown): Promise<void> {
  const { root, file } = await pickTransfer(frame, monitor, { argument, title: 'Cancel Transfer', fits: isUnderWay });
  const transfer = await frame.inBackground('transfer.cancel', root, file);
  await monitor.refresh();
  if (transfer?.state !== 'verified')
    tell({ text: 'Cancelled. No session was ended, and the handoff can be started again.' });
}

export async function archive(frame: Frame, monitor: Monitor, argument: unknown): Promise<void> {
  const title = 'Archive Source Session';
  const fits = ({ state, source }: Transfer): boolean => state === 'verified' && source !== null;
  const { root, file, agent, destination } = await pickTransfer(frame, monitor, { argument, title, fits });
  const request = { root, file, isRequested: true, waiveVisibility: false };
  let archival = await frame.withProgress(title, 'transfer.archive', request);
  const doubt = `The title and pin of ${agentName(agent)} session ${destination?.sessionId} are not confirmed. Go on only if you can find it.`;
  if (archival.needsWaiver && (await confirm('Archive the source anyway?', doubt, 'Archive'))) {
    archival = await frame.withProgress(title, 'transfer.archive', { ...request, waiveVisibility: true });
  }
  await monitor.refresh();
  tell({
    text: [`${archival.lifecycle}.`, ...archival.notes].join(' '),
    level: archival.archived ? 'information' : 'warning',
  });
}

export async function removeBackup(frame: Frame, monitor: Monitor, argument: unknown): Promise<void> {
  const fits = ({ backup }: Transfer): boolean => backup !== null;
  const { root, file } = await pickTransfer(frame, monitor, { argument, title: 'Remove Handoff Backup', fits });
  const removed = await frame.inBackground('transfer.removeBackup', root, file);
  await monitor.refresh();
  tell({ text: removed.length > 0 ? `Removed ${removed.join(', ')}.` : 'The backup was gone already.' });
}

export async function showThread({ transfers }: Monitor, key: unknown): Promise<void> {
  const { agent, destination } = transfers.find((transfer) => transfer.key === key) ?? {};
  const view = LAUNCHES.get(agent ?? '')?.threads?.view;
  if (view && destination) await openInExtension(view.extension, view.path(destination.sessionId));
}

async function pickTransfer(
  { handoffs }: Frame,
  monitor: Monitor,
  { argument, title, fits }: { argument: unknown; title: string; fits: (transfer: Transfer) => boolean },
): Promise<ListedTransfer> {
  await monitor.refresh();
  const ofFile = (path: string): ListedTransfer | undefined => monitor.transfersOf(path).findLast(fits);
  const file = await pickHandoff(
    handoffs.all.filter(({ path }) => ofFile(path)),
    argument,
    title,
  );
  const transfer = ofFile(file);
  if (!transfer) throw new SurfError(`${baseName(file)} has no transfer for "${title}".`);
  return transfer;
}
