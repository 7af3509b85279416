// One pass over all the dialogue: how rare each term is, and which turns are worth a closer look.
import { isSaid, type Turn } from './dialogue';
import { PASSAGE_LENGTH } from './passages';
import type { Query, Term } from './terms';

export interface Shortlist {
  /** In the order of the dialogue. */
  turns: Turn[];
  /** By term. The rarer, the heavier. */
  weights: number[];
  /** By term: whether it, or a related word, stands anywhere. */
  isFound: boolean[];
}

const KIND_WEIGHTS: Record<Term['kind'], number> = { word: 1, name: 0.7, pair: 0.5 };

/** The best turns are taken up to this many characters, and `FEWEST_TURNS` however long. */
const ENOUGH_TEXT = 150_000;
const FEWEST_TURNS = 10;
/** A long turn holds every word somewhere, so a turn is judged by its best stretch of this many characters. */
const STRETCH = 1500;

/** What one pass has seen of a term. */
interface Tally {
  /** About how many passages hold it. */
  count: number;
  /** Where it was last counted, among all the text. */
  countedAt: number;
  /** The index of the last turn in which someone said it. */
  lastSaidIn: number;
}

export function shortlistOf(turns: Turn[], { terms, hitsIn }: Query): Shortlist {
  const tallies = terms.map((): Tally => ({ count: 0, countedAt: -Infinity, lastSaidIn: -1 }));
  let passages = 0;
  let offset = 0;
  const surveyed = turns.map(({ messages }, index) => {
    const start = offset;
    const length = messages.reduce((sum, { text }) => sum + text.length + PASSAGE_LENGTH.shortest, 0);
    // For each stretch, the best fit of each term.
    const fits = new Array<number>(Math.ceil(length / STRETCH) * terms.length).fill(0);
    for (const message of messages) {
      for (const { term, at, fit } of hitsIn(message.text)) {
        const cell = Math.floor((offset + at - start) / STRETCH) * terms.length + term;
        fits[cell] = Math.max(fits[cell] ?? 0, fit);
        const tally = tallies[term];
        if (!tally || offset + at - tally.countedAt < PASSAGE_LENGTH.shortest) continue;
        tally.countedAt = offset + at;
        tally.count += fit;
        if (fit === 1 && isSaid(message)) tally.lastSaidIn = index;
      }
      passages += Math.ceil(message.text.length / PASSAGE_LENGTH.usual);
      offset += message.text.length + PASSAGE_LENGTH.shortest;
    }
    return { index, length, fits };
  });
  const weights = terms.map(({ kind }, term) => KIND_WEIGHTS[kind] * rarity(tallies[term]?.count ?? 0, passages));
  const bestFirst = surveyed
    .map(({ index, length, fits }) => ({ index, length, score: bestStretch(fits, weights) }))
    .filter(({ score }) => score > 0)
    .sort((one, other) => other.score - one.score || other.index - one.index);
  let taken = 0;
  const best = bestFirst.filter(({ length }, place) => (taken += length) <= ENOUGH_TEXT || place < FEWEST_TURNS);
  const kept = new Set([
    // The user's answer to a reply opens the next turn, and need not repeat its words.
    ...best.flatMap(({ index }, place) => (place < FEWEST_TURNS ? [index, index + 1] : index)),
    // The last word on a subject may revise the best one.
    ...tallies.map(({ lastSaidIn }) => lastSaidIn),
  ]);
  return {
    turns: turns.filter((_, index) => kept.has(index)),
    weights,
    isFound: tallies.map(({ count }) => count > 0),
  };
}

function bestStretch(fits: number[], weights: number[]): number {
  let best = 0;
  for (let first = 0; first < fits.length; first += weights.length) {
    let score = 0;
    for (let term = 0; term < weights.length; term++) score += (fits[first + term] ?? 0) * (weights[term] ?? 0);
    best = Math.max(best, score);
  }
  return best;
}

/** The inverse document frequency of BM25. */
export function rarity(count: number, total: number): number {
  return Math.log(1 + (Math.max(0, total - count) + 0.5) / (count + 0.5));
}
