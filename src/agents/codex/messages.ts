// Codex's prompts, replies, reviews and rollbacks.
import { asObject, asString, type JsonObject } from '../../base/json';
import { fingerprint } from '../../base/text';
import { endTurn, planPrompt, tagged, textOf, textsOf, withoutWrappers } from '../parsing';
import type { State } from './parser';

const INJECTED =
  /^<(environment_context|user_instructions|user_action|user_shell_command|turn_aborted|hook_prompt|skill|subagent_notification|codex_internal_context|goal_context|recommended_plugins|in-app-browser-context|heartbeat)[ >]/;
const REQUEST_HEADING = /^## My request(?: for \w+)?:/m;
const PLAN_PROMPT = 'PLEASE IMPLEMENT THIS PLAN:';

/** What the user typed, without the context that the IDE or the client puts before it. */
function typedText(message: string): string {
  const text = withoutWrappers(message, INJECTED);
  if (text.startsWith('# AGENTS.md instructions')) return '';
  const heading = text.startsWith('#') ? REQUEST_HEADING.exec(text) : null;
  if (!heading) return text;
  // With no request, the context is the message: the user's comments on a diff, for instance.
  return text.slice(heading.index + heading[0].length).trim() || text.slice(0, heading.index).trim();
}

export function readPrompt(state: State, content: unknown, hasAttachment: boolean): void {
  // A review's instructions are the client's, and are recorded twice.
  if (state.marks.reviewing) return;
  const message = textOf(content);
  const text = message.trim() === '' && hasAttachment ? '[Image]' : typedText(message);
  if (!text.startsWith(PLAN_PROMPT)) return text === '' ? undefined : startTurn(state, text);
  const plan = text.slice(PLAN_PROMPT.length).trim();
  startTurn(state, planPrompt(plan));
  state.emit({ kind: 'plan', text: plan });
}

function startTurn(state: State, text: string, aside = false): void {
  // A prompt that steers a running turn cuts it short: its last remark is no final reply.
  if (state.marks.hasTurnEvents) endTurn(state, 'interrupted');
  state.marks.working = true;
  state.marks.turns++;
  state.emit({ kind: 'prompt', text, ...(aside && { aside }) });
}

/** `/review` runs in a thread of its own, whose answer is copied here. */
export function startReview(state: State, review: JsonObject): void {
  if (state.marks.reviewing) return;
  const subject = asString(asObject(review.target).instructions ?? review.user_facing_hint) ?? '';
  startTurn(state, `/review ${subject}`.trim(), true);
  state.marks.reviewing = true;
}

export function readReply({ marks, emit }: State, content: unknown, phase?: unknown): void {
  const text = textOf(content).trim();
  if (text === '' || marks.reviewing) return;
  marks.working = true;
  emit({ kind: 'reply', text, ...(phase === 'commentary' && { isInterim: true }) });
  const plan = tagged(text, 'proposed_plan');
  if (plan) emit({ kind: 'plan', text: plan });
}

/** The oldest format has no events, and names the folder only in the text that it injects. */
export function readBareMessage(state: State, message: JsonObject): void {
  if (message.role === 'assistant') return readReply(state, message.content);
  if (message.role !== 'user') return;
  const [first = ''] = textsOf(message.content);
  if (state.marks.folder === '' && first.startsWith('<environment_context>')) {
    readFolder(state, tagged(first, 'cwd') ?? /^Current working directory: (.+)/m.exec(first)?.[1]);
  }
  readPrompt(state, message.content, false);
}

/** A thread that is resumed in another folder goes on there. */
export function readFolder({ marks, emit }: State, cwd: string | undefined): void {
  if (!cwd || fingerprint(cwd) === marks.folder) return;
  marks.folder = fingerprint(cwd);
  emit({ kind: 'meta', cwd });
}

export function readRollback({ marks, emit }: State, turns: number): void {
  if (turns < 1) return;
  marks.turns = Math.max(0, marks.turns - Math.floor(turns));
  marks.working = false;
  emit({ kind: 'rewind', keepTurns: marks.turns });
}

export function readGoal({ marks, emit }: State, objective: string | undefined): void {
  if (!objective || fingerprint(objective) === marks.goal) return;
  marks.goal = fingerprint(objective);
  emit({ kind: 'user-words', via: 'command', text: `/goal ${objective}` });
}
