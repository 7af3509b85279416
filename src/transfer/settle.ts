// Finds each transfer's destination session, and records what became of it.
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { hostname } from 'node:os';
import type { ExtraHomes } from '../agents/list';
import { describeError, SurfError } from '../base/errors';
import { readTextIfPresent } from '../base/files';
import { logFault } from '../base/home';
import { claimOnce } from '../base/journal';
import { isRunning, nameOfProcess } from '../base/programs';
import { loadSettings } from '../base/settings';
import { clip } from '../base/text';
import { DAY, HOUR, MINUTE } from '../base/time';
import { realPath } from '../base/workspace';
import { consumeHandoff, isConsumed } from '../handoff/folder';
import { describeHandoffs, holdsHandoff, loadHandoff, type LoadedHandoff } from '../handoff/load';
import { isSentinelStale } from '../handoff/model';
import { recordPresence, recordSuccessor, type SessionView } from '../health/session-view';
import { workspaceSessions } from '../health/sessions';
import { isOver } from '../health/status';
import { readEvents } from '../record/read-session';
import { receivedBy, recordReceived } from '../record/received';
import { archiveSource } from './archive';
import { agentName } from './describe';
import { ARRIVAL_MINUTES, followArrival, judgeTransfer, type Arrival } from './handshake';
import {
  changeTransfer,
  findTransfer,
  pointsToFile,
  readTransfers,
  recordTransfer,
  transferJournal,
  transfersOfFile,
  type Transfers,
} from './journal';
import { withOpenedHandoff } from './opened';
import { checkoutFor, differencesAt, viewIfPresent } from './source';
import {
  CANCELLED,
  editsSince,
  HANDSHAKE_TURNS,
  hasLeft,
  isUnderWay,
  sourceKeyOf,
  TERMINAL_CLOSED,
  type Ending,
  type Transfer,
} from './transfer';
import { changesSince } from './up-to-date';

/** A session is a little older than its first prompt, and file times are coarse. */
const SLACK = MINUTE;

/** The destinations that have just turned up, by transfer key, and every session that was read, by its file. */
type Search = Record<'found' | 'read', ReadonlyMap<string, SessionView>>;
const NOTHING_FOUND: Search = { found: new Map(), read: new Map() };

/**
 * Brings a workspace's transfers up to date with what their destinations have written, and consumes the handoffs
 * that have arrived. Any process may call it at any time. One transfer's fault is a problem, and hides no other.
 */
export async function settleTransfers(root: string, { homes }: { homes?: ExtraHomes } = {}): Promise<Transfers> {
  const known = readTransfers(root);
  if (known.problems.length > 0) return known;
  const problems: string[] = [];
  const note = (error: unknown): void => void problems.push(describeError(error));
  const search = (await findDestinations(root, known.transfers, homes).catch(note)) ?? NOTHING_FOUND;
  for (const transfer of readTransfers(root).transfers) {
    try {
      const settled = isOpen(transfer) ? await settle(root, transfer, search) : transfer;
      await watchSource(root, settled, search);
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

async function settle(root: string, before: Transfer, search: Search): Promise<Transfer> {
  const found = search.found.get(before.key);
  const view = found ?? (await viewIfPresent(before.destination, search.read));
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
  if (settled.state === 'verified' && holdsHandoff(transfer.file, transfer.handoffId)) consumeHandoff(transfer.file);
  changeTransfer(root, before, settled);
  const sourceKey = settled.state === 'verified' && sourceKeyOf(settled);
  if (sourceKey)
    recordSuccessor(sourceKey, {
      turn: settled.source?.turn ?? 0,
      agentName: agentName(settled.agent),
      key: settled.destination?.key,
    });
  const mayArchive = settled.state === 'verified' && settled.source && loadSettings().settings['handoff.archiveSource'];
  if (mayArchive && claimOnce(transferJournal(root), `archive ${transfer.key}`)) {
    await archiveSource({ root, file: transfer.file, isRequested: false, waiveVisibility: false });
  }
  return settled;
}

function orphaned({ owner, startedAt }: Transfer): Partial<Transfer> {
  if (!owner) return {};
  const name = owner.process ?? (owner.hostName === hostname() ? nameOfProcess(owner.pid) : '');
  // While the window lives, it tells how its terminal ended. The terminal can outlast it, as on a reload.
  const starterRuns = isRunning(name);
  const runs = starterRuns === false && owner.terminal ? isRunning(owner.terminal) : starterRuns;
  const cause = owner.terminal ? TERMINAL_CLOSED : 'The process that started it has ended.';
  if (runs === false) return { owner: null, ending: { isFault: true, cause } };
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
  const packet = pointsToFile(transfer) && transfer.backup && readTextIfPresent(transfer.backup);
  if (packet) recordReceived(view.key, { handoffId: transfer.handoffId, packet, afterTurn: 1 });
  // A pasted packet was launched when it was sent. That is as good as now, until its session moves on.
  const isLaunch = transfer.way === 'copy' && view.live && !arrival.hasMovedOn && !arrival.editedBeforeVerdict;
  if (!isLaunch) return facts;
  const handoff = loadHandoff(transfer.file);
  // A session that reads the file sees the workspace as it is now, so there only a loss counts.
  if (receivedBy(view.key) && handoff.identity)
    return { ...facts, differences: (await changesSince(handoff, root)).lost };
  return { ...facts, differences: await differencesAt(checkoutFor(handoff, root), handoff) };
}

async function watchSource(root: string, transfer: Transfer, { read }: Search): Promise<void> {
  if (!hasLeft(transfer) || transfer.sourceEdits.length > 0 || Date.now() - transfer.startedAt > DAY) return;
  const source = await viewIfPresent(transfer.source, read);
  if (source) changeTransfer(root, transfer, { sourceEdits: editsSince(transfer, source.session) });
}

/** The prompt is with the destination, whose life no longer depends on this process, unless it is in a terminal of its window. */
export function markStarted(root: string, key: string, terminalPid?: number): void {
  const transfer = findTransfer(root, key);
  if (!transfer) return;
  const owner = transfer.owner && terminalPid ? { ...transfer.owner, terminal: nameOfProcess(terminalPid) } : null;
  changeTransfer(root, transfer, { owner, ...(transfer.state === 'starting' && { state: 'started' }) });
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
  // The session's own word on its end counts for more: the program may have gone on to another session.
  if (destination && !isOver(destination))
    recordPresence(destination.key, true, destination.session.turns, { isCrash: ending.isFault });
  return settled;
}

/** Stops waiting, so that the handoff can be started again. It ends no session, and a late verdict still counts. */
export async function cancelTransfer(root: string, file: string, homes?: ExtraHomes): Promise<Transfer | undefined> {
  const transfer = transfersOfFile(root, file).findLast(isUnderWay);
  if (!transfer) throw new SurfError(`No transfer of ${file} is under way.`);
  return endTransfer(root, transfer.key, { isFault: true, cause: CANCELLED }, homes);
}

/**
 * The sessions that have turned up since the last look, by transfer key: by the id that we gave, or by the
 * `Handoff id` in the first prompt. A pending handoff's packet that was pasted unannounced gets a transfer here.
 */
async function findDestinations(root: string, transfers: Transfer[], homes?: ExtraHomes): Promise<Search> {
  const found = new Map<string, SessionView>();
  const awaiting = transfers.filter((transfer) => !transfer.destination && isOpen(transfer));
  const pending = describeHandoffs(root);
  const times = [...awaiting.map(({ startedAt }) => startedAt), ...pending.map(({ createdAt }) => createdAt)];
  if (times.length === 0) return NOTHING_FOUND;
  const limit = awaiting.some(({ state }) => state !== 'failed') ? Infinity : undefined;
  const roots = new Set([root, ...pending.flatMap(({ worktree }) => worktree?.path ?? [])]);
  const { views } = await workspaceSessions([...roots], { since: Math.min(...times) - SLACK, limit, homes });
  const taken = new Set(readTransfers(root).transfers.map(({ destination }) => destination?.key));
  for (const seen of views.filter(({ key }) => !taken.has(key)).reverse()) {
    const view = await withOpenedHandoff(seen);
    const free = awaiting.filter(({ key }) => !found.has(key));
    const given = free.find(({ agent, givenId }) => agent === view.agent && givenId === view.id);
    const transfer = given ?? free.findLast((candidate) => carriesPacketOf(view, candidate));
    if (transfer) found.set(transfer.key, view);
    const packet = transfer ? null : packetIn(view);
    const handoff = packet && pending.find(({ id, sessionId }) => id === packet && sessionId !== view.id);
    if (!handoff) continue;
    const startedAt = firstPromptAt(view);
    const pasted = newTransfer(loadHandoff(handoff.path), { key: `${handoff.id} ${view.key}`, way: 'copy', startedAt });
    recordTransfer(root, pasted);
    found.set(pasted.key, view);
  }
  return { found, read: new Map(views.map((view) => [view.file, view])) };
}

/** A fork holds its parent's first prompt, and is no fresh session. */
function packetIn({ session }: SessionView): string | null {
  return session.forkedFrom === null ? session.resumedHandoffId : null;
}

function firstPromptAt({ session, modifiedAt }: SessionView): number {
  return session.prompts[0]?.at ?? session.startedAt ?? modifiedAt;
}

function carriesPacketOf(view: SessionView, transfer: Transfer): boolean {
  const { handoffId, givenId, agent, way, startedAt } = transfer;
  // The Chat view writes a session in the format of whichever harness the user has chosen.
  const isThatAgent =
    givenId === null &&
    (agent === null || agent === view.agent || way === 'chat') &&
    sourceKeyOf(transfer) !== view.key;
  return isThatAgent && packetIn(view) === handoffId && firstPromptAt(view) > startedAt - SLACK;
}

/** The record of a transfer of which nothing is known yet but `facts`. */
export function newTransfer(handoff: LoadedHandoff, facts: Partial<Transfer> & Pick<Transfer, 'way'>): Transfer {
  const { id, path, goal, source, host, sentinel } = handoff;
  return {
    key: randomUUID(),
    handoffId: id,
    file: realPath(path),
    goal: clip(goal, 160),
    startedAt: Date.now(),
    agent: null,
    givenId: null,
    source: source && {
      agent: source.agent,
      sessionId: source.sessionId,
      transcript: source.transcript,
      turn: source.turn,
      hostName: host,
    },
    destination: null,
    state: facts.way === 'copy' ? 'copied' : 'starting',
    reason: null,
    differences: null,
    sentinel,
    isSentinelStale: isSentinelStale(handoff.parts),
    sentinelRun: null,
    editedBeforeVerdict: false,
    owner: null,
    ending: null,
    backup: null,
    goalStatus: 'unknown',
    thread: null,
    archival: null,
    sourceEdits: [],
    ...facts,
  };
}

/** For a process that has nobody to tell. `surf handoff transfers` shows the same problems. */
export async function settleQuietly(root: string): Promise<void> {
  await settleTransfers(root).catch((error: unknown) => logFault('transfer', describeError(error)));
}

/** Cheap enough for a timer: no transcript is read unless a verdict may be on its way. */
export async function settleIfAwaited(root: string): Promise<void> {
  const isAwaited = readTransfers(root).transfers.some(
    (transfer) => isUnderWay(transfer) || (Date.now() - transfer.startedAt < HOUR && isOpen(transfer)),
  );
  if (isAwaited) await settleQuietly(root);
}
