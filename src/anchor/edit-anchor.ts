import { readdirSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { SurfError } from '../base/errors';
import { readTextIfPresent, replaceFile } from '../base/files';
import { ownFilePath } from '../base/git';
import { appendEntry, sessionJournal } from '../base/journal';
import { pathWithin } from '../base/paths';
import { realPath, staysInside } from '../base/workspace';
import type { SessionView } from '../health/session-view';
import { recordOf } from '../record/stored-record';
import { readWorkspaceDocument } from './instruction-files';
import { parseIntent, renderIntent, type IntentFields } from './intent';
import { checkedText, PLAN_CHOICE } from './notes';
import { isPlanPath } from './plan-choice';
import { INTENT_FILES, recordIntent } from './saved-intent';

const PLAN_FOLDERS = ['', 'docs', 'docs/plans', 'plans', '.claude/plans', '.cursor/plans'];
/** Kiro and GSD keep a folder in these for each piece of work. */
const PARENTS_OF_PLAN_FOLDERS = ['.kiro/specs', '.planning/phases', '.planning/quick'];
const LONGEST_INTENT = 20_000;

export function folderOf({ root, session }: SessionView): string {
  if (root === null) throw new SurfError(`The session's folder (${session.cwd ?? 'unknown'}) is not on this machine.`);
  return root;
}

/**
 * Saves the intent frame: its fields, a whole frame, or a sentence that becomes its outcome. The one before is kept
 * beside it. It binds the session with the key `session`, or with null the next one that is prompted.
 */
export function setIntent(
  root: string,
  intent: IntentFields | string,
  session: string | null,
): { file: string; text: string; session: string | null } {
  const fields = typeof intent === 'string' ? { outcome: intent.trim() } : intent;
  if (!fields.outcome?.trim()) throw new SurfError('An intent frame needs an outcome.');
  const isFrame = typeof intent === 'string' && parseIntent(intent).outcome !== undefined;
  const text = `${checkedText(isFrame ? intent : renderIntent(fields), 'The intent frame', LONGEST_INTENT)}\n`;
  const file = ownFilePath(root, basename(INTENT_FILES[0]));
  const previous = staysInside(root, file) ? readTextIfPresent(file) : undefined;
  if (previous && previous !== text) replaceFile(ownFilePath(root, 'intent.previous.md'), previous);
  replaceFile(file, text);
  recordIntent(root, session, text);
  return { file, text, session };
}

/** Makes a file of the workspace this session's plan. With null, the plan is again the one that it read or wrote. */
export function choosePlan(view: SessionView, file: string | null): { path: string | null } {
  const path = file === null ? null : realPath(resolve(folderOf(view), file));
  // A file that cannot be read is refused now, rather than on every look at the anchor.
  if (path !== null) readWorkspaceDocument(folderOf(view), path);
  appendEntry(sessionJournal(view.key), PLAN_CHOICE, { path });
  return { path };
}

/** Plans to choose from, as paths from the workspace: the session's own first, then those in the usual folders. */
export function planCandidates(view: SessionView): string[] {
  const root = folderOf(view);
  const touched = [...view.session.filesEdited, ...recordOf(view).documentsRead].flatMap(
    ({ path }) => pathWithin(root, path) ?? [],
  );
  const kindOf = (path: string): ReturnType<typeof statSync> =>
    staysInside(root, join(root, path)) ? statSync(join(root, path), { throwIfNoEntry: false }) : undefined;
  const contentsOf = (folder: string): string[] =>
    kindOf(folder)?.isDirectory()
      ? readdirSync(join(root, folder)).map((name) => (folder ? `${folder}/${name}` : name))
      : [];
  const nearby = [...PLAN_FOLDERS, ...PARENTS_OF_PLAN_FOLDERS.flatMap(contentsOf)].flatMap(contentsOf);
  return [...new Set([...touched, ...nearby])].filter((path) => isPlanPath(path) && kindOf(path)?.isFile());
}
