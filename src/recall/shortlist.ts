// One pass over all the dialogue: how rare each term is, and which turns are worth a closer look.
import { isSpoken, type Turn } from './dialogue';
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

export const KIND_WEIGHTS: Record<Term['kind'], number> = { word: 1, name: 0.7, pair: 0.5 };

const MOST_TURNS = 60;
/** For each term, so many of the last turns that speak of it stay too, as they may revise an earlier one. */
const LAST_MENTIONS = 2;
/** A long turn holds every word somewhere, so a turn is judged by its best stretch of this many characters. */
const STRETCH = 1500;

export function shortlistOf(turns: Turn[], { terms, hitsIn }: Query): Shortlist {
  /** By term: about how many passages hold it. */
  const counts = terms.map(() => 0);
  const mentions = terms.map((): Turn[] => []);
  let passages = 0;
  const stretchesByTurn = turns.map((turn) => {
    /** Each has the best fit of every term. */
    const stretches: number[][] = [];
    const countedAt = terms.map(() => -Infinity);
    let offset = 0;
    for (const message of turn.messages) {
      for (const { term, at, fit } of hitsIn(message.text)) {
        const fits = (stretches[Math.floor((offset + at) / STRETCH)] ??= terms.map(() => 0));
        fits[term] = Math.max(fits[term] ?? 0, fit);
        if (fit === 1 && isSpoken(message) && mentions[term]?.at(-1) !== turn) mentions[term]?.push(turn);
        if (offset + at - (countedAt[term] ?? 0) < PASSAGE_LENGTH.shortest) continue;
        countedAt[term] = offset + at;
        counts[term] = (counts[term] ?? 0) + fit;
      }
      passages += Math.ceil(message.text.length / PASSAGE_LENGTH.usual);
      offset += message.text.length + PASSAGE_LENGTH.shortest;
    }
    return stretches;
  });
  const weights = terms.map(({ kind }, term) => KIND_WEIGHTS[kind] * rarity(counts[term] ?? 0, passages));
  const scoreOf = (fits: number[]): number => fits.reduce((sum, fit, term) => sum + fit * (weights[term] ?? 0), 0);
  const scores = stretchesByTurn.map((stretches) => stretches.reduce((best, fits) => Math.max(best, scoreOf(fits)), 0));
  const best = turns
    .map((turn, index) => ({ turn, index, score: scores[index] ?? 0 }))
    .filter(({ score }) => score > 0)
    .sort((one, other) => other.score - one.score || other.index - one.index)
    .slice(0, MOST_TURNS);
  const kept = new Set([
    // The user's answer to a reply opens the next turn, and need not repeat its words.
    ...best.flatMap(({ index }) => turns.slice(index, index + 2)),
    ...mentions.flatMap((list) => list.slice(-LAST_MENTIONS)),
  ]);
  return { turns: turns.filter((turn) => kept.has(turn)), weights, isFound: counts.map((count) => count > 0) };
}

/** The inverse document frequency of BM25. */
function rarity(count: number, passages: number): number {
  return Math.log(1 + (Math.max(0, passages - count) + 0.5) / (count + 0.5));
}
