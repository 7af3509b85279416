// A session's one checkpoint: a short handoff from its record alone. The hook writes it, so it starts no program.
import { hostname } from 'node:os';
import { basename, join } from 'node:path';
import { SurfError } from '../base/errors';
import { replaceFile } from '../base/files';
import { ownFilePath } from '../base/git';
import { entriesOf, readJournal, sessionJournal } from '../base/journal';
import { postEntry } from '../base/outbox';
import { displayPath, isCode } from '../base/paths';
import type { Settings } from '../base/settings';
import { fingerprint } from '../base/text';
import { isoSeconds } from '../base/time';
import { SURFING_FOLDER } from '../base/workspace';
import { fileTimes } from '../health/checks';
import { workplaceOf, type SessionView } from '../health/session-view';
import { effectiveOperations, latestRuns, withFileTimes } from '../record/runs';
import { recordOf } from '../record/stored-record';
import { countRedactions, redact, redactJson } from '../secrets/redact';
import { anchorOfRecord } from './draft/anchor';
import { draftParts, type Additions } from './draft/draft';
import { fitted } from './draft/fit';
import { CHECKPOINT_ENTRY } from './folder';
import { unknownIdentity, type HandoffFacts, type Parts, type WorkspaceIdentity } from './model';
import { renderFileBody, renderFrontMatter } from './render';

export const CHECKPOINT_FOLDER = 'checkpoints';
const CHECKPOINT_SIZE = 10_000;

type Reason = 'requested' | 'aging' | 'compaction' | 'turn-end';

export interface Checkpoint {
  path: string;
  turn: number;
  redactions: number;
}

export function checkpointPath(root: string, { key }: Pick<SessionView, 'key'>): string {
  return join(root, SURFING_FOLDER, CHECKPOINT_FOLDER, `checkpoint-${fingerprint(key)}.md`);
}

/** Replaces the session's one checkpoint. `fallbackRoot` is for a session whose folder is not on this machine. */
export function writeCheckpoint(
  view: SessionView,
  options: Additions & { fallbackRoot?: string; reason?: Reason } = {},
): Checkpoint {
  const { health } = view;
  const root = view.root ?? options.fallbackRoot;
  if (root === undefined)
    throw new SurfError("Cannot write a checkpoint: the session's folder is not on this machine.");
  if (health.state === 'unknown') throw new SurfError(`Cannot write a checkpoint. ${health.reasons.join(' ')}`);
  const session = recordOf(view);
  const operations = effectiveOperations(session);
  const edited = fileTimes(
    session.filesEdited.map(({ path }) => path).filter((path) => view.root && isCode(displayPath(session.cwd, path))),
  );
  const parts = draftParts(
    {
      session,
      id: view.id,
      chosenTask: view.chosenTask,
      runs: withFileTimes(
        latestRuns(operations, session.cwd),
        edited.filter(({ isGone }) => !isGone),
        operations,
        session.cwd,
      ),
      transcript: view.file,
      anchor: anchorOfRecord(session, view.signals),
      identity: unknownIdentity(view.root ?? session.cwd, 'a checkpoint records none'),
      healthReasons: health.reasons,
      exitReason: `none yet; this is a checkpoint at turn ${session.turns}`,
    },
    options,
    CHECKPOINT_SIZE,
  );
  const facts = factsOf(`checkpoint-${fingerprint(view.key)}`, view, null);
  const render = (some: Parts): string => renderFileBody(some, 'Context Surf Checkpoint');
  // A draft holds the plan and its lists whole.
  const sizeOf = (some: Parts): number => render(some).length;
  const body = redact(
    render(sizeOf(parts) > CHECKPOINT_SIZE ? fitted(parts, { size: CHECKPOINT_SIZE, sizeOf }) : parts),
  );
  const path = checkpointPath(root, view);
  ownFilePath(root, basename(path), CHECKPOINT_FOLDER);
  replaceFile(path, renderFrontMatter(facts) + body, { mode: 0o600 });
  postEntry(root, sessionJournal(view.key), CHECKPOINT_ENTRY, {
    id: facts.id,
    path,
    turn: session.turns,
    reason: options.reason ?? 'requested',
    signals: openSignalKinds(view),
    compactions: session.compactionCount,
    turnEnded: session.activity !== 'working',
  });
  return { path, turn: session.turns, redactions: countRedactions(body) };
}

/**
 * Refreshes the checkpoint when a live session has turned `aging`, has compacted, or has ended a later turn.
 * Calling it again changes nothing. Undefined when none was due.
 */
export function refreshCheckpointIfDue(view: SessionView, settings: Settings): Checkpoint | undefined {
  const reason = checkpointDue(view, settings);
  return reason && writeCheckpoint(view, { reason });
}

export function checkpointDue(
  { key, session, health, live, root }: SessionView,
  settings: Settings,
): Reason | undefined {
  if (!settings['checkpoints.automatic'] || !live || root === null || health.state === 'unknown') return undefined;
  const written = entriesOf(readJournal(sessionJournal(key)), CHECKPOINT_ENTRY);
  const last = written.at(-1);
  if (session.compactionCount > (last?.compactions ?? 0)) return 'compaction';
  const isCurrent = last?.turn === session.turns && (last.turnEnded || session.activity === 'working');
  if (isCurrent) return undefined;
  // Asking for one checkpoint of a healthy session does not ask for more.
  if (!written.some(({ reason }) => reason !== 'requested')) return health.contextState === 'ok' ? undefined : 'aging';
  return session.activity === 'working' ? undefined : 'turn-end';
}

/** The front matter of a handoff or a checkpoint that is written now. */
export function factsOf(id: string, view: SessionView | undefined, identity: WorkspaceIdentity | null): HandoffFacts {
  const canary = view?.session.canary;
  return redactJson({
    id,
    created: isoSeconds(Date.now()),
    source: view
      ? {
          agent: view.agent,
          sessionId: view.id,
          transcript: view.file,
          cwd: workplaceOf(view).cwd,
          turn: view.session.turns,
        }
      : null,
    host: hostname(),
    identity,
    chosenModel: view?.session.chosenModel ?? null,
    canary: canary?.name ? { name: canary.name, form: canary.form, generation: canary.generation } : null,
  });
}

export function openSignalKinds({ signals }: SessionView): string[] {
  return signals.filter(({ status }) => status === 'open').map(({ kind }) => kind);
}
