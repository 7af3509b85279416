import * as v from 'valibot';
import { samePath } from '../text/paths';

/** How many changed files an identity lists. Its hash covers them all. */
export const LISTED_CHANGES = 200;

const CHANGE = v.object({
  /** From the top of the repository, or of the folder, with forward slashes. */
  path: v.string(),
  /** Git's two status letters (` M`, `A `, `??`), or `file` and `gone` outside git. */
  status: v.string(),
  /** Of the staged and the working content. */
  hash: v.string(),
});

/** The state of a workspace, as a handoff stores it. */
export const IDENTITY = v.object({
  kind: v.picklist(['checkout', 'worktree', 'no repository', 'unknown']),
  path: v.nullable(v.string()),
  /** Null when HEAD is detached, or outside git. */
  branch: v.nullable(v.string()),
  /** Null before the first commit, or outside git. */
  head: v.nullable(v.string()),
  /** `rebase`, `merge` and the like, while one is under way. */
  operation: v.nullable(v.string()),
  changes: v.array(CHANGE),
  changeCount: v.number(),
  /** Covers staged, unstaged and untracked content; outside git, the files that the session touched. */
  hash: v.nullable(v.string()),
  /** Why the identity is unknown, or what it does not cover. */
  note: v.nullable(v.string()),
});

export type WorkspaceIdentity = v.InferOutput<typeof IDENTITY>;
export type Change = v.InferOutput<typeof CHANGE>;

export function unknownIdentity(path: string | null, note: string): WorkspaceIdentity {
  return {
    kind: 'unknown',
    path,
    branch: null,
    head: null,
    operation: null,
    changes: [],
    changeCount: 0,
    hash: null,
    note,
  };
}

/** Each way in which the workspace differs from what was recorded. An unknown identity never matches. */
export function compareIdentity(recorded: WorkspaceIdentity, current: WorkspaceIdentity): string[] {
  if (recorded.kind === 'unknown') return [`identity: none was recorded (${recorded.note ?? 'no reason given'})`];
  if (current.kind === 'unknown') return [`identity: it cannot be read (${current.note ?? 'no reason given'})`];
  const differs = (what: string, was: string | null, now: string | null, none: string): string[] =>
    was === now ? [] : [`${what}: was ${was ?? none}, is ${now ?? none}`];
  return [
    ...(samePath(recorded.path ?? '', current.path ?? '')
      ? []
      : differs('path', recorded.path, current.path, 'unknown')),
    ...differs('kind', recorded.kind, current.kind, ''),
    ...differs('branch', recorded.branch, current.branch, 'none'),
    ...differs('HEAD', recorded.head, current.head, 'no commit'),
    ...differs('operation under way', recorded.operation, current.operation, 'none'),
    ...contentDifferences(recorded, current),
  ];
}

function contentDifferences(recorded: WorkspaceIdentity, current: WorkspaceIdentity): string[] {
  if (recorded.hash === current.hash) return [];
  const isWhole = ({ changes, changeCount }: WorkspaceIdentity): boolean => changes.length === changeCount;
  const before = new Map(recorded.changes.map((change) => [change.path, change]));
  const after = new Map(current.changes.map((change) => [change.path, change]));
  const named = [...new Set([...before.keys(), ...after.keys()])].flatMap((path) => {
    const was = before.get(path);
    const now = after.get(path);
    const what = (was ?? now)?.status === '??' ? 'untracked content' : 'changed content';
    // Missing from a list that was cut proves nothing.
    if (!was) return isWhole(recorded) ? [`${what}: ${path} is new since the handoff`] : [];
    if (!now)
      return isWhole(current)
        ? [`${what}: ${path} ${was.status === '??' ? 'is gone' : 'no longer has its changes'}`]
        : [];
    return was.hash === now.hash && was.status === now.status ? [] : [`${what}: ${path} differs`];
  });
  return named.length > 0 ? named : [`changed or untracked content: the hash was ${recorded.hash}, is ${current.hash}`];
}
