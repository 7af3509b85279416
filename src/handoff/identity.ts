// Takes the fingerprint of a workspace, and says how it differs from a recorded one.

import { createHash, hash as hashAtOnce } from 'node:crypto';
import {
  closeSync,
  createReadStream,
  existsSync,
  lstatSync,
  openSync,
  readFileSync,
  readlinkSync,
  readSync,
  statSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { causeOf, errorCode, SurfError } from '../base/errors';
import { MEGABYTE } from '../base/files';
import { git, gitValue } from '../base/git';
import { isLitter, pathWithin, samePath } from '../base/paths';
import { withThousands } from '../base/text';
import { realPath, SURFING_FOLDER } from '../base/workspace';
import { redact } from '../secrets/redact';
import { unknownIdentity, type Change, type WorkspaceIdentity } from './model';

/** How many changed files an identity lists. Its hash covers them all. */
const LISTED_CHANGES = 200;

/** The content of a file that is not there. */
export const GONE = 'gone';

const OPERATIONS = {
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  BISECT_LOG: 'bisect',
};

/** Hashing pauses after this many files, to report progress and let other work run. */
const FILES_AT_A_TIME = 2000;
/** A file below this size is read in one blocking call, which is many times faster than a stream. */
const SMALL_FILE = 64 * 1024;
let buffer: Buffer | undefined;

type OnProgress = (text: string) => void;

/** A line of `git status --porcelain=v2`: its fields, which hold the modes and the staged content's hash, and its path. */
const STATUS_LINE = /^(\?|1 (..)(?: \S+){6}|u (..)(?: \S+){8}) (.*?)\/?$/s;

/** Beyond this, a file is known by its size, its time and its two ends, so that a handoff never waits on it. */
export const LARGEST_HASHED = 256 * MEGABYTE;

interface Repository {
  top: string;
  gitFolder: string;
  isWorktree: boolean;
}

/**
 * The state of the workspace at `root`. Outside git it covers the `touched` files (absolute, or from `root`),
 * so pass a recorded identity's paths to compare with it. Never throws: what cannot be read is `unknown`.
 */
export async function readIdentity(
  root: string | null,
  touched: string[] = [],
  onProgress?: OnProgress,
): Promise<WorkspaceIdentity> {
  if (root === null || !existsSync(root)) return unknownIdentity(root, "the session's folder is not on this machine");
  try {
    const path = realPath(root);
    const repository = await findRepository(path);
    if (repository) return await repositoryIdentity(path, repository, onProgress);
    const inside = touched.flatMap((file) => pathWithin(root, resolve(root, file)) ?? pathWithin(path, file) ?? []);
    return await folderIdentity(path, inside);
  } catch (error) {
    return unknownIdentity(root, redact(causeOf(error)));
  }
}

/** Each way in which the workspace at `root` differs from a recorded identity. */
export async function differencesFrom(recorded: WorkspaceIdentity, root: string): Promise<string[]> {
  const paths = recorded.changes.map(({ path }) => path);
  const current = await readIdentity(root, paths);
  const listed = new Set(current.changes.map(({ path }) => path));
  const unlisted = new Map<string, string>();
  const top = (current.head && (await gitValue(root, 'rev-parse', '--show-toplevel'))) || root;
  for (const path of paths.filter((one) => !listed.has(one) && pathWithin(top, resolve(top, one)))) {
    const { content } = await hashWorkingCopy(join(top, path));
    if (content !== GONE) unlisted.set(path, content);
  }
  return compareIdentity(recorded, current, unlisted);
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

async function findRepository(path: string): Promise<Repository | undefined> {
  const found = await git(path, 'rev-parse', '--show-toplevel', '--absolute-git-dir', '--git-common-dir').catch(
    (error: unknown) => {
      // Without git, a plain folder still has an identity.
      if (existsSync(join(path, '.git'))) throw error;
    },
  );
  if (!found || /not a git repository/.test(found.stderr)) return undefined;
  if (!found.ok) throw new SurfError(`git failed: ${found.stderr.split('\n')[0]}`);
  const [top = path, gitFolder = '', common = ''] = found.stdout.split(/\r?\n/);
  return { top, gitFolder, isWorktree: realPath(resolve(path, common)) !== realPath(gitFolder) };
}

async function repositoryIdentity(
  path: string,
  { top, gitFolder, isWorktree }: Repository,
  onProgress?: OnProgress,
): Promise<WorkspaceIdentity> {
  const [branch, head, changes] = await Promise.all([
    gitValue(top, 'symbolic-ref', '--quiet', '--short', 'HEAD'),
    gitValue(top, 'rev-parse', '--quiet', '--verify', 'HEAD'),
    changesIn(top, onProgress),
  ]);
  const operation = Object.entries(OPERATIONS).find(([marker]) => existsSync(join(gitFolder, marker)))?.[1];
  const named = branch ?? rebasedBranch(gitFolder);
  return {
    kind: isWorktree ? 'worktree' : 'checkout',
    path,
    branch: named ? redact(named) : null,
    head: head ?? null,
    operation: operation ?? null,
    ...summarise(changes),
    note: null,
  };
}

/** A rebase detaches HEAD, but remembers the branch. */
function rebasedBranch(gitFolder: string): string | undefined {
  const file = ['rebase-merge', 'rebase-apply'].map((folder) => join(gitFolder, folder, 'head-name')).find(existsSync);
  return file && /^refs\/heads\/(.+)/.exec(readFileSync(file, 'utf8'))?.[1];
}

export async function changesIn(top: string, onProgress?: OnProgress): Promise<Change[]> {
  const options = ['--porcelain=v2', '-z', '--untracked-files=all', '--no-renames', '--ignore-submodules=none'];
  const listing = await git(top, 'status', ...options);
  if (!listing.ok) throw new SurfError(`git status failed: ${listing.stderr.split('\n')[0]}`);
  const changes: Change[] = [];
  const entries = listing.stdout.split('\0').slice(0, -1);
  for (const [index, entry] of entries.entries()) {
    if (entries.length > FILES_AT_A_TIME && index % FILES_AT_A_TIME === 0) {
      onProgress?.(`Reading changed files: ${withThousands(index)} of ${withThousands(entries.length)}`);
      await setImmediate();
    }
    const [, fields, changed, unmerged, path] = STATUS_LINE.exec(entry) ?? [];
    if (path === undefined || `/${path}/`.includes(`/${SURFING_FOLDER}/`)) continue;
    const { state, content } = await hashWorkingCopy(`${top}/${path}`);
    const status = (changed ?? unmerged)?.replaceAll('.', ' ') ?? '??';
    changes.push({ path, status, hash: hashText(`${fields} ${state}`), content });
  }
  return changes;
}

/** A submodule or a nested repository is its commit and its own changes. Only `state` covers what is staged there. */
export async function hashWorkingCopy(path: string): Promise<{ state: string; content: string }> {
  const content = await hashContent(path);
  if (content !== 'no file' || !statSync(path).isDirectory() || !existsSync(join(path, '.git')))
    return { state: content, content };
  const head = await gitValue(path, 'rev-parse', '--quiet', '--verify', 'HEAD');
  const { hash, contentHash } = summarise(await changesIn(path));
  return { state: `${head} ${hash}`, content: `${head} ${contentHash}` };
}

async function folderIdentity(path: string, touched: string[]): Promise<WorkspaceIdentity> {
  const files = [...new Set(touched)].filter((file) => file !== '' && !file.startsWith(`${SURFING_FOLDER}/`));
  // Only a listed file can be compared later.
  const listed = files.slice(-LISTED_CHANGES);
  const changes: Change[] = [];
  for (const file of listed) {
    const hash = await hashContent(join(path, file));
    changes.push({ path: file, status: hash === GONE ? 'gone' : 'file', hash, content: hash });
  }
  const note = `covers only the ${listed.length < files.length ? `last ${listed.length} ` : ''}files that the session touched`;
  return { kind: 'no repository', path, branch: null, head: null, operation: null, ...summarise(changes), note };
}

function summarise(changes: Change[]): Pick<WorkspaceIdentity, 'changes' | 'changeCount' | 'hash' | 'contentHash'> {
  const sorted = changes.toSorted((first, second) => (first.path < second.path ? -1 : 1));
  const work = sorted.filter(({ path, status }) => !isLitter(path) || !/^(?:\?\?|A.)$/.test(status));
  // Changes to tracked files matter more than a flood of untracked ones.
  const listed = [...work.filter(({ status }) => status !== '??'), ...work.filter(({ status }) => status === '??')];
  return {
    changes: listed.slice(0, LISTED_CHANGES).map((change) => ({ ...change, path: redact(change.path) })),
    changeCount: work.length,
    hash: hashText(JSON.stringify(sorted.map(({ path, status, hash }) => ({ path, status, hash })))),
    contentHash: hashText(JSON.stringify([...new Map(work.map(({ path, content }) => [path, content]))])),
  };
}

function hashText(text: string | Buffer): string {
  return hashAtOnce('sha256', text).slice(0, 16);
}

/** A checksum of what is at `path`. A symbolic link is its target's name, and is not followed. */
async function hashContent(path: string): Promise<string> {
  try {
    const stats = lstatSync(path);
    if (stats.isSymbolicLink()) return hashText(`link ${readlinkSync(path)}`);
    if (!stats.isFile()) return 'no file';
    if (stats.size < SMALL_FILE) return hashText(readSmallFile(path));
    const hash = createHash('sha256');
    const isHuge = stats.size > LARGEST_HASHED;
    if (isHuge) hash.update(`${stats.size} ${stats.mtimeMs}`);
    for (const range of isHuge ? [{ end: MEGABYTE }, { start: stats.size - MEGABYTE }] : [{}]) {
      for await (const chunk of createReadStream(path, range)) hash.update(chunk as Buffer);
    }
    return hash.digest('hex').slice(0, 16);
  } catch (error) {
    const code = errorCode(error);
    return code === 'ENOENT' || code === 'ENOTDIR' ? GONE : `unreadable (${code})`;
  }
}

/** The bytes are good until the next call. */
function readSmallFile(path: string): Buffer {
  buffer ??= Buffer.allocUnsafe(SMALL_FILE);
  const file = openSync(path, 'r');
  try {
    return buffer.subarray(0, readSync(file, buffer));
  } finally {
    closeSync(file);
  }
}
