// How to address the user: their language, and the locale, terms and model that they chose.

import type { Reply, UserWords } from '../../record/session';
import { field, isKind, quoted } from '../../rules/handoff-entries';
import type { Entry } from '../../rules/handoff-labels';
import { typedSentences } from './pasted';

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
  ['Spanish', /\b(?:resp[oó]nd|cont[eé]st|h[aá]bl|escr[ií]b)\S* (?:\S+ ){0,2}en (?:español|castellano)/i],
  ['Portuguese', /\b(?:respond|fal|convers|escrev)\S* (?:\S+ ){0,2}em portugu[eê]s/i],
  ['French', /(?:répond|parl|écri)\S* (?:\S+ ){0,2}en français/i],
  ['German', /\b(?:antwort|sprich|sprech|schreib|red)\S* (?:\S+ ){0,3}(?:auf )?deutsch\b/i],
  ['Italian', /\b(?:rispond|parl|scriv)\S* (?:\S+ ){0,2}in italiano/i],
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
  Spanish: 'el los las una pero esto qué cómo también archivo y del hay puedes ya ahora con lo',
  Portuguese: 'não você uma isso também arquivo com os está em ao pode já agora foi pra na um o',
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

/** How to address the user. `earlier` is the same section of the packet that the session began with. */
export function communicationEntries(
  words: UserWords[],
  replies: Reply[],
  chosenModel: string | null,
  earlier: Entry[],
): Entry[] {
  const sentences = [...words.slice(0, 50), ...words.slice(50).slice(-150)].flatMap(({ turn, text }) =>
    typedSentences(text.slice(0, 1500)).map((sentence) => ({ turn, sentence })),
  );
  const before = earlier.find(isKind('stated-language', 'observed-language', 'language'));
  const stated = sentences.map(({ sentence }) => statedLanguage(sentence)).findLast(Boolean);
  const observed = observedLanguage(words, replies);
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

/**
 * Each message has one vote, so that a pasted log counts no more than a typed line. The agent answers in the user's
 * language and pastes little, so its replies vote too. Logs are English, which therefore loses a near tie.
 */
function observedLanguage(words: UserWords[], replies: Reply[]): string | undefined {
  const messages = [...words.slice(-20), ...replies.filter(({ isFinal }) => isFinal).slice(-10)];
  const votes = new Map<string, number>();
  for (const { text } of messages) {
    const name = languageOf(typedSentences(text.slice(0, 1500)).join(' '));
    if (name) votes.set(name, (votes.get(name) ?? 0) + (name === 'English' ? 1 : 2));
  }
  return [...votes].sort((one, other) => other[1] - one[1])[0]?.[0];
}

function languageOf(text: string): string | undefined {
  const byScript = SCRIPTS.find(([, letters]) => (text.match(letters)?.length ?? 0) > Math.max(3, text.length / 12));
  if (byScript) return byScript[0];
  const used = text.toLowerCase().split(/[\s,.;:!?()"]+/);
  const [best, second] = Object.entries(COMMON_WORDS)
    .map(([name, list]) => ({ name, common: new Set(list.split(' ')) }))
    .map(({ name, common }) => ({ name, count: used.filter((word) => common.has(word)).length }))
    .sort((one, other) => other.count - one.count);
  return best && best.count >= 2 && best.count > (second?.count ?? 0) * 2 ? best.name : undefined;
}
