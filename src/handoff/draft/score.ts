// Scores a passage for a successor, from 0 to 100. Only the order matters.
// The phrase lists only rank and sort sentences; they prove nothing.

import { GAP, type Passage } from './passages';

const anyOf = (...phrases: string[]): RegExp =>
  new RegExp(`\\b(?:${phrases.join('|').replaceAll("'", "['’]")})\\b`, 'i');

export const DECISION = anyOf(
  'because|instead|rather than|so that|the reason|root cause|caused by|due to|on purpose|deliberately|intentional(?:ly)?',
  "decid(?:ed|ing)|decision|chose|opted|going with|went with|kept|keeping|trade-?offs?|that's why|which is why|since",
  'the (?:key |real |right |actual |main )?(?:fix|issue|problem|bug|cause|solution|approach|catch|difference) (?:is|was)',
  'recommend(?:ed|ation)?|safer|simpler|to avoid|on balance|by design',
);

const OPEN_WORK = anyOf(
  "still|not yet|haven't|hasn't|have not|has not|did not|didn't|remain(?:s|ing)?|left (?:to|as|it|the)|pending|todo|follow-?ups?",
  'open questions?|unresolved|untested|uncommitted|unpushed|not (?:committed|pushed|merged|run|tested|verified|covered|implemented)',
  'known (?:issue|limitation)s?|limitations?|caveats?|blocked|blockers?|missing|gaps?|risks?|needs? to be|temporar(?:y|ily)|dead code',
  'workaround|for now|note that|worth noting|next(?!,? I)|could (?:leave|cause|break)|also (?:calls|uses|affects|needs)',
);

export const OUT_OF_SCOPE = anyOf(
  'out of scope|out-of-scope|outside (?:the|this) scope|unrelated to (?:this|my|our|the)|pre-?existing|separate (?:pr|issue|task|change|ticket)',
);

export const DEAD_END = anyOf(
  "(?:did|does|would|will)(?: not|n't) (?:work|help)|did(?: not|n't) (?:fix|solve)|won't work|no effect|dead end|red herring|ruled? out|rules out",
  'revert(?:ed|ing)|roll(?:ed|ing) back|back(?:ed|ing) out|abandon(?:ed|ing)|gave up|(?:I|we) (?:first |also )?tried|(?:first|previous|earlier) attempt',
  "(?:is|was)(?: not|n't) the (?:cause|problem|issue|culprit)|misdiagnos\\w+|false (?:lead|alarm)|wrong approach",
);

const OBSTACLE = anyOf(
  "cannot|can't|couldn't|could not|unable to|not possible|no (?:direct |supported )?(?:way|path)|unsupported|not supported",
  "does(?: not|n't) (?:\\w+ )?(?:support|exist|allow|accept|expose|matter)|reject(?:s|ed)|refus(?:es|ed)|fail(?:s|ed)|enforces|forbids?|prohibits?",
  'turns? out|turned out|actually|requires',
);

export const CORRECTION = anyOf(
  'I was (?:wrong|mistaken|incorrect)|my (?:mistake|bad|error)|I mis(?:read|understood|applied|diagnosed|spoke|stated|took)',
  '(?:my|the) (?:earlier|previous|initial|original) (?:claim|statement|answer|analysis|diagnosis|theory|assumption|hypothesis|fix)',
  'I (?:incorrectly|wrongly|mistakenly)|I stand corrected|scratch that|(?:small|one|a) correction to|(?:that|which|this) was (?:wrong|incorrect)|I assumed|I (?:do not|don.t) have (?:any )?(?:\\w+ )?evidence|I retract',
);

export const CONCESSION = anyOf("you(?:'re| are| were) (?:absolutely )?(?:right|correct)|good catch|I apologi[sz]e");

export const REVERSAL = anyOf(
  "not|\\w+n't|no longer|never|instead|rather|actually|wrong|incorrect|remov(?:e|ed|ing)|revert(?:ed|ing)?|undo|drop(?:ped)?|better|cleaner",
);

const RESULT = anyOf(
  'pass(?:es|ed|ing)?|green|succe(?:eded|ssfully)|verified|confirmed|merged|pushed|committed|opened|deployed|released|fixed|created|added|removed|closed|filed|now',
);

export const NEXT_STEP = anyOf(
  'next steps?|next(?:,| I| we| is)|(?:is|are|comes?|up) next(?! to)|want me to|would you like|shall I|should I|do you want|if you want|I can (?:also|now)',
  "you(?:'ll| will)? (?:need to|should|can now)|please|to do next|ready (?:to|for)",
);

export const NARRATION =
  /^(?:(?:ok(?:ay)?|good|great|perfect|excellent|now|next|first|then|right)[,.!]? )*(?:let me|let['’]s|I['’]ll|I will|I need to|I['’]m (?:going to|now|checking|reading|running|looking)|now (?:I|let|update|add|run|fix))\b/i;

export const PASS_CLAIM =
  /\b(?:tests?|specs?|suite|checks)\b[^.!?\n]{0,30}\b(?:pass(?:es|ed|ing)?|green|succeed(?:ed)?)\b|\b(?:pass(?:es|ed)|passing) all\b[^.!?\n]{0,20}\btests\b/i;

export const HEDGE = anyOf(
  "not|n't|no|never|if|until|once|should|would|whether|ensure|make sure|fail\\w*|verify|check",
);

export const CRITERION = anyOf(
  'make sure|ensure|must|done when|acceptance|success criteria|definition of done|should (?:still )?(?:pass|return|be able)',
  'until (?:all|the|it|they)|verify that|needs? to (?:pass|work)',
);

const STIPULATION = anyOf("must|never|always|should(?: not|n't)|do not|don't|by default");

const SPECULATION = anyOf('likely|probably|presumably|possibly|perhaps|might|I suspect|my guess|smoking gun');

const WAITING = anyOf(
  'still (?:running|returning|progressing|passing|working|waiting|active|going|in progress)|waiting (?:for|on)',
);

export const ESSENTIAL = 100;
const PASTED_LOG = 5;
/** People rarely type more than this in one message; beyond it, a text with a document's structure was pasted. */
const TYPED_LENGTH = 2500;

const ITEMS_OF_A_BRIEF = 20;
const REPEATED_LINES = 10;
const ERROR_LINE = /\b(?:\w*error|fail(?:ed|ure)?|exception|fatal|panic)\b/i;
const KEY_SECTION =
  /\b(?:context|goals?|summary|problem|decisions?|constraints?|rules|requirements|criteria|acceptance|verif\w+|scope|non-goals)\b/i;
const LOG_LINE =
  /^\s*(?:at \S+ ?\(?\S*:\d+|File "[^"]+", line \d|\[?\d{4}[-/]\d\d[-/]\d\d[T ](?:\d\d|\[?[A-Z]{4})|\[?\d\d:\d\d:\d\d|\[?(?:INFO|WARN(?:ING)?|DEBUG|ERROR|TRACE|FAIL|PASS)\b|npm (?:ERR|WARN|error)|\S+\.\w{1,4}:\d+[:\s]|[+-]{3} |@@ |diff --git|--- (?:FAIL|PASS)|=== RUN|[{}[\]],?$|"[^"]{1,60}": |[│├└┌⎿✓✗✔✖]|<\/?[a-z][^>]{0,80}>$)/;

export interface ClaimContext {
  recency: number;
  /** Turns between this one and the last. */
  turnsAgo: number;
  /** `at-work` remarks are all that is known of an unfinished last turn. */
  kind: 'final' | 'mid-turn' | 'at-work';
  isCorrected: boolean;
}

const CUE_SCORES: [RegExp, number][] = [
  [CORRECTION, 26],
  [DEAD_END, 24],
  [DECISION, 14],
  [OPEN_WORK, 12],
  [OUT_OF_SCOPE, 10],
  [OBSTACLE, 10],
  [CONCESSION, 6],
  [RESULT, 7],
  [/https?:\/\/|#\d{2,}|\b[A-Z]{2,6}-\d+\b/, 6],
  [STIPULATION, 8],
  [/`[^`]+`/, 2],
];

export function looksPasted({ kind, text }: Pick<Passage, 'kind' | 'text'>): boolean {
  if (kind === 'code' || LOG_LINE.test(text.slice(0, 200))) return true;
  const letters = text.replace(/[^\p{L}\p{M} ]/gu, '').length;
  return text.length > 30 && (letters < text.length * 0.55 || /\S {4,}\S.* {3,}\S/.test(text));
}

/** Which passages of a message were pasted: code, log lines, and lines that start as many others do. */
export function pastedPassages(passages: Passage[]): boolean[] {
  const shapeOf = ({ text }: Passage): string =>
    /^\s*[^\s\p{L}*#|>+\d-]|^\S{1,40}[:\]] /u.test(text) ? text.trimStart().slice(0, 2) : '';
  const counts = new Map<string, number>();
  for (const shape of passages.map(shapeOf)) counts.set(shape, (counts.get(shape) ?? 0) + 1);
  const isRepeated = (shape: string): boolean => shape !== '' && (counts.get(shape) ?? 0) >= REPEATED_LINES;
  return passages.map((passage) => looksPasted(passage) || isRepeated(shapeOf(passage)));
}

function hasStructure(passages: Passage[], pasted: boolean[]): boolean {
  const items = passages.filter(({ text }, index) => !pasted[index] && /^\s*(?:[-*]|\d{1,2}\.) \p{L}/u.test(text));
  return items.length >= ITEMS_OF_A_BRIEF || passages.some(({ kind }) => kind === 'heading');
}

/** `recency` runs from 0 for the first turn to 1 for the last. */
export function scoreUserWords(text: string, passages: Passage[], recency: number, isKey: boolean): number[] {
  const pasted = pastedPassages(passages);
  const pastedLength = passages.reduce((sum, passage, index) => sum + (pasted[index] ? passage.text.length : 0), 0);
  const isDocument = text.length > TYPED_LENGTH && hasStructure(passages, pasted);
  const isMostlyLog = text.length > 1000 && pastedLength > text.length * 0.5 && !isDocument;
  const inDocument = isDocument ? scoreDocument(passages) : [];
  const bonus = (isKey ? 4 : 0) + recency * 3;
  let errorsKept = 0;
  return passages.map((passage, index) => {
    const depth = Math.min(passage.start, (text.length - passage.end) * 2);
    if (pasted[index] && pastedLength > 300) {
      if (index === 0) return 88;
      return ERROR_LINE.test(passage.text) && passage.text.length < 300 && errorsKept++ < 3 ? 50 : PASTED_LOG;
    }
    if (depth < (isMostlyLog ? 300 : 600)) return 90 + bonus - depth / 200;
    if (isMostlyLog) return /^\p{L}\S* (?:\S+ ){4}/u.test(passage.text) && depth < 3000 ? 55 : 15;
    return (inDocument[index] ?? Math.max(55, 86 - depth / 400)) + bonus;
  });
}

/** A plan or a brief that no file holds: its aims, decisions and checks count for more than its steps. */
export function scoreDocument(passages: Passage[]): number[] {
  let section = { start: 0, isKey: true };
  const isHeading = ({ kind, text }: Passage): boolean => kind === 'heading' && text.startsWith('#');
  const opensSection = passages.some(isHeading) ? isHeading : ({ text }: Passage) => /^\p{L}.{0,60}:$/u.test(text);
  return passages.map((passage) => {
    const { kind, text, start } = passage;
    if (opensSection(passage)) section = { start, isKey: KEY_SECTION.test(text) };
    if (kind === 'code') return section.isKey && text.length < 160 ? 60 : 20;
    const emphasis = CRITERION.test(text) || /\b(?:never|always|not|don't|only)\b/i.test(text) ? 8 : 0;
    const depth = Math.min(18, (start - section.start) / (section.isKey ? 120 : 40));
    return (
      (section.isKey ? 72 : 52) + Math.min(12, emphasis + cueScore(passage) / 2) - depth - Math.min(20, start / 2500)
    );
  });
}

/** How strongly a passage's wording marks it as a decision, a dead end or open work. */
export function cueScore(passage: Passage | undefined): number {
  if (!passage) return 0;
  return (passage.cueScore ??= CUE_SCORES.filter(([pattern]) => pattern.test(passage.text)).reduce(
    (sum, [, score], index) => sum + score / (index + 1),
    0,
  ));
}

export function scoreClaims(
  passages: Passage[],
  { recency, turnsAgo, kind: reply, isCorrected }: ClaimContext,
): number[] {
  const freshness = recency * 8 + 16 / (1 + turnsAgo);
  const base = { final: 28 + freshness, 'at-work': 42, 'mid-turn': 14 + freshness / 2 }[reply] - (isCorrected ? 8 : 0);
  const length = passages.at(-1)?.end ?? 0;
  return passages.map(({ kind, text, parent, start }, index) => {
    if (kind === 'heading' || text === GAP || !/[\p{L}\p{N}]/u.test(text)) return 1;
    if (kind === 'code') return base - (text.length < 160 ? 0 : 18);
    const context = parent === undefined ? 0 : cueScore(passages[parent]) / 2;
    // A reply opens with its answer and closes with what is left; a long one mostly explains in between.
    const place = reply !== 'final' ? 0 : index === 0 || start < 120 ? 9 : length - start < 300 ? 3 : 0;
    const idle =
      (reply !== 'mid-turn' && NARRATION.test(text) ? 8 : 0) +
      (WAITING.test(text) ? 14 : 0) +
      (turnsAgo > 1 && SPECULATION.test(text) ? 8 : 0) +
      (text.startsWith('|') ? 5 : 0) +
      ((text.length < 50 ? /[:?]\**$/ : /\?$/).test(text.slice(-3)) ? 12 : 0) +
      (text.length < 25 && parent === undefined ? 12 : 0);
    return Math.min(78, base + cueScore(passages[index]) + context + place - idle - text.length / 40);
  });
}
