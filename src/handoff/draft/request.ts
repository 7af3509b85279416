import { clip, oneLine } from '../../base/text';
import type { Reply, UserWords } from '../../record/session';
import { quoted } from '../../rules/handoff-entries';
import type { Entry } from '../../rules/handoff-labels';
import { OWN_MESSAGE } from '../../rules/sentences';
import { proseSentences } from './passages';
import { CRITERION, looksPasted } from './score';

type Words = UserWords;

const ASSENT = new Set(
  (
    'y yes yeah yep yup no nope ok okay k sure please pls thanks thank you thx continue proceed resume go ahead on keep going carry do it ' +
    "that this lets let's sounds looks good great fine lgtm perfect nice cool done next again try retry and the work with from where " +
    'left off option both all a b c hi hello hey now right correct agreed approved just so status you were hit limit crashed task working sorry ' +
    'sí si vale dale sigue continúa continua continuar gracias por favor sim pode obrigado oui continuez merci ja nein weiter mach ' +
    'bitte danke да нет ок давай продолжай продолжи спасибо 继续 繼續 请继续 請繼續 继续吧 好 好的 是 是的 可以 谢谢 はい 続けて 続けてください ' +
    'お願いします 네 응 계속 계속해 계속해줘'
  ).split(' '),
);
const SHORT_ANSWER = 100;
const TASK_LENGTH = 160;

/** False for "continue", "yes, do it" and the like. */
function isRequest(text: string): boolean {
  if (text.length > SHORT_ANSWER) return true;
  return (text.toLowerCase().match(/[\p{L}'’]+/gu) ?? []).some((word) => !ASSENT.has(word.replace('’', "'")));
}

export function requestsIn(words: Words[]): Words[] {
  return words.filter(
    ({ via, text }) => via !== 'answer' && via !== 'rejection' && isRequest(text) && !OWN_MESSAGE.test(text),
  );
}

/** A bare command such as `/init` says nothing of the task. */
function firstRequest(requests: Words[]): Words | undefined {
  return requests.find(({ text }) => !/^\/[\w:-]+$/.test(text.trim())) ?? requests[0];
}

/** The user's words in order. A short answer follows the question that it answers. */
export function requestEntries(words: Words[], replies: Reply[], isResumed: boolean): Entry[] {
  const requests = requestsIn(words);
  const first = isResumed ? undefined : firstRequest(requests);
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
  if (
    isRequest(answer) &&
    !picksAnOption &&
    !refersBack &&
    !followsQuestion &&
    !(agreesOrNot && answer.length <= SHORT_ANSWER * 2)
  )
    return undefined;
  const sentences = proseSentences(reply.slice(-4000));
  const question = sentences.slice(-8).findLast((sentence) => /[?？][*_)]*$/.test(sentence));
  const numbered = picksAnOption ? sentences.filter((line) => /^[#*\s]*(?:option )?(?:\d|[a-d])[.):]/i.test(line)) : [];
  const options = numbered
    .slice(
      Math.max(
        0,
        numbered.findLastIndex((line) => /^[#*\s]*(?:option )?[1a][.):]/i.test(line)),
      ),
    )
    .slice(0, 5);
  const offer = question ?? (agreesOrNot ? sentences.at(-1) : undefined);
  return (
    [...options.map((option) => clip(option, 110)), ...(offer && !options.includes(offer) ? [offer] : [])].join('\n') ||
    undefined
  );
}

/** The start of the first real request, in one line that ends at a word. */
export function taskOf(words: Words[]): string | undefined {
  const text = firstRequest(requestsIn(words))?.text.slice(0, 4000);
  if (text === undefined) return undefined;
  const sentences = proseSentences(text).filter((sentence) => !looksPasted({ kind: 'prose', text: sentence }));
  const task = sentences.reduce((line, next) => (line.length < 60 ? `${line} ${next.replace(/^#+ /, '')}` : line), '');
  const line = oneLine(task || text);
  return line.length <= TASK_LENGTH ? line : clip(line, TASK_LENGTH).replace(/ \S{0,60}$/, '…');
}

/** The latest sentences in which the user says what must hold. */
export function criteriaEntries(words: Words[]): Entry[] {
  const stated = words.slice(-200).flatMap(({ turn, text }) =>
    proseSentences(text.slice(0, 2500))
      .filter((sentence) => sentence.length < 240 && !/[?:]$/.test(sentence) && CRITERION.test(sentence))
      .filter((sentence) => !looksPasted({ kind: 'prose', text: sentence }))
      .map((sentence) => quoted('user-criterion', sentence, { turn })),
  );
  return stated.slice(-4);
}
