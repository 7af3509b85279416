import { existsSync, statSync } from 'node:fs';
import type { AnchorDocument, AnchorFile } from '../../anchor/anchor';
import { cleaned } from '../../handoff/story';
import type { FileTouch } from '../../session/session';
import { describeError } from '../../text/errors';
import { displayPath, samePath } from '../../text/paths';
import { SECOND } from '../../text/time';
import { readWorkspaceDocument } from '../../workspace/instruction-files';
import type { SessionView } from '../session-view';

/** One reading of a session's anchor, and what went wrong on the way. */
export interface AnchorReading {
  view: SessionView;
  missing: string[];
  problems: string[];
  watch: string[];
  planFault: string | null;
}

/** A formatter or a hook may write the file again just after the agent's edit. */
const AFTER_AN_EDIT = 2 * SECOND;

function modifiedAt(path: string): number {
  return existsSync(path) ? Math.floor(statSync(path).mtimeMs) : 0;
}

/** An agent loads its instruction files with no recorded read. Any other file that it never opened has not changed since. */
export function describeFile(
  { session, root }: SessionView,
  path: string,
  { isLoadedAtStart = false } = {},
): AnchorFile {
  const touchOf = (files: FileTouch[]): FileTouch | undefined => files.find((file) => samePath(file.path, path));
  const [read, edit] = [touchOf(session.documentsRead), touchOf(session.filesEdited)];
  const timeOf = (touch: FileTouch | undefined): number =>
    touch ? (touch.at ?? session.lastActivityAt ?? Infinity) : -Infinity;
  const seenAt = Math.max(session.startedAt ?? Infinity, timeOf(read), timeOf(edit) + AFTER_AN_EDIT);
  return {
    path,
    name: displayPath(root, path),
    changedSinceRead: (isLoadedAtStart || (read ?? edit) !== undefined) && modifiedAt(path) > seenAt,
    editedBySession: edit !== undefined,
  };
}

/** Null, with the cause noted, when it cannot be read. */
export function readDocument(reading: AnchorReading, path: string, role: string): AnchorDocument | null {
  const { view, missing, problems, watch } = reading;
  const name = displayPath(view.root, path);
  if (view.root === null) return null;
  watch.push(path);
  if (!existsSync(path)) {
    missing.push(name);
    problems.push(`${role} ${name} was deleted or renamed.`);
    return null;
  }
  try {
    return { ...describeFile(view, path), text: cleaned(readWorkspaceDocument(view.root, path)) };
  } catch (error) {
    problems.push(`${role} is left out. ${describeError(error)}`);
    return null;
  }
}

export function chatDocument(name: string, text: string): AnchorDocument {
  return { path: null, name, text, changedSinceRead: false, editedBySession: false };
}
