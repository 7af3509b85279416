// Which saved intent frame is a session's own.
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { entriesOf, entryKind, readJournal, workspaceJournal } from '../base/journal';
import { postEntry } from '../base/outbox';
import { samePath } from '../base/paths';
import { HOUR } from '../base/time';
import { mayBeTracked, SURFING_FOLDER } from '../base/workspace';
import { remember } from '../health/pinned-rules';
import type { RecordView, SessionView } from '../health/session-view';
import { openFrameIn } from './intent';

// A workspace has one intent file and many sessions. Whose frame it holds is recorded in our own folder, where no
// repository can ship it.

/** Ours first. */
export const INTENT_FILES = [`${SURFING_FOLDER}/intent.md`, 'INTENT.md'] as const;

/** A frame was saved for the session with this key, or with null for the next one. */
const INTENT = entryKind('intent', v.object({ session: v.nullable(v.string()), text: v.string() }));
/** A session took up the frame that was saved for the next one at `setAt`. The first such entry holds. */
const CLAIM = entryKind('intent-claim', v.object({ session: v.string(), setAt: v.number() }));

const WAITS_FOR_A_SESSION = HOUR;

interface Setting {
  session: string | null;
  text: string;
  at: number;
}

/** A file, or the text of a frame whose file has since been given to another session. */
type IntentSource = ({ path: string } | { text: string }) & {
  /** When it became the session's. */
  since: number;
};

export function recordIntent(root: string, session: string | null, text: string): void {
  postEntry(root, workspaceJournal(root), INTENT, { session, text });
}

/**
 * The saved frame that was last set for this session, or read or written by it, unless its chat has opened a newer
 * one. `wasHanded` says that it resumed a handoff file with a frame.
 */
export function intentSourceOf(view: RecordView, wasHanded = false): IntentSource | undefined {
  const { root, session, key } = view;
  if (root === null) return undefined;
  const [ourFile, otherFile] = [join(root, INTENT_FILES[0]), join(root, INTENT_FILES[1])];
  const settings = settingsIn(view, root, ourFile);
  const [latest, own] = [settings.at(-1), settings.findLast((setting) => setting.session === key)];
  const frame = openFrameIn(session.intentBlocks);
  // A handoff tells its successor to read the intent file, which may hold another session's frame by then.
  const keepsHanded = wasHanded || frame?.handed === true;
  const reads = session.documentsRead.filter(({ turn }) => !keepsHanded || turn > (frame?.turn ?? 1));
  const touched = (path: string): IntentSource[] =>
    [...reads, ...session.filesEdited]
      .filter((file) => samePath(file.path, path))
      .map(({ at }) => ({ path, since: at ?? session.lastActivityAt ?? 0 }));
  // What the session read before the file was given to another one is the frame that was saved then.
  const asItWas = (source: IntentSource): IntentSource[] => {
    if (!latest || latest.session === key || latest.at <= source.since) return [source];
    const earlier = settings.findLast(({ at }) => at <= source.since);
    return earlier ? [{ text: earlier.text, since: source.since }] : [];
  };
  const sources: IntentSource[] = [
    ...(own ? [own === latest ? { path: ourFile, since: own.at } : { text: own.text, since: own.at }] : []),
    ...(latest ? [] : unrecorded(view, root, ourFile)),
    ...touched(ourFile).flatMap(asItWas),
    ...touched(otherFile),
  ];
  const framedAt = frame ? (session.turnLog.find(({ turn }) => turn === frame.turn)?.at ?? Infinity) : -Infinity;
  return sources
    .filter((source) => source.since >= framedAt && ('text' in source || existsSync(source.path)))
    .sort((one, other) => one.since - other.since)
    .at(-1);
}

/** Every saving in the workspace, oldest first. This session takes up one that waits for it. */
function settingsIn(view: SessionView, root: string, file: string): Setting[] {
  const id = workspaceJournal(root);
  const saved = entriesOf(readJournal(id), INTENT);
  let claims = entriesOf(readJournal(id), CLAIM);
  const latest = saved.at(-1);
  const isWaiting = latest?.session === null && !claims.some(({ setAt }) => setAt === latest.at);
  if (isWaiting) {
    const deadline = Math.min(latest.at, writtenAt(file)) + WAITS_FOR_A_SESSION;
    if (view.session.turnLog.some(({ at }) => at !== null && at >= latest.at && at <= deadline)) {
      remember({ id }, CLAIM, { session: view.key, setAt: latest.at });
      claims = entriesOf(readJournal(id), CLAIM);
    }
  }
  return saved.map((setting) => ({
    ...setting,
    session: setting.session ?? claims.find(({ setAt }) => setAt === setting.at)?.session ?? null,
  }));
}

/**
 * Version 0.1.0 kept no record. Its file belongs to a session that had begun when it was saved, provided that it lies
 * in a folder that we made, and did not come with the repository.
 */
function unrecorded({ session }: SessionView, root: string, path: string): IntentSource[] {
  const since = writtenAt(path);
  if (since <= (session.startedAt ?? Infinity)) return [];
  const isOurs = existsSync(join(root, SURFING_FOLDER, '.gitignore')) && !mayBeTracked(root, SURFING_FOLDER);
  return isOurs ? [{ path, since }] : [];
}

/** An archive can give a file any modification time, but not a later change time. */
function writtenAt(path: string): number {
  if (!existsSync(path)) return -Infinity;
  const { mtimeMs, ctimeMs } = statSync(path);
  return Math.floor(Math.min(mtimeMs, ctimeMs));
}
