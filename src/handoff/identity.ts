import * as v from 'valibot';
import { isLitter, samePath } from '../base/paths';

/** How many changed files an identity lists. Its hash covers them all. */
export const LISTED_CHANGES = 200;

/** The content of a file that is not there. */
export const GONE = 'gone';

const CHANGE = v.object({
  /** From the top of the repository, or of the folder, with forward slashes. */
  path: v.string(),
  /** Git's two status letters (` M`, `A `, `??`), or `file` and `gone` outside git. */
  status: v.string(),
  /** Of the staged and the working content. */
  hash: v.string(),
  /** Of the working content alone, which staging and committing leave as it is. Release 0.1.0 wrote none. */
  content: v.optional(v.string()),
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
  /** Covers the working content of the same files, without the system's litter. Release 0.1.0 wrote none. */
  contentHash: v.optional(v.string()),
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

/**
 * Each way in which the workspace differs from what was recorded. An unknown identity never matches.
 * `unlisted` has the present content of recorded files that no longer show as changed; a missing one is not in it.
 */
export function compareIdentity(
  recorded: WorkspaceIdentity,
  current: WorkspaceIdentity,
  unlisted = new Map<string, string>(),
): string[] {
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
    ...contentDifferences(recorded, current, unlisted),
  ];
}

function contentDifferences(
  recorded: WorkspaceIdentity,
  current: WorkspaceIdentity,
  unlisted: Map<string, string>,
): string[] {
  if (recorded.hash === current.hash || (recorded.contentHash && recorded.contentHash === current.contentHash))
    return [];
  const isWhole = ({ changes, changeCount }: WorkspaceIdentity): boolean => changes.length === changeCount;
  const before = new Map(recorded.changes.map((change) => [change.path, change]));
  const after = new Map(current.changes.map((change) => [change.path, change]));
  const named = [...new Set([...before.keys(), ...after.keys()])].flatMap((path) => {
    const was = before.get(path);
    const now = after.get(path);
    const what = (was ?? now)?.status === '??' ? 'untracked content' : 'changed content';
    // Missing from a list that was cut proves nothing.
    if (!was) return isWhole(recorded) ? [`${what}: ${path} is new since the handoff`] : [];
    if (was.status === '??' && isLitter(path)) return [];
    if (now)
      return (was.content ? was.content === now.content : was.hash === now.hash) ? [] : [`${what}: ${path} differs`];
    const content = unlisted.get(path);
    const isKept = was.content ? was.content === (content ?? GONE) : content && recorded.head !== current.head;
    if (isKept) return [];
    return [`${what}: ${path} ${content ? 'no longer has its changes' : 'is gone'}`];
  });
  if (named.length > 0 || (isWhole(recorded) && isWhole(current)) || recorded.head !== current.head) return named;
  const [was, now] = recorded.contentHash ? [recorded.contentHash, current.contentHash] : [recorded.hash, current.hash];
  return [`changed or untracked content: the hash was ${was}, is ${now}`];
}
