// Says what has become of the work that a handoff recorded: whether it is still there, has moved on, or is gone.

import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { SurfError } from '../base/errors';
import { git, gitValue } from '../base/git';
import { isLitter, pathWithin, samePath } from '../base/paths';
import { clip, counted } from '../base/text';
import { parseTime } from '../base/time';
import { realPath, SURFING_FOLDER } from '../base/workspace';
import { cleaned } from '../record/clean';
import { changesIn, GONE, hashWorkingCopy, readIdentity } from './identity';
import type { Change, WorkspaceIdentity } from './model';

/** In plain sentences. */
export interface Changes {
  moved: string[];
  /** What is known to be gone. An empty list does not show that all is there. */
  lost: string[];
}

export interface Comparison extends Changes {
  /** The files whose content is not what the handoff saw, from the top of the repository. */
  files: string[];
  /** The same content in the same place and on the same branch, although it may have been committed since. */
  isSameWork: boolean;
}

export interface Recorded {
  identity: WorkspaceIdentity;
  /** An ISO time. */
  created: string;
  /** The handoff file, which is no part of the work. */
  path: string;
}

/** The recorded and the present state of one workspace. */
interface States {
  top: string;
  was: WorkspaceIdentity;
  now: WorkspaceIdentity;
  /** All that is uncommitted now, by path. */
  uncommitted: Map<string, Change>;
  /** The recorded commit, if this repository still has it. */
  base: string | undefined;
  /** Whether HEAD is the recorded commit, or comes after it. */
  follows: boolean;
}

const NAMED_FILES = 5;
const COMMIT_ID = /^[\da-f]{40,64}$/;

/** What the source session itself went on to change is not lost, so `isSourcesDoing` is asked about each such file. */
export async function compareWorkspace(
  { identity: was, created, path: own }: Recorded,
  checkout: string,
  isSourcesDoing: (path: string) => boolean = () => false,
): Promise<Comparison> {
  const now = await readIdentity(
    checkout,
    was.changes.map(({ path }) => path),
  );
  if (now.kind === 'unknown') {
    return { moved: [], lost: [`The workspace cannot be read: ${now.note}.`], files: [], isSameWork: false };
  }
  const states = await statesOf(checkout, was, now);
  const isWork = (path: string): boolean =>
    !isLitter(path) && !`/${path}`.includes(`/${SURFING_FOLDER}/`) && !samePath(join(states.top, path), realPath(own));
  const altered = (await alteredChanges(states)).filter(({ path }) => isWork(path));
  const others = (await otherFiles(states)).filter(isWork);
  const discarded = await discardedAmong(altered, others, states, parseTime(created));
  const gone = discarded.filter((path) => !isSourcesDoing(join(states.top, path)));
  const commits = await lostCommits(states);
  const files = [...altered.map(({ path }) => path), ...others];
  const edited = files.filter((path) => !gone.includes(path) && !commits.files.includes(path));
  // Only a hash was recorded, so an edit that builds on the work looks the same as one that destroys it.
  const rewritten = altered
    .map(({ path }) => path)
    .filter((path) => edited.includes(path) && existsSync(join(states.top, path)))
    .filter((path) => !isSourcesDoing(join(states.top, path)));
  const place = placeChanges(states);
  const moved = [
    ...place,
    ...(commits.lost.length > 0 ? [] : await newCommits(states)),
    ...(edited.length > 0
      ? [`${counted(edited.length, 'file is', 'files are')} new or changed: ${named(edited)}.`]
      : []),
    ...(rewritten.length > 0 ? [`The uncommitted work in ${named(rewritten)} may have been overwritten.`] : []),
  ];
  const lost = [
    ...commits.lost,
    ...(gone.length > 0 ? [`The uncommitted work in ${named(gone)} is gone.${await stashHint(states, gone)}`] : []),
  ];
  const isSameWork = place.length + lost.length + files.length === 0;
  return { moved: moved.map(cleaned), lost: lost.map(cleaned), files, isSameWork };
}

async function statesOf(checkout: string, was: WorkspaceIdentity, now: WorkspaceIdentity): Promise<States> {
  const isGit = now.kind !== 'no repository';
  const top = (isGit && (await gitValue(checkout, 'rev-parse', '--show-toplevel'))) || realPath(checkout);
  const changes = now.changes.length < now.changeCount ? await changesIn(top) : now.changes;
  const uncommitted = new Map(changes.map((change) => [change.path, change]));
  if (was.head === now.head) return { top, was, now, uncommitted, base: now.head ?? undefined, follows: true };
  // The front matter can be anyone's, so only a commit's id reaches git.
  const id = isGit && was.head !== null && COMMIT_ID.test(was.head) ? was.head : undefined;
  const base = id && (await gitValue(top, 'rev-parse', '--quiet', '--verify', `${id}^{commit}`));
  const follows = base ? (await git(top, 'merge-base', '--is-ancestor', base, 'HEAD')).ok : was.head === null;
  return { top, was, now, uncommitted, base, follows };
}

/** The recorded changes whose files have other content now. */
async function alteredChanges({ top, was, uncommitted }: States): Promise<Change[]> {
  const altered: Change[] = [];
  for (const change of was.changes.filter(({ path }) => pathWithin(top, resolve(top, path)))) {
    const listed = uncommitted.get(change.path);
    const content = listed?.content ?? (await hashWorkingCopy(join(top, change.path))).content;
    // Release 0.1.0 recorded only `hash`, which outside git is that of the content.
    if (content !== (change.content ?? change.hash) && listed?.hash !== change.hash) altered.push(change);
  }
  return altered;
}

/** The files that had no recorded change, and have been changed since, in a commit or not. */
async function otherFiles({ top, was, now, uncommitted, base }: States): Promise<string[]> {
  const isAsRecorded = was.hash === now.hash || (was.contentHash ?? null) === now.contentHash;
  const hasCommits = now.head !== null && now.head !== was.head;
  const committed = !hasCommits
    ? []
    : await (base ? filesBetween(top, base, 'HEAD') : namesFrom(top, 'ls-tree', '-r', '-z', '--name-only', 'HEAD'));
  const recorded = new Set(was.changes.map(({ path }) => path));
  const candidates = new Set([...(isAsRecorded ? [] : uncommitted.keys()), ...committed]);
  return [...candidates].filter((path) => !recorded.has(path));
}

/** The files whose change was neither edited further, committed nor moved to another name. */
async function discardedAmong(altered: Change[], others: string[], states: States, since = 0): Promise<string[]> {
  const { top, was, now, uncommitted, base, follows } = states;
  const isEdited = ({ path, status }: Change): boolean =>
    (uncommitted.has(path) || status === '??' || was.kind === 'no repository') && existsSync(join(top, path));
  const suspects = altered.filter((change) => !isEdited(change));
  if (suspects.length === 0) return [];
  const range = [`--since=${new Date(since).toISOString()}`, base ? `${base}..HEAD` : 'HEAD'];
  const log = ['log', '-z', '--format=', '--name-only', '--no-renames', '--no-show-signature', ...range];
  const committed = new Set(now.head === null || now.head === was.head ? [] : await namesFrom(top, ...log));
  // A rebase makes every commit anew, so there a file must also differ from what it was.
  const rewritten = base && !follows ? new Set(await filesBetween(top, base, 'HEAD')) : undefined;
  const elsewhere = new Set<string | undefined>();
  for (const path of others) elsewhere.add((await hashWorkingCopy(join(top, path))).content);
  elsewhere.delete(GONE);
  return suspects
    .filter(({ path, content }) => !elsewhere.has(content) && !(committed.has(path) && rewritten?.has(path) !== false))
    .map(({ path }) => path);
}

/** Commits that were amended, rebased, squashed or reset softly are not lost: their files have not gone back. */
async function lostCommits(states: States): Promise<{ lost: string[]; files: string[] }> {
  const { top, was, now, uncommitted, base, follows } = states;
  if (follows) return { lost: [], files: [] };
  const commit = `${was.head?.slice(0, 7)}${was.branch === null ? '' : ` on ${was.branch}`}`;
  const fork = base && (await gitValue(top, 'merge-base', base, 'HEAD'));
  if (!base || now.head === null) return { lost: [`The commit ${commit} is not in this workspace.`], files: [] };
  const differing = await filesBetween(top, base, 'HEAD');
  // Without a common ancestor, as after amending the first commit, only a missing file shows a loss.
  const changedHere = new Set(fork ? await filesBetween(top, fork, 'HEAD') : []);
  const hasGoneBack = (path: string): boolean => (fork ? !changedHere.has(path) : !existsSync(join(top, path)));
  const files = differing.filter((path) => hasGoneBack(path) && !uncommitted.has(path));
  const sentence = `The work that was committed up to ${commit} is gone from ${named(files)}. Git still has that commit.`;
  return { lost: files.length > 0 ? [sentence] : [], files };
}

async function newCommits({ top, was, now, base, follows }: States): Promise<string[]> {
  if (now.head === null || now.head === was.head) return [];
  const subject = await gitValue(top, 'log', '-1', '--no-show-signature', '--format=%s');
  const latest = `${now.head.slice(0, 7)} "${clip(cleaned(subject ?? ''), 72)}"`;
  if (!follows) return [`The history was rewritten or replaced: HEAD was ${was.head?.slice(0, 7)}, and is ${latest}.`];
  const count = Number(await gitValue(top, 'rev-list', '--count', base ? `${base}..HEAD` : 'HEAD'));
  return [count === 1 ? `There is 1 new commit: ${latest}.` : `There are ${count} new commits, up to ${latest}.`];
}

function placeChanges({ was, now }: States): string[] {
  const change = (what: string, before: string | null, after: string | null): string[] =>
    before === after ? [] : [`${what} was ${before ?? 'none'}, and is ${after ?? 'none'}.`];
  return [
    ...(samePath(was.path ?? '', now.path ?? '')
      ? change('The kind of workspace', was.kind, now.kind)
      : change('The folder', was.path, now.path)),
    ...change('The branch', was.branch, now.branch),
    ...change('The git operation under way', was.operation, now.operation),
  ];
}

async function stashHint({ top, now }: States, gone: string[]): Promise<string> {
  if (now.head === null) return '';
  const stashed = (await git(top, 'stash', 'show', '-z', '--name-only', '--include-untracked')).stdout.split('\0');
  return gone.some((path) => stashed.includes(path)) ? ' The latest git stash may hold it.' : '';
}

function filesBetween(top: string, from: string, to: string): Promise<string[]> {
  return namesFrom(top, 'diff-tree', '-r', '-z', '--name-only', '--no-renames', from, to);
}

async function namesFrom(top: string, ...args: string[]): Promise<string[]> {
  const { ok, stdout, stderr } = await git(top, ...args);
  if (!ok) throw new SurfError(`git ${args[0]} failed: ${stderr.split('\n')[0]}`);
  return stdout.split('\0').filter(Boolean);
}

function named(paths: string[]): string {
  const more = paths.length > NAMED_FILES ? ` and ${paths.length - NAMED_FILES} more` : '';
  return paths.slice(0, NAMED_FILES).join(', ') + more;
}
