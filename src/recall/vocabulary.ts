// The words of each session, by which a search of a whole history chooses the few sessions that it reads.
import type { Turn } from './dialogue';
import { rarity } from './shortlist';
import type { Query } from './terms';

export interface Vocabulary {
  /** Of all the session's text. */
  length: number;
  /** Each word once, as text that a query can search. Those at index `n` occur at least `2 ** n` times. */
  words: string[];
}

/** The best sessions are taken up to this many characters, and `FEWEST_SESSIONS` however long. */
const ENOUGH_TEXT = 1_000_000;
const FEWEST_SESSIONS = 5;
/** BM25's k1 and b. */
const SATURATION = 2;
const LENGTH_PENALTY = 0.5;
const WORD = /[a-z\d\u0080-\uffff]+/gi;

export function vocabularyOf(turns: Turn[]): Vocabulary {
  const counts = new Map<string, number>();
  let length = 0;
  for (const { text } of turns.flatMap(({ messages }) => messages)) {
    length += text.length;
    for (const word of text.match(WORD) ?? []) counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  const byFrequency: string[][] = [];
  for (const [word, count] of counts) (byFrequency[Math.floor(Math.log2(count))] ??= []).push(word);
  return { length, words: Array.from(byFrequency, (words: string[] = []) => ` ${words.join(' ')} `) };
}

/** The sessions that are likeliest to hold the answer. They are given, and returned, the latest first. */
export function likeliest<Session extends Vocabulary>(sessions: Session[], { terms, hitsIn }: Query): Session[] {
  const total = sessions.reduce((sum, { length }) => sum + length, 0);
  if (total <= ENOUGH_TEXT) return sessions;
  const counted = sessions.map((session) => {
    const counts = terms.map(() => 0);
    session.words.forEach((words, power) => {
      for (const { term, fit } of hitsIn(words)) counts[term] = (counts[term] ?? 0) + fit * 2 ** power;
    });
    return { session, counts };
  });
  // A vocabulary has lost the order of the words, and so their pairs.
  const holders = terms.map(({ kind }, term) => counted.filter(({ counts }) => kind !== 'pair' && counts[term]));
  const weights = holders.map(({ length }) => (length === 0 ? 0 : rarity(length, sessions.length)));
  const scored = counted.map(({ session, counts }) => {
    const damping = SATURATION * (1 - LENGTH_PENALTY + (LENGTH_PENALTY * session.length * sessions.length) / total);
    const score = counts.reduce((sum, count, term) => sum + ((weights[term] ?? 0) * count) / (count + damping), 0);
    return { session, score };
  });
  let taken = 0;
  const best = scored
    .sort((one, other) => other.score - one.score)
    .filter(({ session }, place) => (taken += session.length) <= ENOUGH_TEXT || place < FEWEST_SESSIONS);
  // The latest session with each word may revise the best one, and shows that the word is not missing.
  const kept = new Set([...best, ...holders.flatMap((list) => list.slice(0, 1))].map(({ session }) => session));
  return sessions.filter((session) => kept.has(session));
}
