// A worker thread, which either runs jobs or watches sessions and handoffs.
import { join } from 'node:path';
import { parentPort, workerData, type MessagePort } from 'node:worker_threads';
import { adoptWorkspaceFile } from '../../../base/settings';
import { HOUR, MINUTE, SECOND } from '../../../base/time';
import { watchPaths, type PathWatch } from '../../../base/watch-paths';
import { checkoutsOf, realPath, SURFING_FOLDER, worktreeListOf } from '../../../base/workspace';
import { removeExpired } from '../../../handoff/expiry';
import { listHandoffs, type HandoffFile } from '../../../handoff/folder';
import type { WorkspaceSessions } from '../../../health/sessions';
import { watchWorkspace, type WorkspaceWatch } from '../../../health/watch-sessions';
import { editorHomes, noteFolders } from './chat-storage';
import { JOBS } from './jobs';
import { serveJobs, type FromWatch, type ToWatch } from './serve-jobs';

const MARKED_FOLLOWED = 20;

function serveWatch(port: MessagePort): void {
  const post = (message: FromWatch): void => port.postMessage(message);
  let sessions: WorkspaceWatch | undefined;
  let handoffs: PathWatch | undefined;
  // After the first sessions have been shown.
  setTimeout(removeExpired, MINUTE).unref();
  setInterval(removeExpired, HOUR).unref();
  port.on('message', (message: ToWatch) => {
    if ('keep' in message) return void sessions?.keep(message.keep).finally(() => post({ kept: message.keep }));
    const { id, roots, editorHome, storage, workspaceFile, kept } = message;
    adoptWorkspaceFile(workspaceFile);
    const unnoted = storage === undefined ? [] : noteFolders(storage, roots);
    let sent = new Map<string, string>();
    const send = ({ views, problems, hasOlder }: WorkspaceSessions): void => {
      const texts = new Map(views.map((view) => [view.key, JSON.stringify(view)]));
      const changed = [...texts].filter(([key, text]) => sent.get(key) !== text).map(([, text]) => text);
      sent = texts;
      post({ id, keys: [...texts.keys()], changed, problems: [...problems, ...unnoted], hasOlder });
    };
    for (const watch of [sessions, handoffs]) void watch?.close();
    sessions = watchWorkspace(roots, send, { homes: editorHomes(editorHome), kept });
    handoffs = watchHandoffs(roots, () => post('handoffs changed'));
  });
}

if (!parentPort) throw new Error('This file runs as a worker thread of the extension.');
if (workerData === 'watch') serveWatch(parentPort);
else serveJobs(parentPort, JOBS);

/** Calls `onChange` when a handoff or its marker comes, goes or changes, in any worktree. The folders need not exist yet. */
function watchHandoffs(roots: string[], onChange: () => void): PathWatch {
  let seen: string | undefined;
  const look = (): void => {
    const checkouts = [...new Set(roots.map(realPath).flatMap(checkoutsOf))];
    const folders = [...checkouts.map((root) => join(root, SURFING_FOLDER)), ...roots.map(worktreeListOf)];
    const listings = checkouts.map(listingOf);
    // A new task can be saved over a consumed name.
    const followed = listings.flatMap(
      (files) => files?.filter(({ state }, place) => state === 'pending' || place < MARKED_FOLLOWED) ?? [],
    );
    watch.follow([], [...folders, ...followed.map(({ path }) => path)]);
    const before = seen;
    seen = JSON.stringify(listings);
    if (before !== undefined && seen !== before) onChange();
  };
  const watch = watchPaths(look, SECOND);
  look();
  return watch;
}

/** Null for a folder that cannot be read. Listing it for the tree gives the cause. */
function listingOf(root: string): HandoffFile[] | null {
  try {
    return listHandoffs(root);
  } catch {
    return null;
  }
}
