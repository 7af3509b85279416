// OpenCode's calls and their results.
import { asArray, asNumber, asObject, asString, type JsonObject } from '../../base/json';
import { timed, toolEnd, type SessionEvent, type ToolAction, type ToolResult } from '../events';
import { COMMON_TODO_STATUSES, objectsIn, patchEdit, tagged, todoList } from '../parsing';

/** Our plugin adds the hook's message to a call's result, after this. */
export const OUR_ADDITION = '\n\n<context-surf>\n';

const TEXT_NOT_FOUND = /Could not find oldString|oldString not found|Failed to find (?:expected lines|context)/;
const DENIED = /^The user (?:rejected permission|has specified a rule|dismissed this question)/;
const FEEDBACK = ' with the following feedback: ';
const PLAN_FILE = /[\\/]\.?opencode[\\/]plans[\\/][^\\/]+\.md$/;

export function startEvent(id: string, part: JsonObject): SessionEvent {
  const { input, time } = asObject(part.state);
  const name = asString(part.tool) ?? 'tool';
  return { kind: 'tool-start', at: asNumber(asObject(time).start), id, name, action: actionOf(name, asObject(input)) };
}

/** Empty while the call is running. */
export function endEvents(id: string, part: JsonObject): SessionEvent[] {
  const state = asObject(part.state);
  if (state.status !== 'completed' && state.status !== 'error') return [];
  const [text = ''] = (asString(state.error ?? state.output) ?? '').split(OUR_ADDITION, 1);
  const result = state.status === 'error' ? failureOf(text) : resultOf(part.tool, asObject(state.metadata), text);
  const effects = result.outcome === 'ok' ? effectsOf(part.tool, state) : feedbackIn(text, part);
  return [toolEnd(id, result, text.length), ...effects].map((event) =>
    timed(event, asNumber(asObject(state.time).end)),
  );
}

/** The client stops when the user refuses a call without saying what to do instead. */
export function stopsTheTurn(part: JsonObject): boolean {
  const error = asString(asObject(part.state).error) ?? '';
  return /^The user (?:rejected|dismissed)/.test(error) && !error.includes(FEEDBACK);
}

export function userCommand(part: JsonObject): SessionEvent {
  const command = asString(asObject(asObject(part.state).input).command) ?? '';
  return { kind: 'user-words', via: 'command', text: `!${command}` };
}

function actionOf(name: string, input: JsonObject): ToolAction {
  const path = asString(input.filePath);
  switch (name) {
    case 'bash': {
      const folder = asString(input.workdir);
      return { type: 'command', command: asString(input.command) ?? '', ...(folder && { folder }) };
    }
    case 'edit':
    case 'multiedit':
    case 'write':
      return { type: 'edit', paths: path ? [path] : [] };
    case 'apply_patch':
      return patchEdit(asString(input.patchText) ?? '');
    case 'read':
      return path ? { type: 'read', path } : { type: 'other' };
    case 'task':
      return { type: 'subagent', task: asString(input.prompt ?? input.description) ?? '' };
    default:
      return { type: 'other', target: asString(input.pattern ?? input.query ?? input.url ?? input.path) };
  }
}

function failureOf(error: string): ToolResult {
  if (DENIED.test(error)) return { outcome: 'denied', output: error };
  if (error === 'Tool execution aborted') return { outcome: 'interrupted' };
  return { outcome: 'failed', output: error, ...(TEXT_NOT_FOUND.test(error) && { textNotFound: true }) };
}

/** A command that fails is `completed` too. One that was stopped, or ran out of time, has no exit code. */
function resultOf(name: unknown, metadata: JsonObject, text: string): ToolResult {
  if (name === 'task') return { outcome: 'ok', output: tagged(text, 'task_result') ?? text };
  if (name !== 'bash') return { outcome: 'ok' };
  const [exitCode, output] = [asNumber(metadata.exit), text === '(no output)' ? '' : text];
  if (exitCode === undefined) return { outcome: 'interrupted', output };
  return { outcome: exitCode === 0 ? 'ok' : 'failed', exitCode, output };
}

function effectsOf(name: unknown, state: JsonObject): SessionEvent[] {
  const input = asObject(state.input);
  if (name === 'todowrite') return [{ kind: 'todos', items: todoList(input.todos, 'content', COMMON_TODO_STATUSES) }];
  if (name === 'question') {
    const answers = asArray(asObject(state.metadata).answers);
    return objectsIn(input.questions).flatMap(({ question }, index): SessionEvent[] => {
      const text = asArray(answers[index]).join(', ');
      return text ? [{ kind: 'user-words', via: 'answer', text, question: asString(question) }] : [];
    });
  }
  const path = asString(input.filePath) ?? '';
  const plan = name === 'write' && PLAN_FILE.test(path) && asString(input.content);
  return plan ? [{ kind: 'plan', text: plan, path }] : [];
}

function feedbackIn(error: string, { tool, state }: JsonObject): SessionEvent[] {
  const start = DENIED.test(error) ? error.indexOf(FEEDBACK) : -1;
  if (start === -1) return [];
  const { command, filePath } = asObject(asObject(state).input);
  const question = asString(command ?? filePath ?? tool);
  return [{ kind: 'user-words', via: 'rejection', text: error.slice(start + FEEDBACK.length), question }];
}
