// Cuts a handoff's parts to a budget, the passages with the lowest score first.

import { countCodePoints } from '../../base/text';
import { isReply, renderEntry } from '../../rules/handoff-entries';
import { renderLine, withoutBullet, type Entry } from '../../rules/handoff-labels';
import { mapParts, PART_NAMES, type PartName, type Parts } from '../model';
import { asExcerpt, GAP, joinPassages, splitPassages, withParents, type Passage } from './passages';
import { ESSENTIAL, pastedPassages, scoreClaims, scoreDocument, scoreUserWords } from './score';

/** Characters that were cut, by what they were. */
export interface Cuts {
  logs: number;
  agent: number;
  other: number;
  user: number;
}

/**
 * The score of each part's first entry, and how much less each later one gets. The user's words score 90 to 97,
 * so however much they typed, the first lines about the state of the work stay.
 */
const PART_SCORES: Record<Exclude<PartName, 'rest'>, [first: number, step: number]> = {
  info: [ESSENTIAL, 0.2],
  communication: [ESSENTIAL, 0.2],
  workspace: [ESSENTIAL, 0.2],
  lifecycle: [ESSENTIAL, 0.2],
  sentinel: [ESSENTIAL, 0.2],
  recovery: [ESSENTIAL, 0.2],
  next: [ESSENTIAL, 1],
  request: [92, 0.1],
  constraints: [98, 0.5],
  intent: [98, 1],
  drift: [98, 5],
  completed: [99, 6],
  inProgress: [99, 4],
  pending: [98, 2],
  modifiedContext: [98, 10],
  criteria: [84, 2],
  activeContext: [92, 16],
  scope: [80, 3],
  plan: [98, 14],
  open: [76, 1],
  failures: [70, 4],
  extra: [70, 0.5],
};

/** An entry's text, divided and scored. A short line has no passages, and goes or stays whole. */
interface ScoredEntry {
  entry: Entry;
  text: string;
  passages: Passage[];
  scores: number[];
  /** In the user's words, which passages are logs or code. */
  pasted?: boolean[];
}

/** For what the packet says elsewhere too. */
const ECHO = 35;
const REPEAT = 10;
const TYPED = 87;
const LONG_TEXT = 1000;
const GAP_COST = GAP.length + 1;

/** The parts cut to about `budget` code points. */
export function fitter(parts: Parts): (budget: number) => { parts: Parts; cuts: Cuts } {
  const lastTurn = Object.values(parts)
    .flat()
    .filter((entry) => isReply(entry) || entry.speaker === 'user')
    .reduce((last, entry) => Math.max(last, turnOf(entry)), 1);
  const divided = new Map(PART_NAMES.map((name) => [name, scorePart(name, parts[name], lastTurn)]));
  demoteRepeats(divided.get('request') ?? [], parts.constraints);
  const ranked = [...divided.values()]
    .flat()
    .flatMap((item) => item.scores.map((score, index) => ({ item, index, score })))
    // A heading comes only with something that stands under it.
    .filter(({ item, index, score }) => score > 1 || item.passages[index]?.kind !== 'heading')
    .sort((first, second) => second.score - first.score);
  return (budget) => {
    const kept = choose(ranked, budget);
    const cuts = { logs: 0, agent: 0, other: 0, user: 0 };
    const rebuild = (item: ScoredEntry): Entry[] => {
      const chosen = kept.get(item);
      item.passages.forEach((passage, index) => {
        if (!chosen?.has(index)) cuts[item.pasted?.[index] ? 'logs' : ownerOf(item.entry)] += passage.text.length;
      });
      if (!chosen) return [];
      if (chosen.size === item.passages.length) return [item.entry];
      const text = joinPassages(item.text, item.passages, (index) => chosen.has(index));
      return [withText(item.entry, isReply(item.entry) && item.entry.kind !== 'last-reply' ? asExcerpt(text) : text)];
    };
    return { parts: mapParts((name) => (divided.get(name) ?? []).flatMap(rebuild)), cuts };
  };
}

/** A brief that was pasted twice is carried once, and so is a rule from deep inside it. */
function demoteRepeats(request: ScoredEntry[], constraints: Entry[]): void {
  const rules = new Set(constraints.filter(({ form }) => form === 'quote').map(({ text }) => text));
  const said = new Set<string>();
  for (const { entry, passages, scores, text: whole } of request) {
    if (entry.speaker !== 'user' || whole.length < LONG_TEXT) continue;
    passages.forEach(({ text }, index) => {
      const score = scores[index] ?? 0;
      const isRule = score < TYPED && rules.has(withoutBullet(text));
      if (index > 0 && (isRule || said.has(text))) scores[index] = Math.min(score, REPEAT);
    });
    for (const { text } of passages) said.add(text);
  }
}

function choose(ranked: { item: ScoredEntry; index: number }[], budget: number): Map<ScoredEntry, Set<number>> {
  const kept = new Map<ScoredEntry, Set<number>>();
  let left = budget;
  for (const { item, index } of ranked) {
    if (left < 20) break;
    const chosen = kept.get(item) ?? new Set<number>();
    const needed = withParents(item.passages, index, chosen);
    const cost = needed.reduce((sum, at) => sum + costOf(item, at, chosen), kept.has(item) ? 0 : overheadOf(item));
    if (cost > left) continue;
    left -= cost;
    kept.set(item, chosen);
    for (const at of needed) chosen.add(at);
  }
  return kept;
}

function costOf({ passages }: ScoredEntry, index: number, chosen: Set<number>): number {
  const text = passages[index]?.text ?? '';
  const opensGap = passages.length > 1 && !chosen.has(index - 1) && !chosen.has(index + 1);
  return countCodePoints(text) + 3 * text.split('\n').length + (opensGap ? GAP_COST : 0);
}

/** A line is cut as a whole, label and all. */
function withText(entry: Entry, text: string): Entry {
  return entry.form === 'line' ? { ...entry, written: text } : { ...entry, text };
}

function overheadOf({ entry }: ScoredEntry): number {
  return countCodePoints(renderEntry(withText(entry, '')));
}

function ownerOf(entry: Entry): keyof Cuts {
  return entry.speaker === 'user' ? 'user' : isReply(entry) ? 'agent' : 'other';
}

function turnOf({ turn }: Entry): number {
  return typeof turn === 'number' ? turn : 0;
}

/** The start of the last reply says where the work stands, which no pasted brief should crowd out. */
function scoreInLastReply(end: number): number {
  return Math.max(99 - end / 20, end <= 600 ? 86 - end / 200 : 0);
}

function scorePart(name: PartName, entries: Entry[], lastTurn: number): ScoredEntry[] {
  if (name === 'rest') return [];
  const [first, step] = PART_SCORES[name];
  let rank = 0;
  return entries.map((entry) => {
    const { kind, form, via } = entry;
    const text = form === 'line' ? renderLine(entry) : entry.text;
    const isWhole = text.trim() === '' || (form === 'line' && text.length <= LONG_TEXT);
    const passages: Passage[] = isWhole ? [{ start: 0, end: text.length, text, kind: 'prose' }] : splitPassages(text);
    const turn = turnOf(entry);
    const recency = Math.min(1, turn / lastTurn);
    const item = { entry, text, passages };
    if (name === 'request' && form === 'quote') {
      const scores = scoreUserWords(text, passages, recency, entry.request !== undefined);
      return { ...item, scores, pasted: pastedPassages(passages) };
    }
    if (name !== 'next' && isReply(entry)) {
      const isLast = kind === 'last-reply';
      const scores = scoreClaims(passages, {
        recency,
        turnsAgo: isLast ? 0 : Math.max(0.5, lastTurn - turn),
        kind: via === 'mid-turn' || via === 'at-work' ? via : 'final',
        isCorrected: typeof entry.revisedIn === 'number',
      });
      const atLeast = (score: number, at: number): number => Math.max(score, scoreInLastReply(passages[at]?.end ?? 0));
      return { ...item, scores: isLast ? scores.map(atLeast) : scores };
    }
    if (name === 'plan' && kind !== 'plan-file') {
      const age = kind === 'earlier-plan' || kind === 'inherited-plan' ? 10 : 0;
      const scores = scoreDocument(passages).map((score, at) => (at === 0 ? first - step * rank++ : score - age));
      return { ...item, scores };
    }
    const score = kind === 'user-criterion' ? ECHO : Math.max(30, first - step * rank++);
    // A document fades faster: its file is there to be read.
    const fade = form === 'document' && name === 'plan' ? 6 : 60;
    return { ...item, scores: passages.map(({ start }) => Math.max(15 - start / 1e4, score - start / fade)) };
  });
}
