// The handoff files of a workspace, their markers, and the journal entries about them. Nothing here parses a handoff.

import { existsSync, lstatSync, readdirSync, rmSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import * as v from 'valibot';
import { causeOf, errorCode, SurfError } from '../base/errors';
import { createFile, MEGABYTE, readText } from '../base/files';
import { hideFromGit, ownFilePath } from '../base/git';
import { entryKind } from '../base/journal';
import { isoSeconds } from '../base/time';
import { makeSurfingFolder, requireNoLink, staysInside, SURFING_FOLDER, workspaceRoot } from '../base/workspace';

export const HANDOFF_SIZE_LIMIT = 16 * MEGABYTE;

export interface ListedFile {
  path: string;
  name: string;
  modifiedAt: number;
  size: number;
}

export type HandoffFile = ListedFile & { consumed: boolean };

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

const markerOf = (file: string): string => `${file}.consumed`;

export function isConsumed(file: string): boolean {
  return lstatSync(markerOf(file), { throwIfNoEntry: false }) !== undefined;
}

/** Every handoff of the workspace, whoever wrote it, the newest first. A folder that cannot be read is an error. */
export function listHandoffs(root: string): HandoffFile[] {
  return listFiles(root, '', /^handoff-.*\.md$/i).map((file) => ({ ...file, consumed: isConsumed(file.path) }));
}

export function pendingHandoffs(root: string): HandoffFile[] {
  return listHandoffs(root).filter(({ consumed }) => !consumed);
}

/** The non-empty regular files of one of our folders in the workspace, the newest first. */
export function listFiles(root: string, subfolder: string, wanted: RegExp): ListedFile[] {
  const folder = join(root, SURFING_FOLDER, subfolder);
  try {
    const names = readdirSync(folder).filter((name) => wanted.test(name));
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

/** `task` is already redacted. Never overwrites: of two writers in one second, the later gets a numbered name. */
export function createHandoffFile(
  root: string,
  { prefix = 'handoff', task, at, text }: { prefix?: string; task: string; at: number; text: string },
): string {
  const stamp = isoSeconds(at).replace(/[-:Z]/g, '').replace('T', '-');
  const { folder } = makeSurfingFolder(root);
  for (let attempt = 1; ; attempt++) {
    const name = `${prefix}-${slugOf(task)}${attempt > 1 ? `-${attempt}` : ''}-${stamp}.md`;
    const path = join(folder, name);
    // A marker that outlived its handoff would hide the new one.
    if (existsSync(path) || isConsumed(path)) continue;
    if (createFile(ownFilePath(root, name), text, { mode: 0o600 })) return path;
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
  requireHandoff(file);
  if (isConsumed(file)) return false;
  hideMarker(file);
  return createFile(markerOf(file), `${isoSeconds(Date.now())}\n`);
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

/** Makes a handoff pending again. False when it was not consumed. */
export function unconsumeHandoff(file: string): boolean {
  requireHandoff(file);
  if (!isConsumed(file)) return false;
  try {
    rmSync(markerOf(file), { force: true });
    return true;
  } catch (error) {
    throw new SurfError(`Cannot remove ${markerOf(file)}: ${causeOf(error)}.`, { cause: error });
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
