import { basename, join } from 'node:path';
import { type Additions, draftParts, withAdditions } from '../../handoff/draft/draft';
import { standingOfSession } from '../../handoff/draft/standing';
import { fitter } from '../../handoff/fit';
import { unknownIdentity } from '../../handoff/identity';
import { renderFileBody, renderFrontMatter } from '../../handoff/render-file';
import { storyOfSession } from '../../handoff/story';
import { isCode } from '../../record/effects';
import { latestRuns, withFileTimes } from '../../record/runs';
import { countRedactions, redact } from '../../secrets/redact';
import { appendEntry, entriesOf, readJournal } from '../../storage/journal';
import type { Settings } from '../../storage/setting-table';
import { SURFING_FOLDER } from '../../storage/surfing-folder';
import { replaceFile } from '../../storage/write-file';
import { SurfError } from '../../text/errors';
import { fingerprint } from '../../text/fingerprint';
import { displayPath } from '../../text/paths';
import { fileTimes } from '../../workspace/file-times';
import { ownFilePath } from '../../workspace/own-files';
import { sessionJournal } from '../session-journal';
import type { SessionView } from '../session-view';
import { CHECKPOINT_ENTRY } from './entries';
import { factsOf, openSignalKinds } from './facts';

// The hook runs this, so it reads no transcript, takes no workspace identity, and imports no Markdown, YAML or
// secretlint library.

export const CHECKPOINT_FOLDER = 'checkpoints';
const CHECKPOINT_BUDGET = 9000;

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
  const { session, health } = view;
  const root = view.root ?? options.fallbackRoot;
  if (root === undefined)
    throw new SurfError("Cannot write a checkpoint: the session's folder is not on this machine.");
  if (health.state === 'unknown') throw new SurfError(`Cannot write a checkpoint. ${health.reasons.join(' ')}`);
  const story = storyOfSession(session);
  const edited = fileTimes(
    session.filesEdited.map(({ path }) => path).filter((path) => view.root && isCode(displayPath(session.cwd, path))),
  );
  const parts = draftParts({
    session,
    story,
    runs: withFileTimes(
      latestRuns(story.steps, session.cwd),
      edited.filter(({ isGone }) => !isGone),
      story.steps,
      session.cwd,
    ),
    transcript: view.file,
    standing: standingOfSession(session, view.signals),
    identity: unknownIdentity(view.root ?? session.cwd, 'a checkpoint records none'),
    healthReasons: health.reasons,
    exitReason: `none yet; this is a checkpoint at turn ${session.turns}, and may lack earlier words`,
  });
  const facts = factsOf(`checkpoint-${fingerprint(view.key)}`, view, null);
  const body = redact(
    renderFileBody(fitter(withAdditions(parts, options))(CHECKPOINT_BUDGET).parts, 'Context Surf Checkpoint'),
  );
  const path = checkpointPath(root, view);
  ownFilePath(root, basename(path), CHECKPOINT_FOLDER);
  replaceFile(path, renderFrontMatter(facts) + body, { mode: 0o600 });
  appendEntry(sessionJournal(view.key), CHECKPOINT_ENTRY, {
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
  const reason = settings['checkpoints.automatic'] && view.live && view.root !== null ? reasonDue(view) : undefined;
  return reason && writeCheckpoint(view, { reason });
}

function reasonDue({ key, session, health }: SessionView): Reason | undefined {
  if (health.state === 'unknown') return undefined;
  const written = entriesOf(readJournal(sessionJournal(key)), CHECKPOINT_ENTRY);
  const last = written.at(-1);
  if (session.compactionCount > (last?.compactions ?? 0)) return 'compaction';
  const isCurrent = last?.turn === session.turns && (last.turnEnded || session.activity === 'working');
  if (isCurrent) return undefined;
  // Asking for one checkpoint of a healthy session does not ask for more.
  if (!written.some(({ reason }) => reason !== 'requested')) return health.state === 'ok' ? undefined : 'aging';
  return session.activity === 'working' ? undefined : 'turn-end';
}
