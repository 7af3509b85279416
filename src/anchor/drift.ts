import * as v from 'valibot';
import { SurfError } from '../base/errors';
import { appendEntry, entriesOf, entryKind, sessionJournal } from '../base/journal';
import { currentEpisode, EVENTS, historyOf, type RecoveryEvent } from '../health/recovery';
import type { SessionView } from '../health/session-view';
import { NOT_DRIFT, REPORTED_KINDS, reportedKind, type Signal } from '../health/signal-kinds';
import { REPORT, RULING, signalId, signalsOf } from '../health/signals';
import { checkedText, journalOf } from './notes';

/** The signals as they are now; a view holds them as they were when it was made. */
export function currentSignals(view: SessionView): Signal[] {
  return signalsOf(view, journalOf(view));
}

/** By its id or the start of it. */
export function signalById(view: SessionView, id: string): Signal {
  const signals = currentSignals(view);
  const [signal, other] = signals.some((each) => each.id === id)
    ? signals.filter((each) => each.id === id)
    : signals.filter((each) => each.id.startsWith(id));
  if (!signal) throw new SurfError(`This session has no signal "${id}". See surf signal.`);
  if (other) throw new SurfError(`"${id}" could be signal ${signal.id} or ${other.id}.`);
  return signal;
}

/** Reporting what is already open, in the same turn, changes nothing. */
export function reportSignal(
  view: SessionView,
  kind: string,
  evidence = '',
  source: 'user' | 'agent' = 'user',
): Signal {
  if (!reportedKind(kind)) {
    throw new SurfError(
      `"${kind}" is no kind of drift. The kinds are ${Object.keys(REPORTED_KINDS).join(', ')}. ${NOT_DRIFT}`,
    );
  }
  const turn = view.session.turns;
  const text = evidence.trim() === '' ? '' : checkedText(evidence, 'The evidence');
  const earlier = currentSignals(view).filter((signal) => signal.kind === kind && signal.turn === turn);
  const open = earlier.find(({ status }) => status === 'open');
  if (open) return open;
  const id = signalId(kind, turn, earlier.length);
  appendEntry(sessionJournal(view.key), REPORT, { id, kind, turn, evidence: text, source });
  return signalById(view, id);
}

/** The user confirms that they are frustrated, which makes the signal a strong one. */
export function confirmSignal(view: SessionView, id: string): Signal {
  const signal = signalById(view, id);
  if (signal.kind !== 'frustration')
    throw new SurfError(`Only detected frustration needs confirming, and ${signal.id} is "${signal.kind}".`);
  appendEntry(sessionJournal(view.key), RULING, { ids: [signal.id], ruling: 'confirmed' });
  return signalById(view, signal.id);
}

/** Dismissing the last signal that counts ends its episode too. */
export function dismissSignal(view: SessionView, id: string): Signal {
  const signal = signalById(view, id);
  appendEntry(sessionJournal(view.key), RULING, { ids: [signal.id], ruling: 'dismissed' });
  const isOver = !currentSignals(view).some(({ status, strength }) => status === 'open' && strength !== 'remedy');
  if (isOver && episodeOf(view).events.length > 0) recordEvent(view, 'closed');
  return { ...signal, status: 'dismissed' };
}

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
