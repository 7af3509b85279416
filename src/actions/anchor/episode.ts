import * as v from 'valibot';
import { currentEpisode, EVENTS, historyOf, type RecoveryEvent } from '../../health/recovery';
import { appendEntry, entriesOf, entryKind } from '../../storage/journal';
import { sessionJournal } from '../session-journal';
import type { SessionView } from '../session-view';
import { journalOf } from './notes';

const RECOVERY = entryKind(
  'recovery',
  v.object({ event: v.picklist(EVENTS), turn: v.number(), detail: v.optional(v.string()) }),
);

export function episodeOf(view: SessionView): { events: (RecoveryEvent & { at: number })[]; history: string[] } {
  const events = currentEpisode(entriesOf(journalOf(view), RECOVERY));
  return { events, history: historyOf(events) };
}

export function recordEvent(view: SessionView, event: RecoveryEvent['event'], detail?: string): void {
  appendEntry(sessionJournal(view.key), RECOVERY, { event, turn: view.session.turns, detail });
}
