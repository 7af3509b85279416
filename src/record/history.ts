// What the fold adds to a session's history, when it is asked for one. Text is redacted as it comes in.
import type { EventOf, ToolAction } from '../agents/events';
import { clip, endOf } from '../base/text';
import { checksIn, mayHoldCheck } from '../commands/classify';
import { failureDigest } from '../commands/printed/digest';
import { errorLines, failureLine, judge } from '../commands/verdict';
import { handoffIdIn, intentFrameIn } from '../rules/sentences';
import { cleanAction, cleaned, cleanLine, cleanPath, cleanText, LENGTH } from './clean';
import { KEEP, keepLatest, type History, type Operation, type RunningCall, type UserWords } from './session';

const INTENT_HEADING = /^#{1,6} *intent (?:frame|check|resolution)\b/i;
const MAY_PUBLISH = /\b(?:git|gh|glab)\b[^]*\b(?:commit|push|create)\b/;
/** Far more than is ever shown, so that a secret across the cut is not among what is. */
const OUTPUT_END = 12_000;
const OUTPUT_START = 20_000;
const OUTPUT_KEPT = 2000;
const ERRORS_KEPT = 1000;
const FAILURE_KEPT = 600;

export function emptyHistory(): History {
  return {
    userWords: [],
    replies: [],
    operations: [],
    plans: [],
    documentsRead: [],
    intentBlocks: [],
    requests: [],
    compactionSummary: null,
    earlierSummaries: [],
    openAtCompaction: [],
    todosChangedIn: 0,
    lastOutputs: [],
    largestResults: [],
  };
}

function nextPlace({ userWords, replies, operations }: History): number {
  return userWords.length + replies.length + operations.length;
}

export function addWords(history: History, said: UserWords): void {
  const { turn, question, isAside } = said;
  const text = cleaned(said.text);
  history.userWords.push({
    ...said,
    place: nextPlace(history),
    text,
    ...(question && { question: cleaned(question) }),
  });
  if (isAside) return;
  // A packet quotes an earlier session and adds our own instructions. Neither is this user's voice.
  if (!handoffIdIn(text)) return addIntentBlocks(history, turn, text);
  const frame = intentFrameIn(text);
  if (frame) keepLatest(history.intentBlocks, { turn, text: frame, handed: true }, KEEP.intentBlocks);
}

export function addReply(history: History, turn: number, { text: reply, at, isInterim }: EventOf<'reply'>): void {
  const text = cleaned(reply);
  history.replies.push({ turn, ...(at !== undefined && { at }), place: nextPlace(history), text, isFinal: !isInterim });
  addIntentBlocks(history, turn, text);
}

/** The agent went on after its last reply. */
export function continueReply({ replies }: History): void {
  const last = replies.pop();
  if (last) replies.push({ ...last, isFinal: false });
}

function addIntentBlocks({ intentBlocks }: History, turn: number, text: string): void {
  if (!/# *intent /i.test(text)) return;
  for (const part of clip(text, LENGTH.prompt).split(/^(?=#{1,2} |#{1,6} *intent |```)/im)) {
    // A numbered heading or a labelled field tells a block from mere talk of one.
    if (!INTENT_HEADING.test(part) || !/^.*#\d|outcome/i.test(part)) continue;
    keepLatest(intentBlocks, { turn, text: clip(part.trim(), LENGTH.intentBlock) }, KEEP.intentBlocks);
  }
}

export function addPlan(history: History, turn: number, { text, path }: EventOf<'plan'>): void {
  const plan = { turn, text: cleaned(text), path: path ? cleanPath(path) : null };
  history.plans = [...history.plans.filter((earlier) => earlier.turn !== turn), plan];
}

/** The output is judged here, and let go. */
export function addOperation(history: History, done: Operation, call: RunningCall, output = ''): void {
  const { operations, lastOutputs } = history;
  const { action, outcome, exitCode } = done;
  const operation = { ...done, place: nextPlace(history), action: cleanAction(action, LENGTH.commandInHistory) };
  const start = outcome === 'ok' ? '' : cleanText(output, OUTPUT_START);
  if (start) operation.reason = cleanLine(failureLine(start));
  if (action.type !== 'command') return void operations.push(operation);

  keepLatest(lastOutputs, { id: done.id, turn: done.turn, text: endOf(output, OUTPUT_END) }, KEEP.lastOutputs);
  const isTelling = outcome !== 'ok' || mayHoldCheck(action.command);
  const judgement = judge(action.command, { outcome, exitCode, output: isTelling ? output : '' });
  operation.judgement = { ...judgement, quote: judgement.quote && cleanLine(judgement.quote) };
  if (output && (outcome === 'failed' || judgement.verdict === 'failed')) {
    const end = start && output.length <= OUTPUT_START ? '' : cleaned(endOf(output, OUTPUT_END));
    operation.errors = errorLines(`${start}\n${end}`.trim(), ERRORS_KEPT);
  }
  if (judgement.verdict === 'failed' && checksIn(action.command).length > 0)
    operation.failure = cleaned(failureDigest(output, FAILURE_KEPT));
  if (output && MAY_PUBLISH.test(action.command)) operation.output = cleaned(endOf(output, OUTPUT_END));
  // A check in the background tested the code as it was when it began.
  const isPlacedAtStart = call.background && checksIn(action.command).length > 0;
  operations.splice((isPlacedAtStart ? call.position : undefined) ?? operations.length, 0, operation);
}

/** Nearly every output leaves that list unseen, so only those that are still in it are redacted, when it is saved. */
export function cleanOutputs(history: History, alreadyClean: Set<unknown>): void {
  history.lastOutputs = history.lastOutputs.map((output) =>
    alreadyClean.has(output) ? output : { ...output, text: endOf(cleaned(output.text), OUTPUT_KEPT) },
  );
}

export function addResultSize({ largestResults }: History, call: RunningCall, size: number): void {
  if (size <= (largestResults[KEEP.largestResults - 1]?.size ?? 0)) return;
  largestResults.push({ turn: call.turn, tool: cleanLine(call.name), target: cleanLine(targetOf(call.action)), size });
  largestResults.sort((first, second) => second.size - first.size).splice(KEEP.largestResults);
}

export function targetOf(action: ToolAction): string {
  if (action.type === 'command') return action.command;
  if (action.type === 'edit') return action.paths.join(', ');
  if (action.type === 'read') return action.path;
  return action.type === 'subagent' ? action.task : (action.target ?? '');
}
