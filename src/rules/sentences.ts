import { oneLine } from '../text/clip';

const HEAD = 6000;
const TAIL = 2000;
const LONGEST = 400;

/** Quotations, diffs, comments, logs, tables and markup: text that was pasted, not said. */
const PASTED = /^(?:[>+|<{}$#@⎿│●⏺]|\/[/*]|\d+\s*[+|→:]|\[?\d{4}-\d\d|at \S+ \(|(?:error|warning|fatal|hint|note)[:[])/;
/** A linter words its findings as orders. */
const DIAGNOSTIC = /\.\w{1,6}:\d{1,6}:\d{1,4}: /;
const BULLET = /^(?:[-*•]|\d{1,2}[.)])\s+(?:\[.\]\s+)?/;

/** How the messages start that Context Surf itself gives the user to send. */
export const OWN_MESSAGE = /^\s*(?:Active rules:|Context canary\.|Context Surf[ :])/;

/** What the user says in a prompt, sentence by sentence. Of a long paste only the start and the end are read. */
export function sentencesOf(words: string): string[] {
  const isLong = words.length > HEAD + TAIL;
  const tail = words.slice(-TAIL);
  const parts = isLong ? [words.slice(0, HEAD), afterLastFence(tail.slice(tail.indexOf('\n') + 1))] : [words];
  return parts
    .flatMap(spokenLines)
    .flatMap((line) => line.split(/(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.) |(?<=[。！？])/))
    .map((sentence) => sentence.trim())
    .filter((sentence) => sentence.length > 3 && sentence.length <= LONGEST);
}

const HEADING_CUES = ['ules', 'ULES', 'onstraints', 'ONSTRAINTS', 'uidelines', 'onventions', 'uardrails'];
const RULES_HEADING =
  /^[#* ]{0,8}(?:\w+ )?(?:rules|constraints|guidelines|conventions|guardrails)(?: (?:\/|and|&) \w+)?[*: ]{0,4}$/i;

/** The items of a list under a heading such as "Constraints", which are rules however they are worded. */
export function listedRules(words: string): string[] {
  const start = words.slice(0, HEAD);
  if (!start.includes('\n') || !HEADING_CUES.some((cue) => start.includes(cue))) return [];
  let isUnderHeading = false;
  return (start.split('```', 1)[0] ?? '').split('\n').flatMap((raw) => {
    const line = oneLine(raw);
    const isItem = BULLET.test(line);
    if (!isItem && line !== '') isUnderHeading = RULES_HEADING.test(line);
    return isItem && isUnderHeading && line.length <= LONGEST ? [line.replace(BULLET, '').replaceAll('**', '')] : [];
  });
}

function afterLastFence(text: string): string {
  return text.split('```').at(-1) ?? '';
}

function spokenLines(text: string): string[] {
  let isFenced = false;
  return text.split(/[\r\n]+/).flatMap((raw) => {
    const line = oneLine(raw);
    const isFence = /^(?:```|~~~)/.test(line) && !line.includes('```', 3);
    if (isFence) isFenced = !isFenced;
    return isFence || isFenced || PASTED.test(line) || DIAGNOSTIC.test(line)
      ? []
      : [line.replace(BULLET, '').replaceAll('**', '')];
  });
}

export interface Clause {
  /** In lower case, without the words that only lead into it. */
  text: string;
  /** Where it starts in its sentence. */
  start: number;
}

const JOINT = /[,;:(] ?| [-–—]+ |—|\.{2,3} ?| (?=(?:but|and|then|please|so) )|(?<!n'?t|not|never) (?=just )/g;
const LEAD_IN =
  /^(?:(?:ok(?:ay)?|yes|yeah|yep|no(?= (?:do|don't|never|use) )|oh|also|and|but|then|so|now|just|please|pls|again|btw|actually|important|i said|i told you(?: to)?|i want you to|i'd like you to|try to|try(?= not to )|note that|it's important (?:that|to)|(?:can|could|would) you|let's|lets) )+/;

/** The clauses of a sentence. Quoted text is blanked, as it is mentioned rather than meant. */
export function clausesOf(sentence: string): Clause[] {
  const plain = sentence
    .replace(/[’‘]/g, "'")
    .replace(/"[^"]*"|“[^“”]*”|`[^`]*`/g, (quoted) => 'q'.repeat(quoted.length));
  const starts = [0];
  while (JOINT.test(plain)) starts.push(JOINT.lastIndex);
  return starts.map((start, index) => {
    const whole = plain.slice(start, starts[index + 1]).toLowerCase();
    const text = whole.replace(LEAD_IN, '');
    return { text: text.replace(/\b(?:do not|dont)\b/g, "don't").trim(), start: start + whole.length - text.length };
  });
}
