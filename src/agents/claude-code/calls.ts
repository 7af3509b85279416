import { asArray, asObject, asString, type JsonObject } from '../../base/json';
import type { Todo, ToolAction } from '../events';
import { endEarlyCall } from './results';
import type { State } from './state';
import { TOOL_KINDS } from './tools';

const TODO_STATUSES = new Map<unknown, Todo['status']>([
  ['pending', 'pending'],
  ['in_progress', 'in-progress'],
  ['completed', 'done'],
  ['deleted', 'dropped'],
]);

export function readCall(state: State, block: JsonObject): void {
  const id = asString(block.id);
  const name = asString(block.name);
  if (!id || !name || state.calls.has(id)) return;
  const input = asObject(block.input);
  const target = targetOf(input);
  state.marks.working = true;
  state.calls.set(id, { name, target });
  const action = actionOf(name, target);
  if (action.type === 'command') state.marks.lastMover = /\b(?:cd|pushd) /.test(target) ? 'shell' : '';
  if (action.type === 'command' && state.marks.folder !== state.marks.home) action.folder = state.cwd;
  state.emit({ kind: 'tool-start', id, name, action });
  readPlanning(state, name, input);
  endEarlyCall(state, id);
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
      return { type: 'command', command: target };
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

function readPlanning({ emit }: State, name: string, input: JsonObject): void {
  if (name === 'TodoWrite' && Array.isArray(input.todos)) {
    const items = asArray(input.todos)
      .map(asObject)
      .map((todo, index) => todoOf(String(index + 1), todo.content, todo.status));
    emit({ kind: 'todos', items });
  } else if (name === 'TaskUpdate' && (typeof input.taskId === 'string' || typeof input.taskId === 'number')) {
    emit({ kind: 'todos', merge: true, items: [todoOf(String(input.taskId), input.subject, input.status)] });
  } else if (name === 'ExitPlanMode' && typeof input.plan === 'string' && input.plan !== '') {
    const path = asString(input.planFilePath);
    emit({ kind: 'plan', text: input.plan, ...(path && { path }) });
  }
}

function todoOf(id: string, text: unknown, state: unknown): Partial<Todo> {
  const status = TODO_STATUSES.get(state);
  return { id, ...(typeof text === 'string' && { text }), ...(status && { status }) };
}
