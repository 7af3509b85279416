import { statSync } from 'node:fs';
import { isInside } from '../text/paths';
import type { Catalogue } from './catalogue';
import type { Found } from './discover';
import type { AgentHome } from './homes';

const RECENT_FOLDERS = 12;
const RECENT_UNPLACED = 10;
const RECENT_SESSIONS = 20;

/**
 * The few paths that change when the workspace gets a new session, out of what may be thousands: homes that do not
 * exist yet, the folders that lead to its sessions or changed last, and new files that name no folder yet.
 */
export function outpostsOf(homes: AgentHome[], catalogue: Catalogue, found: Found[]): string[] {
  const unplaced = catalogue.transcripts
    .filter(({ folders }) => folders?.length === 0)
    .sort((first, second) => second.modifiedAt - first.modifiedAt)
    .slice(0, RECENT_UNPLACED);
  const own = found.slice(0, RECENT_SESSIONS).map(({ file }) => file);
  const folders = homes.flatMap((home) => foldersIn(home, catalogue, own));
  return [...folders, ...unplaced.map(({ file }) => file)];
}

function foldersIn(home: AgentHome, catalogue: Catalogue, own: string[]): string[] {
  const below = catalogue.folders.filter((folder) => folder !== home.folder && folder.startsWith(home.folder));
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
