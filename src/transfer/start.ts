// Claims a handoff, prepares its fresh session, and runs that session's program.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Seed } from '../agents/agent';
import { agentById, type ExtraHomes } from '../agents/list';
import { describeError, SurfError } from '../base/errors';
import { claimOnce, sessionJournal } from '../base/journal';
import { samePath } from '../base/paths';
import { childEnvironment, invocationOf, nameOfProcess, type Invocation } from '../base/programs';
import { loadSettings } from '../base/settings';
import { clip, fingerprint } from '../base/text';
import { describeAge, SECOND } from '../base/time';
import { realPath } from '../base/workspace';
import { isConsumed } from '../handoff/folder';
import { loadHandoff, packetFor, type LoadedHandoff } from '../handoff/load';
import { writeHandoff, type WrittenHandoff } from '../handoff/write';
import { faultInName } from '../health/canary';
import type { SessionView } from '../health/session-view';
import { createThread, Misplaced, playTurn, withAppServer } from './app-server';
import { askToEnd, destinationVariables, requireProgram, serverOf, type Route } from './clients';
import { agentName, STATE_WORDS } from './describe';
import { firstPrompt } from './handshake';
import {
  backupPath,
  changeTransfer,
  findTransfer,
  readTransfers,
  recordTransfer,
  saveBackup,
  transferAwayFrom,
} from './journal';
import { endTransfer, newTransfer, settleQuietly, settleTransfers } from './settle';
import {
  checkoutFor,
  differencesAt,
  isFolderOf,
  removedWorktreeNotes,
  rootFor,
  sourceFolder,
  sourceGoalStatus,
  viewIfPresent,
} from './source';
import { endingOf, isDueForHandoff, isUnderWay, type Ending, type Transfer } from './transfer';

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
  homes?: ExtraHomes;
}

export interface Started {
  outcome: 'ready';
  root: string;
  transfer: Transfer;
  seed: Seed;
  /** Null when there is no program to run: the caller puts the prompt where its way says. */
  client: ClientCommand | null;
}

export type Start =
  | Started
  | { outcome: 'deferred'; reasons: string[]; transcript: string }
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
}

const LOOK_EVERY = 3 * SECOND;

interface RunOptions {
  /** Aborting ends the destination. */
  signal: AbortSignal;
  /** Where the program's own output goes. */
  output: 'stdout' | 'stderr';
}

/**
 * Does all that precedes a fresh session. After `ready` the transfer is claimed, so the caller must follow with
 * `markStarted` or `endTransfer`, or with `runDestination`, which does both.
 */
export async function startTransfer(request: StartRequest, signal?: AbortSignal): Promise<Start> {
  const { route, reach } = request;
  const handoff = loadHandoff(request.file);
  const root = rootFor(handoff, request.cwd);
  const packet = packetFor(handoff, { agent: route.agent });
  const folder = sourceFolder(handoff, root);
  const incompatible = (available: string[]): Start => ({
    outcome: 'incompatible',
    message: `HANDOFF NEEDS COMPATIBLE WORKSPACE. The source worked in ${folder}, but the destination would be in ${available.join(' or ') || 'no folder'}. ${[...removedWorktreeNotes(handoff), 'Nothing was started.'].join(' ')}`,
    wanted: folder,
    available,
    prompt: promptOf(handoff, packet),
  });
  await settleTransfers(root, request);
  refuseConsumed(handoff);
  if (route.way !== 'copy') {
    if (!isFolderOf(root, folder)) return incompatible([root]);
    if (reach && !reach.some((other) => samePath(realPath(other), realPath(folder)))) return incompatible(reach);
    if (route.way === 'thread' || route.way === 'terminal') requireProgram(route.agent);
    const approval = fingerprint(JSON.stringify([handoff.id, handoff.parts, handoff.canary, handoff.chosenModel]));
    if (!handoff.writtenHere && request.approval !== approval) {
      return { outcome: 'review', packet: promptOf(handoff, packet), approval };
    }
  }
  const source = await viewIfPresent(handoff.source);
  const reasons = source?.health.assessment.unsafeReasons ?? [];
  if (source && reasons.length > 0) return { outcome: 'deferred', reasons, transcript: source.file };

  const transfer = claim(root, handoff, route);
  try {
    return await prepare(request, handoff, transfer, signal);
  } catch (error) {
    const cause = error instanceof Misplaced ? `The thread was placed in ${error.message}.` : describeError(error);
    await endTransfer(root, transfer.key, { isFault: true, cause });
    if (error instanceof Misplaced) return incompatible([error.message]);
    throw new SurfError(`${cause} Nothing was sent, and the handoff is still pending.`, { cause: error });
  }
}

function refuseConsumed({ path }: LoadedHandoff): void {
  if (isConsumed(path))
    throw new SurfError(`${path} is consumed. To send it again, first make it pending: surf handoff consume --undo`);
}

function claim(root: string, handoff: LoadedHandoff, { way, agent }: Route): Transfer {
  const owner = way === 'copy' ? null : { pid: process.pid, hostName: hostname(), process: nameOfProcess(process.pid) };
  const transfer = newTransfer(handoff, { way, agent: way === 'copy' ? null : agent, owner });
  if (recordTransfer(root, transfer)) return transfer;
  const rival = readTransfers(root).transfers.findLast((other) => other.handoffId === handoff.id && isUnderWay(other));
  const where = rival
    ? ` in ${agentName(rival.agent)} ${describeAge(rival.startedAt, Date.now())} (${STATE_WORDS[rival.state]})`
    : '';
  throw new SurfError(
    `This handoff was already started${where}. To start it again, first cancel that transfer: "Cancel Transfer", or surf handoff cancel.`,
  );
}

async function prepare(
  { cwd, route, isInteractive }: StartRequest,
  handoff: LoadedHandoff,
  transfer: Transfer,
  signal?: AbortSignal,
): Promise<Started> {
  const root = rootFor(handoff, cwd);
  // Another process may have verified an arrival since the first look.
  refuseConsumed(handoff);
  const goalStatus = await sourceGoalStatus(handoff.source, root, signal);
  const backup = backupPath(handoff);
  const mayArchive = loadSettings().settings['handoff.archiveSource'];
  const packet = packetFor(handoff, {
    agent: route.agent,
    backupPath: backup,
    goalStatus: goalStatus === 'unknown' ? undefined : goalStatus,
    archivalAuthorization: mayArchive ? "given in the user's settings" : undefined,
  });
  saveBackup(backup, packet);
  const backedUp = changeTransfer(root, transfer, { backup, goalStatus });
  const { chosenModel, source } = handoff;
  const seed: Seed = {
    prompt: promptOf(handoff, packet),
    title: `Handoff: ${clip(handoff.goal, 90)}`,
    sessionId: randomUUID(),
    model: source?.agent === route.agent && chosenModel && MODEL_NAME.test(chosenModel) ? chosenModel : null,
    isInteractive,
  };
  const { client, facts } = await prepareClient(route, seed, sourceFolder(handoff, root), handoff.id, signal);
  const differences = await differencesAt(checkoutFor(handoff, root), handoff);
  if (signal?.aborted) throw new SurfError('It was cancelled.');
  const ready = changeTransfer(root, backedUp, { ...facts, differences });
  return { outcome: 'ready', root, transfer: ready, seed, client };
}

/** The front matter can be anyone's, so only a name that a canary line could hold goes into the prompt. */
export function promptOf({ canary }: LoadedHandoff, packet: string): string {
  return firstPrompt(packet, canary && !faultInName(canary.name) ? canary : null);
}

/** The first half of "Hand Off Now". Nothing is written while the source is busy, as it would be stale at once. */
export async function writeForTransfer(view: SessionView, root: string): Promise<WrittenForTransfer> {
  const { health, session, file } = view;
  if (health.state === 'unknown' && session.turns === 0) throw new SurfError(health.reasons.join(' '));
  const reasons = health.assessment.unsafeReasons;
  if (reasons.length > 0) return { outcome: 'deferred', reasons, transcript: file };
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
    variables: destinationVariables(agent, handoffId),
    isServer,
  });
  const threads = agentById(agent)?.launch?.threads;
  const options = way === 'thread' ? serverOf(agent, folder, signal) : undefined;
  if (threads && options && !seed.isInteractive) return { client: client(threads.serverArgs, true) };
  if (!threads || !options) {
    return { client: client(terminal.args(seed)), facts: { givenId: terminal.takesSessionId ? seed.sessionId : null } };
  }
  const thread = await withAppServer(options, (server) => createThread(server, { ...seed, folder }));
  return { client: client(threads.openArgs(thread.id, seed)), facts: { givenId: thread.id, thread } };
}

/** Runs the destination as a child of this process, settles the transfer meanwhile, and returns it as it ends. */
export async function runDestination(started: Started, client: ClientCommand, options: RunOptions): Promise<Transfer> {
  const { root, transfer } = started;
  changeTransfer(root, transfer, { state: 'started' });
  const over = new AbortController();
  const following = follow(root, transfer.key, over.signal);
  const ending = await (client.isServer ? playThread : runProgram)(started, client, options).catch(
    (error: unknown): Ending => ({
      isFault: true,
      cause:
        error instanceof Misplaced
          ? `HANDOFF NEEDS COMPATIBLE WORKSPACE. The source worked in ${client.cwd}, but the thread was placed in ${error.message}. Nothing was sent.`
          : `${describeError(error).replace(/\.$/, '')}.`,
    }),
  );
  over.abort();
  await following;
  return (await endTransfer(root, transfer.key, ending)) ?? transfer;
}

async function runProgram({ transfer, seed }: Started, client: ClientCommand, options: RunOptions): Promise<Ending> {
  const child = spawn(client.program, client.args, {
    cwd: client.cwd,
    env: childEnvironment(client.variables),
    // Without a terminal, an agent would wait for our input and add it to the prompt.
    stdio: [seed.isInteractive ? 'inherit' : 'ignore', process[options.output], 'inherit'],
  });
  options.signal.addEventListener('abort', () => askToEnd(child));
  await once(child, 'exit');
  return endingOf(agentName(transfer.agent), child.signalCode ?? child.exitCode);
}

async function playThread({ root, transfer, seed }: Started, client: ClientCommand, run: RunOptions): Promise<Ending> {
  const options = serverOf(transfer.agent ?? '', client.cwd, run.signal);
  if (!options) throw new Error(`${agentName(transfer.agent)} has no thread server.`);
  await withAppServer({ ...options, env: childEnvironment(client.variables) }, async (server) => {
    const thread = await createThread(server, { ...seed, folder: client.cwd });
    changeTransfer(root, transfer, { givenId: thread.id, thread });
    await playTurn(server, thread.id, seed.prompt);
  });
  return { isFault: false, cause: 'The first turn ended.' };
}

/** The user may work in the destination for hours, and the handoff should not stay pending that long. */
async function follow(root: string, key: string, over: AbortSignal): Promise<void> {
  for (let pause = LOOK_EVERY; await sleep(pause, true, { signal: over }).catch(() => false);) {
    // The destination has the terminal, so a fault here can only be logged. The last look reports it.
    await settleQuietly(root);
    const transfer = findTransfer(root, key);
    if (!transfer || transfer.state === 'verified') return;
    pause = isUnderWay(transfer) ? LOOK_EVERY : 5 * LOOK_EVERY;
  }
}
