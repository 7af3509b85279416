import { existsSync } from 'node:fs';
import { hostname } from 'node:os';
import { claimOnce } from '../../storage/journal';
import { loadSettings } from '../../storage/settings';
import { describeError, SurfError } from '../../text/errors';
import { DAY, MINUTE } from '../../text/time';
import type { ExtraHomes } from '../../tracking/homes';
import { readEvents } from '../../tracking/read-events';
import { type Arrival, followArrival, HANDSHAKE_TURNS } from '../../transfer/arrival';
import { ARRIVAL_MINUTES, judgeTransfer } from '../../transfer/judge';
import { CANCELLED, editsSince, type Ending, hasLeft, isUnderWay, type Transfer } from '../../transfer/transfer';
import { isRunning, nameOfProcess } from '../../workspace/agent-process';
import { consumeHandoff, isConsumed } from '../../workspace/handoff-folder';
import { loadHandoff } from '../handoff/load';
import { recordPresence } from '../session-journal';
import type { SessionView } from '../session-view';
import { archiveSource } from './archive';
import { findDestinations } from './find-destinations';
import { checkoutFor, differencesAt } from './place';
import {
  changeTransfer,
  findTransfer,
  readTransfers,
  transferJournal,
  type Transfers,
  transfersOfFile,
} from './records';
import { viewIfPresent } from './source';

/**
 * Brings a workspace's transfers up to date with what their destinations have written, and consumes the handoffs
 * that have arrived. Any process may call it at any time. One transfer's fault is a problem, and hides no other.
 */
export async function settleTransfers(root: string, { homes }: { homes?: ExtraHomes } = {}): Promise<Transfers> {
  const known = readTransfers(root);
  if (known.problems.length > 0) return known;
  const problems: string[] = [];
  const note = (error: unknown): void => void problems.push(describeError(error));
  const found = await findDestinations(root, known.transfers.filter(isOpen), homes).catch(note);
  for (const transfer of readTransfers(root).transfers) {
    try {
      const settled = isOpen(transfer) ? await settle(root, transfer, found?.get(transfer.key)) : transfer;
      await watchSource(root, settled);
    } catch (error) {
      note(error);
    }
  }
  return { transfers: readTransfers(root).transfers, problems };
}

/** Whether its state can still change. */
export function isOpen(transfer: Transfer): boolean {
  const { state, file, isHandshakeOver } = transfer;
  return isUnderWay(transfer) || (state !== 'verified' && !isHandshakeOver && existsSync(file) && !isConsumed(file));
}

async function settle(root: string, before: Transfer, found: SessionView | undefined): Promise<Transfer> {
  const view = found ?? (await viewIfPresent(before.destination));
  const transfer = { ...before, ...orphaned(before) };
  const sighting = view && { session: view.session, arrival: await arrivalIn(view, transfer) };
  if (found && sighting) Object.assign(transfer, await atFirstSight(root, transfer, found, sighting.arrival));
  const { verdict, sentinelRun = null, editedBeforeVerdict = false } = sighting?.arrival ?? {};
  // A transcript that was cleared away takes nothing back.
  const judged =
    view || !transfer.destination || isUnderWay(transfer) ? judgeTransfer(transfer, sighting, Date.now()) : {};
  const settled = { ...transfer, ...judged, ...(verdict && { sentinelRun, editedBeforeVerdict }) };
  if (view && view.session.turns > HANDSHAKE_TURNS) settled.isHandshakeOver = true;
  // The marker comes first: once the transfer is no longer under way, only the marker stops a second start.
  if (settled.state === 'verified' && existsSync(transfer.file)) consumeHandoff(transfer.file);
  changeTransfer(root, before, settled);
  const mayArchive = settled.state === 'verified' && settled.source && loadSettings().settings['handoff.archiveSource'];
  if (mayArchive && claimOnce(transferJournal(root), `archive ${transfer.key}`)) {
    await archiveSource({ root, file: transfer.file, isRequested: false, waiveVisibility: false });
  }
  return settled;
}

function orphaned({ owner, startedAt }: Transfer): Partial<Transfer> {
  if (!owner) return {};
  const name = owner.process ?? (owner.hostName === hostname() ? nameOfProcess(owner.pid) : '');
  const runs = isRunning(name);
  if (runs === false)
    return { owner: null, ending: { isFault: true, cause: 'The process that started it has ended.' } };
  // One in another container cannot be asked, and must not hold the handoff for ever.
  return runs === undefined && Date.now() - startedAt > ARRIVAL_MINUTES * MINUTE ? { owner: null } : {};
}

async function arrivalIn({ file }: SessionView, { sentinel }: Transfer): Promise<Arrival> {
  const { apply, arrival } = followArrival(sentinel);
  await readEvents(file, apply);
  return arrival();
}

async function atFirstSight(
  root: string,
  transfer: Transfer,
  view: SessionView,
  arrival: Arrival,
): Promise<Partial<Transfer>> {
  const facts = { agent: view.agent, destination: { key: view.key, sessionId: view.id, transcript: view.file } };
  // A pasted packet was launched when it was sent. That is as good as now, until its session moves on.
  const isLaunch = transfer.way === 'copy' && view.live && !arrival.hasMovedOn && !arrival.editedBeforeVerdict;
  if (!isLaunch) return facts;
  const handoff = loadHandoff(transfer.file);
  return { ...facts, differences: await differencesAt(checkoutFor(handoff, root), handoff) };
}

async function watchSource(root: string, transfer: Transfer): Promise<void> {
  if (!hasLeft(transfer) || transfer.sourceEdits.length > 0 || Date.now() - transfer.startedAt > DAY) return;
  const source = await viewIfPresent(transfer.source);
  if (source) changeTransfer(root, transfer, { sourceEdits: editsSince(transfer, source.session) });
}

/** The prompt is with the destination, whose life no longer depends on this process. */
export function markStarted(root: string, key: string): void {
  const transfer = findTransfer(root, key);
  if (transfer)
    changeTransfer(root, transfer, { owner: null, ...(transfer.state === 'starting' && { state: 'started' }) });
}

/** Records that the destination's program has ended, or never began, and settles the transfer. */
export async function endTransfer(
  root: string,
  key: string,
  ending: Ending,
  homes?: ExtraHomes,
): Promise<Transfer | undefined> {
  const transfer = findTransfer(root, key);
  if (transfer) changeTransfer(root, transfer, { ending, owner: null });
  const { transfers, problems } = await settleTransfers(root, { homes });
  const settled = transfers.find((other) => other.key === key);
  if (settled && isUnderWay(settled) && problems.length > 0) throw new SurfError(problems.join(' '));
  const isProgram = settled?.way === 'terminal' || settled?.way === 'thread';
  const destination = isProgram && ending.cause !== CANCELLED ? await viewIfPresent(settled.destination) : undefined;
  if (destination) recordPresence(destination.key, true, destination.session.turns);
  return settled;
}

/** Stops waiting, so that the handoff can be started again. It ends no session, and a late verdict still counts. */
export async function cancelTransfer(root: string, file: string, homes?: ExtraHomes): Promise<Transfer | undefined> {
  const transfer = transfersOfFile(root, file).findLast(isUnderWay);
  if (!transfer) throw new SurfError(`No transfer of ${file} is under way.`);
  return endTransfer(root, transfer.key, { isFault: true, cause: CANCELLED }, homes);
}
