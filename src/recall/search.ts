// Chooses the passages that answer a question within a number of characters.
import { oneLine } from '../base/text';
import { isLater, isSaid, type Message, type Turn } from './dialogue';
import { textOf, type Passage } from './passages';
import { rankPassages, type Ranked } from './rank';
import { shortlistOf, type Shortlist } from './shortlist';
import { queryOf, type Term } from './terms';
import { HEADING_LENGTH, quotedLength, SPEAKER_NAMES } from './wording';

export interface Findings {
  /** `weak` when the passages hold too little of the question to be taken for its answer. */
  match: 'good' | 'weak' | 'none';
  /** The question's words that stand nowhere. */
  missing: string[];
  /** By turn, the best turn first, and in a turn as they were said. Neighbours are joined. */
  passages: Found[];
}

export interface Found extends Passage {
  /** 1 for the best. A later turn on its subject comes next. */
  rank: number;
  /** Its turn comes after the best one, and speaks of the same subject. */
  isFollowUp: boolean;
}

const CHOICE = {
  /** A passage with less than this share of the best score is worth no room. */
  leastShare: 0.2,
  /** A good match holds this share of the question's words, by weight. */
  leastCoverage: 0.25,
  /** The share of the room that a weak match gets. */
  weakRoom: 0.5,
};
const JUDGED_PASSAGES = 5;
/** Several times as many as can fit. */
const MOST_TRIED = 200;

export function search(turns: Turn[], question: string, room: number): Findings {
  const query = queryOf(question);
  const shortlist = shortlistOf(turns, query);
  const ranked = rankPassages(query, shortlist);
  const words = query.terms.filter(({ kind }) => kind === 'word');
  const missing = words.filter((word) => !shortlist.isFound[query.terms.indexOf(word)]).map(({ text }) => text);
  const [best] = ranked;
  if (!best) return { match: 'none', missing, passages: [] };

  const lacksMuch =
    missing.length >= Math.max(1, words.length / 2) || missing.some((word) => isProperName(word, question));
  const holdsEnough = (passage: Ranked): boolean => coverage(passage, query.terms, shortlist) >= CHOICE.leastCoverage;
  const isGood = !lacksMuch && ranked.slice(0, JUDGED_PASSAGES).some(holdsEnough);
  const followUps = isGood ? followUpsOf(best, ranked, query.terms, shortlist) : [];
  const worthy = ranked.filter(({ score }) => score >= best.score * CHOICE.leastShare).slice(0, MOST_TRIED);
  const chosen = fitting([best, ...followUps, ...worthy], isGood ? room : room * CHOICE.weakRoom);
  const later = new Set(followUps.map(({ turn }) => turn));
  return { match: isGood ? 'good' : 'weak', missing, passages: inReadingOrder(chosen, later) };
}

/** A number, or a word with a capital inside a sentence. No other word can stand for it. */
function isProperName(word: string, question: string): boolean {
  return /^\d{2}/.test(word) || (/^\p{Lu}/u.test(word) && new RegExp(`\\p{Ll} ["'\`“]?${word}`, 'u').test(question));
}

/** The share of the question's words that stand in or near the passage. */
function coverage({ counts, around }: Ranked, terms: Term[], { weights }: Shortlist): number {
  let [held, total] = [0, 0];
  terms.forEach(({ kind }, term) => {
    const weight = kind === 'word' ? (weights[term] ?? 0) : 0;
    total += weight;
    held += weight * Math.min(1, 2 * ((counts[term] ?? 0) + (around[term] ?? 0)));
  });
  return total === 0 ? 1 : held / total;
}

/**
 * What later turns said of the hit's subject, since a first answer is often revised: their best passage, and that
 * of the last one. The subject is a name in the question, or else the rarest of its words that the hit holds.
 */
function followUpsOf(hit: Ranked, ranked: Ranked[], terms: Term[], { weights }: Shortlist): Ranked[] {
  const held = terms
    .map(({ text, kind }, term) => ({ term, kind, isName: kind === 'name' || /^\p{Lu}/u.test(text) }))
    .filter(({ term, kind }) => kind !== 'pair' && (hit.counts[term] ?? 0) >= 1)
    .sort((one, other) => +other.isName - +one.isName || (weights[other.term] ?? 0) - (weights[one.term] ?? 0));
  const later = ranked.filter(({ turn, message }) => isSaid(message) && isLater(turn, hit.turn));
  for (const { term } of held.slice(0, 2)) {
    const mentions = later.filter(({ counts }) => (counts[term] ?? 0) >= 1);
    const [best] = mentions;
    if (best) return [best, mentions.reduce((last, each) => (isLater(each.turn, last.turn) ? each : last))];
  }
  return [];
}

/** Takes passages in this order while they fit with their headings. Words that were said twice are taken once. */
function fitting(passages: Passage[], room: number): Passage[] {
  const chosen: Passage[] = [];
  const shown = new Set<Turn | Message | string>();
  let left = room;
  for (const passage of passages) {
    const { turn, message } = passage;
    const text = textOf(passage);
    const heading = shown.has(turn) ? 0 : HEADING_LENGTH + turn.session.shortId.length;
    const length = heading + (shown.has(message) ? 0 : SPEAKER_NAMES[message.speaker].length + 2) + quotedLength(text);
    if (length > left || shown.has(oneLine(text))) continue;
    left -= length;
    chosen.push(passage);
    shown.add(turn).add(message).add(oneLine(text));
  }
  return chosen;
}

function inReadingOrder(chosen: Passage[], later: Set<Turn>): Found[] {
  const turns = [...new Set(chosen.map(({ turn }) => turn))];
  const sorted = chosen
    .map((passage, index) => ({ ...passage, rank: index + 1 }))
    .sort(
      (one, other) =>
        turns.indexOf(one.turn) - turns.indexOf(other.turn) ||
        one.turn.messages.indexOf(one.message) - one.turn.messages.indexOf(other.message) ||
        one.start - other.start,
    );
  const joined: Found[] = [];
  for (const { turn, message, start, end, rank } of sorted) {
    const last = joined.at(-1);
    if (last?.message === message && last.end === start) Object.assign(last, { end, rank: Math.min(rank, last.rank) });
    else joined.push({ turn, message, start, end, rank, isFollowUp: later.has(turn) });
  }
  return joined;
}
