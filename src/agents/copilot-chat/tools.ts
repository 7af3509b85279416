import { asArray, asObject, asString, type JsonObject } from '../../base/json';
import type { Todo, ToolAction, ToolResult } from '../events';
import { patchEdit } from '../patch-paths';

const FAILED = /^ERROR(?: while calling tool|:)/;
const EDIT_FAILED =
  /^(?:Applying patch failed|String replacement failed|No changes were made|File does not exist)| patch failed(?<=^.{0,213})/im;
const EDITED = /^The following files were successfully edited:\n((?:.+\n?){1,200})/m;
const TEXT_NOT_FOUND = /could not find matching text|invalid context/i;
const DECLINED = /^The user (?:chose to skip|cancell?ed) the tool call/;
const BACKGROUND = /^Command (?:is running in terminal with ID|timed out after)/m;
const STATUSES = new Map<unknown, Todo['status']>([
  ['in-progress', 'in-progress'],
  ['completed', 'done'],
]);

export function chatAction(name: string, args: JsonObject): ToolAction {
  const path = asString(args.filePath);
  switch (name) {
    case 'run_in_terminal':
      return { type: 'command', command: asString(args.command) ?? '' };
    case 'create_file':
      return { type: 'edit', paths: path ? [path] : [], change: 'create' };
    case 'replace_string_in_file':
    case 'insert_edit_into_file':
    case 'edit_notebook_file':
      return { type: 'edit', paths: path ? [path] : [], change: 'update' };
    case 'multi_replace_string_in_file': {
      const paths = asArray(args.replacements).flatMap((one) => asString(asObject(one).filePath) ?? []);
      return { type: 'edit', paths: [...new Set(paths)], change: 'update' };
    }
    case 'apply_patch':
      return patchEdit(asString(args.input) ?? asString(args.patch) ?? '');
    case 'read_file':
      return path ? { type: 'read', path } : { type: 'other' };
    case 'runSubagent':
    case 'search_subagent':
    case 'execution_subagent':
      return { type: 'subagent', task: asString(args.description) ?? asString(args.prompt) ?? '' };
    default:
      return { type: 'other', target: path ?? asString(args.path ?? args.query ?? args.pattern ?? args.url) };
  }
}

export function asksQuestions(name: string): boolean {
  return /ask_?questions$/i.test(name);
}

export function needsResultText(name: string): boolean {
  const { type } = chatAction(name, {});
  return (type !== 'other' && type !== 'read') || asksQuestions(name);
}

/** The format has no status, so the text that the model received decides. */
export function chatResult(type: ToolAction['type'], text: string): ToolResult {
  const start = text.trimStart().slice(0, 20_000);
  if (DECLINED.test(start)) return { outcome: 'denied' };
  if (type === 'edit') return editResult(start);
  if (FAILED.test(start) && (type !== 'command' || start.startsWith('ERROR while')))
    return { outcome: 'failed', output: text };
  if (type === 'command') return BACKGROUND.test(start) ? { outcome: 'background' } : commandResult(text);
  return type === 'subagent' ? { outcome: 'ok', output: text } : { outcome: 'ok' };
}

export function commandResult(output: string, knownCode?: number): ToolResult {
  const stated = /Command exited with code (-?\d+)\s*$/.exec(output.slice(-200))?.[1];
  const exitCode = knownCode ?? (stated === undefined ? undefined : Number(stated));
  return { outcome: exitCode ? 'failed' : 'ok', exitCode, output };
}

function editResult(text: string): ToolResult {
  if (!FAILED.test(text) && !EDIT_FAILED.test(text)) return { outcome: 'ok' };
  // Of several replacements in one call, some can succeed.
  const paths = EDITED.exec(text)?.[1]
    ?.split('\n')
    .filter((line) => /^(?:[a-z]:)?[\\/]/i.test(line));
  if (paths?.length) return { outcome: 'ok', paths };
  return { outcome: 'failed', output: text, ...(TEXT_NOT_FOUND.test(text) && { textNotFound: true }) };
}

/** The whole list, where the call writes one. */
export function chatTodos(name: string, args: JsonObject): Todo[] | undefined {
  if (name !== 'manage_todo_list' || args.operation === 'read' || !Array.isArray(args.todoList)) return undefined;
  return args.todoList.map(asObject).map(({ title, status }, index) => ({
    id: String(index + 1),
    text: asString(title) ?? '',
    status: STATUSES.get(status) ?? 'pending',
  }));
}
