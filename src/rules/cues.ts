// The few word classes of English that say what a sentence does. They add to a ranking by structure, which is all
// that other languages get. Add a word only if it belongs to its class in anyone's prose.

const anyOf = (...forms: string[]): RegExp => new RegExp(`\\b(?:${forms.join('|').replaceAll("'", "['’]")})\\b`, 'i');

export const REASON = anyOf('because|so that|due to|the reason|to avoid|since (?:it|the|they|we|there)');

const CHOICE = anyOf(
  'ch[oa]se|chosen|decid(?:e|ed)|decision|opt(?:ed)? for|picked|settled on|(?:go|going|went) with|instead of|rather than',
  '(?:I|we) (?:used|kept|switched|stayed|stuck|left)',
);

export const NEGATION = anyOf("not|\\w+n't|cannot|no|never|nothing|neither|without");

export const HEDGE = anyOf('likely|probably|presumably|possibly|perhaps|maybe|might|seems?|appears?|suspect|guess');

const INTENTION =
  /^\W*(?:\w+,? ){0,2}?(?:let me(?! know)|let['’]s|I['’]ll|I will|I need to|I['’]m (?:\w+ )?\w+ing)\b|^now (?!th|it|we|I (?:have|see))\w+ /i;

export const CHECKING = anyOf('check|verify|confirm|see (?:if|whether)|double-check');

export const UNDOING = anyOf(
  "revert(?:ed|ing)|(?:me|I'll|I will) (?:\\w+ )?(?:revert|undo)|undid|undone|undoing|roll(?:ed|ing) (?:\\w+ )?back",
  'back(?:ed|ing) (?:\\w+ )?out|took (?:\\w+ ){1,3}out|abandon(?:ed|ing)|discard(?:ed|ing)|scrapped|gave up',
  '(?:went|switched|changed) back|ruled out|rules out',
);

export const REMOVAL = anyOf(
  'remov(?:e|ed|ing)|delet(?:e|ed|ing)|drop(?:ped|ping)?|replac(?:e|ed|ing)|instead|no longer',
);

const NO_USE = anyOf(
  "(?:did|would)(?: not|n't) (?:\\w+ly )?(?:work|help|fix|solve|change anything|pan out)|won't work|does(?: not|n't) help",
  "no (?:effect|difference|good|luck|use)|(?:made|makes) (?:\\w+ ){1,3}(?:worse|slower)|dead end|(?:is|was)(?: not|n't) the cause",
  'misdiagnos\\w+',
);

export const TRIAL = anyOf('try|tried|trying|attempt(?:ed)?|experiment(?:ed)?');

const SETBACK = anyOf("but|however|fail(?:s|ed)?|br(?:oke|eaks)|worse|slower|not|\\w+n't|cannot");

/** The agent gives way to the user. */
export const ADMISSION = anyOf(
  "you(?:'re| are| were) (?:\\w+ly )?(?:right|correct)|sorry|apologi[sz]e|good (?:catch|point)",
);

export const OWN_MISTAKE = anyOf(
  'I was (?:wrong|mistaken)|my (?:mistake|bad|error)|I mis\\w+|I (?:wrongly|incorrectly|mistakenly|assumed)',
);

/** How a user's answer opens when it disputes the reply before. */
export const OBJECTION =
  /^\W*(?:\w+\W+){0,2}?(?:no|nope|but|actually|wait|wrong|still|why|revert|undo|are you sure)\b/i;

/** What is left to do is said within this many characters of a reply's end. */
export const CLOSING = 1500;

const STILL_TO_DO = anyOf(
  'still (?:to|needs?|has to|have to|open|missing|pending|outstanding)|remain(?:s|ing)?|left to|yet to|to-?do|outstanding',
  "(?:not|\\w+n't) (?:\\w+ ){0,4}yet|(?:have|has)(?: not|n't) (?:been )?\\w+(?:ed|en|ne|un)|what(?:'s| is) left",
  "next(?! to)(?= steps?| up|[,:]|\\.(?!\\w)| I| we| is| comes|$)|(?:I'll|I will) (?:now|then)",
);
const NOTHING_LEFT = /\b(?:no|nothing|none|all(?: the)?)\b(?: \w+){0,2} (?:remain|left|outstanding|to-?do)/i;

/** The forms of `STILL_TO_DO` that can mean nothing else: a label, or a statement about work. */
const OWED = [
  /^\W*(?:still (?:to do|open|missing|pending|outstanding)|left to do|to[- ]?dos?|what['’]s left|(?:remaining|outstanding)(?: work| tasks?| items?| steps?)?|not (?:yet )?(?:done|implemented)(?: yet)?)[*_ ]*(?::|$)/i,
  anyOf(
    '(?:I|we) still (?:need|have) to|(?:I|we) have yet to|still (?:to do|to be \\w+|needs? to be)|(?:is|are) still missing|remains? to be (?!seen)\\w+|(?:is|are) left to do',
    "(?:I|we) (?:have not|haven't) (?:yet \\w+|(?:\\S+ ){1,6}yet)|(?:is|are)(?: not|n't) (?:yet (?:done|implemented|written|finished)|(?:done|implemented|written|finished) yet)",
    "next,? I(?:'ll| will)",
  ),
];
/** Advice, offers and conditions, and the steps that follow a review. */
const NOT_OWED = anyOf(
  'you|your|if|once|when|whether|unless|until|optional(?:ly)?|could|would|might|later|future|follow-up|separate(?:ly)?',
  '(?:commit|push|merg|deploy|releas|publish|review|stag)\\w*|PRs?|pull request',
);
const NONE = /(?:^|:)[\W_]*(?:none|nothing|n\/a|0)\b|\b(?:no|nothing|none)\b(?: \w+){0,2} (?:is|are|still)\b/i;

export const OUT_OF_SCOPE = anyOf('out[ -]of[ -]scope|outside (?:the|this) scope');

export const REQUIREMENT = anyOf('must|make sure|ensure|done when|has to|have to');

/** The agent says what it is about to do, which a later sentence reports as done. */
export function isIntention(sentence: string): boolean {
  return INTENTION.test(sentence.slice(0, 60));
}

/** A choice, with why it was made. */
export function isDecision(sentence: string): boolean {
  return CHOICE.test(sentence) && REASON.test(sentence);
}

/** Something was tried, and it was of no use or was taken back. */
export function isDeadEnd(sentence: string): boolean {
  const wasTried = /\b(?:tried|attempted)\b/i.test(sentence);
  return NO_USE.test(sentence) || UNDOING.test(sentence) || (wasTried && SETBACK.test(sentence));
}

export function namesOpenWork(sentence: string): boolean {
  return STILL_TO_DO.test(sentence) && !NOTHING_LEFT.test(sentence);
}

/** The agent says outright that some of its own work is not done. Fit for an alarm, as `namesOpenWork` is not. */
export function admitsOpenWork(sentence: string): boolean {
  const own = sentence.replace(/`[^`]*`|"[^"]*"|“[^”]*”/g, 'it');
  return namesOpenWork(own) && OWED.some((form) => form.test(own)) && mayBeOwed(own);
}

/** Whether what follows such a label is work of the agent's. */
export function mayBeOwed(text: string): boolean {
  return !NOT_OWED.test(text) && !NOTHING_LEFT.test(text) && !NONE.test(text) && !OUT_OF_SCOPE.test(text);
}
