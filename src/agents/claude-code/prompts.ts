// Tells what the user typed from what Claude Code writes in the user's name.
import { asArray, asObject, asString, type JsonObject } from '../../base/json';
import { fingerprint, plainText } from '../../base/text';
import { endTurn, objectsIn, planPrompt, tagged, textOf, textsOf, withoutWrappers } from '../parsing';
import type { State } from './parser';
import { readNotification, readResult } from './tools';

/** Context that the client puts in front of what the user typed. */
const WRAPPER = /^<(ide_\w+|system-reminder|browser_instruction|user-prompt-submit-hook|session-start-hook)>/;
const LOCAL_COMMAND = /^<(?:command-name|local-command-stdout|bash-input|user-memory-input)>/;
const NOTIFICATION = /^<(?:task|agent|bash)-notification>/;
const CLIENT_TEXT =
  /^(?:<(?:local-command-\w+|bash-std(?:out|err)|teammate-message|tick|channel|cross-session-message)[ >]|Caveat: The messages below|Stop hook feedback:|Unknown (?:slash command|skill): |\{"task_id":)/;
const PLAN_PROMPT = 'Implement the following plan:';
const PLAN_TRAILER = '\nIf you need specific details from before exiting plan mode';
const PLAN_FEEDBACK = 'User feedback on this plan:';
/** The oldest client seen to record a queued message's text at its delivery. */
const DELIVERY_VERSION = /^(?:2\.1\.(?:21[89]|2[2-9]\d|[3-9]\d\d|\d{4})|2\.(?:[2-9]|\d\d)|[3-9]\.)/;
const SUMMARY = 'This session is being continued from a previous conversation';

export function readUser(state: State, record: JsonObject): void {
  const { content } = asObject(record.message);
  const results = resultsIn(content);
  for (const block of results) readResult(state, block, results.length === 1 ? record.toolUseResult : undefined);
  const text = typedText(content);
  if (text.startsWith('[Request interrupted by user')) return endTurn(state, 'interrupted');
  if (NOTIFICATION.test(text)) return readNotification(state, text);
  if (record.isCompactSummary === true || text.startsWith(SUMMARY)) {
    return state.emit({ kind: 'summary', text: textOf(content) });
  }
  if (text === '' || record.isMeta === true || !isHuman(record)) return;
  if (results.length > 0) return readMidTurn(state, text);
  if (LOCAL_COMMAND.test(text)) return readLocalCommand(state, text);
  if (CLIENT_TEXT.test(text)) return;
  if (text.startsWith('<command-message>')) return startTurn(state, record, commandLine(text));
  if (text.startsWith(PLAN_PROMPT)) return readPlanPrompt(state, record, text);
  startTurn(state, record, text);
}

const resultsIn = (content: unknown): JsonObject[] => objectsIn(content).filter(({ type }) => type === 'tool_result');

function typedText(content: unknown): string {
  const text = textsOf(content)
    .map((block) => withoutWrappers(block, WRAPPER))
    .filter(Boolean)
    .join('\n');
  return text === '' && asArray(content).some((block) => asObject(block).type === 'image') ? '[Image]' : text;
}

function isHuman(record: JsonObject): boolean {
  return record.promptSource !== 'system' && (asObject(record.origin).kind ?? 'human') === 'human';
}

function commandLine(text: string): string {
  const name = tagged(text, 'command-name') ?? tagged(text, 'command-message') ?? '';
  return `/${name.replace(/^\//, '')} ${tagged(text, 'command-args') ?? ''}`.trim();
}

function startTurn(state: State, record: JsonObject, text: string): void {
  const { marks, promptParents, emit } = state;
  // A rewind has no record of its own: the new prompt follows the same record as the one taken back.
  // A first prompt follows nothing, and only a terminal's typed prompts are known to be chained without a gap.
  const root = record.promptSource === 'typed' && record.parentUuid === null ? `root:${uuidKey(marks.sessionId)}` : '';
  const parent = uuidKey(record.parentUuid) || root;
  const keepTurns = parent === '' ? undefined : promptParents.get(parent);
  if (keepTurns !== undefined) {
    for (const [key, turns] of promptParents) if (turns > keepTurns) promptParents.delete(key);
    Object.assign(marks, { turns: keepTurns, tokens: 0, model: '' });
    emit({ kind: 'rewind', keepTurns });
  }
  promptParents.set(parent, marks.turns++);
  state.seenPrompts.set(uuidKey(record.uuid), 1);
  state.queued.clear();
  marks.lastMover = '';
  marks.working = true;
  marks.recordsDelivery = DELIVERY_VERSION.test(asString(record.version) ?? '');
  emit({ kind: 'prompt', text });
}

/** Approving a plan with a cleared context makes the client write this prompt. Only the feedback is the user's. */
function readPlanPrompt(state: State, record: JsonObject, text: string): void {
  const trailer = text.lastIndexOf(PLAN_TRAILER);
  const plan = asString(record.planContent) ?? (trailer === -1 ? undefined : text.slice(PLAN_PROMPT.length, trailer));
  if (plan === undefined) return startTurn(state, record, text);
  const feedback = text.slice(Math.max(trailer, plan.length)).split(PLAN_FEEDBACK)[1] ?? '';
  startTurn(state, record, `${planPrompt(plan)}\n\n${feedback.trim()}`.trim());
  state.emit({ kind: 'plan', text: plan.trim() });
}

/** A command that the client runs by itself, or its output. It starts no turn. */
export function readLocalCommand({ marks, emit }: State, text: string): void {
  const output = plainText(tagged(text, 'local-command-stdout') ?? '');
  if (output.startsWith('Set model to ')) {
    // The output has only a display name; the next reply has the id.
    marks.modelChosen = !output.startsWith('Set model to Default');
    marks.wideModel = /\[1m\]|1M context/i.test(output) ? 'next' : '';
  }
  if (text.startsWith('<local-command')) return;
  const shell = tagged(text, 'bash-input');
  if (shell) marks.lastMover = 'shell';
  if (tagged(text, 'command-name') === '/cd') marks.lastMover = 'user';
  const memory = tagged(text, 'user-memory-input');
  const words = shell ? `!${shell}` : (memory ?? (tagged(text, 'command-args') && commandLine(text)));
  if (words) emit({ kind: 'user-words', via: 'command', text: words });
  if (/^\/(?:exit|quit)$/.test(tagged(text, 'command-name') ?? '')) {
    marks.working = false;
    emit({ kind: 'closed' });
  }
}

/** Old clients record a mid-turn message's text only when it is queued, before its fate is known. */
export function readQueueOperation(state: State, record: JsonObject): void {
  const text = typedText(record.content);
  if (NOTIFICATION.test(text)) return readNotification(state, text);
  const { working, recordsDelivery } = state.marks;
  const isOnlyTrace = record.operation === 'enqueue' && working && !recordsDelivery;
  if (isOnlyTrace && !/^\/[\w:-]+(?:\s|$)/.test(text) && readMidTurnText(state, text)) {
    state.queued.set(fingerprint(text), 1);
  }
}

export function readQueued(state: State, attachment: JsonObject): void {
  const text = typedText(attachment.prompt);
  if (NOTIFICATION.test(text)) return readNotification(state, text);
  const isPrompt = (attachment.commandMode ?? 'prompt') === 'prompt' && attachment.isMeta !== true;
  if (isPrompt && isHuman(attachment)) readMidTurn(state, text);
}

function readMidTurn(state: State, text: string): void {
  if (!state.queued.delete(fingerprint(text))) readMidTurnText(state, text);
}

function readMidTurnText(state: State, text: string): boolean {
  if (text === '' || CLIENT_TEXT.test(text)) return false;
  state.emit({ kind: 'user-words', via: 'mid-turn', text });
  return true;
}

/** Enough of a uuid to tell it from its neighbours. */
export function uuidKey(uuid: unknown): string {
  return typeof uuid === 'string' ? uuid.slice(-12) : '';
}

/** A `user` record that holds no tool's result. */
export function isUsersOwn({ type, message }: JsonObject): boolean {
  return type === 'user' && resultsIn(asObject(message).content).length === 0;
}
