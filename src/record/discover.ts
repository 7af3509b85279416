// Picks a workspace's sessions from all that the machine has.
import { statSync } from 'node:fs';
import { basename, dirname, isAbsolute, resolve } from 'node:path';
import type { AgentHome } from '../agents/list';
import { stampIfReadable } from '../agents/sessions';
import { COLD_CALLS, homePath } from '../base/home';
import { isAbsolutePath, isInside } from '../base/paths';
import { counted } from '../base/text';
import { DAY } from '../base/time';
import { checkoutOf, realPath, worktreesOf } from '../base/workspace';
import { redact } from '../secrets/redact';
import type { Catalogue, Transcript } from './catalogue';

export interface Found extends Transcript {
  /** The checkout that the session works in. */
  root: string;
}

export interface Discovery {
  /** The last written first. */
  found: Found[];
  problems: string[];
  place: Placement;
}

/** Those of the machine's transcripts that belong to the workspace with these folders. */
export function discover(roots: string[], { transcripts, problems }: Catalogue): Discovery {
  const place = placementIn(roots);
  const rootsByName = new Map(roots.map((root) => [lettersOf(root), place([root])]));
  const found: Found[] = [];
  const lost: Transcript[] = [];
  for (const transcript of transcripts) {
    const { file, folders, fault, modifiedAt } = transcript;
    if (
      !folders ||
      folders.some((folder) => folder.includes(COLD_CALLS) && isInside(realPath(homePath(COLD_CALLS)), folder))
    )
      continue;
    // A transcript that has moved, or is too damaged to name its folder, may lie in one named after the workspace.
    const root =
      (folders.length > 0 ? place(folders) : undefined) ?? rootsByName.get(lettersOf(basename(dirname(file))));
    if (root !== undefined) found.push({ ...transcript, root });
    else if (fault !== undefined && folders.length === 0 && Date.now() - modifiedAt < DAY) lost.push(transcript);
  }
  return { found: found.sort(lastWrittenFirst), problems: [...problems, ...describeLost(lost)], place };
}

/** The same transcripts in their present order, after a new look at the first `count`. */
export function withCurrentTimes({ found, ...rest }: Discovery, count: number): Discovery {
  const current = found.map((transcript, index) => {
    const stamp = index < count ? stampIfReadable(transcript.file) : undefined;
    return stamp ? { ...transcript, modifiedAt: stamp.modifiedAt } : transcript;
  });
  return { found: current.sort(lastWrittenFirst), ...rest };
}

function lastWrittenFirst(first: Transcript, second: Transcript): number {
  return second.modifiedAt - first.modifiedAt || (first.file < second.file ? 1 : -1);
}

function lettersOf(path: string): string {
  return path.toLowerCase().replace(/[^a-z0-9]/g, '-');
}

/** These may be another workspace's, so only recent ones are worth a word. */
function describeLost([first, ...rest]: Transcript[]): string[] {
  if (!first) return [];
  const more = rest.length > 0 ? ` ${counted(rest.length, 'other recent transcript')} cannot be read either.` : '';
  return [redact(`Cannot read ${first.file}: ${first.fault}.${more}`)];
}

/** The checkout in which a session with these folders works, or undefined when it is not this workspace's. */
type Placement = (folders: string[]) => string | undefined;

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

const RECENT_FOLDERS = 12;
const RECENT_UNPLACED = 10;
const RECENT_SESSIONS = 20;

/**
 * The few paths that change when the workspace gets a new session, out of what may be thousands: homes that do not
 * exist yet, the folders that lead to its sessions or changed last, and new files that name no folder yet.
 */
export function pathsToWatch(homes: AgentHome[], catalogue: Catalogue, found: Found[]): string[] {
  const unplaced = catalogue.transcripts
    .filter(({ folders }) => folders?.length === 0)
    .sort((first, second) => second.modifiedAt - first.modifiedAt)
    .slice(0, RECENT_UNPLACED);
  const own = found.slice(0, RECENT_SESSIONS).map(({ file }) => file);
  const folders = homes.flatMap((home) => foldersIn(home, catalogue, own));
  return [...folders, ...unplaced.flatMap(({ agent, file }) => agent.loader.watchPaths(file))];
}

function foldersIn(home: AgentHome, catalogue: Catalogue, own: string[]): string[] {
  const below = catalogue.watchPaths.filter((folder) => folder !== home.folder && folder.startsWith(home.folder));
  // A home in use changes all the time, with the agent's locks and databases.
  if (below.length === 0) return [home.folder];
  const recent = below
    .map((folder) => ({ folder, changedAt: changedAt(folder) }))
    .sort((first, second) => second.changedAt - first.changedAt)
    .slice(0, RECENT_FOLDERS);
  const ends = [...own, ...recent.map(({ folder }) => folder)];
  return below.filter((folder) => ends.some((end) => end.startsWith(folder) && isInside(folder, end)));
}

function changedAt(folder: string): number {
  try {
    return statSync(folder).mtimeMs;
  } catch {
    return 0;
  }
}
