// Claude Code's calls, their results and its background tasks.
import { asNumber, asObject, asString, type JsonObject } from '../../base/json';
import { oneLine } from '../../base/text';
import { redactedStart } from '../../secrets/redact';
import { toolEnd, type Emit, type Todo, type ToolAction, type ToolResult } from '../events';
import { objectsIn, tagged, textOf, withSaved } from '../parsing';
import type { OpenCall, State } from './parser';

export const SHELL_TOOLS = ['Bash', 'PowerShell'];
const TOOLS: [ToolAction['type'], string[]][] = [
  ['command', SHELL_TOOLS],
  ['edit', ['Edit', 'MultiEdit', 'NotebookEdit', 'Write']],
  ['read', ['Read', 'NotebookRead']],
  ['subagent', ['Agent', 'Task']],
];
const TOOL_KINDS = new Map(TOOLS.flatMap(([kind, names]) => names.map((name) => [name, kind])));
const TODO_STATUSES = new Map<unknown, Todo['status']>([
  ['pending', 'pending'],
  ['in_progress', 'in-progress'],
  ['completed', 'done'],
  ['deleted', 'dropped'],
]);
const REJECTED = /^The user doesn't want to (?:proceed|take this action)/;
const DENIED =
  /^(?:Permission (?:to use|for this)|Claude requested permissions|This (?:Bash )?command (?:requires approval|contains)|PreToolUse:|Hook PreToolUse|Sibling tool call errored|Cancelled: parallel|Blocked:|InputValidationError)/;
const INTERRUPTED = /^(?:Exit code \d+\n)?\[(?:Request|Tool call) interrupted|^Interrupted by user/;
const FEEDBACK = /(?:the user said|following reason for the rejection):\s/;
const FEEDBACK_NOTE = /\n\n(?:Note: The user's next message|<system-reminder>)/;
const EARLY_OUTPUT_LIMIT = 1000;
const NO_ENDING = { text: '', size: 0, failed: false, background: false, interrupted: false };
const OUTCOMES = new Map<unknown, ToolResult['outcome']>([
  ['completed', 'ok'],
  ['failed', 'failed'],
  ['killed', 'interrupted'],
  ['stopped', 'interrupted'],
]);

export function shortTarget(target: string): string {
  return oneLine(redactedStart(target, 120));
}

export function readCall(state: State, block: JsonObject): void {
  const id = asString(block.id);
  const name = asString(block.name);
  if (!id || !name || state.calls.has(id)) return;
  const input = asObject(block.input);
  const target = targetOf(input);
  state.marks.working = true;
  const action = actionOf(name, target);
  if (action.type === 'command') state.marks.lastMover = /\b(?:cd|pushd) /.test(target) ? 'shell' : '';
  if (action.type === 'command' && state.marks.folder !== state.marks.home) action.folder = state.cwd;
  state.emit({ kind: 'tool-start', id, name, action });
  readPlanningCall(state, name, input);
  const early = state.earlyResults.take(id);
  if (early) state.emit(toolEnd(id, resultOf(name, withSaved(NO_ENDING, early), false)));
  else state.calls.set(id, { name, target });
}

function targetOf(input: JsonObject): string {
  const path = input.file_path ?? input.notebook_path;
  const other = input.pattern ?? input.url ?? input.query ?? input.skill ?? input.subject ?? input.description;
  return asString(input.command ?? path ?? other ?? input.prompt ?? input.path ?? input.relative_path) ?? '';
}

function actionOf(name: string, target: string): ToolAction {
  if (target === '') return { type: 'other' };
  switch (TOOL_KINDS.get(name)) {
    case 'command':
      return { type: 'command', command: target, ...(name === 'PowerShell' && { shell: 'powershell' }) };
    case 'edit':
      return { type: 'edit', paths: [target] };
    case 'read':
      return { type: 'read', path: target };
    case 'subagent':
      return { type: 'subagent', task: target };
    default:
      return { type: 'other', target };
  }
}

function readPlanningCall({ emit }: State, name: string, input: JsonObject): void {
  if (name === 'TodoWrite' && Array.isArray(input.todos)) {
    const items = objectsIn(input.todos).map((todo, index) => todoOf(String(index + 1), todo.content, todo.status));
    emit({ kind: 'todos', items });
  } else if (name === 'TaskUpdate' && (typeof input.taskId === 'string' || typeof input.taskId === 'number')) {
    emit({ kind: 'todos', merge: true, items: [todoOf(String(input.taskId), input.subject, input.status)] });
  } else if (name === 'ExitPlanMode') readPlan(emit, input.plan, input.planFilePath);
}

function readPlan(emit: Emit, text: unknown, path: unknown): void {
  if (typeof text === 'string' && text !== '') emit({ kind: 'plan', text, path: asString(path) || undefined });
}

function todoOf(id: string, text: unknown, state: unknown): Partial<Todo> {
  const status = TODO_STATUSES.get(state);
  return { id, ...(typeof text === 'string' && { text }), ...(status && { status }) };
}

/** `details` is the record's `toolUseResult`: an object, a string after an error, or missing. */
export function readResult(state: State, block: JsonObject, details: unknown): void {
  const id = asString(block.tool_use_id);
  if (!id) return;
  const text = textOf(block.content);
  const facts = asObject(details);
  const failed = block.is_error === true;
  const call = state.calls.take(id);
  const task = failed ? undefined : backgroundTask(text, facts, call);
  if (task) state.background.set(task, id);
  const ending = { text, size: text.length, failed, background: !!task, interrupted: facts.interrupted === true };
  const isExplained = 'exitMeaning' in facts || 'returnCodeInterpretation' in facts;
  if (call) state.emit(toolEnd(id, resultOf(call.name, ending, isExplained)));
  else state.earlyResults.set(id, { ...ending, text: redactedStart(text, EARLY_OUTPUT_LIMIT) });
  if (failed) return readRejection(state, text, call);
  readAnswers(state, text, facts, call);
  readPlanningResult(state, text, facts, call);
  readTaskReport(state, facts, call?.name);
}

function backgroundTask(text: string, facts: JsonObject, call: OpenCall | undefined): string | undefined {
  if (facts.status === 'async_launched' || facts.isAsync === true) return asString(facts.agentId);
  const stated = call?.name === 'Bash' ? /^Command running in background with ID: (\w+)/.exec(text)?.[1] : undefined;
  return asString(facts.backgroundTaskId) ?? stated;
}

/** `excused`: the client took an exit code other than 0 for success, as with a `grep` that finds nothing. */
function resultOf(name: string, ending: typeof NO_ENDING, excused: boolean): ToolResult {
  const { text, size } = ending;
  const kind = TOOL_KINDS.get(name);
  if (ending.failed) return { ...failureOf(text, kind === 'command'), size };
  if (ending.background) return { outcome: 'background', size };
  if (ending.interrupted) return { outcome: 'interrupted', output: text, size };
  if (kind === 'command' && !excused) return { outcome: 'ok', exitCode: 0, output: text, size };
  return kind === 'command' || kind === 'subagent' ? { outcome: 'ok', output: text, size } : { outcome: 'ok', size };
}

function failureOf(text: string, isCommand: boolean): ToolResult {
  const output = (text.startsWith('<tool_use_error>') ? tagged(text, 'tool_use_error') : undefined) ?? text;
  if (REJECTED.test(output)) return { outcome: 'denied', output: 'Rejected by the user' };
  if (INTERRUPTED.test(output)) return { outcome: 'interrupted' };
  if (DENIED.test(output)) return { outcome: 'denied', output };
  const exit = isCommand ? /^(?:Error: )?Exit code (-?\d{1,10})\n?/.exec(output) : null;
  if (exit) return { outcome: 'failed', exitCode: Number(exit[1]), output: output.slice(exit[0].length) };
  const textNotFound = !isCommand && /^(?:Error: )?String (?:to replace )?not found in file/.test(output);
  return { outcome: 'failed', output, ...(textNotFound && { textNotFound }) };
}

function readRejection({ emit }: State, text: string, call: OpenCall | undefined): void {
  const marker = REJECTED.test(text) || text.startsWith('Permission for this') ? FEEDBACK.exec(text) : null;
  if (!marker) return;
  const [feedback = ''] = text.slice(marker.index + marker[0].length).split(FEEDBACK_NOTE, 1);
  // "Chat about this" on a question puts the client's own instructions here.
  if (feedback.trim() === '' || /^The user (?:wants to clarify|has indicated)/.test(feedback.trim())) return;
  const question = call && [call.name, shortTarget(call.target)].filter(Boolean).join(': ');
  emit({ kind: 'user-words', via: 'rejection', text: feedback.trim(), ...(question && { question }) });
}

function readAnswers({ emit }: State, text: string, facts: JsonObject, call: OpenCall | undefined): void {
  if (call ? call.name !== 'AskUserQuestion' : !('questions' in facts)) return;
  const answers = 'answers' in facts ? Object.entries(asObject(facts.answers)) : quotedAnswers(text);
  for (const [question, answer] of answers) {
    const notes = asObject(asObject(facts.annotations)[question]).notes;
    const parts = [answer, notes].flat().filter((part) => typeof part === 'string' && part !== '');
    if (parts.length > 0) emit({ kind: 'user-words', via: 'answer', text: [...new Set(parts)].join('; '), question });
  }
}

/** From `…: "Which?"="This", "And?"="That". You can now continue…`, where the details are missing. */
function quotedAnswers(text: string): [string, string][] {
  return text
    .slice(text.indexOf('"') + 1, text.lastIndexOf('"'))
    .split('", "')
    .map((pair) => pair.split('"="'))
    .map(([question = '', ...answer]) => [question, answer.join('"="')]);
}

function readPlanningResult({ emit }: State, text: string, facts: JsonObject, call: OpenCall | undefined): void {
  const [, id, subject] = /^Task #(\w+) created successfully: (.*)/s.exec(text) ?? [];
  if (id && (!call || call.name === 'TaskCreate')) {
    emit({ kind: 'todos', merge: true, items: [{ id, text: subject, status: 'pending' }] });
  }
  // The approved plan, which the user may have edited.
  if (call?.name === 'ExitPlanMode') readPlan(emit, facts.plan, facts.filePath);
}

/** The client's messages that background tasks have ended. Each is recorded up to three times. */
export function readNotification(state: State, text: string): void {
  for (const notice of text.split(/<\/\w{1,9}-notification>/)) {
    const task = tagged(notice, 'task-id') ?? tagged(notice, 'agent-id') ?? tagged(notice, 'shell-id');
    const summary = tagged(notice, 'summary');
    const exit = /exit code (-?\d{1,10})\W?\W?$/.exec(summary ?? '')?.[1];
    const exitCode = exit === undefined ? undefined : Number(exit);
    endTask(state, task, tagged(notice, 'status'), exitCode, tagged(notice, 'result'));
  }
}

/** The result of a tool that polls or stops a background task. */
function readTaskReport(state: State, facts: JsonObject, tool: string | undefined): void {
  if (state.background.size === 0) return;
  if (tool === 'TaskStop' || tool === 'KillShell' || tool === 'KillBash') {
    return endTask(state, asString(facts.task_id ?? facts.shell_id), 'killed');
  }
  const report = 'task' in facts ? asObject(facts.task) : facts;
  const output = asString(report.result ?? report.output ?? report.stdout);
  endTask(state, asString(report.task_id ?? report.shellId), report.status, asNumber(report.exitCode), output);
}

function endTask(state: State, task: string | undefined, status: unknown, exitCode?: number, output?: string): void {
  const stated = OUTCOMES.get(status);
  const id = stated && task ? state.background.take(task) : undefined;
  if (!stated || !id) return;
  const outcome = stated === 'ok' && exitCode ? 'failed' : stated;
  state.emit({ kind: 'tool-end', id, outcome, ...(exitCode !== undefined && { exitCode }), ...(output && { output }) });
}
