// Turns what the user and the agent said into entries, in the parts where they belong. `fit.ts` chooses among them.

import { clip } from '../../base/text';
import { withoutCanaryLine } from '../../record/canary';
import type { Reply, SessionRecord, UserWords } from '../../record/session';
import { isDeadEnd, isDecision, isIntention, OUT_OF_SCOPE, TRIAL } from '../../rules/cues';
import { quoted } from '../../rules/handoff-entries';
import { renderLine, withoutBullet, type Entry } from '../../rules/handoff-labels';
import { isRequest, requestLine, SHORT_ANSWER } from '../../rules/requests';
import type { Parts } from '../model';
import { GAP, isQuestion, proseSentences } from './passages';

export interface Dialogue {
  /** The user's own words, without a packet that they pasted. */
  words: UserWords[];
  replies: Reply[];
  /** The message that set the job in hand, unless that came with a packet or was set by the user. */
  job: UserWords | undefined;
}

/** Of older turns only the first request, decisions and dead ends are looked at. */
const TURNS_READ = 60;
const REMARKS_READ = 60;
const FINDINGS_READ = 60;
/** Of a longer message, the start and the end are read. */
const LONGEST_MESSAGE = 24_000;
/** The last turns are at least two, and more while they are this short together. */
const LAST_TURNS = { least: 2, most: 5, length: 3000 };

/** Some agents link each file that they name to its absolute path, which says nothing more. */
const LINK_TO_FILE = /\[([^[\]\n]{1,200})\]\((?:\/|file:|[A-Z]:\\)[^()\s]{1,400}\)/g;
/** It ended the handshake of an earlier transfer, and would read as the verdict on this one. */
const VERDICT_LINE = /^\W*HANDOFF VERIFIED\W*$/gm;
/** Quoted words are mentioned rather than meant. */
const QUOTATION = /"[^"]*"|“[^”]*”|`[^`]*`/g;
const POINTS_BACK = /^\W*(?:that|this|it|they|these|those)\b/i;

export function withinReach(text: string): string {
  if (text.length <= LONGEST_MESSAGE) return text;
  const start = text.slice(0, LONGEST_MESSAGE * 0.8).replace(/[\uD800-\uDBFF]$/, '');
  const end = text.slice(-LONGEST_MESSAGE * 0.2).replace(/^[\uDC00-\uDFFF]/, '');
  return `${start.replace(/\n.{0,500}$/, '')}\n${GAP}\n${end.replace(/^.{0,500}\n/, '')}`;
}

/** As plain as it can be made without changing a word. */
export function plainReply(text: string): string {
  return withinReach(withoutCanaryLine(text)).replace(LINK_TO_FILE, '$1').replace(VERDICT_LINE, '').trim();
}

/** The replies worth drafting from. */
export function readableReplies({ replies, activity, isEndAssumed }: SessionRecord): Reply[] {
  const lastTurn = replies.at(-1)?.turn ?? 0;
  const isRecent = ({ turn, isFinal }: Reply, index: number): boolean =>
    turn > lastTurn - TURNS_READ && (isFinal || replies[index + REMARKS_READ]?.turn !== turn);
  let findings = 0;
  const findingsIn = ({ text }: Reply): string =>
    findings < FINDINGS_READ && (isDeadEnd(text) || isDecision(text))
      ? linesThat((sentence) => isDeadEnd(sentence) || isDecision(sentence), text).join('\n')
      : '';
  const readable: Reply[] = [];
  for (const [index, reply] of [...replies.entries()].reverse()) {
    const isWhole = isRecent(reply, index);
    const text = isWhole ? reply.text : findingsIn(reply);
    if (!text) continue;
    if (!isWhole) findings++;
    const plain = plainReply(text);
    if (plain) readable.push({ ...reply, text: plain });
  }
  // Where the client records no end of turn, a reply that announces a step is not the last.
  const [last] = readable;
  if (last && (activity === 'working' || isEndAssumed) && announcesAStep(last.text)) last.isFinal = false;
  return readable.reverse();
}

function announcesAStep(text: string): boolean {
  const closing = proseSentences(text.slice(-500)).at(-1) ?? '';
  return text.endsWith(':') || isIntention(closing);
}

export function dialogueParts(
  dialogue: Dialogue,
): Pick<Parts, 'request' | 'inProgress' | 'open' | 'failures' | 'scope'> {
  const { words, replies, job } = dialogue;
  const lastTurn = Math.max(words.at(-1)?.turn ?? 0, replies.at(-1)?.turn ?? 0);
  const first = words.find(({ text }) => isRequest(text));
  const replied = new Set(replies.map(({ turn }) => turn));
  const read = words.filter(
    (said) => said.turn > lastTurn - TURNS_READ || said === first || said === job || replied.has(said.turn),
  );
  const firstOfLast = firstOfLastTurns(dialogue, lastTurn);
  const lastReplyOf = new Map(replies.map((reply) => [reply.turn, reply]));
  const parts: ReturnType<typeof dialogueParts> = { request: [], inProgress: [], open: [], failures: [], scope: [] };
  const messages = inOrder(read, replies);
  for (const [index, message] of messages.entries()) {
    const { turn, text } = message;
    const part = message === job ? parts.request : turn >= firstOfLast ? parts.inProgress : parts.open;
    if ('via' in message) {
      const request = message === job ? 'task' : message === first ? 'first' : undefined;
      // Among the last turns, the question stands right above.
      const before = part === parts.inProgress && turn > firstOfLast ? undefined : lastReplyOf.get(turn - 1);
      part.push(...userEntries(message, before, request));
      continue;
    }
    const isLast = message === replies.at(-1);
    const isAnswered = lastReplyOf.get(turn)?.isFinal;
    const via = message.isFinal ? undefined : isAnswered ? 'mid-turn' : isLast ? 'stopped' : 'at-work';
    const status = part === parts.open ? 'unverified' : undefined;
    append(part, quoted(isLast ? 'last-reply' : 'reply', text, { turn, via, status }));
    for (const line of OUT_OF_SCOPE.test(text) ? linesThat((sentence) => OUT_OF_SCOPE.test(sentence), text) : [])
      append(parts.scope, quoted('off-scope-reply', line, { turn }));
    // The user broke in, so what the agent was about to drop may have stayed.
    if (!message.isFinal && 'via' in (messages[index + 1] ?? {})) continue;
    const asked = read.find((said) => said.turn === turn);
    for (const entry of deadEndsIn(message, asked, parts.failures.at(-1)?.turn === turn)) append(parts.failures, entry);
  }
  return parts;
}

function firstOfLastTurns({ words, replies }: Dialogue, lastTurn: number): number {
  const said = [...words, ...replies.filter(({ isFinal }) => isFinal)];
  const lengthFrom = (first: number): number =>
    said.reduce((sum, { turn, text }) => sum + (turn >= first ? text.length : 0), 0);
  let count = LAST_TURNS.least;
  while (count < LAST_TURNS.most && lengthFrom(lastTurn - count) <= LAST_TURNS.length) count++;
  return lastTurn - count + 1;
}

/** What the user said in mid-turn stands before the first reply that came later, or else before the turn's last. */
function inOrder(words: UserWords[], replies: Reply[]): (UserWords | Reply)[] {
  const left = [...words];
  const ordered = replies.flatMap((reply, index) => {
    const isBefore = ({ turn, via, at }: UserWords): boolean =>
      turn !== reply.turn
        ? turn < reply.turn
        : via === 'prompt' ||
          (at !== null && reply.at !== undefined ? at <= reply.at : replies[index + 1]?.turn !== turn);
    const later = left.findIndex((said) => !isBefore(said));
    return [...left.splice(0, later === -1 ? left.length : later), reply];
  });
  return [...ordered, ...left];
}

/** A short answer follows the question that it answers. */
function userEntries(said: UserWords, before: Reply | undefined, request: Entry['request']): Entry[] {
  const { turn, via, text } = said;
  const asked = said.question ?? (via === 'prompt' && before ? questionAnswered(text, before.text) : undefined);
  const kind = via === 'rejection' ? 'call-request' : 'question';
  return [
    ...(asked ? [quoted(kind, clip(asked, 400), { turn: via === 'prompt' ? turn - 1 : turn })] : []),
    quoted('user', text, { turn, via: via === 'prompt' ? undefined : via, request }),
  ];
}

/** Remarks of one turn share an entry. */
function append(entries: Entry[], entry: Entry): void {
  const previous = entries.at(-1);
  if (previous?.speaker === 'agent' && renderLine(previous) === renderLine(entry)) previous.text += `\n${entry.text}`;
  else entries.push(entry);
}

/** The option that a short message picks, or else the question or offer that it answers. */
export function questionAnswered(answer: string, reply: string): string | undefined {
  if (answer.length > SHORT_ANSWER * 2) return undefined;
  const sentences = proseSentences(reply.slice(-4000));
  const picked = /^\W{0,3}(\d)\b(?![.,]\d)|^\W{0,3}([a-d])(?:[.)]|$)|\b(?:option |with |do |#)(\d|[a-d](?=\W*$))\b/i
    .exec(answer)
    ?.slice(1)
    .find(Boolean);
  const numbered = picked && new RegExp(`^[#*\\s-]*(?:option )?${picked}[.):*]`, 'i');
  const option = numbered && sentences.findLast((line) => numbered.test(line));
  if (option) return clip(option, 240);
  const isAssent = !isRequest(answer) || /^\W{0,3}(?:y(?:es|eah|ep)|sure|go ahead)\b/i.test(answer);
  const followsQuestion = answer.length <= SHORT_ANSWER && !answer.includes('?') && isQuestion(sentences.at(-1) ?? '');
  return isAssent || followsQuestion ? sentences.slice(-8).findLast(isQuestion) : undefined;
}

/** A sentence such as "That did not work" says what was tried only together with the request. */
function deadEndsIn({ turn, text }: Reply, asked: UserWords | undefined, hasRequest: boolean): Entry[] {
  const isReport = (sentence: string): boolean =>
    isDeadEnd(sentence.replace(QUOTATION, '')) && !isQuestion(sentence) && !sentence.startsWith('|');
  const lines = isDeadEnd(text) ? linesThat(isReport, text) : [];
  const [first] = lines;
  if (first === undefined) return [];
  const needsRequest = asked && !hasRequest && (POINTS_BACK.test(first) || TRIAL.test(asked.text.slice(0, 200)));
  return [
    ...(needsRequest ? [quoted('user', requestLine(asked.text, 160), { turn })] : []),
    quoted('reply', lines.join('\n'), { turn }),
  ];
}

/** Each sentence that passes, with the one before it and the one after it on its line, which give subject and reason. */
function linesThat(passes: (sentence: string) => boolean, text: string): string[] {
  const prose = withinReach(text).replace(/^\s*```[^]*?^\s*```/gm, '');
  return prose.split('\n').flatMap((line) => {
    const sentences = passes(line) || line.includes('?') ? proseSentences(line) : [];
    const found = sentences.map(passes);
    const isNear = (sentence: string, at: number): boolean =>
      (found[at - 1] === true || found[at + 1] === true) && !isIntention(sentence) && !isQuestion(sentence);
    const kept = sentences.filter((sentence, at) => found[at] === true || isNear(sentence, at));
    return kept.length > 0 ? [withoutBullet(kept.join(' '))] : [];
  });
}
