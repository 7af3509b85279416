import { claimOnce } from '../../storage/journal';
import { loadSettings } from '../../storage/settings';
import { isDueForHandoff } from '../../transfer/due';
import { sessionJournal } from '../session-journal';
import type { SessionView } from '../session-view';
import { transferAwayFrom } from './destination';

export function hasStandingAuthorization(): boolean {
  return loadSettings().settings['handoff.standingAuthorization'];
}

/** True once for a session, whichever window or process asks. The caller then writes its handoff and resumes it. */
export function claimAutomaticHandoff(view: SessionView): boolean {
  const { root, key } = view;
  if (root === null || !hasStandingAuthorization() || !isDueForHandoff(view) || transferAwayFrom(root, key))
    return false;
  return claimOnce(sessionJournal(key), 'automatic handoff');
}
