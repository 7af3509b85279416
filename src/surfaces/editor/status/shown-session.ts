import { DAY } from '../../../base/time';
import type { SessionView } from '../../../health/session-view';

/**
 * The session for the status item when none is pinned: the latest, but not at the cost of one that is in the
 * middle of a turn, or two working agents would take the item from each other at every line.
 */
export function sessionToShow(
  views: SessionView[],
  shownKey: string | undefined,
  now: number,
): SessionView | undefined {
  const shown = views.find((view) => view.key === shownKey);
  if (shown?.live && shown.session.activity === 'working') return shown;
  return views.find((view) => view.live) ?? views.find((view) => now - view.modifiedAt < DAY);
}
