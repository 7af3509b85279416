import { statSync } from 'node:fs';
import { fieldValue } from '../../handoff/entries';
import { isAbsolutePath, samePath } from '../../text/paths';
import { differencesFrom } from '../../workspace/identity';
import { realPath, relatedCheckout, workspaceRoot } from '../../workspace/root';
import type { LoadedHandoff } from '../handoff/load';

/** The workspace that a handoff belongs to: the one that holds it, or else the caller's. */
export function rootFor(handoff: LoadedHandoff, cwd: string): string {
  return handoff.root === null ? workspaceRoot(cwd) : realPath(handoff.root);
}

/** The exact folder of the source, by the handoff's own word. One that names none is for its workspace. */
export function sourceFolder({ source, identity, parts }: LoadedHandoff, root: string): string {
  const written = fieldValue(parts.workspace, 'Path') ?? '';
  const stated = /^`([^`]+)`/.exec(written)?.[1] ?? written;
  return source?.cwd ?? identity?.path ?? (isAbsolutePath(stated) ? stated : root);
}

/** A file's word never starts a program outside the file's own workspace and its worktrees. */
export function isFolderOf(root: string, folder: string): boolean {
  try {
    return statSync(realPath(folder)).isDirectory() && relatedCheckout(root, folder) !== undefined;
  } catch {
    return false;
  }
}

export function isOneOf(folders: string[], folder: string): boolean {
  return folders.some((other) => samePath(realPath(other), realPath(folder)));
}

/** The checkout that a handoff is for: that of its workspace, or the worktree in which the source worked. */
export function checkoutFor(handoff: LoadedHandoff, root: string): string {
  return relatedCheckout(root, sourceFolder(handoff, root)) ?? root;
}

/** How a checkout differs from the handoff's identity; null when it records none. */
export async function differencesAt(checkout: string, { identity }: LoadedHandoff): Promise<string[] | null> {
  return identity && identity.kind !== 'unknown' ? differencesFrom(identity, checkout) : null;
}
