import { asArray, asObject, asString, isObject, parseJson, type JsonObject } from '../../base/json';
import { fingerprint } from '../../base/text';
import { redactedStart } from '../../secrets/redact';
import type { Todo, ToolAction } from '../events';
import { patchEdit } from '../patch-paths';
import { endCall, startCall } from './operations';
import { fieldValues, scriptCalls, type ScriptCall } from './script';
import { commandText, shellAction } from './shell';
import { idText, POLL, type OpenCall, type State } from './state';

const SHELL_TOOL = /^(?:exec_command|shell|shell_command|local_shell|container\.exec)$/;
/** The server runs these, so no output record follows. */
const HOSTED_TOOL = /^(?:web_search|image_generation)$/;
const MOST_STEPS = 64;
const MOST_QUESTIONS = 8;
const TODO_STATUSES = new Map<unknown, Todo['status']>([
  ['in_progress', 'in-progress'],
  ['completed', 'done'],
]);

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
  const uncounted = kind === 'poll' || kind === 'wait';
  startCall(state, { id, name, action, uncounted: uncounted || undefined }, asString(input.workdir));
  if (HOSTED_TOOL.test(name)) endCall(state, id, { outcome: 'ok' });
  else state.calls.set(id, { kind, parts });
  if (name === 'update_plan') readPlan(state, asArray(input.plan).map(asObject));
  // A goal that the model sets is not the user's words.
  if (name === 'create_goal') state.marks.goal = fingerprint(asString(input.objective) ?? '');
}

function describe(name: string, input: JsonObject, source: string): [OpenCall['kind'], ToolAction, string[]?] {
  if (SHELL_TOOL.test(name)) {
    const action = shellAction(commandText(input.cmd ?? input.command), asString(input.workdir));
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
  return asArray(questions)
    .slice(0, MOST_QUESTIONS)
    .map(asObject)
    .flatMap(({ id, question }) => [idText(id), redactedStart(asString(question) ?? '', 500)]);
}

function readPlan({ emit }: State, steps: JsonObject[]): void {
  const items = steps.map(({ step, status }, index) => ({
    id: String(index + 1),
    text: asString(step) ?? '',
    status: TODO_STATUSES.get(status) ?? 'pending',
  }));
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
  startCall(state, { id, name: step.name, action: shellAction(command, folder) }, folder);
  return id;
}
