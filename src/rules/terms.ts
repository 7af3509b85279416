import { memoized } from '../base/text';

/** A set from a list of words with spaces between them. */
export function wordSet(list: string): Set<string> {
  return new Set(list.trim().split(/\s+/));
}

const COMMON = wordSet(`
  a about after again all also always an and any anymore anything are as at avoid be been before but by can could did do
  does don dont ever every for from get go going had has have here how i if in into is it its just let ll make may me
  more must my need never no not now of ok okay on once one only or our out please re really remember should so some
  stop sure than that the their them then there these they this those to too under up us use using ve want was we were
  what when where which while will with without would yes yet you your`);

const SAME_MEANING: Record<string, string> = {
  alter: 'chang',
  edit: 'chang',
  modifi: 'chang',
  touch: 'chang',
  remov: 'delet',
};

const stem = memoized(5000, (word) => {
  if (word.length < 4) return word;
  const bare = word
    .replace(/(?<=..)(?:ies|ied|y|ying)$/, 'i')
    .replace(/(?<=...)(?:ing|ed|(?<!s)s)$/, '')
    .replace(/(?<=...)e$/, '')
    .replace(/(?<=..)([b-df-hj-np-tv-z])\1$/, '$1');
  return Object.hasOwn(SAME_MEANING, bare) ? (SAME_MEANING[bare] ?? bare) : bare;
});

/** The words that carry a text's meaning, without their endings. Scripts without spaces give one term a character. */
export function termsOf(text: string): Set<string> {
  const words = text.toLowerCase().match(/[a-z0-9\u00c0-\u1fff\uac00-\ud7af]{2,40}|[\u30a0-\u9fff]/g) ?? [];
  return new Set(words.filter((word) => !COMMON.has(word)).map(stem));
}

export function countShared(wanted: Set<string>, present: Set<string>): number {
  let shared = 0;
  for (const term of wanted) if (present.has(term)) shared++;
  return shared;
}

/** The share of `wanted` that is in `present`; 0 when nothing is wanted. */
export function coverage(wanted: Set<string>, present: Set<string>): number {
  return wanted.size === 0 ? 0 : countShared(wanted, present) / wanted.size;
}

/**
 * As `termsOf`, but a file name, a flag, a number or a single letter stays whole,
 * so that `a.ts` and `b.ts` have nothing in common.
 */
export function exactTermsOf(text: string): Set<string> {
  return new Set(
    bareWordsOf(text).flatMap((word) =>
      /^-|[./_+#\d]|^[b-hj-z]$/i.test(word) ? [word] : [...termsOf(word.replace(/['’]\w+$/, ''))],
    ),
  );
}

/** The words of a text without the punctuation around them. Case counts only in a flag or a name, as in `-D`. */
export function bareWordsOf(text: string): string[] {
  return text
    .replaceAll('’', "'")
    .split(/\s+/)
    .map((word) => word.replace(/^[("'`“]{1,3}|[)"'`”/.,;:!?。！]{1,5}$/g, ''))
    .map((word) => (/^\p{L}[\p{L}'-]*$/u.test(word) ? word.toLowerCase() : word))
    .filter(Boolean);
}
