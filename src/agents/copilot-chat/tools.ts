// Copilot Chat's calls, from its rounds or from the parts that the chat shows.
import { asArray, asNumber, asObject, asString, parseJson, type JsonObject } from '../../base/json';
import { baseName } from '../../base/paths';
import { toolEnd, type Emit, type Todo, type ToolAction, type ToolResult } from '../events';
import { objectsIn, patchEdit, todoList } from '../parsing';

/** A longer result of a read or a search is what was asked for, however it starts. */
const LONGEST_FAILURE = 2000;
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
// `false` in older files; later the kinds "denied" and "skipped".
const NOT_CONFIRMED: unknown[] = [false, 0, 5];
// Called by another edit tool, never by the model.
const INTERNAL_TOOL = /^vscode_\w+_internal$/;

type Terminal = ReturnType<typeof terminalOf>;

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

function asksQuestions(name: string): boolean {
  return /ask_?questions$/i.test(name);
}

/** False when a call would end in the same way without its result's text. */
export function needsResultText(name: string, text: string): boolean {
  const { type } = chatAction(name, {});
  if (type === 'command' || type === 'subagent' || asksQuestions(name)) return true;
  if (type !== 'edit' && text.length > LONGEST_FAILURE) return false;
  const { outcome, paths } = chatResult(type, text);
  return outcome !== 'ok' || paths !== undefined;
}

/** The format has no status, so the text that the model received decides. */
function chatResult(type: ToolAction['type'], text: string): ToolResult {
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
  const listed = EDITED.exec(text)?.[1] ?? '';
  const paths = listed.split('\n').filter((line) => /^(?:[a-z]:)?[\\/]/i.test(line));
  if (paths.length > 0) return { outcome: 'ok', paths };
  return { outcome: 'failed', output: text, ...(TEXT_NOT_FOUND.test(text) && { textNotFound: true }) };
}

/** The whole list, where the call writes one. */
export function chatTodos(name: string, args: JsonObject): Todo[] | undefined {
  if (name !== 'manage_todo_list' || args.operation === 'read' || !Array.isArray(args.todoList)) return undefined;
  return todoList(args.todoList, 'title', STATUSES);
}

/** A reader of one request's calls, as its rounds list them. Returns the paths that each call edited. */
export function callReader(metadata: JsonObject, parts: JsonObject[], emit: Emit): (call: JsonObject) => string[] {
  const results = new Map(objectsIn(metadata.toolCallResults).map((result) => [result.id, result]));
  const terminals = terminalsByCommand(parts);
  return (call) => {
    const id = asString(call.id) ?? '';
    const name = asString(call.name) ?? 'tool';
    const args = asObject(call.arguments);
    const action = chatAction(name, args);
    const terminal = action.type === 'command' ? terminals.get(action.command)?.pop() : undefined;
    emit({ kind: 'tool-start', id, name, action: terminal ? { type: 'command', command: terminal.command } : action });

    const stored = results.get(id);
    const text = asString(stored?.text) ?? '';
    let result: ToolResult = stored ? chatResult(action.type, text) : { outcome: 'interrupted' };
    if (terminal?.exitCode !== undefined) result = commandResult(text, terminal.exitCode);
    emit(toolEnd(id, result, asNumber(stored?.size)));
    if (result.outcome !== 'ok') return [];

    const items = chatTodos(name, args);
    if (items) emit({ kind: 'todos', items });
    if (asksQuestions(name)) readAnswers(args, text, emit);
    return action.type === 'edit' ? (result.paths ?? action.paths) : [];
  };
}

/** Only the shown part has the exit code, and it shares no id with its call. Each list has the earliest run last. */
function terminalsByCommand(parts: JsonObject[]): Map<string, Terminal[]> {
  const terminals = new Map<string, Terminal[]>();
  for (const terminal of parts.filter(isOwnCall).map(terminalOf).reverse()) {
    if (!terminal) continue;
    const runs = terminals.get(terminal.proposed) ?? [];
    runs.push(terminal);
    terminals.set(terminal.proposed, runs);
  }
  return terminals;
}

function readAnswers(args: JsonObject, result: string, emit: Emit): void {
  const questions = new Map(objectsIn(args.questions).map(({ header, question }) => [header, asString(question)]));
  for (const [header, answer] of Object.entries(asObject(asObject(parseJson(result)).answers))) {
    const { selected, freeText } = asObject(answer);
    const text = [...asArray(selected), freeText].flatMap((words) => asString(words) || []).join(', ');
    if (text) emit({ kind: 'user-words', via: 'answer', text, question: questions.get(header) ?? header });
  }
}

/** Reads a response as the chat shows it. It is all there is while a turn runs, and where rounds are missing. */
export function readParts(parts: JsonObject[], requestId: string, emit: Emit): void {
  let text = '';
  const flush = (): void => {
    // An edit is shown inside an otherwise empty code fence.
    const reply = text.replace(/^`{3,}\w*\n+`{3,}$/gm, '').trim();
    if (/[^`\s]/.test(reply)) emit({ kind: 'reply', text: reply });
    text = '';
  };
  parts.forEach((part, index) => {
    const id = `${requestId}:${index}`;
    if (isOwnCall(part)) {
      flush();
      readCall(part, id, emit);
    }
    readAppliedEdit(part, id, emit);
    text += shownText(part);
  });
  flush();
}

function shownText({ kind, value, content, name, inlineReference }: JsonObject): string {
  if (kind === undefined) return asString(value) ?? '';
  if (kind === 'markdownContent' || kind === 'markdownVuln') return asString(asObject(content).value) ?? '';
  const target = kind === 'inlineReference' && (asString(name) ?? baseName(asString(inlineReference) ?? ''));
  return target ? `\`${target}\`` : '';
}

export function isOwnCall({ kind, toolId, subAgentInvocationId, fromSubAgent }: JsonObject): boolean {
  const nested = subAgentInvocationId || fromSubAgent || INTERNAL_TOOL.test(asString(toolId) ?? '');
  return kind === 'toolInvocationSerialized' && !nested;
}

export function editedPathOf({ kind, uri }: JsonObject): string | undefined {
  return kind === 'textEditGroup' || kind === 'notebookEditGroup' ? asString(uri) : undefined;
}

/** An edit that the editor applied. It is no call of its own: edit mode makes them without any tool. */
export function readAppliedEdit(part: JsonObject, id: string, emit: Emit): void {
  const path = editedPathOf(part);
  if (!path) return;
  emit({ kind: 'tool-start', id, name: 'edit', action: { type: 'edit', paths: [path] }, uncounted: true });
  emit({ kind: 'tool-end', id, outcome: 'ok' });
}

export function terminalOf(part: JsonObject): { proposed: string; command: string; exitCode?: number } | undefined {
  const data = asObject(part.toolSpecificData);
  const { original, userEdited } = asObject(data.commandLine);
  const proposed = asString(original) ?? asString(data.command);
  if (proposed === undefined) return undefined;
  const exitCode = asNumber(asObject(data.terminalCommandState).exitCode);
  return { proposed, command: asString(userEdited) ?? proposed, exitCode };
}

function readCall(part: JsonObject, id: string, emit: Emit): void {
  const name = asString(part.toolId) ?? 'tool';
  emit({ kind: 'tool-start', id, name, action: actionOf(name, part) });
  const result = resultOf(part);
  if (result) emit({ kind: 'tool-end', id, ...result });
  const items = chatTodos(name, asObject(part.toolSpecificData));
  if (items) emit({ kind: 'todos', items });
}

function actionOf(name: string, part: JsonObject): ToolAction {
  const command = terminalOf(part)?.command;
  if (command !== undefined) return { type: 'command', command };
  const { kind, description } = asObject(part.toolSpecificData);
  if (kind === 'subagent' || name === 'runSubagent') return { type: 'subagent', task: asString(description) ?? '' };
  const path = asString(part.invocationMessage);
  return path && name === 'copilot_readFile' ? { type: 'read', path } : { type: 'other', target: path };
}

function resultOf(part: JsonObject): ToolResult | undefined {
  if (NOT_CONFIRMED.includes(part.isConfirmed)) return { outcome: 'denied' };
  if (part.isComplete === false || part.isConfirmed === undefined) return undefined;
  if (asObject(part.resultDetails).isError) return { outcome: 'failed' };
  const terminal = terminalOf(part);
  if (!terminal) return { outcome: 'ok' };
  const data = asObject(part.toolSpecificData);
  if (terminal.exitCode === undefined && data.isBackground) return { outcome: 'background' };
  return commandResult(asString(asObject(data.terminalCommandOutput).text) ?? '', terminal.exitCode);
}
