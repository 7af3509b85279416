// Gathers a session's signals, with what became of each.
import * as v from 'valibot';
import { entriesOf, entryKind, type Journal } from '../base/journal';
import { fingerprint } from '../base/text';
import type { Session } from '../record/session';
import { recordOf } from '../record/stored-record';
import { statementsIn } from '../record/task';
import { permissionFor } from '../rules/suggest';
import { lapsesOf, openRuleBook, pinsIn, remember, type RuleBook } from './pinned-rules';
import { breachEvidence, DETECTED_KINDS, reportedKind, type Signal } from './signal-kinds';
import { hitsOn } from './tripwires';

const FOUND = { id: v.string(), turn: v.number(), evidence: v.string() };

export const REPORT = entryKind(
  'signal-report',
  v.object({ ...FOUND, kind: v.string(), source: v.picklist(['user', 'agent']) }),
);
export const RULING = entryKind(
  'signal-ruling',
  v.object({ ids: v.array(v.string()), ruling: v.picklist(['confirmed', 'dismissed', 'resolved']) }),
);
const HIT = entryKind('tripwire-hit', v.object({ ...FOUND, session: v.string(), time: v.number() }));

type Found = Omit<Signal, 'status'> & { isCured?: boolean };

/** So many turns without any signal close those before them. */
const CALM_TURNS = 10;

export const signalId = (...parts: (string | number | null)[]): string => fingerprint(parts.join(' ')).slice(0, 6);

/** The session's signals: detected, tripped and reported, with what became of each. */
export function signalsOf(view: RuleBook['view'], journal: Journal): Signal[] {
  const { session } = view;
  const found = [...detected(session), ...tripped(openRuleBook(view)), ...reported(journal)];
  const rulings = entriesOf(journal, RULING);
  const signals = [...new Map(found.map((signal) => [signal.id, signal])).values()].sort(
    (one, other) => one.turn - other.turn,
  );
  const calmAfter = signals.findLast(
    ({ turn }, index) => (signals[index + 1]?.turn ?? session.turns + 1) - turn > CALM_TURNS,
  );
  return signals.map(({ isCured, ...signal }) => {
    const ruling = rulings.findLast(({ ids }) => ids.includes(signal.id))?.ruling;
    // A tripped canary stays so until it is installed again.
    const isPast = calmAfter !== undefined && signal.turn <= calmAfter.turn && signal.kind !== 'canary';
    const status = isCured || isPast ? 'resolved' : 'open';
    if (ruling !== 'confirmed') return { ...signal, status: ruling ?? status };
    return { ...signal, strength: 'strong', label: 'the user is frustrated', status };
  });
}

function detected({ detections, canary }: Session): Found[] {
  const found: Found[] = detections.map(({ awaits, ...detection }) => ({
    ...detection,
    isCured: awaits?.length === 0,
    ...DETECTED_KINDS[detection.kind],
    source: 'detected',
  }));
  if (canary.state !== 'tripped') return found;
  const id = signalId('canary', canary.generation, canary.sinceTurn);
  const trip = { id, kind: 'canary', turn: canary.sinceTurn ?? 0, at: null, evidence: canary.reason ?? '' };
  return [...found, { ...trip, ...DETECTED_KINDS.canary, source: 'detected' }];
}

function reported(journal: Journal): Found[] {
  return entriesOf(journal, REPORT).flatMap((report) => {
    const kind = reportedKind(report.kind);
    return kind ? [{ ...report, strength: kind.strength, label: kind.label }] : [];
  });
}

/** One signal for each rule and turn. Hits are written down, as the summary keeps only its latest actions. */
function tripped(book: RuleBook): Found[] {
  const { view, name } = book;
  const { session, root } = view;
  const known = entriesOf(book.journal, HIT).filter((hit) => hit.session === name);
  const hits = new Map<string, v.InferOutput<typeof HIT.schema>>(known.map((hit) => [hit.id, hit]));
  for (const rule of pinsIn(book)) {
    const found = rule.tripwire
      ? hitsOn(rule.tripwire, Math.max(rule.tripwire.confirmedAt, rule.since), session, root)
      : [];
    const wasAllowed = (turn: number): boolean =>
      lapsesOf(book, rule).some(({ from, until }) => from <= turn && turn < until) ||
      recordOf(view).userWords.some((words) => words.turn === turn && permissionFor(rule.text, statementsIn(words)));
    for (const { turn, at, evidence } of found) {
      const id = signalId(rule.id, turn);
      if (hits.has(id) || wasAllowed(turn)) continue;
      const hit = { id, session: name, turn, time: at, evidence: breachEvidence(evidence, rule.text) };
      hits.set(id, hit);
      remember(book, HIT, hit);
    }
  }
  return [...hits.values()].map(({ id, turn, time, evidence }) => ({
    ...DETECTED_KINDS.tripwire,
    id,
    kind: 'tripwire',
    turn,
    at: time,
    evidence,
    source: 'tripwire',
  }));
}
