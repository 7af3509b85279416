// The entries that are made of the user's words: requests, criteria, and how to address them.

import { clip, oneLine, withThousands } from '../../base/text';
import type { Reply, UserWords } from '../../record/session';
import { firstRequest, isRequest, requestsIn, SHORT_ANSWER } from '../../record/task';
import { field, isKind, quoted } from '../../rules/handoff-entries';
import type { Entry } from '../../rules/handoff-labels';
import { GAP, isQuestion, proseSentences } from './passages';
import { CRITERION, looksPasted } from './score';

const TASK_LENGTH = 160;

/** At three bytes a character, and with the rest of a draft, this stays under the size of file that we read. */
const USER_WORDS_LIMIT = 3_000_000;

const UNSPECIFIED = 'unspecified';

const NAMES =
  '(?:(?:Traditional|Simplified|Brazilian|British|American) )?(?:English|Chinese|Mandarin|Japanese|Korean|Spanish|Portuguese|French|German|Italian|Dutch|Russian|Ukrainian|Polish|Czech|Turkish|Arabic|Hebrew|Hindi|Thai|Vietnamese|Indonesian|Swedish|Norwegian|Danish|Finnish|Greek)';
const ASKED_IN_ENGLISH = new RegExp(
  `(?:^|[,;:] |\\b(?:please|always|only|and|you|now) )(?:reply|respond|answer|speak|talk|write to me|communicate)(?: (?:to|with) me| me)?(?: only| always)? (?:in )?(${NAMES})\\b`,
  'i',
);
const ASKED_NATIVELY: [string, RegExp][] = [
  ['Traditional Chinese', /用(?:繁體|正體)中文/],
  ['Chinese', /用(?:简体)?中文(?:回|答|跟|和|交流)/],
  ['Japanese', /日本語で(?:答|回答|返|話|応答|お願い)/],
  ['Korean', /(?:한국어|한글)로 ?(?:답|대답|말|응답)/],
  ['Spanish', /\b(?:responde|contesta|háblame)\S* (?:siempre )?en español/i],
  ['Portuguese', /\b(?:responda|responde|fale) (?:sempre )?em português/i],
  ['French', /\b(?:réponds|répondez|parle)\S* (?:toujours )?en français/i],
  ['German', /\b(?:antworte|sprich)\S* (?:bitte |immer |mir ){0,3}auf deutsch/i],
  ['Russian', /(?:отвечай|говори)\S* (?:на русском|по-русски)/i],
];
const SCRIPTS: [string, RegExp][] = [
  ['Japanese', /[\u3040-\u30ff]/g],
  ['Korean', /[\uac00-\ud7af]/g],
  ['Chinese', /[\u4e00-\u9fff]/g],
  ['Thai', /[\u0e01-\u0e30]/g],
  ['Hebrew', /[\u05d0-\u05ea]/g],
  ['Greek', /[\u03b1-\u03c9]/g],
];
const COMMON_WORDS: Record<string, string> = {
  English: 'the and this that with you what please should can it not for of is are to',
  Spanish: 'el los las una pero esto qué cómo también archivo y del hay puedes',
  Portuguese: 'não você uma isso também arquivo com os está em ao pode',
  French: 'le les une est pour dans avec pas et je ce qui fichier',
  German: 'der die das und ist nicht bitte mit ein eine ich für auch',
  Italian: 'il che non della questo sono anche gli è puoi nel',
  Dutch: 'het een niet van voor dat ook deze moet',
  Russian: 'и что это как нужно чтобы если только пожалуйста',
  Ukrainian: 'і що це як потрібно щоб якщо тільки будь',
};
const STATES_LOCALE =
  /\b(?:[Mm]y|[Oo]ur) (?:time ?zone|locale) is\b|\b(?:I['’]m|I am|[Ww]e['’]re|[Ww]e are) (?:in|on) (?:the )?(?:(?:UTC|GMT)\b|[A-Z]{1,2}[SD]?T\b|[A-Z][a-z]+\/[A-Z]|\w+ time)|\b[Uu]se (?:the )?\S+ (?:time ?zone|locale|spelling)\b/;
const STATES_TERM =
  /\b(?:use the (?:term|word)|(?:we|always) (?:call|refer to) (?:it|them|this|these)|terminology\b.{0,40}\b(?:use|is|say))\b/i;

/** The user's words in order. A short answer follows the question that it answers. */
export function requestEntries(words: UserWords[], replies: Reply[], isResumed: boolean): Entry[] {
  const requests = requestsIn(words);
  const first = isResumed ? undefined : firstRequest(words);
  // A question in mid-turn changes no goal.
  const latest = requests.findLast(({ via, text }) => via !== 'mid-turn' || !text.trimEnd().endsWith('?'));
  const lastReplyOf = new Map(replies.map((reply) => [reply.turn, reply]));
  return words.flatMap((said) => {
    const { turn, via, text } = said;
    const request = said === first ? 'first' : said === latest ? 'latest' : undefined;
    const asked =
      said.question ?? (via === 'prompt' ? questionAnswered(text, lastReplyOf.get(turn - 1)?.text ?? '') : undefined);
    const kind = via === 'rejection' ? 'call-request' : 'question';
    return [
      ...(asked ? [quoted(kind, clip(asked, 600), { turn: via === 'prompt' ? turn - 1 : turn })] : []),
      quoted('user', text, { turn, via: via === 'prompt' ? undefined : via, request }),
    ];
  });
}

function questionAnswered(answer: string, reply: string): string | undefined {
  const picksAnOption = /^\W{0,3}(?:\d\b|[a-d][.)]|[a-d]$)|\boption \w\b/i.test(answer);
  const agreesOrNot = /^\W{0,3}(?:y(?:es|eah|ep)?|no|nope|ok(?:ay)?|sure|both|do (?:it|that)|go ahead)\b/i.test(answer);
  const refersBack =
    answer.length <= 40 &&
    !answer.includes('?') &&
    (/\b(?:it|that|them|those)\b/i.test(answer) || !answer.trim().includes(' '));
  const followsQuestion =
    answer.length <= SHORT_ANSWER * 2 && !answer.includes('?') && /[?？][*_)\s]*$/.test(reply.slice(-8));
  const isShortVerdict = agreesOrNot && answer.length <= SHORT_ANSWER * 2;
  if (isRequest(answer) && !(picksAnOption || refersBack || followsQuestion || isShortVerdict)) return undefined;
  const sentences = proseSentences(reply.slice(-4000));
  const question = sentences.slice(-8).findLast(isQuestion);
  const numbered = picksAnOption ? sentences.filter((line) => /^[#*\s]*(?:option )?(?:\d|[a-d])[.):]/i.test(line)) : [];
  const firstOption = numbered.findLastIndex((line) => /^[#*\s]*(?:option )?[1a][.):]/i.test(line));
  const options = numbered.slice(Math.max(0, firstOption)).slice(0, 5);
  const offer = question ?? (agreesOrNot ? sentences.at(-1) : undefined);
  const lines = options.map((option) => clip(option, 110));
  return (offer && !options.includes(offer) ? [...lines, offer] : lines).join('\n') || undefined;
}

/** The sentences of a message that were not pasted. */
function typedSentences(text: string): string[] {
  return proseSentences(text).filter((sentence) => !looksPasted({ kind: 'prose', text: sentence }));
}

/** The start of the first real request, in one line that ends at a word. */
export function taskLine(words: UserWords[]): string | undefined {
  const text = firstRequest(words)?.text.slice(0, 4000);
  if (text === undefined) return undefined;
  const sentences = typedSentences(text);
  const task = sentences.reduce((line, next) => (line.length < 60 ? `${line} ${next.replace(/^#+ /, '')}` : line), '');
  const line = oneLine(task || text);
  return line.length <= TASK_LENGTH ? line : clip(line, TASK_LENGTH).replace(/ \S{0,60}$/, '…');
}

/** The latest sentences in which the user says what must hold. */
export function criteriaEntries(words: UserWords[]): Entry[] {
  const stated = words.slice(-200).flatMap(({ turn, text }) =>
    typedSentences(text.slice(0, 2500))
      .filter((sentence) => sentence.length < 240 && !/[?:]$/.test(sentence) && CRITERION.test(sentence))
      .map((sentence) => quoted('user-criterion', sentence, { turn })),
  );
  return stated.slice(-4);
}

/** How to address the user. `earlier` is the same section of the packet that the session began with. */
export function communicationEntries(words: UserWords[], chosenModel: string | null, earlier: Entry[]): Entry[] {
  const sentences = [...words.slice(0, 50), ...words.slice(50).slice(-150)].flatMap(({ turn, text }) =>
    typedSentences(text.slice(0, 1500)).map((sentence) => ({ turn, sentence })),
  );
  const before = earlier.find(isKind('stated-language', 'observed-language', 'language'));
  const stated = sentences.map(({ sentence }) => statedLanguage(sentence)).findLast(Boolean);
  const latest = sentences.slice(-60).map(({ sentence }) => sentence);
  const observed = observedLanguage(latest.join(' '));
  const carried = before?.kind === 'stated-language' || !observed ? before : undefined;
  const language = stated
    ? field('stated-language', stated)
    : (carried ?? (observed ? field('observed-language', observed) : field('language', UNSPECIFIED)));
  const locale = sentences.findLast(({ sentence }) => STATES_LOCALE.test(sentence));
  const terms = sentences.filter(({ sentence }) => STATES_TERM.test(sentence)).slice(-3);
  return [
    language,
    locale ? quoted('locale', locale.sentence) : (earlier.find(isKind('locale')) ?? field('locale', UNSPECIFIED)),
    ...earlier.filter(isKind('terminology')),
    ...terms.map(({ sentence }) => quoted('terminology', sentence)),
    ...(chosenModel ? [field('model', chosenModel)] : []),
  ];
}

function statedLanguage(sentence: string): string | undefined {
  const name = ASKED_IN_ENGLISH.exec(sentence)?.[1]?.replace(/\b\w/g, (letter) => letter.toUpperCase());
  return name ?? ASKED_NATIVELY.find(([, pattern]) => pattern.test(sentence))?.[0];
}

function observedLanguage(text: string): string | undefined {
  const byScript = SCRIPTS.find(([, letters]) => (text.match(letters)?.length ?? 0) > Math.max(3, text.length / 12));
  if (byScript) return byScript[0];
  const used = text.toLowerCase().split(/[\s,.;:!?()"]+/);
  const [best, second] = Object.entries(COMMON_WORDS)
    .map(([name, list]) => ({ name, common: new Set(list.split(' ')) }))
    .map(({ name, common }) => ({ name, count: used.filter((word) => common.has(word)).length }))
    .sort((one, other) => other.count - one.count);
  return best && best.count >= 2 && best.count > (second?.count ?? 0) * 2 ? best.name : undefined;
}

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
