// Turns a question into the terms to look for, and finds them in a text.
import { stemmer } from 'stemmer';
import { memoized } from '../base/text';
import { termsOf, wordSet } from '../rules/words';
import { synonymsOf } from './synonyms';

export interface Term {
  /** As the question has it. */
  text: string;
  /** A `name` is an identifier, a path or an option, and a `pair` is two words in a row. Their words are terms too. */
  kind: 'word' | 'name' | 'pair';
}

export interface Hit {
  /** The index of its term. */
  term: number;
  at: number;
  /** 1 for the term itself, and less for a related word. */
  fit: number;
}

export interface Query {
  terms: Term[];
  /** In the order of the text. */
  hitsIn: (text: string) => Hit[];
}

/** How much a related word counts. */
const FIT = { sameStart: 0.5, synonym: 0.5 };

const MOST_OF_A_KIND = 40;
/** Every form of a word is found by this many of its first letters. */
const ROOT_LENGTH = 4;
/** The most characters between the two words of a pair. */
const PAIR_GAP = 3;
/** Thai, Lao, Burmese, Khmer, Japanese, Chinese and Korean. */
const UNSPACED_RUN = /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+/gu;
/** A word, or one part of `parseHTTPHeader2`. Its length is bounded, or a pasted blob would take quadratic time. */
const WORD = /\p{Lu}[\p{Lu}\p{M}]{0,60}(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{M}]{1,60}|\p{N}{1,60}/gu;
const INSIDE_WORD = /(?<=[\p{Ll}\p{Lu}])\p{Ll}|(?<=\p{Lu})\p{Lu}(?!\p{Ll})|(?<=\d)\d/u;
const WORD_HERE = new RegExp(`(?!${INSIDE_WORD.source})(?:${WORD.source})`, 'uy');
const SPACE = 0x20;
const DIGIT_ZERO = 0x30;
const QUESTION_WORDS = wordSet(`
  why who whom whose whether am being doing doesn didn isn wasn weren aren haven hasn shouldn couldn wouldn won
  he she him her his many much other such itself say says said tell told made take taken took give gave given got
  went come came put happen happened`);

const stemOf = memoized(5000, (word) => stemmer(word.toLowerCase()));
const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

export function queryOf(question: string): Query {
  const text = question.normalize('NFC');
  const spaced = text.replace(UNSPACED_RUN, ' ');
  const all = spaced.match(WORD) ?? [];
  const unspaced = distinct((text.match(UNSPACED_RUN) ?? []).flatMap(characterPairs));
  const words = distinct(all.some(isTelling) || unspaced.length > 0 ? all.filter(isTelling) : all, stemOf);
  const names = distinct(spaced.split(/\s+/).map(withoutPunctuation).filter(isName));
  const places = all.map((word) => words.findIndex((known) => stemOf(known) === stemOf(word)));
  const inRow = places.map((second, index): Pair => [places[index - 1] ?? -1, second]);
  const pairs = distinct(
    inRow.filter((pair) => !pair.includes(-1)),
    String,
  );
  const terms = [
    ...words.map((word): Term => ({ text: word, kind: 'word' })),
    ...pairs.map((pair): Term => ({ text: pair.map((place) => words[place]).join(' '), kind: 'pair' })),
    ...unspaced.map((characters): Term => ({ text: characters, kind: 'word' })),
    ...names.map((name): Term => ({ text: name, kind: 'name' })),
  ];
  const findWords = wordFinder(words, pairs);
  const literals = [...unspaced, ...names].map((literal, index) => ({
    term: words.length + pairs.length + index,
    pattern: new RegExp(escaped(literal), 'gi'),
  }));
  function hitsIn(searched: string): Hit[] {
    const hits = findWords(searched);
    const ofWords = hits.length;
    for (const { term, pattern } of literals)
      for (let found; (found = pattern.exec(searched));) hits.push({ term, at: found.index, fit: 1 });
    return hits.length > ofWords ? hits.sort((one, other) => one.at - other.at) : hits;
  }
  return { terms, hitsIn };
}

/** The indexes of two words. */
type Pair = [number, number];
type Fit = Omit<Hit, 'at'>;

/** One pass over a text finds every word and pair. A pair's term follows those of the words. */
function wordFinder(words: string[], pairs: Pair[]): (text: string) => Hit[] {
  if (words.length === 0) return () => [];
  const synonyms = words.map((word) => synonymsOf(stemOf(word)));
  const roots = [...new Set([...words, ...synonyms.flat()].map(rootOf))];
  const candidates = new RegExp(`(?:${roots.map(escaped).join('|')})[a-z]{0,60}`, 'gi');
  const pairTerms = words.map((_, first) =>
    words.map((_, second) => pairs.findIndex(([one, other]) => one === first && other === second)),
  );
  const judged = memoized(20_000, (run): { length: number; fits: Fit[] } => {
    const word = wordAt(run.replace(UNSPACED_RUN, ' '), 0) ?? '';
    const stem = stemOf(word);
    const fitTo = (wanted: string, term: number): number =>
      fitOf(stem, stemOf(wanted)) || (synonyms[term]?.some((other) => stemOf(other) === stem) ? FIT.synonym : 0);
    const fits = words.map((wanted, term) => ({ term, fit: fitTo(wanted, term) })).filter(({ fit }) => fit > 0);
    return { length: word.length, fits };
  });
  return (text) => {
    const hits: Hit[] = [];
    let before: Fit[] = [];
    let beforeEnd = 0;
    for (let found; (found = candidates.exec(text));) {
      const { 0: run, index: at } = found;
      // Most words stand between spaces, and so need no closer look at where they begin and end.
      const isPlain = text.charCodeAt(at - 1) <= SPACE && text.charCodeAt(at + run.length) < DIGIT_ZERO;
      const { length, fits } = judged(isPlain ? run : (wordAt(text, at) ?? ''));
      candidates.lastIndex = at + (length || 1);
      if (fits.length === 0) continue;
      for (const { term, fit } of fits) {
        hits.push({ term, at, fit });
        if (at - beforeEnd > PAIR_GAP) continue;
        for (const first of before) {
          const pair = pairTerms[first.term]?.[term] ?? -1;
          if (pair !== -1) hits.push({ term: words.length + pair, at, fit: fit * first.fit });
        }
      }
      before = fits;
      beforeEnd = at + length;
    }
    return hits;
  };
}

/** Undefined in the middle of a word. */
function wordAt(text: string, index: number): string | undefined {
  WORD_HERE.lastIndex = index;
  return WORD_HERE.exec(text)?.[0];
}

/** The stemmer knows only English. A shared start also joins the forms of a word in other languages. */
function fitOf(stem: string, wanted: string): number {
  if (stem === wanted) return 1;
  const shared = sharedStart(stem, wanted).length;
  const isShortForm = shared === ROOT_LENGTH && shared === Math.min(stem.length, wanted.length);
  return (shared > ROOT_LENGTH || isShortForm) && !/\d/.test(wanted) ? FIT.sameStart : 0;
}

function sharedStart(one: string, other: string): string {
  let length = 0;
  while (length < one.length && one[length] === other[length]) length++;
  return one.slice(0, length);
}

/** The letters with which every form of a word begins. */
function rootOf(word: string): string {
  const root = sharedStart(word.toLowerCase(), stemOf(word));
  return (root.length >= ROOT_LENGTH ? root.replace(/[eiy]$/, '') : root).slice(0, ROOT_LENGTH);
}

function distinct<Item>(items: Item[], keyOf: (item: Item) => unknown = (item) => item): Item[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()].slice(0, MOST_OF_A_KIND);
}

function isTelling(word: string): boolean {
  if (word.length === 1) return /\d/.test(word);
  return !QUESTION_WORDS.has(word.toLowerCase()) && (termsOf(word).size > 0 || /[^a-z]/i.test(word));
}

function withoutPunctuation(word: string): string {
  return word.replace(/^[("'`“¿]{1,4}|(?:['’]s)?[)("'`”.,;:!?？。，]{0,4}$/g, '');
}

function isName(word: string): boolean {
  return /^--?\w|\w[+#]$|\+\+$/.test(word) || (word.replace(/['’]\w+$/, '').match(WORD)?.length ?? 0) > 1;
}

/** Where no spaces show the words, every two characters may be one. */
function characterPairs(run: string): string[] {
  return run.length === 1 ? [run] : Array.from({ length: run.length - 1 }, (_, index) => run.slice(index, index + 2));
}
