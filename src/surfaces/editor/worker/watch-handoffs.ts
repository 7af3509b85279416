import { join } from 'node:path';
import { SECOND } from '../../../base/time';
import { watchPaths, type PathWatch } from '../../../base/watch-paths';
import { SURFING_FOLDER } from '../../../base/workspace';
import { listHandoffs, type HandoffFile } from '../../../handoff/folder';

/** Calls `onChange` when a handoff or its marker comes, goes or changes. The folders need not exist yet. */
export function watchHandoffs(roots: string[], onChange: () => void): PathWatch {
  const folders = roots.map((root) => join(root, SURFING_FOLDER));
  let seen: string | undefined;
  const look = (): void => {
    const listings = roots.map(listingOf);
    const pending = listings.flatMap((files) => files?.filter(({ consumed }) => !consumed) ?? []);
    watch.follow([], [...folders, ...pending.map(({ path }) => path)]);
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
