// Decides whether the source of a verified transfer may be archived, and archives it.
import { existsSync } from 'node:fs';
import { hostname } from 'node:os';
import { agentById } from '../agents/list';
import { SurfError } from '../base/errors';
import { loadSettings } from '../base/settings';
import type { SessionView } from '../health/session-view';
import {
  archiveThread,
  findThread,
  isArchived,
  readBack,
  readGoalStatus,
  THREAD_ID,
  withAppServer,
  type AppServer,
  type ServerOptions,
} from './app-server';
import { runArchiveCommand, serverOf } from './clients';
import { agentName, goalWarning, VISIBILITY_UNVERIFIED } from './describe';
import { changeTransfer, transfersOfFile } from './journal';
import { isMidTurn, viewIfPresent } from './source';
import { leadingTransfer, STILL_ACTIVE, type GoalStatus, type Lifecycle, type Transfer } from './transfer';

export interface ArchiveRequest {
  root: string;
  file: string;
  /** Without a request, only the user's settings can authorize it. */
  isRequested: boolean;
  waiveVisibility: boolean;
}

export interface Archival {
  lifecycle: Lifecycle;
  archived: boolean;
  /** Waiving the destination's visibility is all that is missing. */
  needsWaiver: boolean;
  /** Why it is not archived, and what the user can do. */
  notes: string[];
}

interface Attempt {
  /** Undefined once the source reads back as archived. */
  failure?: string;
  needsWaiver?: boolean;
  /** Undefined where the server was not asked. */
  goalStatus?: GoalStatus;
}

interface Subject extends ArchiveRequest {
  transfer: Transfer;
  source: NonNullable<Transfer['source']>;
}

interface ArchiveFacts {
  goalStatus: GoalStatus;
  verified: boolean;
  /** Confirmed, or waived by the user. */
  discoverable: boolean;
  packetAvailable: boolean;
  sourceThreadId?: string;
  sourceHostId?: string;
  authorized: boolean;
  apiAvailable: boolean;
  confirmationAvailable: boolean;
  alreadyArchived: boolean;
  unsafe: string[];
}

interface ArchivePlan {
  decision:
    | 'archive-ready'
    | 'archive-confirmed'
    | 'archive-skipped'
    | 'handoff-visibility-unverified'
    | 'handoff-verified-source-still-active';
  archive: boolean;
  archivedConfirmed: boolean;
  blockers: string[];
  lifecycle: Lifecycle;
  goalMayResume: boolean;
  manualFallbackRequired: boolean;
}

interface ArchiveResult {
  decision: 'archive-confirmed' | 'archive-prohibited' | 'handoff-verified-source-still-active';
  archivedConfirmed: boolean;
  failure: string | null;
  lifecycle: Lifecycle;
  manualFallbackRequired: boolean;
}

const NOT_VERIFIED = 'the destination has not verified the handoff';
const NOT_DISCOVERABLE = "the destination's title and pin are not confirmed, and that was not waived";

/** Archives the source of a verified transfer, where every condition holds. It never changes a Goal. */
export async function archiveSource(request: ArchiveRequest, signal?: AbortSignal): Promise<Archival> {
  const { root, file } = request;
  const transfers = transfersOfFile(root, file);
  const transfer = transfers.findLast(({ state }) => state === 'verified') ?? leadingTransfer(transfers);
  if (!transfer) throw new SurfError(`${file} has not been resumed, so its source is not archived.`);
  const { source } = transfer;
  if (!source) throw new SurfError(`${file} names no source session.`);
  const verified = transfer.state === 'verified';
  const tried: Attempt = verified
    ? await attempt({ ...request, transfer, source }, signal)
    : { failure: 'The destination has not verified the handoff, so the source stays as it is.' };
  const { failure, needsWaiver = false, goalStatus = transfer.goalStatus } = tried;
  const result = judgeArchive({ verified, confirmed: failure === undefined, failure });
  // The id is the file's word, and the user may paste the advice into a shell.
  const shownId = THREAD_ID.test(source.sessionId) ? source.sessionId : 'ID';
  const manualStep = agentById(source.agent)?.launch?.manualClosing(shownId) ?? 'Close the source session by hand.';
  const notes = [
    ...(needsWaiver ? [`${VISIBILITY_UNVERIFIED}.`] : []),
    ...(failure === undefined ? [] : [failure]),
    ...(result.manualFallbackRequired ? [...goalWarning(goalStatus), manualStep] : []),
  ];
  if (verified) changeTransfer(root, transfer, { archival: { lifecycle: result.lifecycle, notes } });
  return { lifecycle: result.lifecycle, archived: result.archivedConfirmed, needsWaiver, notes };
}

async function attempt(subject: Subject, signal?: AbortSignal): Promise<Attempt> {
  const { transfer, source, root } = subject;
  try {
    const options = serverOf(source.agent, root, signal);
    if (!options) return { failure: `${agentName(source.agent)} has no archive API.` };
    return await withAppServer(options, (server) => attemptThrough(server, options, subject));
  } catch (error) {
    // A server that cannot be asked is no evidence against an earlier read-back.
    if (!(error instanceof SurfError) || transfer.archival?.lifecycle === 'SOURCE_ARCHIVED_CONFIRMED') throw error;
    return { failure: error.message };
  }
}

async function attemptThrough(server: AppServer, options: ServerOptions, subject: Subject): Promise<Attempt> {
  const { transfer, source, isRequested, waiveVisibility } = subject;
  const threadId = source.sessionId;
  if (await isArchived(server, threadId)) return {};
  const thread = THREAD_ID.test(threadId) ? await findThread(server, threadId) : undefined;
  if (!thread) return { failure: `${options.name} on ${hostname()} does not know the source thread.` };
  const goalStatus = await readGoalStatus(server, threadId);
  const discoverable = waiveVisibility || (await isDiscoverable(server, subject));
  const view = await viewIfPresent({ ...source, transcript: thread.file ?? source.transcript });
  const plan = planArchive({
    goalStatus,
    verified: true,
    discoverable,
    packetAvailable: transfer.backup !== null && existsSync(transfer.backup),
    sourceThreadId: threadId,
    // Threads live where their server runs, whatever that machine was called when the handoff was written.
    sourceHostId: hostname(),
    authorized: isRequested || loadSettings().settings['handoff.archiveSource'],
    apiAvailable: true,
    confirmationAvailable: true,
    alreadyArchived: false,
    unsafe: view ? reasonsToKeep(view, subject) : [],
  });
  if (!plan.archive) {
    const needsWaiver = plan.decision === 'handoff-visibility-unverified';
    return { goalStatus, needsWaiver, failure: `The source was not archived: ${plan.blockers.join('; ')}.` };
  }
  const askOwner = async (): Promise<void> => {
    // The owner would cut a turn short, however long that has been silent, and no lock stops it.
    if (view && view.session.activity !== 'working') await runArchiveCommand(source.agent, threadId, options);
  };
  return { goalStatus, failure: await archiveThread(server, threadId, askOwner) };
}

async function isDiscoverable(server: AppServer, { transfer: { agent, thread }, source }: Subject): Promise<boolean> {
  if (agent !== source.agent || !thread?.id) return false;
  const { pinned, title } = await readBack(server, thread.id, thread.title ?? '');
  // A renamed thread can still be found. An archived one cannot, though it keeps its title and pin.
  return pinned && title !== null && !(await isArchived(server, thread.id));
}

function reasonsToKeep(view: SessionView, { source, isRequested }: Subject): string[] {
  const running = view.health.assessment.unsafeReasons;
  if (running.length > 0) return running;
  if (isMidTurn(view)) return ["the source's turn is still running"];
  const hasMovedOn = view.session.turns > source.turn;
  return hasMovedOn && !isRequested ? ['the source was used again after the handoff was written'] : [];
}

/** Whether the source may be archived now. */
export function planArchive(facts: ArchiveFacts): ArchivePlan {
  const goalMayResume = facts.goalStatus === 'active' || facts.goalStatus === 'unknown';
  const unlessMet = (isMet: unknown, blocker: string): string[] => (isMet ? [] : [blocker]);
  const toLetGo = [
    ...unlessMet(facts.verified, NOT_VERIFIED),
    ...unlessMet(facts.packetAvailable, 'the backup packet is not in place'),
    ...unlessMet(facts.sourceThreadId, "the source's thread id is unknown"),
    ...unlessMet(facts.sourceHostId, "the source's host is unknown"),
    ...facts.unsafe,
  ];
  const toAct = [
    ...unlessMet(facts.discoverable, NOT_DISCOVERABLE),
    ...unlessMet(facts.authorized, 'archiving was not authorized'),
    ...unlessMet(facts.apiAvailable, 'no archive API is available'),
    ...unlessMet(facts.confirmationAvailable, 'the result could not be read back'),
  ];
  const blockers = facts.alreadyArchived && toLetGo.length === 0 ? [] : [...toLetGo, ...toAct];
  const plan = (decision: ArchivePlan['decision'], lifecycle: Lifecycle): ArchivePlan => ({
    decision,
    archive: decision === 'archive-ready',
    archivedConfirmed: decision === 'archive-confirmed',
    blockers,
    lifecycle,
    goalMayResume,
    manualFallbackRequired: goalMayResume && blockers.length > 0,
  });
  if (!facts.verified) return plan('archive-skipped', 'CHECKPOINTED');
  if (blockers.length === 0) {
    if (facts.alreadyArchived) return plan('archive-confirmed', 'SOURCE_ARCHIVED_CONFIRMED');
    return plan('archive-ready', 'SOURCE_ARCHIVE_READY');
  }
  const lifecycle = goalMayResume ? STILL_ACTIVE : 'DESTINATION_VERIFIED';
  if (blockers.length === 1 && !facts.discoverable) return plan('handoff-visibility-unverified', lifecycle);
  return plan(goalMayResume ? 'handoff-verified-source-still-active' : 'archive-skipped', lifecycle);
}

/** What an attempt to archive came to. Only a read-back confirms it. */
export function judgeArchive(attempt: { verified: boolean; confirmed: boolean; failure?: string }): ArchiveResult {
  const isConfirmed = attempt.verified && attempt.confirmed;
  const flags = { archivedConfirmed: isConfirmed, manualFallbackRequired: attempt.verified && !isConfirmed };
  if (!attempt.verified) {
    return { ...flags, decision: 'archive-prohibited', lifecycle: 'CHECKPOINTED', failure: NOT_VERIFIED };
  }
  if (isConfirmed)
    return { ...flags, decision: 'archive-confirmed', lifecycle: 'SOURCE_ARCHIVED_CONFIRMED', failure: null };
  const failure = attempt.failure || 'archiving was not confirmed';
  return { ...flags, decision: 'handoff-verified-source-still-active', lifecycle: STILL_ACTIVE, failure };
}
