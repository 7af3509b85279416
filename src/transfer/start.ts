// Claims a handoff and prepares its fresh session.
import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import type { Seed } from '../agents/agent';
import { agentById, type ExtraHomes } from '../agents/list';
import { describeError, SurfError } from '../base/errors';
import { claimOnce, sessionJournal } from '../base/journal';
import { samePath } from '../base/paths';
import { invocationOf, nameOfProcess, type Invocation } from '../base/programs';
import { loadSettings } from '../base/settings';
import { clip, fingerprint } from '../base/text';
import { describeAge } from '../base/time';
import { realPath } from '../base/workspace';
import type { Changes } from '../handoff/compare';
import { isConsumed } from '../handoff/folder';
import { loadHandoff, packetFor, type LoadedHandoff } from '../handoff/load';
import { writeHandoff, type WrittenHandoff } from '../handoff/write';
import { faultInName } from '../health/canary';
import type { SessionView } from '../health/session-view';
import { createThread, Misplaced, withAppServer } from './app-server';
import { destinationVariables, requireProgram, serverOf, type Route } from './clients';
import { agentName, STATE_WORDS } from './describe';
import { firstPrompt } from './handshake';
import {
  backupPath,
  changeTransfer,
  pointedPath,
  pointsToFile,
  readTransfers,
  recordTransfer,
  saveBackup,
  transferAwayFrom,
} from './journal';
import { endTransfer, newTransfer, settleTransfers } from './settle';
import {
  busyReasons,
  isFolderOf,
  removedWorktreeNotes,
  rootFor,
  sourceFolder,
  sourceGoalStatus,
  viewIfPresent,
} from './source';
import { isDueForHandoff, isUnderWay, type GoalStatus, type Transfer } from './transfer';
import { bringUpToDate, changesSince } from './up-to-date';

export interface StartRequest {
  file: string;
  /** Where the caller is, for a file that lies in no workspace. */
  cwd: string;
  route: Route;
  isInteractive: boolean;
  /** The only folders in which this way can place a session, as the Chat view has only the window's. */
  reach?: string[];
  /** From an earlier `review`, once the user has seen that packet. */
  approval?: string;
  /** What the user accepts of that which has happened since it was written. A loss includes the other changes. */
  accepts?: 'changes' | 'loss';
  homes?: ExtraHomes;
}

export interface Started {
  outcome: 'ready';
  root: string;
  transfer: Transfer;
  seed: Seed;
  /** Null when there is no program to run: the caller puts the prompt where its way says. */
  client: ClientCommand | null;
  /** The changes that the handoff was brought up to date with, in sentences. */
  accepted: string[];
}

export type Start =
  | Started
  | { outcome: 'deferred'; reasons: string[]; transcript: string }
  | ({ outcome: 'changed' } & Changes)
  | { outcome: 'review'; packet: string; approval: string }
  | { outcome: 'incompatible'; message: string; wanted: string; available: string[]; prompt: string };

const MODEL_NAME = /^\w[\w.:/@[\]-]{0,199}$/;

export type WrittenForTransfer = Extract<Start, { outcome: 'deferred' }> | ({ outcome: 'written' } & WrittenHandoff);

/** The program that becomes the destination. */
export interface ClientCommand extends Invocation {
  cwd: string;
  variables: Record<string, string | null>;
  /** It is a thread server: without a terminal, the first turn is played through it. */
  isServer: boolean;
  /** For its standard input. */
  input?: string;
}

/**
 * Does all that precedes a fresh session. After `ready` the transfer is claimed, so the caller must follow with
 * `markStarted` or `endTransfer`, or with `runDestination`, which does both.
 */
export async function startTransfer(request: StartRequest, signal?: AbortSignal): Promise<Start> {
  const { route, accepts } = request;
  const written = loadHandoff(request.file);
  const root = rootFor(written, request.cwd);
  // An invalid handoff is refused before the user is asked anything.
  packetFor(written);
  await settleTransfers(root, request);
  refuseConsumed(written);
  const misplaced = outOfReach(request, written);
  if (misplaced) return misplaced;
  if (route.way === 'thread' || route.way === 'terminal') requireProgram(route.agent);
  if (route.way !== 'copy' && rivalOf(root, written)) throw alreadyStarted(root, written);
  const source = await viewIfPresent(written.source);
  const reasons = source ? busyReasons(source) : [];
  if (source && reasons.length > 0) return { outcome: 'deferred', reasons, transcript: source.file };

  const changes = await changesSince(written, root);
  const accepted = [...changes.lost, ...changes.moved];
  if (accepted.length > 0 && accepts !== 'loss' && (!accepts || changes.lost.length > 0))
    return { outcome: 'changed', ...changes };
  const handoff = accepted.length > 0 ? await bringUpToDate(written, root) : written;
  // The source may have gone on to another folder.
  const obstacle = outOfReach(request, handoff) ?? toReview(request, handoff);
  if (obstacle) return obstacle;

  const transfer = claim(root, handoff, route);
  try {
    return { ...(await prepare(request, handoff, transfer, signal)), accepted };
  } catch (error) {
    const cause = error instanceof Misplaced ? `The thread was placed in ${error.message}.` : describeError(error);
    await endTransfer(root, transfer.key, { isFault: true, cause });
    if (error instanceof Misplaced) return incompatible(request, handoff, [error.message]);
    throw new SurfError(`${cause} Nothing was sent, and the handoff is still pending.`, { cause: error });
  }
}

function outOfReach(request: StartRequest, handoff: LoadedHandoff): Start | undefined {
  const { route, reach, cwd } = request;
  if (route.way === 'copy') return undefined;
  const root = rootFor(handoff, cwd);
  const folder = sourceFolder(handoff, root);
  if (!isFolderOf(root, folder)) return incompatible(request, handoff, [root]);
  const isReached = !reach || reach.some((other) => samePath(realPath(other), realPath(folder)));
  return isReached ? undefined : incompatible(request, handoff, reach);
}

function incompatible({ route, cwd }: StartRequest, handoff: LoadedHandoff, available: string[]): Start {
  const wanted = sourceFolder(handoff, rootFor(handoff, cwd));
  const message = `HANDOFF NEEDS COMPATIBLE WORKSPACE. The source worked in ${wanted}, but the destination would be in ${available.join(' or ') || 'no folder'}. ${[...removedWorktreeNotes(handoff), 'Nothing was started.'].join(' ')}`;
  const prompt = promptOf(handoff, packetFor(handoff, { agent: route.agent }));
  return { outcome: 'incompatible', message, wanted, available, prompt };
}

function toReview({ route, approval: given }: StartRequest, handoff: LoadedHandoff): Start | undefined {
  if (route.way === 'copy' || handoff.writtenHere) return undefined;
  const packet = promptOf(handoff, packetToSend(handoff, route));
  const approval = fingerprint(JSON.stringify([packet, handoff.chosenModel]));
  return given === approval ? undefined : { outcome: 'review', packet, approval };
}

function packetToSend(handoff: LoadedHandoff, { agent }: Route, goalStatus: GoalStatus = 'unknown'): string {
  const mayArchive = loadSettings().settings['handoff.archiveSource'];
  return packetFor(handoff, {
    agent,
    backupPath: backupPath(handoff),
    // A handoff from elsewhere was shown before any server was asked, and is sent as it was shown.
    goalStatus: goalStatus === 'unknown' || !handoff.writtenHere ? undefined : goalStatus,
    archivalAuthorization: mayArchive ? "given in the user's settings" : undefined,
  });
}

export function refuseConsumed({ path }: LoadedHandoff): void {
  if (isConsumed(path))
    throw new SurfError(`${path} is consumed. To send it again, first make it pending: surf handoff consume --undo`);
}

function claim(root: string, handoff: LoadedHandoff, { way, agent }: Route): Transfer {
  const owner = way === 'copy' ? null : { pid: process.pid, hostName: hostname(), process: nameOfProcess(process.pid) };
  const transfer = newTransfer(handoff, { way, agent: way === 'copy' ? null : agent, owner });
  if (recordTransfer(root, transfer)) return transfer;
  throw alreadyStarted(root, handoff);
}

function rivalOf(root: string, { id }: LoadedHandoff): Transfer | undefined {
  return readTransfers(root).transfers.findLast((other) => other.handoffId === id && isUnderWay(other));
}

function alreadyStarted(root: string, handoff: LoadedHandoff): SurfError {
  const rival = rivalOf(root, handoff);
  const where = rival
    ? ` in ${agentName(rival.agent)} ${describeAge(rival.startedAt, Date.now())} (${STATE_WORDS[rival.state]})`
    : '';
  return new SurfError(
    `This handoff was already started${where}. To start it again, first cancel that transfer: "Stop Waiting for Fresh Session", or surf handoff cancel.`,
  );
}

async function prepare(
  { cwd, route, isInteractive }: StartRequest,
  handoff: LoadedHandoff,
  transfer: Transfer,
  signal?: AbortSignal,
): Promise<Omit<Started, 'accepted'>> {
  const root = rootFor(handoff, cwd);
  // Another process may have verified an arrival since the first look.
  refuseConsumed(handoff);
  const goalStatus = await sourceGoalStatus(handoff.source, root, signal);
  const backup = backupPath(handoff);
  const packet = packetToSend(handoff, route, goalStatus);
  saveBackup(backup, packet);
  const backedUp = changeTransfer(root, transfer, { backup, goalStatus });
  const { chosenModel, source } = handoff;
  const seed: Seed = {
    prompt: pointsToFile(route) ? pointerTo(handoff, packet, backup) : promptOf(handoff, packet),
    title: `Handoff: ${clip(handoff.goal, 90)}`,
    sessionId: randomUUID(),
    model: source?.agent === route.agent && chosenModel && MODEL_NAME.test(chosenModel) ? chosenModel : null,
    isInteractive,
  };
  const { client, facts } = await prepareClient(route, seed, sourceFolder(handoff, root), handoff.id, signal);
  // The workspace has just been compared, and any change has gone into the handoff.
  const differences = handoff.identity && handoff.identity.kind !== 'unknown' ? [] : null;
  if (signal?.aborted) throw new SurfError('It was cancelled.');
  const ready = changeTransfer(root, backedUp, { ...facts, differences });
  return { outcome: 'ready', root, transfer: ready, seed, client };
}

/** The front matter can be anyone's, so only a name that a canary line could hold goes into the prompt. */
export function promptOf({ canary }: LoadedHandoff, packet: string): string {
  return firstPrompt(packet, canary && !faultInName(canary.name) ? canary : null);
}

/** A short prompt, whose packet lies in a file of its own: the handshake tells the destination not to open the backup. */
function pointerTo(handoff: LoadedHandoff, packet: string, backup: string): string {
  const file = pointedPath(backup);
  saveBackup(file, packet);
  return promptOf(
    handoff,
    `Take over this handoff. First read all of its packet, which is in ${file}\n\nHandoff id: ${handoff.id}`,
  );
}

export function refuseUnreadable({ health, session }: SessionView): void {
  if (health.state === 'unknown' && session.turns === 0) throw new SurfError(health.reasons.join(' '));
}

/** The first half of "Hand Off Now". Nothing is written while the source is busy, as it would be stale at once. */
export async function writeForTransfer(view: SessionView, root: string): Promise<WrittenForTransfer> {
  refuseUnreadable(view);
  const reasons = busyReasons(view);
  if (reasons.length > 0) return { outcome: 'deferred', reasons, transcript: view.file };
  await settleTransfers(view.root ?? root);
  const earlier = transferAwayFrom(view.root ?? root, view.key);
  if (earlier && isUnderWay(earlier)) {
    throw new SurfError(
      `This session is being handed off to ${agentName(earlier.agent)} already, with ${earlier.file}.`,
    );
  }
  return { outcome: 'written', ...(await writeHandoff({ view, root })) };
}

export function hasStandingAuthorization(): boolean {
  return loadSettings().settings['handoff.standingAuthorization'];
}

/** True once for a session, whichever window or process asks. The caller then writes its handoff and resumes it. */
export function claimAutomaticHandoff(view: SessionView): boolean {
  const { root, key } = view;
  if (root === null || !hasStandingAuthorization() || !isDueForHandoff(view) || transferAwayFrom(root, key))
    return false;
  return claimOnce(sessionJournal(key), 'automatic handoff');
}

/**
 * A thread is made by a server that then exits, and is opened by the agent's own terminal program. So the user owns
 * it from its first turn, and answers its approvals.
 */
async function prepareClient(
  { agent, way }: Route,
  seed: Seed,
  folder: string,
  handoffId: string,
  signal?: AbortSignal,
): Promise<{ client: ClientCommand | null; facts?: Partial<Transfer> }> {
  if (way !== 'thread' && way !== 'terminal') return { client: null };
  const { program, terminal } = requireProgram(agent, folder);
  const client = (args: string[], isServer = false): ClientCommand => ({
    ...invocationOf(program, args),
    cwd: folder,
    // Some clients trust `PWD` over the folder that they were started in.
    variables: { ...destinationVariables(agent, handoffId), PWD: folder },
    isServer,
  });
  const threads = agentById(agent)?.launch?.threads;
  const options = way === 'thread' ? serverOf(agent, folder, signal) : undefined;
  if (threads && options && !seed.isInteractive) return { client: client(threads.serverArgs, true) };
  if (!threads || !options) {
    const input = terminal.pipesPrompt && !seed.isInteractive ? seed.prompt : undefined;
    const givenId = terminal.takesSessionId ? seed.sessionId : null;
    return { client: { ...client(terminal.args(seed)), input }, facts: { givenId } };
  }
  const thread = await withAppServer(options, (server) => createThread(server, { ...seed, folder }));
  return { client: client(threads.openArgs(thread.id, seed)), facts: { givenId: thread.id, thread } };
}
