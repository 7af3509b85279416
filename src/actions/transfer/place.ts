import { statSync } from 'node:fs';
import { fieldValue } from '../../handoff/entries';
import { compareIdentity } from '../../handoff/identity';
import { isAbsolutePath, isInside, samePath } from '../../text/paths';
import { readIdentity } from '../../workspace/identity';
import { realPath, workspaceRoot } from '../../workspace/root';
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

/** A file's word never starts a program outside the file's own workspace. */
export function isFolderOf(root: string, folder: string): boolean {
  try {
    return statSync(folder).isDirectory() && isInside(root, realPath(folder));
  } catch {
    return false;
  }
}

export function isOneOf(folders: string[], folder: string): boolean {
  return folders.some((other) => samePath(realPath(other), realPath(folder)));
}

/** How the workspace differs from the handoff's identity; null when it records none. */
export async function differencesAt(root: string, { identity }: LoadedHandoff): Promise<string[] | null> {
  if (!identity || identity.kind === 'unknown') return null;
  const files = identity.changes.map(({ path }) => path);
  return compareIdentity(identity, await readIdentity(root, files));
}
