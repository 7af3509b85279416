// Chooses the one action that a successor starts with, in words that need nothing around them.

import { counted } from '../../base/text';
import type { Run } from '../../record/runs';
import type { Reply, SessionRecord, UserWords } from '../../record/session';
import { requestsIn } from '../../record/task';
import { admitsOpenWork, CLOSING, mayBeOwed, namesOpenWork } from '../../rules/cues';
import { bullet, code, inQuotes, quoted } from '../../rules/handoff-entries';
import { isBullet, withoutBullet, type Entry } from '../../rules/handoff-labels';
import { accepts, clipAtWord, requestLine, SHORT_ANSWER, wordingOf } from '../../rules/requests';
import { questionAnswered } from './dialogue';
import { isQuestion, splitPassages, type Passage } from './passages';

export interface Outlook {
  session: SessionRecord;
  words: UserWords[];
  replies: Reply[];
  runs: Run[];
  /** The job in hand, and the turn that set it. */
  task: { turn: number; text: string } | undefined;
  /** Open todo and plan items that belong to that job, the one in progress first. */
  openItems: string[];
  /** The last turn made a plan, which is not carried out yet. */
  hasLivePlan: boolean;
}

const QUOTE_LENGTH = 500;
const TURNS_LOOKED_BACK = 4;
const MOST_WAITING = 3;
const LEFT_OPEN = 'Do what the agent left open';
const FINISH = 'Finish the request';
const ASK_TO_GO_ON = 'Ask whether to go on with what the user interrupted';

/** The last turn has its final reply. */
export function isAnswered({ turns, activity }: SessionRecord, replies: Reply[]): boolean {
  const last = replies.at(-1);
  return last?.turn === turns && last.isFinal && activity !== 'interrupted' && activity !== 'failed';
}

/** The first of these that the session gives a reason for, with what else is known of it. */
export function nextAction(outlook: Outlook): Entry[] {
  const { session, words, replies, runs, openItems, hasLivePlan } = outlook;
  const lastReply = replies.at(-1);
  if (words.length === 0 && !lastReply) return [bullet('No request is recorded. Ask the user what to do.')];
  if (words.length > 0 && !isAnswered(session, replies)) return unfinishedRequest(outlook);
  const [run] = runs;
  const steps = [
    ...instruction(LEFT_OPEN, openWorkOf(outlook)),
    ...openQuestionIn(lastReply?.text ?? ''),
    ...(run?.verdict === 'failed' && run.turn >= session.turns ? [failingCheck(run)] : []),
    ...instruction('Take up the first open item', openItems[0]),
    ...(hasLivePlan && openItems.length === 0 ? [bullet('Go on with the plan, once the user agrees to it.')] : []),
  ];
  if (steps.length > 0) return steps.slice(0, 3);
  // A finding with no edit after it may be where the agent was cut off. Open work can also be worded in any way.
  const mayGoOn = session.isEndAssumed && !session.filesEdited.some(({ turn }) => turn === session.turns);
  const lead = mayGoOn ? "Act on the agent's last words, or else wait" : 'Wait for the user, unless this leaves work';
  const check = run?.staleBy && rerunOf(run);
  const changed = run?.staleBy?.isCertain ? 'changed' : 'may have changed';
  return [
    quoted('text', lastLinesOf(lastReply?.text ?? '') || 'No closing words are recorded.', { detail: lead }),
    ...(check ? [bullet(`Code ${changed} after the last check, so run ${check} before you rely on it.`)] : []),
  ];
}

/** What to do, followed by the words that it is about. Nothing without such words. */
function instruction(detail: string, words: string | undefined): Entry[] {
  return words ? [quoted('text', clipAtWord(words, QUOTE_LENGTH), { detail })] : [];
}

function unfinishedRequest(outlook: Outlook): Entry[] {
  const { session, words, replies, task, openItems } = outlook;
  const said = words.findLast(({ via }) => via === 'prompt');
  const answeredUpTo = replies.findLast(({ isFinal, turn }) => isFinal && turn < session.turns)?.turn ?? 0;
  // What is said in mid-turn mostly adds to the request in hand. An order or a question there is soon dealt with.
  const heardUpTo = replies.at(-MOST_WAITING - 1)?.at ?? 0;
  const interjects = ({ at, text }: UserWords): boolean =>
    (at ?? Infinity) > heardUpTo && (wordingOf(text).isOrder || /[?？]/.test(text));
  const waiting = requestsIn(words).filter(
    (one) => one.turn > answeredUpTo && (one.via === 'prompt' || interjects(one)),
  );
  const before = replies.findLast(({ turn }) => turn < (said?.turn ?? 0));
  const isShort = said !== undefined && said.text.length <= SHORT_ANSWER / 2 && (waiting.at(-1) ?? said) === said;
  const offer = isShort && before && accepts(said.text) ? questionAnswered(said.text, before.text) : undefined;
  // "Continue" goes back to the job, and not to a remark that was answered.
  const asked = waiting.at(-1) ?? task ?? said;
  const isTask = offer === undefined && asked?.text === task?.text;
  const wasStopped = session.activity === 'interrupted';
  const edited = session.filesEdited.filter(({ turn }) => turn >= (said?.turn ?? 0) && turn > answeredUpTo).length;
  const progress = edited > 0 ? ` (under way, ${counted(edited, 'file')} edited)` : '';
  const verb = wasStopped ? ASK_TO_GO_ON : isTask || edited > 0 ? FINISH : "Act on the user's last message";
  const finish = [
    ...(offer && said
      ? instruction(`Act on the answer ${inQuotes(requestLine(said.text, 60))}${progress} to`, offer)
      : instruction(`${verb}${progress}`, asked && requestLine(asked.text, QUOTE_LENGTH))),
    ...waiting
      .slice(-MOST_WAITING, -1)
      .flatMap(({ text }) => instruction('Asked before it, with no final reply', requestLine(text, 200))),
  ];
  const open = [
    ...instruction(LEFT_OPEN, waiting.length === 0 && !offer ? openWorkOf(outlook) : undefined),
    ...instruction('Go on with the open item', openItems[0]),
  ];
  const isNamed = isTask || waiting.slice(-MOST_WAITING, -1).some(({ text }) => text === task?.text);
  const remark = replies.at(-1)?.turn === session.turns ? replies.at(-1)?.text : undefined;
  return [
    // The open work says more than the job, but may belong to another request than the latest.
    ...(isTask && waiting.length <= 1 && !wasStopped ? [...open, ...finish] : [...finish, ...open]),
    ...instruction('It belongs to the task', task && !isNamed ? requestLine(task.text, 200) : undefined),
    ...instruction('Some of it may be done. The agent had got this far', remark && lastLinesOf(remark)),
  ];
}

function lastLinesOf(remark: string): string {
  const passages = splitPassages(remark.slice(-CLOSING), true).filter(({ kind }) => kind === 'prose');
  const end = passages.at(-1)?.end ?? 0;
  return passages
    .flatMap(({ start, text }, at) => (end - start < 160 || at === passages.length - 1 ? [text] : []))
    .join(' ');
}

/** What the agent last said was still to do, unless it has worked since. */
function openWorkOf({ session, replies, task }: Outlook): string | undefined {
  const finals = replies.filter(({ isFinal }) => isFinal).slice(-TURNS_LOOKED_BACK);
  const workedIn = new Set(session.operations.flatMap(({ turn, action }) => (action.type === 'edit' ? [turn] : [])));
  for (const { turn, text } of finals.toReversed()) {
    if (turn < (task?.turn ?? 0) && turn !== session.turns) break;
    const open = openWorkIn(text);
    if (open || workedIn.has(turn)) return open;
  }
  return undefined;
}

/** Of a reply's open work, what the agent says outright that it owes. */
export function admittedWorkIn(reply: string): string | undefined {
  const lines = openWorkIn(reply, admitsOpenWork)?.split('\n').filter(mayBeOwed) ?? [];
  const isBareLabel = (line: string): boolean => /:[*_]*$|^#|^\*\*[^*.]*\*\*$/.test(line);
  return lines.every(isBareLabel) ? undefined : lines.join('\n');
}

/** The request that a next action says to finish. */
export function requestToFinish(next: Entry[]): string | undefined {
  return next.find(({ detail }) => detail?.startsWith(FINISH) || detail?.startsWith(ASK_TO_GO_ON))?.text;
}

/** The agent's own words on open work, among a next action's. */
export function leftOpenIn(next: Entry[]): string | undefined {
  return next.find(({ detail }) => detail === LEFT_OPEN)?.text;
}

/** The sentences that name open work, each with the list under it. */
export function openWorkIn(reply: string, isOpenWork = namesOpenWork): string | undefined {
  const passages = splitPassages(reply.slice(-CLOSING * 2));
  const end = passages.at(-1)?.end ?? 0;
  const namesIt = ({ kind, text, end: at }: Passage): boolean =>
    kind !== 'code' && !text.startsWith('|') && !isQuestion(text) && end - at < CLOSING && isOpenWork(text);
  const isLabel = ({ text }: Passage): boolean =>
    text.length < 50 && !/[.!。]\W*$/.test(text) && !isBullet(text.trim());
  const open: Passage[] = [];
  let isUnderLabel = false;
  for (const [at, passage] of passages.entries()) {
    // What follows a label or a colon is the work itself.
    const before = passages[at - 1];
    const isIntroduced =
      before !== undefined && open.includes(before) && (isLabel(before) || /:\**$/.test(before.text));
    isUnderLabel = passage.kind !== 'heading' && (isIntroduced || (isUnderLabel && isBullet(passage.text.trim())));
    if (isUnderLabel || namesIt(passage)) open.push(passage);
  }
  return open.map(({ text }) => text).join('\n') || undefined;
}

/** A closing question with the options after it, and the sentences before it where it says too little alone. */
function openQuestionIn(reply: string): Entry[] {
  const passages = splitPassages(reply.slice(-CLOSING)).filter(({ kind }) => kind !== 'code');
  const lines = passages.slice(-6).map(({ text }) => text);
  const at = lines.findLastIndex(isQuestion);
  if (at === -1) return [];
  const before = (lines[at] ?? '').length < 60 ? lines.slice(Math.max(0, at - 2), at) : [];
  return [
    ...instruction("Get the user's answer, then act on it", withoutBullet(lines.slice(at).join('\n'))),
    ...instruction('The agent asked it after saying', before.join('\n')),
  ];
}

/** The run's checks alone, as code. Undefined unless each is known to do nothing else. */
function rerunOf({ checks }: Run): string | undefined {
  const lines = [...new Set(checks.map(({ rerun }) => rerun))].slice(-3);
  return lines.every((line) => line !== null) ? lines.map(code).join(' and ') : undefined;
}

function failingCheck(run: Run): Entry {
  const again = rerunOf(run);
  const lead = again ? `Run ${again} again: it failed` : 'The latest check, listed as unverified, failed';
  return bullet(`${lead} in turn ${run.turn}. Fix the cause, unless the agent's last reply explains it.`);
}
