// Codex's calls, also those inside a code-mode script.
import { asArray, asObject, asString, isObject, parseJson, type JsonObject } from '../../base/json';
import { baseName, resolvePath } from '../../base/paths';
import { quoteWord, type ShellName } from '../../base/shell';
import { fingerprint } from '../../base/text';
import { folderOf, stepsOf } from '../../commands/steps';
import { redactedStart } from '../../secrets/redact';
import { toolEnd, type EventOf, type Todo, type ToolAction, type ToolResult } from '../events';
import { objectsIn, patchEdit, todoList } from '../parsing';
import type { OpenCall, State } from './parser';

const SHELL_TOOL = /^(?:exec_command|shell|shell_command|local_shell|container\.exec)$/;
/** The server runs these, so no output record follows. */
const HOSTED_TOOL = /^(?:web_search|image_generation)$/;
const MOST_STEPS = 64;
const MOST_QUESTIONS = 8;
const TODO_STATUSES = new Map<unknown, Todo['status']>([
  ['in_progress', 'in-progress'],
  ['completed', 'done'],
]);
/** Leads the process that a script's step polls. */
export const POLL = 'poll:';
const SHELL = /^(?:(?:ba|z|da)?sh|fish|pwsh|powershell|cmd)(?:\.exe)?$/i;
const SCRIPT_FLAG = /^(?:-l?c|-command|\/c)$/i;
const PRINTER = /^(?:cat|bat|nl|head|tail|sed -n|type|Get-Content) /i;
const PRINTER_NAME = /\b(?:cat|bat|nl|head|tail|sed|type|Get-Content)\b/i;
const DOCUMENT = /^[^-*?$~][^*?$]*\.md[cx]?$/i;
const MOST_DOCUMENTS = 8;
/** Codex applies such a command itself, as an edit. */
const PATCH_COMMAND = /^(?:cd (\S{1,1000}) && )?apply_?patch\b/;
const TOKEN = /\/\/.*|[\w$]+|\S/g;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\n': '' };

/** A `tools.<name>(…)` call in a code-mode script. */
interface ScriptCall {
  name: string;
  /** The `key: literal` pairs from the call up to the next one, at any depth. */
  fields: [string, string][];
}

/** `type` is a response item's: `function_call`, `custom_tool_call`, `web_search_call` and so on. */
export function readCall(state: State, type: string, item: JsonObject): void {
  const id = asString(item.call_id ?? item.id) ?? `call-${++state.marks.unnamedCalls}`;
  if (state.calls.has(id)) return;
  const name = asString(item.name) ?? type.replace(/_call$/, '');
  const given = item.arguments ?? item.action;
  const input = isObject(given) ? given : asObject(parseJson(asString(given) ?? '{}'));
  const source = asString(item.input ?? input.input) ?? '';
  state.marks.working = true;
  if (name === 'exec' && source !== '') return readScript(state, id, source);
  const [kind, action, parts = []] = describe(name, input, source);
  startCall(state, { id, name, action, uncounted: kind === 'poll' || kind === 'wait' }, asString(input.workdir));
  if (HOSTED_TOOL.test(name)) endCall(state, id, { outcome: 'ok' });
  else state.calls.set(id, { kind, parts });
  if (name === 'update_plan') readPlan(state, input.plan);
  // A goal that the model sets is not the user's words.
  if (name === 'create_goal') state.marks.goal = fingerprint(asString(input.objective) ?? '');
}

function describe(name: string, input: JsonObject, source: string): [OpenCall['kind'], ToolAction, string[]?] {
  if (SHELL_TOOL.test(name)) {
    const line = input.cmd ?? input.command;
    const action = shellAction(commandText(line), asString(input.workdir), shellNamed(input.shell ?? asArray(line)[0]));
    return [action.type === 'edit' ? 'edit' : 'command', action];
  }
  const target = asString(input.path ?? input.file_path ?? input.query ?? input.url);
  const other: ToolAction = { type: 'other', ...(target && { target }) };
  if (name === 'apply_patch') return ['edit', patchEdit(source)];
  if (name === 'write_stdin') return ['poll', other, [idText(input.session_id)]];
  if (name === 'wait' && 'cell_id' in input) return ['wait', other, [idText(input.cell_id)]];
  if (name === 'request_user_input') return ['question', other, questionParts(input.questions)];
  if (name === 'read_file' && target) return ['other', { type: 'read', path: target }];
  if (name !== 'spawn_agent') return ['other', other];
  return ['subagent', { type: 'subagent', task: asString(input.message ?? input.task_name) ?? '' }];
}

function questionParts(questions: unknown): string[] {
  const asked = objectsIn(questions).slice(0, MOST_QUESTIONS);
  return asked.flatMap(({ id, question }) => [idText(id), redactedStart(asString(question) ?? '', 500)]);
}

function readPlan({ emit }: State, steps: unknown): void {
  const items = todoList(steps, 'step', TODO_STATUSES);
  if (items.length > 0) emit({ kind: 'todos', items });
}

/** Code mode: one call holds JavaScript that calls the tools. The script is no operation; its steps are. */
function readScript(state: State, id: string, source: string): void {
  const steps = scriptCalls(source).slice(0, MOST_STEPS);
  startCall(state, { id, name: 'exec', action: { type: 'other' }, uncounted: true });
  const parts = steps.flatMap((step, index) => readStep(state, `${id}#${index + 1}`, step));
  state.calls.set(id, { kind: 'script', parts });
}

/** Returns what stands for the step in the script's output, if it prints a command's result. */
function readStep(state: State, id: string, step: ScriptCall): string[] {
  const { name } = step;
  // A patch's text is usually in a variable, and it gets a record of its own.
  if (name === 'apply_patch') return [];
  if (name === 'write_stdin') return [POLL + idText(fieldValues(step, 'session_id')[0])];
  if (SHELL_TOOL.test(name)) return [readCommandStep(state, id, step)];
  startCall(state, { id, name, action: { type: 'other' } });
  endCall(state, id, { outcome: 'ok' });
  if (name === 'update_plan') {
    const statuses = fieldValues(step, 'status');
    const plan = fieldValues(step, 'step').map((text, index) => ({ step: text, status: statuses[index] }));
    readPlan(state, plan);
  }
  return [];
}

function readCommandStep(state: State, id: string, step: ScriptCall): string {
  const [command = ''] = [...fieldValues(step, 'cmd'), ...fieldValues(step, 'command')];
  if (state.marks.paginated) {
    // Its own record will hold the text that the script computed.
    if (command === '' || command.includes('${')) return POLL;
    state.awaited.set(id, fingerprint(command));
  }
  const [folder] = fieldValues(step, 'workdir');
  startCall(
    state,
    { id, name: step.name, action: shellAction(command, folder, shellNamed(fieldValues(step, 'shell')[0])) },
    folder,
  );
  return id;
}

/** Codex has no tool for reading, so a command that prints a document is also an uncounted read of it. */
export function startCall(state: State, start: Omit<EventOf<'tool-start'>, 'kind'>, folder?: string): void {
  const { id, name, action, uncounted } = start;
  state.emit({ kind: 'tool-start', id, name, action, uncounted: uncounted || undefined });
  const documents = action.type === 'command' ? documentsPrinted(action.command) : [];
  if (documents.length > 0) state.reads.set(id, documents.length);
  documents.forEach((document, index) => {
    const read: ToolAction = { type: 'read', path: resolvePath(folder ?? null, document) };
    state.emit({ kind: 'tool-start', id: readId(id, index), name, action: read, uncounted: true });
  });
}

export function endCall(state: State, id: string, result: ToolResult, size?: number): void {
  state.calls.delete(id);
  state.ended.set(id, 1);
  state.emit(toolEnd(id, result, size));
  const reads = result.outcome === 'background' ? 0 : (state.reads.take(id) ?? 0);
  for (let index = 0; index < reads; index++) {
    state.emit({ kind: 'tool-end', id: readId(id, index), outcome: result.outcome });
  }
}

/** False when no call left that process running. */
export function endProcess(state: State, process: string, result: ToolResult): boolean {
  const id = state.processes.take(process);
  if (id) endCall(state, id, result);
  return !!id;
}

function readId(call: string, index: number): string {
  return `${call}#read-${index + 1}`;
}

/** The id of a process, a cell or a question, which may be a number. */
export function idText(id: unknown): string {
  return typeof id === 'number' || typeof id === 'string' ? String(id).slice(0, 64) : '';
}

/** A command as the agent wrote it: a string, or an argument list without the shell that wraps it. */
export function commandText(command: unknown): string {
  if (typeof command === 'string') return command;
  const words = asArray(command).filter((word) => typeof word === 'string');
  if (SHELL.test(baseName(words[0] ?? '')) && SCRIPT_FLAG.test(words.at(-2) ?? '')) return words.at(-1) ?? '';
  return words.map((word) => (/^[\w:.\\-]+$/.test(word) ? word : quoteWord(word))).join(' ');
}

/** Undefined for a POSIX system's shell, and for a program that is none. */
export function shellNamed(program: unknown): ShellName | undefined {
  const name = baseName(asString(program) ?? '').toLowerCase();
  if (/^(?:pwsh|powershell)(?:\.exe)?$/.test(name)) return 'powershell';
  return name === 'bash.exe' ? 'bash' : /^cmd(?:\.exe)?$/.test(name) ? 'cmd' : undefined;
}

function shellAction(command: string, folder?: string, shell?: ShellName): ToolAction {
  if (command === '') return { type: 'other' };
  const patch = PATCH_COMMAND.exec(command);
  if (!patch) return { type: 'command', command, ...(folder && { folder }), ...(shell && { shell }) };
  const edit = patchEdit(command);
  const base = patch[1] ? resolvePath(folder ?? '.', patch[1]) : folder;
  return { ...edit, paths: edit.paths.map((path) => resolvePath(base ?? null, path)) };
}

/** The Markdown files that a command prints, where its text leaves no doubt about which they are. */
function documentsPrinted(command: string): string[] {
  if (!/\.md/i.test(command) || !PRINTER_NAME.test(command)) return [];
  const printed = stepsOf(command).flatMap((step) => {
    const isShown = step.outputs.every(({ isErrorsOnly }) => isErrorsOnly);
    if (!PRINTER.test(step.text) || step.folder === null || !isShown) return [];
    return step.args.filter((word) => DOCUMENT.test(word)).map((path) => resolvePath(folderOf(step, null), path));
  });
  return printed.slice(0, MOST_DOCUMENTS);
}

/**
 * The calls that a script's text shows, without running it. A call in a loop counts once, and a computed argument
 * is missing. One with no literal fields of its own gets those before it, as from `const plan = […]`.
 */
function scriptCalls(source: string): ScriptCall[] {
  const calls: ScriptCall[] = [];
  let fields: ScriptCall['fields'] = [];
  const preamble = fields;
  let [third, second, last] = ['', '', ''];
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(source); match; match = TOKEN.exec(source)) {
    let [token] = match;
    if (token.startsWith('//')) continue;
    const isString = token === '"' || token === "'" || token === '`';
    if (isString) {
      const end = stringEnd(source, match.index);
      token = unescaped(source.slice(match.index + 1, end));
      TOKEN.lastIndex = end + 1;
    }
    if (last === ':' && (isString || /^\d+$/.test(token))) fields.push([second, token]);
    else if (token === '(' && second === '.' && third === 'tools') calls.push({ name: last, fields: (fields = []) });
    [third, second, last] = [second, last, token];
  }
  return calls.map((call, index) => (index === 0 && call.fields.length === 0 ? { ...call, fields: preamble } : call));
}

/** Only a template spans lines, so a quote in a regular expression or a comment spoils one line at most. */
function stringEnd(source: string, start: number): number {
  const quote = source[start];
  let index = start + 1;
  while (index < source.length && source[index] !== quote && (quote === '`' || source[index] !== '\n')) {
    index += source[index] === '\\' ? 2 : 1;
  }
  return index;
}

function unescaped(literal: string): string {
  return literal.replace(/\\(?:u([\da-fA-F]{4})|([^]))/g, (_, code?: string, character: string = '') =>
    code ? String.fromCharCode(parseInt(code, 16)) : (ESCAPES[character] ?? character),
  );
}

function fieldValues(call: ScriptCall, key: string): string[] {
  return call.fields.filter(([name]) => name === key).map(([, value]) => value);
}
