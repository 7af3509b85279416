import { withThousands } from '../../base/text';
import { GAP } from '../passages';

/** At three bytes a character, and with the rest of a draft, this stays under the size of file that we read. */
const USER_WORDS_LIMIT = 3_000_000;

/** The messages, with the middle of the longest ones left out where all of them together pass the limit. */
export function withinLimit<Said extends { text: string }>(words: Said[], limit = USER_WORDS_LIMIT): Said[] {
  const lengths = words.map(({ text }) => text.length).sort((one, other) => one - other);
  let left = limit;
  const firstCut = lengths.findIndex((length, index) => {
    if (length * (lengths.length - index) > left) return true;
    left -= length;
    return false;
  });
  if (firstCut === -1) return words;
  const half = Math.floor(left / (lengths.length - firstCut) / 2);
  return words.map((said) => (said.text.length > half * 2 + 1 ? { ...said, text: ends(said.text, half) } : said));
}

function ends(text: string, length: number): string {
  const start = text.slice(0, length).replace(/[\uD800-\uDBFF]$/, '');
  const end = text.slice(text.length - length).replace(/^[\uDC00-\uDFFF]/, '');
  const cut = withThousands(text.length - start.length - end.length);
  return `${start}\n${GAP} (${cut} characters are only in the transcript)\n${end}`;
}
