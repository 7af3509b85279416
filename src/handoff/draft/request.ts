import { clip, oneLine } from '../../base/text';
import type { Reply, UserWords } from '../../record/session';
import { firstRequest, isRequest, requestsIn, SHORT_ANSWER } from '../../record/task';
import { quoted } from '../../rules/handoff-entries';
import type { Entry } from '../../rules/handoff-labels';
import { proseSentences } from './passages';
import { CRITERION, looksPasted } from './score';

const TASK_LENGTH = 160;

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
export function taskLine(words: UserWords[]): string | undefined {
  const text = firstRequest(words)?.text.slice(0, 4000);
  if (text === undefined) return undefined;
  const sentences = proseSentences(text).filter((sentence) => !looksPasted({ kind: 'prose', text: sentence }));
  const task = sentences.reduce((line, next) => (line.length < 60 ? `${line} ${next.replace(/^#+ /, '')}` : line), '');
  const line = oneLine(task || text);
  return line.length <= TASK_LENGTH ? line : clip(line, TASK_LENGTH).replace(/ \S{0,60}$/, '…');
}

/** The latest sentences in which the user says what must hold. */
export function criteriaEntries(words: UserWords[]): Entry[] {
  const stated = words.slice(-200).flatMap(({ turn, text }) =>
    proseSentences(text.slice(0, 2500))
      .filter((sentence) => sentence.length < 240 && !/[?:]$/.test(sentence) && CRITERION.test(sentence))
      .filter((sentence) => !looksPasted({ kind: 'prose', text: sentence }))
      .map((sentence) => quoted('user-criterion', sentence, { turn })),
  );
  return stated.slice(-4);
}
