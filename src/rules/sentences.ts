import { fenced, oneLine } from '../base/text';
import { parseEntries, splitBlocks } from './handoff-entries';
import { isBullet, parseLine, type Entry } from './handoff-labels';
import { wordSet } from './words';

// Tells what the user says from what they pasted, and divides it into sentences and clauses.

const HEAD = 6000;
const TAIL = 2000;
const LONGEST = 400;

/** How the messages start that Context Surf itself gives the user to send. */
export const OWN_MESSAGE =
  /^\s*(?:Active rules:|Context canary\.|Context Surf[ :]|[/$]surf[:-](?:handoff|resume|status|recall)(?!\S))/;

const BULLET = /^(?:[-*•]|\d{1,2}[.)])\s+(?:\[.\]\s+)?/;
/** A quotation, heading, comment, table row, tag or line of a diff. */
const MARKUP = /^(?:[>+|<{}#]|\/[/*]|-[^\s-]|-- |\d+\s*[+|→:])/;
/** A shell prompt, a drawn box, a time stamp, a stack frame, a log level or a compiler's position. */
const OUTPUT =
  /^(?:[$%❯➜] |[⎿│┃║╭┌├└●⏺✖✗×⚠]|\[?\d{4}[-/]\d\d|\[?\d\d:\d\d:\d\d|\[[\w .:/-]{1,30}\](?!\()|at \S+ \(|File "|Traceback|(?:\w+ )?(?:ERR|WARN|INFO|DEBUG|FAIL|FATAL)|npm (?:warn|error|notice)|(?:\w*(?:[Ee]rror|Exception|[Ww]arning)|fatal|hint|note|help|remote|panic)(?: \w+)?[:[]|\d+:\d+ )|\.\w{1,6}[:(]\d{1,6}[:,]\d{1,4}\)?:? /;
/** Words that announce someone else's text, as in "the linter says:" and "I get this error:". */
const ANNOUNCES =
  /(?<!\bI )\b(?:says?|said|saying|prints?|printed|reads|wrote|got|gets?|getting|gives|shows|complains|errors?|warnings?|output|logs?|message|trace|(?:fails|failed) with|text|label|title|button|checkbox)(?: (?:this|that|me|is|was|to|below|the following))?:(?= |$)/i;
/** A whole line that does so without a colon. */
const INTRODUCES =
  /^(?:here(?:'s| is)|this is|i (?:get|got|see))\b.{0,40}\b(?:this|logs?|output|error|terminal|console)\.?$/i;

/** What the user says in a prompt, sentence by sentence. Of a long paste only the start and the end are read. */
export function sentencesOf(words: string): string[] {
  const tail = words.slice(-TAIL);
  const afterLastFence = (): string | undefined =>
    tail
      .slice(tail.indexOf('\n') + 1)
      .split('```')
      .at(-1);
  const parts = words.length > HEAD + TAIL ? [words.slice(0, HEAD), afterLastFence() ?? ''] : [words];
  return parts
    .flatMap(spokenLines)
    .flatMap((line) => line.split(/(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.) |(?<=[。！？])/))
    .map((sentence) => sentence.trim())
    .filter((sentence) => sentence.length > 3 && sentence.length <= LONGEST);
}

/** A paste runs from its announcement, or its first line of output, to the end of its paragraph or list. */
function spokenLines(text: string): string[] {
  const spoken: string[] = [];
  let isFenced = false;
  let paste: 'none' | 'announced' | 'running' | 'list' = 'none';
  for (const raw of text.split(/\r\n?|\n/)) {
    const line = oneLine(raw);
    if (/^(?:```|~~~)/.test(line) && !line.includes('```', 3)) [isFenced, paste] = [!isFenced, 'none'];
    else if (isFenced) continue;
    else if (line === '') paste = paste === 'running' ? 'none' : paste;
    else if (paste === 'list' && BULLET.test(line)) continue;
    else if (paste === 'announced' && BULLET.test(line)) paste = 'list';
    else if (paste === 'announced' || paste === 'running' || OUTPUT.test(line)) paste = 'running';
    else if (!MARKUP.test(line) && (BULLET.test(line) || !/^(?: {4}|\t)/.test(raw))) {
      const said = line.replace(BULLET, '').replaceAll('**', '');
      const announcement = said.includes(':') ? ANNOUNCES.exec(said) : null;
      const end = announcement ? announcement.index + announcement[0].length : said.length;
      paste = (announcement ? end === said.length : INTRODUCES.test(said)) ? 'announced' : 'none';
      spoken.push(said.slice(0, end));
    }
  }
  return spoken;
}

const RULES_HEADING =
  /^[#* ]{0,8}(?:\w+ )?(?:rules|constraints|guidelines|conventions|guardrails)(?: (?:\/|and|&) \w+)?[*: ]{0,4}$/im;
/** "Failing rules:" heads a report. */
const REPORT_HEADING = /^\W*\w+(?<!cod|work|stand|nam|test|follow)(?:ing|ed) /i;

/** The items of a list under a heading such as "Constraints", which are rules however they are worded. */
export function listedRules(words: string): string[] {
  const [start = ''] = words.slice(0, HEAD).split('```', 1);
  if (!start.includes('\n') || !RULES_HEADING.test(start)) return [];
  let isUnderHeading = false;
  return start.split('\n').flatMap((raw) => {
    const line = oneLine(raw);
    const isItem = BULLET.test(line);
    if (!isItem && line !== '') isUnderHeading = RULES_HEADING.test(line) && !REPORT_HEADING.test(line);
    const item = line.replace(BULLET, '').replaceAll('**', '');
    return isItem && isUnderHeading && line.length <= LONGEST && !isQuestion(item) ? [item] : [];
  });
}

const QUESTION_WORDS = wordSet(
  `why how what which who is are was were does did should shall isn't aren't doesn't didn't`,
);
/** These also open orders and reports, and ask only before their subject. */
const AUXILIARIES = wordSet(`do don't can can't could would will won't shouldn't`);
const POLITE_ORDER = /^(?:\w+,? ){0,2}(?:can|could|would) you /i;

/** People often leave the question mark out, so the opening counts too. */
export function isQuestion(sentence: string): boolean {
  if (/[?？]\W*$/.test(sentence.slice(-6)) || sentence.startsWith('¿')) return true;
  const opening = sentence.slice(0, 60).toLowerCase().replaceAll('’', "'");
  const [first = '', second = ''] = opening.replace(/^(?:(?:and|but|so|also|ok|hm+|wait),? )+/, '').split(' ');
  return (
    QUESTION_WORDS.has(first) ||
    (AUXILIARIES.has(first) && /^(?:i|we|you|they)$/.test(second)) ||
    opening.includes(' wonder')
  );
}

/** "Can you always run the linter?" has the form of a question, and asks nothing. */
export function isPoliteOrder(sentence: string): boolean {
  return POLITE_ORDER.test(sentence);
}

export interface Clause {
  /** In lower case, without the words that only lead into it and the punctuation that ends it. */
  text: string;
  /** Where it starts in its sentence. */
  start: number;
}

const JOINT = /[,;:(] ?| [-–—]+ |—|\.{2,3} ?| (?=(?:but|and|then|please|so) )|(?<!n'?t|not|never) (?=just )/g;
const LEAD_IN =
  /^(?:(?:ok(?:ay)?|yes|yeah|yep|no(?= (?:do|don't|never|use) )|oh|also|and|but|then|so|now|just|please|pls|again|btw|actually|important|i(?: want| need|'d like) you to|try to|note that|(?:can|could|would) you|let's|lets|(?:make sure|be sure|ensure|remember)(?: that)? (?:to|you|we)(?= (?:always|never|only|don't|do not) )) )+/;

/** The clauses of a sentence. Quoted text is blanked, as it is mentioned rather than meant. */
export function clausesOf(sentence: string): Clause[] {
  const plain = sentence
    .replace(/[’‘]/g, "'")
    .replace(/"[^"]*"|“[^“”]*”|`[^`]*`/g, (quoted) => 'q'.repeat(quoted.length));
  const starts = [0];
  while (JOINT.test(plain)) starts.push(JOINT.lastIndex);
  return starts.map((start, index) => {
    const whole = plain.slice(start, starts[index + 1]).toLowerCase();
    const rest = whole.replace(LEAD_IN, '');
    const text = rest.replace(/\b(?:do not|dont)\b/g, "don't").replace(/[ ,;:()!?.–—-]{1,6}$/, '');
    return { text: text.trim(), start: start + whole.length - rest.length };
  });
}

/** The id on a packet's `Handoff id:` line. */
export function handoffIdIn(prompt: string): string | undefined {
  return /^[-*+ ]{0,6}Handoff id:[*` ]{1,6}([\w-]{4,80})/im.exec(prompt)?.[1];
}

/** The names of the Markdown files in `.context-surfing` that a text mentions. */
export function ownFilesIn(text: string): string[] {
  const found = text.slice(0, HEAD).matchAll(/\.context-surfing[\\/]{1,2}([^\\/\n"'`*]{1,200}?\.md)\b/gi);
  return [...new Set(Array.from(found, ([, name = '']) => name))];
}

/** Whether a prompt holds a packet, rather than only naming one. */
export function isHandoffPacket(prompt: string): boolean {
  return prompt.includes('\n## Goal') && handoffIdIn(prompt) !== undefined;
}

/** The body of one of a packet's sections. */
export function packetSection(packet: string, title: string): string {
  const [, rest = ''] = packet.split(`\n## ${title}\n`, 2);
  return rest.split('\n## ', 1)[0]?.trim() ?? '';
}

/** The entries of one of a packet's sections. */
export function packetEntries(packet: string, title: string): Entry[] {
  return parseEntries(packetSection(packet, title).split('\n'));
}

/** The task that a packet names. */
export function taskIn(packet: string): string | undefined {
  const line = packet.split('\n').find((one) => isBullet(one) && parseLine(one).kind === 'task');
  return line && /[^“”]+/.exec(parseLine(line).text)?.[0];
}

/** The intent frame that one of our packets or handoff files hands on. One that was cut short is none. */
export function intentFrameIn(handoff: string): string | undefined {
  const lines = handoff.split('\n');
  const start = lines.findIndex((line) => isBullet(line) && parseLine(line).kind === 'intent');
  const frame = start === -1 ? undefined : splitBlocks(lines.slice(start))[0]?.document;
  return (frame !== undefined && handoff.includes(fenced(frame)) && frame.trim()) || undefined;
}
