import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { UsageError } from '../../base/errors';
import { displayPath, isInside } from '../../base/paths';
import { realPath, SURFING_FOLDER } from '../../base/workspace';
import { listHandoffs } from '../../handoff/folder';

const MOST_LISTED = 10;

/** A file of the workspace, by its path from a root or from the handoff folder. Without a name, the only pending handoff. */
export function handoffNamed(roots: string[], name: string | undefined): string {
  const refuse = (why: string): UsageError => new UsageError(`${why} ${describePending(roots)}`);
  if (name === undefined) {
    const [path, other] = pendingIn(roots);
    if (path === undefined || other !== undefined) throw refuse("Give the handoff's file.");
    return path;
  }
  const paths = roots.flatMap((root) => [resolve(root, name), resolve(join(root, SURFING_FOLDER), name)]);
  const inside = paths.filter((path) => roots.some((root) => isInside(realPath(root), realPath(path))));
  const [path, other] = [...new Set(inside)].filter((candidate) => existsSync(candidate));
  if (path === undefined) throw refuse('The workspace has no such file.');
  if (other !== undefined) throw refuse('Several files have that name. Give the whole path.');
  return path;
}

function pendingIn(roots: string[]): string[] {
  return roots.flatMap((root) => listHandoffs(root).flatMap(({ path, consumed }) => (consumed ? [] : [path])));
}

function describePending(roots: string[]): string {
  const root = roots.length === 1 ? (roots[0] ?? null) : null;
  const rows = pendingIn(roots)
    .slice(0, MOST_LISTED)
    .map((path) => `- ${displayPath(root, path)}`);
  return rows.length > 0 ? ['Pending:', ...rows].join('\n') : 'No handoff is pending.';
}
