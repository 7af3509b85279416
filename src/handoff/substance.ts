// Whether a text says anything that a fresh session could go on, apart from its headings, labels and blanks.
import { bare } from '../rules/handoff-labels';
import type { Outline } from './parse';

/** Different words that are needed: for a stated goal or next step, for other text, and for a heading that stands alone. */
const ENOUGH = { stated: 2, text: 3, heading: 4 };
const STATES_WORK = /(?:^|[^a-z])(?:goal|objective|task|next|to ?do)/i;
const LABEL = /^[\p{L}_ -]{1,30}[:：]/u;
const BLANKS = /\[(?:TODO|TBD|fill)\b[^[\]]*\]|<!--.*?-->|<\/?[a-z_]+>|\bn\/a\b/gi;
const FILLER = /^(?:todo|tbd|wip|none|nothing|unknown|unspecified|hand(?:off|over)|(.)\1{2,})$/u;
const KEY_ROWS = 'qwertyuiop asdfghjkl zxcvbnm';
const LONGEST_LINE = 500;

let segmenter: Intl.Segmenter | undefined;

export function hasSubstance({ lines, frontMatter, sections }: Outline): boolean {
  const headings = new Map(sections.map((section) => [section.line, section]));
  const said = new Set<string>();
  let isUnderWork = false;
  let isInComment = false;
  for (const [index, whole] of lines.entries()) {
    // Only one that opens a line can go on over several.
    isInComment ||= /^\s*<!--/.test(whole);
    const line = isInComment ? '' : bare(whole.slice(0, LONGEST_LINE));
    isInComment &&= !whole.includes('-->');
    const label = LABEL.exec(line)?.[0] ?? '';
    const words = wordsOf(line.slice(label.length));
    const section = headings.get(index);
    if (section) isUnderWork = STATES_WORK.test(section.title);
    const isHeading = line.startsWith('#') || section?.bodyLine === index + 2;
    if ((STATES_WORK.test(label) || (isUnderWork && !isHeading)) && words.size >= ENOUGH.stated) return true;
    if (isHeading) {
      if (!section?.heading && !/hand.?o(?:ff|ver)/i.test(line) && words.size >= ENOUGH.heading) return true;
    } else if (index >= frontMatter.bodyLine) {
      for (const word of words) said.add(word);
      if (said.size >= ENOUGH.text) return true;
    }
  }
  return false;
}

/** Chinese and Japanese have no spaces, so only they need the segmenter, which is slow to load. */
function wordsOf(line: string): Set<string> {
  const runs =
    line
      .replace(BLANKS, ' ')
      .toLowerCase()
      .match(/\p{L}[\p{L}\p{M}]*/gu) ?? [];
  const words = runs.flatMap((run) => {
    if (!/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u.test(run)) return run;
    segmenter ??= new Intl.Segmenter(undefined, { granularity: 'word' });
    return Array.from(segmenter.segment(run), ({ segment }) => segment);
  });
  return new Set(words.filter((word) => !FILLER.test(word) && !(word.length >= 3 && KEY_ROWS.includes(word))));
}
