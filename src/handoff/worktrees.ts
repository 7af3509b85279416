// Keeps the handoffs of linked worktrees safe, and moves those of a removed one into a checkout that is left.
import { existsSync, lstatSync, readdirSync, rmSync, utimesSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as v from 'valibot';
import { attempt, describeError } from '../base/errors';
import { createFile, readText } from '../base/files';
import { ownFilePath } from '../base/git';
import { appendEntry, entriesOf, entryKind, readJournal, workspaceJournal } from '../base/journal';
import { collectOutbox } from '../base/outbox';
import { isHandoffName } from '../base/paths';
import { SECOND } from '../base/time';
import { checkoutsOf, realPath, SURFING_FOLDER, worktreeIdOf } from '../base/workspace';
import { copiesFolderOf, keepCopy, removeCopy, storedCopies, type Copies } from './copies';
import { listHandoffs, markHandoff, WRITTEN_ENTRY } from './folder';
import { contentOf, HANDOFF_SIZE_LIMIT, stateOf } from './marker';

/** In the journal of the checkout that has taken a handoff over. `mark` is that of its content. */
const MOVED = entryKind('handoff-moved', v.object({ name: v.string(), mark: v.string(), from: v.string() }));

/** While git removes a worktree, its files go one by one. Only a folder that is at rest shows what the user deleted. */
const AT_REST_AFTER = 10 * SECOND;

/**
 * Updates the copies of a checkout's handoffs, and takes in those of the repository's removed worktrees. Returns what
 * went wrong. The copies then stay, for the next try.
 */
export function secureHandoffs(checkout: string): string[] {
  const root = realPath(checkout);
  collectOutbox(root);
  attempt(() => keepCopies(root));
  const stored = attempt(() => storedCopies(root)) ?? [];
  const checkouts = stored.length > 0 ? checkoutsOf(root) : [];
  const living = checkouts.map(copiesFolderOf);
  return stored
    .filter(({ folder }) => !living.includes(folder))
    .flatMap((copies) => {
      // A worktree that was made again in the same place gets them back.
      const heir = [copies.worktree, ...checkouts.filter((each) => !worktreeIdOf(each))].find((each) =>
        checkouts.includes(each),
      );
      try {
        takeOver(copies, heir ?? root);
        return [];
      } catch (error) {
        const place = `The handoffs of the removed worktree ${copies.worktree} are in ${copies.folder}.`;
        return existsSync(copies.folder) ? [`${place} ${describeError(error)}`] : [];
      }
    });
}

function keepCopies(root: string): void {
  const copies = copiesFolderOf(root);
  if (copies === undefined) return;
  for (const { path } of listHandoffs(root)) keepCopy(path);
  const folder = join(root, SURFING_FOLDER);
  const deleted = handoffsIn(copies).filter((name) => !existsSync(join(folder, name)));
  if (Date.now() - lstatSync(folder).mtimeMs > AT_REST_AFTER)
    for (const name of deleted) removeCopy(join(copies, name));
}

function handoffsIn(folder: string): string[] {
  return readdirSync(folder).filter(isHandoffName);
}

/** Each step can be repeated, by a rival or after a crash. */
function takeOver({ folder, worktree }: Copies, root: string): void {
  const written = entriesOf(readJournal(workspaceJournal(worktree)), WRITTEN_ENTRY);
  const moved = entriesOf(readJournal(workspaceJournal(worktree)), MOVED);
  for (const oldName of handoffsIn(folder)) {
    const copy = join(folder, oldName);
    const { size, mtimeMs } = lstatSync(copy);
    const content = contentOf(copy);
    if (size === 0 || !content) continue;
    const path = restore(copy, root, basename(worktree));
    const [name, state] = [basename(path), stateOf(copy)];
    const { id, mark } = content;
    if (id && written.some((entry) => entry.id === id && entry.name === oldName))
      appendEntry(workspaceJournal(root), WRITTEN_ENTRY, { id, name });
    const from = moved.findLast((entry) => entry.name === oldName && entry.mark === mark)?.from ?? worktree;
    if (from !== root) appendEntry(workspaceJournal(root), MOVED, { name, mark, from });
    utimesSync(path, mtimeMs / SECOND, mtimeMs / SECOND);
    if (state !== 'pending') markHandoff(path, state);
    keepCopy(path);
  }
  rmSync(folder, { recursive: true, force: true });
}

/** A name that another handoff has gets the worktree's name added. */
function restore(copy: string, root: string, worktreeName: string): string {
  const text = readText(copy, HANDOFF_SIZE_LIMIT);
  for (let number = 0; ; number++) {
    const ending = number === 0 ? '' : `-${worktreeName}${number > 1 ? `-${number}` : ''}`;
    const name = basename(copy).replace(/(?=\.md$)/i, () => ending);
    const path = join(root, SURFING_FOLDER, name);
    const isFree = !lstatSync(path, { throwIfNoEntry: false }) && stateOf(path) === 'pending';
    if (isFree && createFile(ownFilePath(root, name), text, { mode: 0o600 })) return path;
    if (attempt(() => readText(path, HANDOFF_SIZE_LIMIT)) === text) return path;
  }
}

/** The removed worktree from which a handoff in `root` came, if it did. */
export function formerWorktreeOf(root: string, file: string): string | undefined {
  const entries = entriesOf(readJournal(workspaceJournal(realPath(root))), MOVED);
  const from = entries.findLast(({ name, mark }) => name === basename(file) && mark === contentOf(file)?.mark)?.from;
  return from === realPath(root) ? undefined : from;
}

/** Records that a removed worktree's handoff has been rewritten for the checkout that holds it. */
export function adoptHandoff(checkout: string, file: string): void {
  const [root, mark] = [realPath(checkout), contentOf(file)?.mark];
  if (mark) appendEntry(workspaceJournal(root), MOVED, { name: basename(file), mark, from: root });
}
