import { asNumber, asObject, asString, type JsonObject } from '../../base/json';
import { redactedStart, redactJson } from '../../secrets/redact';
import { chatTodos } from '../copilot-chat/tools';
import type { Emit, ToolResult } from '../events';
import { todoChanges, type TodoChange } from './sql-todos';
import { remember, take, type OpenCall, type State } from './state';
import { actionOf, checklistTodos, exitOf, resultOf, resultText, runningShellOf } from './tools';

const QUESTION_LENGTH = 1000;
const SHELL_WATCHER = /^(?:read|write|stop)_(?:bash|powershell)$/;
const PLAN_FILE = /[\\/]session-state[\\/][^\\/]+[\\/]plan\.md$/;
const ANSWER = /^User (?:responded|selected|answered): ?/;

export function startCall(data: JsonObject, state: State, emit: Emit): void {
  const id = asString(data.toolCallId);
  const name = asString(data.toolName);
  if (!id || !name) return;
  const args = asObject(data.arguments);
  const action = actionOf(name, data.arguments);
  // Autopilot's closing summary is its last word, but an argument: sent before its call, it needs no canary.
  const summary = name === 'task_complete' && asString(args.summary);
  if (summary) emit({ kind: 'reply', text: summary });
  // The client reads a finished shell's output by itself, in the model's name.
  const uncounted = state.notified && SHELL_WATCHER.test(name) && !data.model && !data.turnId;
  emit({ kind: 'tool-start', id, name, action, ...(uncounted && { uncounted }) });

  const call: OpenCall = { id, type: action.type };
  const shell = asString(args.shellId) ?? asString(args.sessionId);
  if (shell && SHELL_WATCHER.test(name)) call.watches = { shell, stops: name.startsWith('stop') };
  if (action.type === 'subagent' && args.mode === 'background') call.inBackground = true;
  if (name === 'ask_user') {
    call.asksUser = true;
    call.question = redactedStart(asString(args.question) ?? asString(args.message) ?? '', QUESTION_LENGTH);
  }
  const todos = todosOf(name, args, state);
  if (todos.length > 0) call.todos = redactJson(todos);
  remember(state.calls, call);

  const path = asString(args.path) ?? '';
  const plan = PLAN_FILE.test(path.slice(-200)) ? asString(args.file_text) : undefined;
  if (plan) emit({ kind: 'plan', text: plan, path });
}

function todosOf(name: string, args: JsonObject, state: State): TodoChange[] {
  if (name === 'sql') return todoChanges(asString(args.query) ?? '', state.todoIds);
  const items = name === 'update_todo' ? checklistTodos(asString(args.todos) ?? '') : chatTodos(name, args);
  return items ? [{ items, merge: false }] : [];
}

export function endCall(data: JsonObject, state: State, emit: Emit): void {
  const call = take(state.calls, ({ id }) => id === data.toolCallId);
  if (!call) return;
  const result = resultOf(call.type, data);
  if (call.denied) result.outcome = 'denied';
  const succeeded = result.outcome === 'ok';
  const shell = call.type === 'command' && result.exitCode === undefined ? runningShellOf(data) : undefined;
  if (succeeded && (shell || call.inBackground)) {
    result.outcome = 'background';
    remember(state.background, { id: call.id, ...(shell && { shell }) });
  }
  emit({ kind: 'tool-end', id: call.id, ...result });
  if (!succeeded) return;

  if (call.watches)
    endShell(call.watches.shell, call.watches.stops ? { outcome: 'interrupted' } : exitOf(data), state, emit);
  if (call.asksUser && ANSWER.test(resultText(data))) {
    emit({ kind: 'user-words', via: 'answer', text: resultText(data).replace(ANSWER, ''), question: call.question });
  }
  for (const change of call.todos ?? []) applyTodos(change, state, emit);
}

function applyTodos({ items, merge }: TodoChange, state: State, emit: Emit): void {
  if (!merge) state.todoIds = [];
  for (const { id, status } of items) {
    if (id === undefined) continue;
    take(state.todoIds, (known) => known === id);
    if (status !== 'dropped') remember(state.todoIds, id);
  }
  if (!merge || items.length > 0) emit({ kind: 'todos', items, merge });
}

function endShell(shell: unknown, result: ToolResult | undefined, state: State, emit: Emit): void {
  const call = result && take(state.background, (running) => running.shell !== undefined && running.shell === shell);
  if (call) emit({ kind: 'tool-end', id: call.id, ...result });
}

export function readNotification(data: JsonObject, state: State, emit: Emit): void {
  const { type, shellId, exitCode: code } = asObject(data.kind);
  if (type !== 'shell_completed' && type !== 'shell_detached_completed') return;
  state.notified = true;
  const exitCode = asNumber(code);
  endShell(shellId, { outcome: exitCode ? 'failed' : 'ok', exitCode }, state, emit);
}

export function endSubagent(data: JsonObject, outcome: 'ok' | 'failed', state: State, emit: Emit): void {
  // A quick subagent ends before the call that started it returns.
  delete state.calls.find(({ id }) => id === data.toolCallId)?.inBackground;
  const call = take(state.background, ({ id }) => id === data.toolCallId);
  if (call) emit({ kind: 'tool-end', id: call.id, outcome });
}

export function askPermission(data: JsonObject, state: State): void {
  const request = asObject(data.permissionRequest);
  const call = state.calls.find(({ id }) => id === request.toolCallId);
  const subject = asString(request.fullCommandText) ?? asString(request.fileName) ?? asString(request.intention);
  if (call && subject) call.question = redactedStart(subject, QUESTION_LENGTH);
}

export function answerPermission(data: JsonObject, state: State, emit: Emit): void {
  const { kind, feedback } = asObject(data.result);
  if (!asString(kind)?.startsWith('denied')) return;
  const call = state.calls.find(({ id }) => id === data.toolCallId);
  if (call) call.denied = true;
  const text = kind === 'denied-interactively-by-user' && asString(feedback)?.trim();
  if (text) emit({ kind: 'user-words', via: 'rejection', text, question: call?.question });
}
