import { randomUUID } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { hostname } from 'node:os';
import type { ExtraHomes } from '../agents/homes';
import type { Seed } from '../agents/launch';
import { causeOf, describeError, SurfError } from '../base/errors';
import { replaceFile } from '../base/files';
import { ensureHomeFolder, homePath } from '../base/home';
import { claimOnce, sessionJournal } from '../base/journal';
import { nameOfProcess } from '../base/programs';
import { loadSettings } from '../base/settings';
import { clip, fingerprint } from '../base/text';
import { describeAge } from '../base/time';
import { realPath } from '../base/workspace';
import { isConsumed } from '../handoff/folder';
import { loadHandoff, packetFor, type LoadedHandoff } from '../handoff/load';
import { writeHandoff, type WrittenHandoff } from '../handoff/write';
import { faultInName } from '../health/canary';
import type { SessionView } from '../health/session-view';
import { canaryContract, type ContractRequest } from '../record/canary';
import { REGRESSION, VERIFIED } from './arrival';
import { openEntrance, requireProgram, type Entrance, type Route } from './clients';
import { agentName, STATE_WORDS } from './describe';
import { changeTransfer, readTransfers, recordTransfer, transferAwayFrom, transfersOfFile } from './journal';
import { isDueForHandoff } from './judge';
import { endTransfer, newTransfer, settleTransfers } from './settle';
import {
  checkoutFor,
  differencesAt,
  isFolderOf,
  isOneOf,
  rootFor,
  sourceFolder,
  sourceGoalStatus,
  viewIfPresent,
} from './source';
import { Misplaced } from './threads';
import { isUnderWay, type Transfer } from './transfer';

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

/** The path is part of the name, as a file may claim any id. */
export function backupPath({ id, path }: { id: string; path: string }): string {
  return homePath('backups', `${id}-${fingerprint(realPath(path)).slice(0, 8)}.md`);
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
      rmSync(path, { force: true });
    } catch (error) {
      throw new SurfError(`Cannot remove ${path}: ${causeOf(error)}.`, { cause: error });
    }
    changeTransfer(root, transfer, { backup: null });
    return existed ? [path] : [];
  });
}

export type WrittenForTransfer = Extract<Start, { outcome: 'deferred' }> | ({ outcome: 'written' } & WrittenHandoff);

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

// No line begins with a verdict, so a destination that echoes this text has not given one.
// The last line names `Next action`: a later handoff takes what follows it for the user's own words.
const HANDSHAKE = `## Handshake
You are taking this work over from another session. Before you change anything:

1. Read this workspace's instruction files, and the files that the packet names. Do not open the backup packet.
2. Answer in the user's language: the packet's \`Reply language\`, or else that of the user's quoted words.
3. Restate the goal, the acceptance criteria, the evidence boundary (what is verified, and what is only claimed) and the next action.
4. Compare the workspace with \`Workspace identity\`: the path, the branch, HEAD and the changed files. What it gives as unknown is no mismatch. If it gives a Context Surf hash and \`surf\` is installed, run \`surf handoff verify\` on the handoff file.
5. Run the \`Destination sentinel\`, rather than every earlier check.
6. Give your verdict in English, on a line of its own. Write "${VERIFIED}" if all of it holds, and otherwise "${REGRESSION}" with what differs.

On a mismatch, or at a permission boundary, report the regression and stop. Do not repair the workspace, and do not ask for more access.

Reuse the plan where it is unchanged, and replan only where the handoff records a reason. The sentinel replaces none of the final checks that the task requires: they all still apply. Once verified, carry on from \`Next action\`.`;

/** A fresh session's first prompt. `canary` is the source's, which is installed again with the next generation. */
export function firstPrompt(packet: string, canary: ContractRequest | null): string {
  const contract = canary ? [canaryContract({ ...canary, generation: canary.generation + 1 })] : [];
  return [packet.trimEnd(), HANDSHAKE, ...contract].join('\n\n');
}
