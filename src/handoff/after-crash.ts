// Finds work that stopped without a handoff, and makes one from its checkpoint.
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import * as v from 'valibot';
import { sessionExists } from '../agents/sessions';
import { describeError, SurfError } from '../base/errors';
import { appendEntry, entriesOf, entryKind, readJournal, sessionJournal } from '../base/journal';
import { resolvePath } from '../base/paths';
import { DAY, isoSeconds } from '../base/time';
import { relatedCheckout } from '../base/workspace';
import { cutOffOf, type SessionView } from '../health/session-view';
import { activeAt } from '../health/status';
import { sessionKey } from '../record/read-session';
import { changed } from '../rules/handoff-entries';
import { redactJson } from '../secrets/redact';
import { CHECKPOINT_FOLDER, checkpointPath } from './checkpoint';
import { withAdditions, type Additions } from './draft/draft';
import { identityEntries, identitySentinel } from './draft/workspace';
import { CHECKPOINT_ENTRY, HANDOFF_ENTRY, listFiles, type ListedFile } from './folder';
import { readIdentity } from './identity';
import { loadHandoff } from './load';
import { editedFilesIn, isSentinelCheck, isVerified } from './model';
import { saveDraft, sealHandoff, type WrittenHandoff } from './write';

/** Work that stopped without a handoff. One of `transcript` and `checkpoint` is always there. */
export interface StrandedWork {
  /** The session's key; for a checkpoint that cannot be read, its path. */
  key: string;
  title: string;
  reason: string;
  at: number;
  transcript: string | null;
  checkpoint: string | null;
}

const OFFERED_FOR = 7 * DAY;
const CUT_OFF = {
  limit: 'it stopped at a usage limit',
  error: 'its last turn ended in an error',
  'mid-turn': 'it stopped in mid-turn',
};
const DISMISSED = entryKind('stranded-dismissed', v.object({}));

/** The workspace's sessions that crashed or hit an error, and checkpoints whose transcript is gone, the newest first. */
export function strandedWork(root: string, views: SessionView[], now = Date.now()): StrandedWork[] {
  const readable = views.filter((view) => view.root === root && view.health.state !== 'unknown');
  const crashed = readable.flatMap((view) => crashedWork(root, view) ?? []);
  const followed = new Set(readable.map((view) => checkpointPath(root, view)));
  const unreadable = new Set(views.filter(({ health }) => health.state === 'unknown').map(({ file }) => file));
  const orphans = listFiles(root, CHECKPOINT_FOLDER, (name) => /^checkpoint-.*\.md$/.test(name))
    .filter(({ path, modifiedAt }) => !followed.has(path) && now - modifiedAt < OFFERED_FOR)
    .flatMap((file) => orphanedWork(file, unreadable) ?? []);
  return [...crashed, ...orphans]
    .filter((work) => now - work.at < OFFERED_FOR && !isSettled(work))
    .sort((first, second) => second.at - first.at);
}

function crashedWork(root: string, view: SessionView): StrandedWork | undefined {
  const { key, title, file, session } = view;
  const cutOff = cutOffOf(view);
  if (!cutOff || session.turns === 0) return undefined;
  const reason = CUT_OFF[cutOff];
  const path = checkpointPath(root, view);
  const checkpoint = existsSync(path) ? path : null;
  return { key, title, reason, at: activeAt(view), transcript: file, checkpoint };
}

function orphanedWork({ path, name, modifiedAt }: ListedFile, unreadable: Set<string>): StrandedWork | undefined {
  const found = { at: modifiedAt, transcript: null, checkpoint: path };
  try {
    const { source, goal } = loadHandoff(path);
    if (!source || (sessionExists(source.transcript) && !unreadable.has(source.transcript))) return undefined;
    const key = sessionKey(source.agent, source.sessionId);
    return { ...found, key, title: goal, reason: 'its transcript is gone or cannot be read' };
  } catch (error) {
    return { ...found, key: path, title: name, reason: describeError(error) };
  }
}

function isSettled({ key, at }: StrandedWork): boolean {
  const journal = readJournal(sessionJournal(key));
  const entries = [...entriesOf(journal, HANDOFF_ENTRY), ...entriesOf(journal, DISMISSED)];
  return entries.some((entry) => entry.at >= Math.floor(at));
}

/** Stops offering this work, until its session is active again. */
export function dismissStranded(key: string): void {
  appendEntry(sessionJournal(key), DISMISSED, {});
}

/** A handoff with the checkpoint's account, and the workspace as it is now. */
export async function handoffFromCheckpoint(file: string, additions: Additions = {}): Promise<WrittenHandoff> {
  const { root, parts, source, host, chosenModel, canary, created, validation } = loadHandoff(file);
  if (root === null || source === null || validation.kind !== 'file')
    throw new SurfError(`${file} is no checkpoint of Context Surf.`);
  const checkout = (source.cwd && relatedCheckout(root, source.cwd)) || root;
  const edited = editedFilesIn(parts).map((path) => resolvePath(source.cwd, path));
  const identity = redactJson(await readIdentity(checkout, edited));
  const facts = { id: randomUUID(), created: isoSeconds(Date.now()), source, host, identity, chosenModel, canary };
  const exitReason =
    additions.exitReason ??
    `recovered from the checkpoint of turn ${source.turn} (${created}); later work is not recorded here`;
  const checks = parts.sentinel.filter(isSentinelCheck);
  const current = {
    ...parts,
    // The files may have changed since, so what passed then is only a claim now.
    completed: parts.completed.map((entry) =>
      isVerified(entry) ? changed(entry, { status: 'unverified', origin: 'checkpoint' }) : entry,
    ),
    workspace: identityEntries(identity),
    sentinel: [identitySentinel(identity, checks.length > 0), ...checks],
  };
  const sealed = await sealHandoff({ facts, parts: withAdditions(current, { ...additions, exitReason }) });
  // A repository can ship a checkpoint, so only one that we wrote makes a handoff that counts as ours.
  const journal = readJournal(sessionJournal(sessionKey(source.agent, source.sessionId)));
  const isOurs = entriesOf(journal, CHECKPOINT_ENTRY).some(({ path }) => path === resolve(file));
  return saveDraft(sealed, { root }, isOurs);
}
