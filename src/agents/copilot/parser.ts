// Turns Copilot's records into events. README.md lists the format's quirks.
import { asArray, asNumber, asObject, asString, isObject, type JsonObject } from '../../base/json';
import { fingerprint } from '../../base/text';
import { parseTime } from '../../base/time';
import type { Emit, Failure } from '../events';
import type { Parser, Unread } from '../files/parser';
import { tagged, withoutWrappers, withSaved } from '../parsing';
import { CALL_HANDLERS, FIRST_STATE, type Handler, type State } from './tools';

const INJECTED = /^<(?:system_notification|system_reminder|reminder|skill-context)\b/;
const AROUND =
  /^<(current_datetime|system_reminder|reminder|sql_tables|tagged_files|ide_selection|attachments|tools_changed_notice)>/;
const STOP_HOOK = /^(?:agentStop|Stop)$/;
const TYPE = /^\{"type":"([\w.]+)"/;
const UNREAD = new Map<string | undefined, Unread>([
  ['tool.execution_complete', { after: '"result":{', openings: /"detailedContent":"|"toolTelemetry":\{/g }],
  ['assistant.message', { openings: /"(?:arguments|reasoningText|reasoningOpaque|encryptedContent)":["{]/g }],
  ['user.message', { openings: /"transformedContent":"/g }],
]);
const EVENT_TYPE = /^(?:session|user|assistant|tool)\.[a-z_]+$/;

const HANDLERS = new Map<string, Handler>([
  ['session.start', readSessionFacts],
  ['session.resume', readSessionFacts],
  ['session.context_changed', (context, state, emit) => readSessionFacts({ context }, state, emit)],
  ['session.title_changed', (data, _state, emit) => emit({ kind: 'meta', title: asString(data.title) })],
  ['session.model_change', readModelChange],
  ['session.usage_record', readUsage],
  ['session.compaction_start', readLimit],
  ['session.truncation', readLimit],
  ['session.compaction_complete', readCompaction],
  ['session.task_complete', (_data, state) => void (state.answered = true)],
  ['session.error', (data, state, emit) => stopTurn('failed', failureOf(data), state, emit)],
  ['session.shutdown', readShutdown],
  ['abort', (_data, state, emit) => stopTurn('interrupted', {}, state, emit)],
  ['user.message', readUserMessage],
  ['assistant.message', readReply],
  ['assistant.turn_start', (_data, state) => void (state.notified = false)],
  ['assistant.turn_end', readStepEnd],
  ['tool.user_requested', readUserCommand],
  ['hook.end', readHookEnd],
  ...CALL_HANDLERS,
]);

export const PARSER: Parser = {
  recognises: (head) =>
    head.some(({ type, data }) => typeof type === 'string' && EVENT_TYPE.test(type) && isObject(data)),
  open(emit, saved) {
    const state = structuredClone(withSaved(FIRST_STATE, saved));
    return {
      read(record) {
        const type = asString(record.type) ?? '';
        const data = asObject(record.data);
        if ((record.agentId || data.parentToolCallId) && !type.startsWith('subagent.')) return;
        let at: number | undefined;
        HANDLERS.get(type)?.(data, state, (event) => {
          event.at = at ??= parseTime(record.timestamp);
          emit(event);
        });
      },
      save: () => structuredClone(state),
    };
  },
  canSkip(head) {
    const type = TYPE.exec(head)?.[1];
    if (type !== 'hook.end') return type !== undefined && !HANDLERS.has(type);
    const hook = /^[^{]*\{[^{]*\{[^{]*"hookType":"(\w+)"/.exec(head)?.[1];
    return hook !== undefined && !STOP_HOOK.test(hook);
  },
  tail: (_first, last) => last,
  unread: (head) => UNREAD.get(TYPE.exec(head)?.[1]),
};

function readSessionFacts(data: JsonObject, state: State, emit: Emit): void {
  const { cwd, branch } = asObject(data.context);
  emit({ kind: 'meta', sessionId: asString(data.sessionId), cwd: asString(cwd), branch: asString(branch) });
  const model = asString(data.selectedModel);
  // The client leaves this out unless a flag, a setting or the picker named a model.
  if (model) noteModel(model, state, emit, model !== 'auto' && model !== state.model);
}

function noteModel(model: unknown, state: State, emit: Emit, chosen = false): void {
  const isNews = chosen || (model !== '' && model !== state.model);
  if (typeof model !== 'string' || !isNews) return;
  state.model = model;
  emit({ kind: 'model', model, ...(chosen && { chosen }) });
}

function readModelChange({ newModel, previousModel, source }: JsonObject, state: State, emit: Emit): void {
  // The client also announces its default at start-up, which is nobody's choice.
  const automatic = /^(?:startup|agent|auto)/.test(asString(source) ?? '');
  noteModel(newModel, state, emit, !automatic && Boolean(previousModel) && previousModel !== newModel);
}

function readUsage(data: JsonObject, state: State, emit: Emit): void {
  const usage = asObject(data.usage);
  const tokens = asNumber(usage.inputTokens);
  if (usage.interactionType !== 'conversation-agent' || !tokens) return;
  noteModel(usage.model, state, emit);
  emit({ kind: 'usage', tokens, limit: asNumber(usage.maxPromptTokens) || undefined });
}

function readLimit(data: JsonObject, _state: State, emit: Emit): void {
  const limit = asNumber(data.tokenLimit);
  if (limit) emit({ kind: 'usage', limit });
}

function readCompaction({ success, trigger, summaryContent }: JsonObject, _state: State, emit: Emit): void {
  if (success === false) return;
  emit({ kind: 'compaction', trigger: trigger === 'manual' ? 'manual' : trigger ? 'auto' : undefined });
  if (typeof summaryContent === 'string' && summaryContent) emit({ kind: 'summary', text: summaryContent });
}

/** Some clients record the prompt as it was sent, with their clock and reminders around it. */
function typedText(content: string): string {
  const text = withoutWrappers(content, AROUND);
  return (/^<(?:context|userRequest)>/.test(text) ? tagged(text, 'userRequest') : undefined) ?? text;
}

function readUserMessage(data: JsonObject, state: State, emit: Emit): void {
  const text = typedText(asString(data.content) ?? '');
  const fromHook = state.hookReason !== '' && state.hookReason === fingerprint(text);
  if (fromHook) state.hookReason = '';
  const injected = (data.source && data.source !== 'user') || data.isAutopilotContinuation || INJECTED.test(text);
  if (fromHook || injected) return;
  if (!text && asArray(data.attachments).length === 0) return;
  state.answered = false;
  emit(data.delivery === 'steering' ? { kind: 'user-words', via: 'mid-turn', text } : { kind: 'prompt', text });
}

function readUserCommand(data: JsonObject, _state: State, emit: Emit): void {
  const command = asString(asObject(data.arguments).command);
  if (command) emit({ kind: 'user-words', via: 'command', text: `!${command}` });
}

function readHookEnd(data: JsonObject, state: State): void {
  const reason = asString(asObject(data.output).reason);
  if (reason && STOP_HOOK.test(asString(data.hookType) ?? '')) state.hookReason = fingerprint(reason.trim());
}

function readReply(data: JsonObject, state: State, emit: Emit): void {
  noteModel(data.model, state, emit);
  const text = asString(data.content)?.trim();
  if (text) emit({ kind: 'reply', text });
  state.answered = asArray(data.toolRequests).length === 0;
}

// Copilot's "turn" is one model call.
function readStepEnd(_data: JsonObject, state: State, emit: Emit): void {
  if (state.answered) emit({ kind: 'turn-end', outcome: 'done' });
  state.answered = false;
}

function stopTurn(outcome: 'failed' | 'interrupted', failure: Failure, state: State, emit: Emit): void {
  state.answered = false;
  if (outcome === 'interrupted') {
    for (const { id } of state.calls.splice(0)) emit({ kind: 'tool-end', id, outcome });
  }
  emit({ kind: 'turn-end', outcome, ...failure });
}

/** `errorType: "rate_limit"` alone says nothing: a passing 429 has it too. */
function failureOf({ message, errorType, errorCode, statusCode }: JsonObject): Failure {
  const isLimit =
    errorType === 'quota' || statusCode === 402 || /^user_(?:weekly|global)_rate/.test(asString(errorCode) ?? '');
  return { error: asString(message), ...(isLimit && { isLimit }) };
}

function readShutdown(data: JsonObject, state: State, emit: Emit): void {
  if (data.shutdownType === 'error') stopTurn('failed', { error: asString(data.errorReason) }, state, emit);
  else emit({ kind: 'closed' });
}
