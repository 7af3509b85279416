import { type EntireState, readEntire, withoutEntire } from '../../workspace/entire';
import type { SessionView } from '../session-view';
import { settingsFor } from '../workspace-file';

/** May start git, so an untrusted workspace must not call it. Never rejects. */
export async function entireOf({ root, id }: SessionView): Promise<EntireState> {
  if (!settingsFor(root).settings['entire.enabled']) return withoutEntire('Entire CLI is turned off in the settings.');
  if (root === null) return withoutEntire("Entire's state was not read, as the folder is not on this machine.");
  return readEntire(root, id);
}
