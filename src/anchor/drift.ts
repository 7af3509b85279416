// A session's signals of drift: reporting, closing and logging them, and the events of a recovery.
import { join } from 'node:path';
import * as v from 'valibot';
import { SurfError } from '../base/errors';
import { readTextIfPresent } from '../base/files';
import { appendEntry, entriesOf, entryKind, sessionJournal } from '../base/journal';
import { postEntry } from '../base/outbox';
import { oneLine } from '../base/text';
import { isoSeconds } from '../base/time';
import { editUsersFile } from '../base/users-file';
import { faultInLink } from '../base/workspace';
import { currentEpisode, eventsInForce, EVENTS, historyOf, type RecoveryEvent } from '../health/recovery';
import type { SessionView } from '../health/session-view';
import { countsAsDrift, NOT_DRIFT, REPORTED_KINDS, reportedKind, type Signal } from '../health/signal-kinds';
import { REPORT, RULING, signalId, signalsOf } from '../health/signals';
import { folderOf } from './edit';
import { checkedText, journalOf } from './notes';

const RECOVERY = entryKind(
  'recovery',
  v.object({ event: v.picklist(EVENTS), turn: v.number(), detail: v.optional(v.string()) }),
);

const LOGGED = entryKind('learning', v.object({ ids: v.array(v.string()) }));

/** The signals as they are now; a view holds them as they were when it was made. */
export function currentSignals(view: SessionView): Signal[] {
  return signalsOf(view, journalOf(view));
}

/** By its id or the start of it. */
function signalById(view: SessionView, id: string): Signal {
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
  postEntry(view.root, sessionJournal(view.key), REPORT, { id, kind, turn, evidence: text, source });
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
  const isOver = !currentSignals(view).some(countsAsDrift);
  if (isOver && hasUnclosedEpisode(view)) recordEvent(view, 'closed');
  return { ...signal, status: 'dismissed' };
}

export function episodeOf(view: SessionView): { events: (RecoveryEvent & { at: number })[]; history: string[] } {
  const events = eventsInForce(currentEpisode(recoveryEvents(view)), currentSignals(view));
  return { events, history: historyOf(events) };
}

export function hasUnclosedEpisode(view: SessionView): boolean {
  return currentEpisode(recoveryEvents(view)).length > 0;
}

/** Those of every episode, oldest first. */
export function recoveryEvents(view: SessionView): (RecoveryEvent & { at: number })[] {
  return entriesOf(journalOf(view), RECOVERY);
}

export function recordEvent(view: SessionView, event: RecoveryEvent['event'], detail?: string): void {
  appendEntry(sessionJournal(view.key), RECOVERY, { event, turn: view.session.turns, detail });
}

/** The entry to append to `.learnings/LEARNINGS.md` for signals of one kind. Its count carries on from earlier entries. */
export function learningEntry(
  existing: string,
  signals: [Signal, ...Signal[]],
  now: number,
): { id: string; text: string } {
  const [{ kind, label }] = signals;
  const day = isoSeconds(now).slice(0, 10).replaceAll('-', '');
  const highest = (numbers: string[]): number => numbers.reduce((most, number) => Math.max(most, Number(number)), 0);
  const taken = [...existing.matchAll(/\[LRN-(\d{8})-(\d{1,6})\]/gi)].flatMap(([, date, number = '']) =>
    date === day ? [number] : [],
  );
  const id = `LRN-${day}-${String(highest(taken) + 1).padStart(3, '0')}`;
  const earlier = existing
    .replaceAll('*', '')
    .split(/^#{1,3} ?\[LRN-/im)
    .filter((entry) => /Pattern-Key: *(\S+)/i.exec(entry)?.[1]?.toLowerCase() === `drift.${kind}`)
    .map((entry) => /Recurrence-Count: *(\d{1,6})/i.exec(entry)?.[1] ?? '1');
  const priority = signals.some(({ strength }) => strength === 'strong') ? 'high' : 'medium';
  const text = [
    `## [${id}] insight`,
    `**Logged**: ${isoSeconds(now)}\n**Priority**: ${priority}\n**Status**: pending\n**Area**: config`,
    `### Summary\nDrift in an agent session: ${label}`,
    `### Details\n${signals.map(({ turn, evidence }) => `- Turn ${turn}: ${oneLine(evidence) || label}`).join('\n')}`,
    '### Suggested Action\nWrite what the agent lost sight of into the plan or an instruction file, and hand off sooner in work of this kind.',
    `### Metadata\n- Source: context-surf\n- Pattern-Key: drift.${kind}\n- Recurrence-Count: ${highest(earlier) + signals.length}`,
    '---\n',
  ].join('\n\n');
  return { id, text };
}

/** Appends a signal, and the session's others of its kind, to `.learnings/LEARNINGS.md`. None is counted twice. */
export function logLearning(view: SessionView, signalId: string, now = Date.now()): { id: string; file: string } {
  const { kind } = signalById(view, signalId);
  const logged = new Set(entriesOf(journalOf(view), LOGGED).flatMap(({ ids }) => ids));
  const [first, ...rest] = currentSignals(view).filter(
    (signal) => signal.kind === kind && signal.status !== 'dismissed' && !logged.has(signal.id),
  );
  if (!first)
    throw new SurfError(`Every warning sign of this kind in "${view.title}" is already logged, or was dismissed.`);
  const file = join(folderOf(view), '.learnings', 'LEARNINGS.md');
  const fault = faultInLink(folderOf(view), file, (target) => /(?:^|\/)\.?learnings\/LEARNINGS\.md$/.test(target));
  if (fault) throw new SurfError(`Cannot write to ${file}: ${fault}.`);
  const existing = readTextIfPresent(file);
  const { id, text } = learningEntry(existing ?? '', [first, ...rest], now);
  const lead = existing ? `${existing.endsWith('\n') ? '' : '\n'}\n` : '# Learnings\n\n';
  editUsersFile(file, (before, lineEnd) => before + (lead + text).replaceAll('\n', lineEnd));
  appendEntry(sessionJournal(view.key), LOGGED, { ids: [first, ...rest].map((signal) => signal.id) });
  return { id, file };
}
