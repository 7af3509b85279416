import { isAbsolute, resolve } from 'node:path';
import { isAbsolutePath, isInside } from '../text/paths';
import { checkoutOf, realPath, worktreesOf } from '../workspace/root';

/** The checkout in which a session with these folders works, or undefined when it is not this workspace's. */
export type Placement = (folders: string[]) => string | undefined;

export function placementIn(roots: string[]): Placement {
  const own = roots.map((root) => realPath(isAbsolutePath(root) ? root : resolve(root)));
  const areas = [...own, ...own.flatMap(worktreesOf)].sort((first, second) => second.length - first.length);
  const placed = new Map<string, string | undefined>();
  const place = (folder: string): string | undefined => {
    if (!placed.has(folder)) placed.set(folder, checkoutAmong(areas, realPath(folder)));
    return placed.get(folder);
  };
  return (folders) => folders.map(place).find((root) => root !== undefined);
}

function checkoutAmong(areas: string[], folder: string): string | undefined {
  const area = areas.find((candidate) => isInside(candidate, folder));
  if (area === undefined) return undefined;
  const checkout = isAbsolute(folder) ? checkoutOf(folder) : undefined;
  return checkout !== undefined && isInside(area, checkout) ? checkout : area;
}
