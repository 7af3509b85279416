// `git worktree remove` deletes ignored files. So each handoff of a linked worktree has a copy in our own folder.
import { existsSync, lstatSync, readdirSync, rmSync, utimesSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { attempt } from '../base/errors';
import { makeFolder, readText, readTextIfPresent, replaceFile } from '../base/files';
import { trackedIn } from '../base/git';
import { homePath } from '../base/home';
import { isHandoffName } from '../base/paths';
import { fingerprint } from '../base/text';
import { SECOND } from '../base/time';
import { mayBeTracked, realPath, repositoryOf, SURFING_FOLDER, worktreeIdOf } from '../base/workspace';
import { redact } from '../secrets/redact';
import { HANDOFF_SIZE_LIMIT, markerOf, markerText, stateOf } from './marker';

/** Holds the worktree's path. */
const ORIGIN = 'origin';

/** The copies of one worktree's handoffs. */
export interface Copies {
  folder: string;
  /** Where the worktree is, or was. */
  worktree: string;
}

const storeOf = (root: string): string => homePath('worktrees', fingerprint(repositoryOf(root)));

/** Undefined for any checkout but a linked worktree. */
export function copiesFolderOf(root: string): string | undefined {
  const id = worktreeIdOf(root);
  return id && join(storeOf(root), fingerprint(id));
}

/** Those of every worktree that the repository has or had. */
export function storedCopies(root: string): Copies[] {
  const store = storeOf(root);
  return (existsSync(store) ? readdirSync(store) : []).flatMap((name) => {
    const worktree = attempt(() => readText(join(store, name, ORIGIN)));
    return worktree ? [{ folder: join(store, name), worktree }] : [];
  });
}

function placeOfCopy(file: string): (Copies & { copy: string }) | undefined {
  if (basename(dirname(file)) !== SURFING_FOLDER || !isHandoffName(basename(file))) return undefined;
  const worktree = realPath(dirname(dirname(file)));
  const folder = copiesFolderOf(worktree);
  return folder === undefined ? undefined : { folder, worktree, copy: join(folder, basename(file)) };
}

/** Brings a handoff's copy up to date, if it lies in a linked worktree. What cannot be done now is tried again later. */
export function keepCopy(file: string): void {
  const place = placeOfCopy(file);
  if (!place) return;
  const { folder, worktree, copy } = place;
  attempt(() => {
    makeFolder(folder, 0o700);
    if (readTextIfPresent(join(folder, ORIGIN)) !== worktree) replaceFile(join(folder, ORIGIN), worktree);
    const { mtimeMs } = lstatSync(file);
    if (Math.abs(mtimeMs - (lstatSync(copy, { throwIfNoEntry: false })?.mtimeMs ?? 0)) > 0.01) {
      // Git keeps what it tracks. An empty copy is no handoff, and spares asking again.
      const isTracked = mayBeTracked(worktree, SURFING_FOLDER) && trackedIn(dirname(file)).includes(basename(file));
      replaceFile(copy, isTracked ? '' : redact(readText(file, HANDOFF_SIZE_LIMIT)), { mode: 0o600 });
      utimesSync(copy, mtimeMs / SECOND, mtimeMs / SECOND);
    }
    const state = stateOf(file);
    if (state === 'pending') rmSync(markerOf(copy), { force: true });
    else if (state !== stateOf(copy)) replaceFile(markerOf(copy), markerText(copy, state));
  });
}

/** For a handoff that was deleted on purpose. */
export function dropCopy(file: string): void {
  const copy = placeOfCopy(file)?.copy;
  if (copy !== undefined) attempt(() => removeCopy(copy));
}

export function removeCopy(copy: string): void {
  for (const path of [copy, markerOf(copy)]) rmSync(path, { force: true });
}
