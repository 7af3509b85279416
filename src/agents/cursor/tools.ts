// Which of Cursor's calls are commands, edits, reads or subagents. No result of any is recorded.
import { asObject, asString, type JsonObject } from '../../base/json';
import type { Emit, Todo, ToolAction } from '../events';
import { COMMON_TODO_STATUSES, objectsIn, patchEdit } from '../parsing';

/** Calls have no ids, so they are numbered. The last `open` of them may still be running. */
export const FIRST_MARKS = { hasBegun: false, working: false, calls: 0, open: 0 };

export interface State {
  emit: Emit;
  marks: typeof FIRST_MARKS;
}

const MOST_OPEN = 200;

export function readCall(name: string, input: unknown, state: State): void {
  const { marks, emit } = state;
  const fields = asObject(input);
  const inner = name === 'CallDynamicTool' || name === 'CallMcpTool' ? asString(fields.toolName) : undefined;
  if (inner && !inner.startsWith('Call')) {
    const server = asString(fields.namespace ?? fields.server) ?? 'cursor';
    return readCall(server === 'cursor' ? inner : `mcp__${server}__${inner}`, fields.arguments, state);
  }
  const action = actionOf(name, input);
  emit({ kind: 'tool-start', id: `call-${++marks.calls}`, name, action });
  marks.open++;
  // An edit takes no time, and the calls before it have run by then.
  if (action.type === 'edit') endCalls(state);
  if (name === 'TodoWrite') emit({ kind: 'todos', items: todosIn(fields), merge: fields.merge === true });
  const plan = name === 'CreatePlan' && asString(fields.plan);
  if (plan) emit({ kind: 'plan', text: plan });
}

/** Whatever follows a call shows that it is over, but not how it went. */
export function endCalls({ marks, emit }: State): void {
  for (let left = Math.min(marks.open, MOST_OPEN); left > 0; left--)
    emit({ kind: 'tool-end', id: `call-${marks.calls - left + 1}`, outcome: 'unknown' });
  marks.open = 0;
}

function actionOf(name: string, input: unknown): ToolAction {
  const fields = asObject(input);
  const path = asString(fields.path ?? fields.target_notebook);
  const paths = path ? [path] : [];
  switch (name) {
    case 'Shell': {
      const folder = asString(fields.working_directory);
      return { type: 'command', command: asString(fields.command) ?? '', ...(folder && { folder }) };
    }
    case 'Write':
    case 'StrReplace':
    case 'EditNotebook':
      return { type: 'edit', paths };
    case 'Delete':
      return { type: 'edit', paths, change: 'delete' };
    case 'ApplyPatch':
      return path ? { type: 'edit', paths } : patchEdit(asString(fields.patch ?? input) ?? '');
    case 'Read':
    case 'ReadFile':
      return { type: 'read', path: path ?? '' };
    case 'Task':
    case 'Subagent':
      return { type: 'subagent', task: asString(fields.description ?? fields.prompt) ?? '' };
    default:
      return { type: 'other', target: path };
  }
}

function todosIn({ todos }: JsonObject): Partial<Todo>[] {
  return objectsIn(todos).map(({ id, content, status }) => ({
    id: asString(id),
    text: asString(content) || undefined,
    status: COMMON_TODO_STATUSES.get(status),
  }));
}
