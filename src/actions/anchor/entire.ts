import * as v from 'valibot';
import { appendEntry, entriesOf, entryKind, readJournal } from '../../storage/journal';
import { DAY } from '../../text/time';
import { detectEntire, type EntireState, findEntire, readEntire } from '../../workspace/entire';
import { workspaceJournal } from '../session-journal';
import type { SessionView } from '../session-view';
import { settingsFor } from '../workspace-file';

/** Why Entire cannot be used in a workspace, or null when it can. In the journal, all threads and processes share it. */
const DETECTION_ENTRY = entryKind('entire', v.object({ setup: v.string(), obstacle: v.nullable(v.string()) }));

/** May start Entire CLI, so an untrusted workspace must not call it. Never rejects. */
export async function entireOf({ root, id }: SessionView): Promise<EntireState> {
  const without = (note: string): EntireState => ({ session: null, note });
  if (!settingsFor(root).settings['entire.enabled']) return without('Entire CLI is turned off in the settings.');
  if (root === null) return without('Entire CLI was not asked, as the folder is not on this machine.');
  const obstacle = await obstacleIn(root);
  return obstacle === null ? readEntire(root, id) : without(obstacle);
}

async function obstacleIn(root: string): Promise<string | null> {
  const found = findEntire(root);
  if (!found) return 'Entire CLI is not installed.';
  const journal = workspaceJournal(root);
  const known = entriesOf(readJournal(journal), DETECTION_ENTRY).at(-1);
  // A failure may have been a passing one.
  if (known?.setup === found.setup && (known.obstacle === null || Date.now() - known.at < DAY)) return known.obstacle;
  const obstacle = await detectEntire(found.program, root);
  try {
    appendEntry(journal, DETECTION_ENTRY, { setup: found.setup, obstacle });
  } catch {
    // Entire is then asked again next time. The anchor names a journal that cannot be used.
  }
  return obstacle;
}
