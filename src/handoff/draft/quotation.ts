// Finds a quotation in a message. What is then shown is the message's own text, in whole sentences.

import { memoized } from '../../base/text';
import { splitPassages, type Passage } from './passages';

/** Where a quotation stands: the message's sentences, and the places of those that it touches. */
export interface Located {
  sentences: Passage[];
  touched: number[];
}

/** Fewer letters than this are found almost anywhere, and count only as a whole sentence. */
const SHORTEST = 6;

/** A copy differs from its source in markup, spacing, quotation marks and case, and is still the same words. */
export function lettersOf(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, '');
}

const indexed = memoized(200, (message) => {
  const sentences = splitPassages(message, true);
  const letters = sentences.map(({ text }) => lettersOf(text));
  return { sentences, letters, joined: letters.join('') };
});

export function locate(quotation: string, message: string): Located | undefined {
  const wanted = lettersOf(quotation);
  if (wanted === '') return undefined;
  const { sentences, letters, joined } = indexed(message);
  const whole = letters.indexOf(wanted);
  if (whole !== -1) return { sentences, touched: [whole] };
  const start = wanted.length < SHORTEST ? -1 : joined.indexOf(wanted);
  if (start === -1) return undefined;
  let end = 0;
  const touched = letters.flatMap(({ length }, index) => {
    end += length;
    return end > start && end - length < start + wanted.length ? [index] : [];
  });
  return { sentences, touched };
}
