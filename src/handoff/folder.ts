// The handoff files of a workspace, their markers, and the journal entries about them. Nothing here parses a handoff.

import { existsSync, lstatSync, readdirSync, rmSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import * as v from 'valibot';
import { attempt, causeOf, errorCode, SurfError } from '../base/errors';
import { createFile, readText, replaceFile } from '../base/files';
import { hideFromGit, ownFilePath } from '../base/git';
import { entryKind } from '../base/journal';
import { isHandoffName } from '../base/paths';
import { fileStamp } from '../base/time';
import { makeSurfingFolder, requireNoLink, staysInside, SURFING_FOLDER, workspaceRoot } from '../base/workspace';
import { dropCopy, keepCopy } from './copies';
import {
  contentOf,
  HANDOFF_SIZE_LIMIT,
  markerOf,
  markerText,
  stateOf,
  type HandoffState,
  type MarkedState,
} from './marker';

export interface ListedFile {
  path: string;
  name: string;
  modifiedAt: number;
  size: number;
}

export type HandoffFile = ListedFile & { state: HandoffState; consumed: boolean };

/** In the session's journal, for each handoff written from it. */
export const HANDOFF_ENTRY = entryKind(
  'handoff',
  v.object({
    id: v.string(),
    path: v.string(),
    turn: v.number(),
    exitReason: v.string(),
    /** The kinds of the signals that were open. */
    signals: v.array(v.string()),
    missingAnchorFiles: v.array(v.string()),
  }),
);

/** In the session's journal, each time its checkpoint is refreshed. */
export const CHECKPOINT_ENTRY = entryKind(
  'checkpoint',
  v.object({
    id: v.string(),
    path: v.string(),
    turn: v.number(),
    reason: v.picklist(['requested', 'aging', 'compaction', 'turn-end']),
    signals: v.array(v.string()),
    compactions: v.number(),
    /** Whether the turn had ended. */
    turnEnded: v.boolean(),
  }),
);

/** In the workspace's journal. It is what makes a handoff ours: a file's own front matter proves nothing. */
export const WRITTEN_ENTRY = entryKind('handoff-written', v.object({ id: v.string(), name: v.string() }));

/** A replaced handoff is neither pending nor consumed, and can still be sent on purpose. */
export function isConsumed(file: string): boolean {
  return stateOf(file) === 'consumed';
}

/** Every handoff of the workspace, whoever wrote it, the newest first. A folder that cannot be read is an error. */
export function listHandoffs(root: string): HandoffFile[] {
  return listFiles(root, '', isHandoffName).map((file) => {
    const state = stateOf(file.path);
    return { ...file, state, consumed: state === 'consumed' };
  });
}

export function pendingHandoffs(root: string): HandoffFile[] {
  return listHandoffs(root).filter(({ state }) => state === 'pending');
}

/** The non-empty regular files of one of our folders in the workspace, the newest first. */
export function listFiles(root: string, subfolder: string, isWanted: (name: string) => boolean): ListedFile[] {
  const folder = join(root, SURFING_FOLDER, subfolder);
  try {
    const names = readdirSync(folder).filter(isWanted);
    if (!staysInside(root, folder)) throw new Error('it is a link that leads out of the workspace');
    return names
      .flatMap((name) => {
        const path = join(folder, name);
        const stats = lstatSync(path, { throwIfNoEntry: false });
        return stats?.isFile() && stats.size > 0 ? [{ path, name, modifiedAt: stats.mtimeMs, size: stats.size }] : [];
      })
      .sort((first, second) => second.modifiedAt - first.modifiedAt || (first.name < second.name ? 1 : -1));
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return [];
    throw new SurfError(`Cannot read ${folder}: ${causeOf(error)}.`, { cause: error });
  }
}

/** The workspace whose handoff folder holds this file, at any depth. */
export function workspaceOfHandoff(file: string): string | undefined {
  for (let folder = dirname(file); folder !== dirname(folder); folder = dirname(folder)) {
    if (basename(folder) === SURFING_FOLDER) return dirname(folder);
  }
  return undefined;
}

/** A repository can ship a link, so one that leads out of the file's workspace is not followed. */
export function readHandoffText(file: string): string {
  const root = workspaceOfHandoff(file) ?? workspaceRoot(dirname(file));
  if (lstatSync(file, { throwIfNoEntry: false }) && !staysInside(root, file)) {
    throw new SurfError(`Cannot read ${file}: it is a link that is broken or leads out of the workspace.`);
  }
  return readText(file, HANDOFF_SIZE_LIMIT);
}

/**
 * `task` is already redacted. Never overwrites: of two texts in one second, the later gets a numbered name.
 * `isNew` is false when another writer has just saved the very same text.
 */
export function createHandoffFile(
  root: string,
  { prefix = 'handoff', task, at, text }: { prefix?: string; task: string; at: number; text: string },
): { path: string; isNew: boolean } {
  const { folder } = makeSurfingFolder(root);
  for (let number = 1; ; number++) {
    const name = `${prefix}-${slugOf(task)}${number > 1 ? `-${number}` : ''}-${fileStamp(at)}.md`;
    const path = join(folder, name);
    const isThere = existsSync(path);
    // A marker that outlived its handoff would hide the new one from other tools.
    if (!isThere && stateOf(path) !== 'pending') continue;
    if (!isThere && createFile(ownFilePath(root, name), text, { mode: 0o600 })) return { path, isNew: true };
    if (attempt(() => readHandoffText(path)) === text) return { path, isNew: false };
  }
}

function slugOf(task: string): string {
  const plain = task
    .replace(/\[REDACTED[^\]]{0,40}\]/g, ' ')
    .normalize('NFKD')
    .replace(/[\u0300-\u036f'’]/g, '')
    .toLowerCase();
  const words = (plain.match(/[a-z0-9]+/g) ?? []).filter((word) => word.length <= 20).slice(0, 6);
  return (
    words.reduce((slug, word) => (slug.length + word.length < 40 ? `${slug}-${word}` : slug), '').slice(1) || 'session'
  );
}

/** False when it was consumed already. */
export function consumeHandoff(file: string): boolean {
  return markHandoff(file, 'consumed');
}

/** False when it has that mark already, or is consumed. */
export function markHandoff(file: string, state: MarkedState): boolean {
  requireHandoff(file);
  const isDue = (): boolean => ![state, 'consumed'].includes(stateOf(file));
  if (!isDue()) return false;
  hideMarker(file);
  const text = markerText(file, state);
  if (!createFile(markerOf(file), text)) {
    // The marker is a quicker writer's, or else it is for earlier content or another state.
    if (!isDue()) return false;
    replaceFile(markerOf(file), text);
  }
  keepCopy(file);
  return true;
}

/** A marker holds nothing private, and without it a handoff is announced for ever. So git cannot refuse one. */
function hideMarker(file: string): void {
  const root = workspaceOfHandoff(file);
  try {
    if (root === undefined) hideFromGit(dirname(file), markerOf(file));
    else ownFilePath(root, basename(markerOf(file)), relative(join(root, SURFING_FOLDER), dirname(file)));
  } catch {
    // The repository's own rules ask to see it.
  }
}

/** Makes a handoff pending again. False when it was pending already. */
export function unconsumeHandoff(file: string): boolean {
  requireHandoff(file);
  const wasMarked = stateOf(file) !== 'pending';
  remove(markerOf(file));
  keepCopy(file);
  return wasMarked;
}

/** Deletes a handoff that Context Surf wrote, with its marker. Any other file is refused. */
export function deleteHandoff(file: string): void {
  requireHandoff(file);
  if (basename(dirname(file)) !== SURFING_FOLDER || !isHandoffName(basename(file)))
    throw new SurfError(`${file} is no handoff in a ${SURFING_FOLDER} folder. Nothing was deleted.`);
  if (contentOf(file)?.id === undefined)
    throw new SurfError(`Context Surf did not write ${file}. Mark it as consumed, or delete it yourself.`);
  // In this order, a failure cannot make a consumed handoff pending.
  remove(file);
  remove(markerOf(file));
  dropCopy(file);
}

function remove(path: string): void {
  try {
    rmSync(path, { force: true });
  } catch (error) {
    throw new SurfError(`Cannot remove ${path}: ${causeOf(error)}.`, { cause: error });
  }
}

function requireHandoff(file: string): void {
  const stats = lstatSync(file, { throwIfNoEntry: false });
  if (!stats) throw new SurfError(`Cannot read ${file}: no such file.`);
  if (!stats.isFile() || !/\.md$/i.test(file))
    throw new SurfError(`${file} is no handoff: it is not a regular Markdown file.`);
  const root = workspaceOfHandoff(file);
  if (root !== undefined) requireNoLink(root, dirname(file));
}
