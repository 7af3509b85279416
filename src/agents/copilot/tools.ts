import { asArray, asNumber, asObject, asString, type JsonObject } from '../../base/json';
import { chatAction } from '../copilot-chat/tools';
import type { Todo, ToolAction, ToolResult } from '../events';

const TEXT_NOT_FOUND = /no match(?:es)? found|failed to find expected lines|failed to find context/i;
const EXITED = /<(?:shellId: \S+ completed|exited|command with id: \S+ exited) with exit code (-?\d+)>$/;
const RUNNING =
  /<command (?:with (?:shellId|sessionId|id): ([\w.-]+) is still running|started in [a-z ]*background with \w+: ([\w.-]+))/;
const TRAILER_LENGTH = 500;

export function actionOf(name: string, input: unknown): ToolAction {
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

export function resultText(completion: JsonObject): string {
  const { result, error } = completion;
  return asString(asObject(result).content) ?? asString(asObject(error).message) ?? asString(error) ?? '';
}

export function resultOf(type: ToolAction['type'], completion: JsonObject): ToolResult {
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
export function exitOf(completion: JsonObject): ToolResult | undefined {
  const text = resultText(completion).trimEnd();
  const trailer = EXITED.exec(text.slice(-TRAILER_LENGTH));
  const exitCode = asNumber(asObject(completion.shellExecution).exitCode) ?? (trailer ? Number(trailer[1]) : undefined);
  if (exitCode === undefined) return undefined;
  const output = text.slice(0, text.length - (trailer?.[0].length ?? 0)).trimEnd();
  return { outcome: exitCode === 0 ? 'ok' : 'failed', exitCode, output };
}

/** The shell in which a command goes on after its call returned. */
export function runningShellOf(completion: JsonObject): string | undefined {
  const match = RUNNING.exec(resultText(completion).slice(-TRAILER_LENGTH));
  return match?.[1] ?? match?.[2];
}

/** The Markdown checklist of `update_todo`, which preceded the SQL table. */
export function checklistTodos(markdown: string): Todo[] {
  return markdown.split('\n').flatMap((line, index): Todo[] => {
    const [box, mark] = /^[-*] \[([ xX])\] /.exec(line.trimStart()) ?? [];
    if (!box) return [];
    return [{ id: String(index), text: line.trim().slice(box.length), status: mark === ' ' ? 'pending' : 'done' }];
  });
}
