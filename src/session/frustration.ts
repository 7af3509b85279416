/** Longer messages are mostly pasted material, whose voice is not the user's. */
const LONGEST_TYPED = 1500;

const FRUSTRATED = new RegExp(
  [
    String.raw`\bi(?:'ve| have)? (?:already |just |literally |explicitly |specifically )?told you\b`,
    String.raw`\bi(?:'ve| have)? (?:already|literally|explicitly|specifically) (?:said|asked)\b`,
    String.raw`\bi (?:didn'?t|did not|never) (?:ask|tell) (?:you|for th)`,
    // "Why did you choose…" is curiosity.
    String.raw`\bwhy (?:did|would|on earth did|the hell did) you (?!choose|pick|decide|prefer|go |use |opt|think|say|recommend|suggest|want|need)`,
    String.raw`\bwhy (?:do you keep|are you still|didn'?t you (?:listen|follow|read))\b`,
    String.raw`\bhow many times (?:do|have|must) i\b`,
    String.raw`\b(?:not|isn'?t) what i (?:asked|said|told)\b`,
    String.raw`\byou(?:'re| are) not listening\b|\bare you (?:even )?listening\b`,
    String.raw`\byou keep (?:on )?(?:doing|making|breaking|ignoring|forgetting|changing|repeating)\b`,
    String.raw`\bwhat the (?:fuck|hell) (?:are|did|have) you\b`,
  ].join('|'),
  'i',
);

/** The sentence in which the user is frustrated with the agent. Quotations and code are someone else's words. */
export function frustratedSentence(words: string): string | undefined {
  if (words.length > LONGEST_TYPED || !/\b(?:you|asked|said|times|told|ask)\b/i.test(words)) return undefined;
  return words
    .replaceAll('’', "'")
    .replace(/```[^]*?(?:```|$)|`[^`\n]*`|"[^"\n]*"|“[^”\n]*”|^ *>.*/gm, ' ')
    .split(/(?<=[.!?])\s+|\n/)
    .find(
      (sentence) =>
        FRUSTRATED.test(sentence) &&
        !/\b(?:sorry|my (?:bad|mistake|fault)|i was wrong|if i|when i|as i)\b/i.test(sentence),
    )
    ?.trim();
}
