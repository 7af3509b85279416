import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import type { Seed } from '../../agents/launch';
import { loadSettings } from '../../storage/settings';
import { clip } from '../../text/clip';
import { describeError, SurfError } from '../../text/errors';
import { fingerprint } from '../../text/fingerprint';
import { describeAge } from '../../text/time';
import type { ExtraHomes } from '../../tracking/homes';
import { agentName, STATE_WORDS } from '../../transfer/describe';
import { firstPrompt } from '../../transfer/handshake';
import { isUnderWay, type Transfer } from '../../transfer/transfer';
import { nameOfProcess } from '../../workspace/agent-process';
import { Misplaced } from '../../workspace/app-server-threads';
import { isConsumed } from '../../workspace/handoff-folder';
import { faultInName } from '../canary';
import { type LoadedHandoff, loadHandoff, packetFor } from '../handoff/load';
import { backupPath, saveBackup } from './backup';
import { requireProgram, type Route } from './clients';
import { type Entrance, openEntrance } from './entrance';
import { newTransfer } from './new-transfer';
import { checkoutFor, differencesAt, isFolderOf, isOneOf, rootFor, sourceFolder } from './place';
import { changeTransfer, readTransfers, recordTransfer } from './records';
import { endTransfer, settleTransfers } from './settle';
import { sourceGoalStatus, viewIfPresent } from './source';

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
  entrance: Entrance | null;
}

export type Start =
  | Started
  | { outcome: 'deferred'; reasons: string[]; transcript: string }
  | { outcome: 'review'; packet: string; approval: string }
  | { outcome: 'incompatible'; message: string; wanted: string; available: string[]; prompt: string };

const MODEL_NAME = /^\w[\w.:/@[\]-]{0,199}$/;

/**
 * Does all that precedes a fresh session. After `ready` the transfer is claimed, so the caller must follow with
 * `markStarted` or `endTransfer`, or with `runEntrance`, which does both.
 */
export async function startTransfer(request: StartRequest, signal?: AbortSignal): Promise<Start> {
  const { route, reach } = request;
  const handoff = loadHandoff(request.file);
  const root = rootFor(handoff, request.cwd);
  const packet = packetFor(handoff, { agent: route.agent });
  const folder = sourceFolder(handoff, root);
  const incompatible = (available: string[]): Start => ({
    outcome: 'incompatible',
    message: `HANDOFF NEEDS COMPATIBLE WORKSPACE. The source worked in ${folder}, but the destination would be in ${available.join(' or ') || 'no folder'}. Nothing was started.`,
    wanted: folder,
    available,
    prompt: promptOf(handoff, packet),
  });
  await settleTransfers(root, request);
  refuseConsumed(handoff);
  if (route.way !== 'copy') {
    if (!isFolderOf(root, folder)) return incompatible([root]);
    if (reach && !isOneOf(reach, folder)) return incompatible(reach);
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
    return await prepare({ root, folder, handoff, transfer, request }, signal);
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

interface Claimed {
  root: string;
  folder: string;
  handoff: LoadedHandoff;
  transfer: Transfer;
  request: StartRequest;
}

async function prepare({ root, folder, handoff, transfer, request }: Claimed, signal?: AbortSignal): Promise<Started> {
  const { route, isInteractive } = request;
  // Another process may have verified an arrival since the first look.
  refuseConsumed(handoff);
  const goalStatus = await sourceGoalStatus(handoff.source, root, signal);
  const backup = backupPath(handoff);
  const packet = packetFor(handoff, {
    agent: route.agent,
    backupPath: backup,
    goalStatus: goalStatus === 'unknown' ? undefined : goalStatus,
    archivalAuthorization: loadSettings().settings['handoff.archiveSource']
      ? "given in the user's settings"
      : undefined,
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
  const { way, agent } = route;
  const opened =
    way === 'thread' || way === 'terminal'
      ? await openEntrance({ way, agent }, { seed, folder, handoffId: handoff.id }, signal)
      : { entrance: null, facts: {} };
  const differences = await differencesAt(checkoutFor(handoff, root), handoff);
  if (signal?.aborted) throw new SurfError('It was cancelled.');
  const ready = changeTransfer(root, backedUp, { ...opened.facts, differences });
  return { outcome: 'ready', root, transfer: ready, seed, entrance: opened.entrance };
}

/** The front matter can be anyone's, so only a name that a canary line could hold goes into the prompt. */
function promptOf({ canary }: LoadedHandoff, packet: string): string {
  return firstPrompt(packet, canary && !faultInName(canary.name) ? canary : null);
}
