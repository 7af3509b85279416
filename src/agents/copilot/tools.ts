// Copilot's calls, their results, permissions and background shells.
import { asArray, asNumber, asObject, asString, type JsonObject } from '../../base/json';
import { redactedStart, redactJson } from '../../secrets/redact';
import { chatAction, chatTodos } from '../copilot-chat/tools';
import type { Emit, Todo, ToolAction, ToolResult } from '../events';
import { todoChanges, type TodoChange } from './sql-todos';

const LONGEST_LIST = 200;
const QUESTION_LENGTH = 1000;
const SHELL_WATCHER = /^(?:read|write|stop)_(?:bash|powershell)$/;
const PLAN_FILE = /[\\/]session-state[\\/][^\\/]+[\\/]plan\.md$/;
const ANSWER = /^User (?:responded|selected|answered): ?/;
const TEXT_NOT_FOUND = /no match(?:es)? found|failed to find expected lines|failed to find context/i;
const EXITED = /<(?:shellId: \S+ completed|exited|command with id: \S+ exited) with exit code (-?\d+)>$/;
const RUNNING =
  /<command (?:with (?:shellId|sessionId|id): ([\w.-]+) is still running|started in [a-z ]*background with \w+: ([\w.-]+))/;
const TRAILER_LENGTH = 500;

/** What the parser carries from one record to the next. It is cached, so its few texts are redacted. */
export const FIRST_STATE = {
  model: '',
  /** The latest message asked for no tool, so the end of its step ends the turn. */
  answered: false,
  /** The fingerprint of a stop hook's reason, which comes back as if the user had typed it. */
  hookReason: '',
  /** A notification came, and the model has not been called since. */
  notified: false,
  calls: [] as OpenCall[],
  /** Calls that returned while their command or subagent goes on. */
  background: [] as { id: string; shell?: string }[],
  todoIds: [] as string[],
};

export type State = typeof FIRST_STATE;
export type Handler = (data: JsonObject, state: State, emit: Emit) => void;

export interface OpenCall {
  id: string;
  type: ToolAction['type'];
  /** The shell that this call reads or stops. */
  watches?: { shell: string; stops: boolean };
  inBackground?: boolean;
  /** What the user was asked, by a question or for permission. */
  question?: string;
  asksUser?: boolean;
  denied?: boolean;
  /** Applied only if the call succeeds. */
  todos?: TodoChange[];
}

export const CALL_HANDLERS: [string, Handler][] = [
  ['tool.execution_start', startCall],
  ['tool.execution_complete', endCall],
  ['permission.requested', askPermission],
  ['permission.completed', answerPermission],
  ['system.notification', readNotification],
  ['subagent.completed', endSubagent],
  ['subagent.failed', failSubagent],
];

function remember<Item>(list: Item[], item: Item): void {
  if (list.push(item) > LONGEST_LIST) list.shift();
}

function take<Item>(list: Item[], matches: (item: Item) => boolean): Item | undefined {
  const index = list.findLastIndex(matches);
  return index === -1 ? undefined : list.splice(index, 1)[0];
}

function startCall(data: JsonObject, state: State, emit: Emit): void {
  const id = asString(data.toolCallId);
  const name = asString(data.toolName);
  if (!id || !name) return;
  const args = asObject(data.arguments);
  const action = actionOf(name, data.arguments);
  // Autopilot's closing summary is its last word, but an argument: sent before its call, it needs no canary.
  const summary = name === 'task_complete' && asString(args.summary);
  if (summary) emit({ kind: 'reply', text: summary, isClosing: true });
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

function endCall(data: JsonObject, state: State, emit: Emit): void {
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

function readNotification(data: JsonObject, state: State, emit: Emit): void {
  const { type, shellId, exitCode: code } = asObject(data.kind);
  if (type !== 'shell_completed' && type !== 'shell_detached_completed') return;
  state.notified = true;
  const exitCode = asNumber(code);
  endShell(shellId, { outcome: exitCode ? 'failed' : 'ok', exitCode }, state, emit);
}

function failSubagent(data: JsonObject, state: State, emit: Emit): void {
  endSubagent(data, state, emit, 'failed');
}

function endSubagent(data: JsonObject, state: State, emit: Emit, outcome: 'ok' | 'failed' = 'ok'): void {
  // A quick subagent ends before the call that started it returns.
  delete state.calls.find(({ id }) => id === data.toolCallId)?.inBackground;
  const call = take(state.background, ({ id }) => id === data.toolCallId);
  if (call) emit({ kind: 'tool-end', id: call.id, outcome });
}

function askPermission(data: JsonObject, state: State): void {
  const request = asObject(data.permissionRequest);
  const call = state.calls.find(({ id }) => id === request.toolCallId);
  const subject = asString(request.fullCommandText) ?? asString(request.fileName) ?? asString(request.intention);
  if (call && subject) call.question = redactedStart(subject, QUESTION_LENGTH);
}

function answerPermission(data: JsonObject, state: State, emit: Emit): void {
  const { kind, feedback } = asObject(data.result);
  if (!asString(kind)?.startsWith('denied')) return;
  const call = state.calls.find(({ id }) => id === data.toolCallId);
  if (call) call.denied = true;
  const text = kind === 'denied-interactively-by-user' && asString(feedback)?.trim();
  if (text) emit({ kind: 'user-words', via: 'rejection', text, question: call?.question });
}

function actionOf(name: string, input: unknown): ToolAction {
  const args = asObject(input);
  const path = asString(args.path);
  const tool = name === 'str_replace_editor' ? asString(args.command) : name;
  switch (tool) {
    case 'bash':
    case 'powershell':
    case 'local_shell':
      return { type: 'command', command: asString(args.command) ?? '' };
    case 'create':
      return { type: 'edit', paths: path ? [path] : [], change: 'create' };
    case 'edit':
    case 'str_replace':
    case 'insert':
      return { type: 'edit', paths: path ? [path] : [], change: 'update' };
    case 'view':
      return path ? { type: 'read', path } : { type: 'other' };
    case 'task':
      return { type: 'subagent', task: asString(args.description) ?? asString(args.prompt) ?? '' };
    default:
      // Copilot Chat's own transcript uses this envelope with its own tools.
      return chatAction(name, typeof input === 'string' ? { input } : args);
  }
}

function resultText(completion: JsonObject): string {
  const { result, error } = completion;
  return asString(asObject(result).content) ?? asString(asObject(error).message) ?? asString(error) ?? '';
}

function resultOf(type: ToolAction['type'], completion: JsonObject): ToolResult {
  const text = resultText(completion);
  const size = text.length;
  if (completion.success === false) {
    const code = asObject(completion.error).code;
    if (code === 'denied' || code === 'rejected') return { outcome: 'denied', output: text, size };
    const missed = type === 'edit' && TEXT_NOT_FOUND.test(text.slice(0, 500));
    return { outcome: 'failed', output: text, size, ...(missed && { textNotFound: true }) };
  }
  if (type === 'command') return { ...(exitOf(completion) ?? { outcome: 'ok', output: text }), size };
  if (type === 'subagent') return { outcome: 'ok', output: text, size };
  const paths = asArray(completion.fileEdits).flatMap((edit) => asString(asObject(edit).path) ?? []);
  return { outcome: 'ok', size, ...(type === 'edit' && paths.length > 0 && { paths }) };
}

/** A shell's end. `success` only says that the tool worked, so the exit code decides. */
function exitOf(completion: JsonObject): ToolResult | undefined {
  const text = resultText(completion).trimEnd();
  const trailer = EXITED.exec(text.slice(-TRAILER_LENGTH));
  const exitCode = asNumber(asObject(completion.shellExecution).exitCode) ?? (trailer ? Number(trailer[1]) : undefined);
  if (exitCode === undefined) return undefined;
  const output = text.slice(0, text.length - (trailer?.[0].length ?? 0)).trimEnd();
  return { outcome: exitCode === 0 ? 'ok' : 'failed', exitCode, output };
}

/** The shell in which a command goes on after its call returned. */
function runningShellOf(completion: JsonObject): string | undefined {
  const match = RUNNING.exec(resultText(completion).slice(-TRAILER_LENGTH));
  return match?.[1] ?? match?.[2];
}

/** The Markdown checklist of `update_todo`, which preceded the SQL table. */
function checklistTodos(markdown: string): Todo[] {
  return markdown.split('\n').flatMap((line, index): Todo[] => {
    const [box, mark] = /^[-*] \[([ xX])\] /.exec(line.trimStart()) ?? [];
    if (!box) return [];
    return [{ id: String(index), text: line.trim().slice(box.length), status: mark === ' ' ? 'pending' : 'done' }];
  });
}
