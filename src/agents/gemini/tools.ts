// Gemini CLI's calls and their results.
import { asArray, asObject, asString, parseJson, type JsonObject } from '../../base/json';
import { toolEnd, type SessionEvent, type ToolAction, type ToolResult } from '../events';
import { COMMON_TODO_STATUSES, objectsIn, todoList } from '../parsing';

const TEXT_NOT_FOUND = /0 occurrences found|could not find the string to replace/i;
const DENIED = /User (?:denied|did not allow)|denied by policy|Tool execution (?:denied|blocked)/i;
const BACKGROUND = /^Command (?:is running in|moved to) (?:the )?background/;
const PLAN_FILE = /[\\/]\.gemini[\\/]tmp[\\/].*[\\/]plans[\\/][^\\/]+\.md$/;
const WRAPPER_END = '\n</untrusted_context>';
const TRAILER = /^(?:Error|Exit Code|Signal|Background PIDs|Process Group PGID): /;

/** Everything that one call says, as far as it has got. */
export function callEvents(call: JsonObject, fallbackId: string): SessionEvent[] {
  const id = asString(call.id) ?? fallbackId;
  const name = asString(call.name) ?? 'tool';
  const args = asObject(call.args);
  const action = actionOf(name, args);
  const start: SessionEvent = { kind: 'tool-start', id, name, action };
  const text = resultText(call.result);
  const result = resultOf(action.type, call.status, text);
  if (!result) return [start];
  const effects = result.outcome === 'ok' ? effectsOf(name, args, text) : [];
  return [start, toolEnd(id, result, text.length), ...effects];
}

function actionOf(name: string, args: JsonObject): ToolAction {
  const path = asString(args.file_path ?? args.absolute_path);
  switch (name) {
    case 'run_shell_command': {
      const folder = asString(args.dir_path ?? args.directory);
      return { type: 'command', command: asString(args.command) ?? '', ...(folder && { folder }) };
    }
    case 'write_file':
    case 'replace':
      return { type: 'edit', paths: path ? [path] : [] };
    case 'read_file':
      return path ? { type: 'read', path } : { type: 'other' };
    case 'invoke_agent':
    case 'delegate_to_agent':
    case 'codebase_investigator':
    case 'generalist':
      return { type: 'subagent', task: asString(args.prompt ?? args.objective ?? args.request) ?? '' };
    default:
      return { type: 'other', target: asString(args.pattern ?? args.query ?? args.dir_path ?? args.path) };
  }
}

function resultText(result: unknown): string {
  const parts = Array.isArray(result) ? asArray(result) : [result];
  const texts = parts.map((part) => {
    const { output, error } = asObject(asObject(asObject(part).functionResponse).response);
    return asString(error ?? output ?? asObject(part).text ?? part) ?? '';
  });
  return texts.join('\n');
}

function resultOf(type: ToolAction['type'], status: unknown, text: string): ToolResult | undefined {
  if (status !== 'success' && status !== 'error' && status !== 'cancelled') return undefined;
  if (status === 'success') {
    if (type === 'command') return commandResult(text);
    return type === 'subagent' ? { outcome: 'ok', output: text } : { outcome: 'ok' };
  }
  const start = text.slice(0, 500);
  if (DENIED.test(start)) return { outcome: 'denied', output: text };
  if (status === 'cancelled') return { outcome: 'interrupted' };
  const textNotFound = type === 'edit' && TEXT_NOT_FOUND.test(start);
  return { outcome: 'failed', output: text, ...(textNotFound && { textNotFound }) };
}

/** A failing command has the status `success`. Its exit code is in the lines that the client adds, unless it is 0. */
function commandResult(text: string): ToolResult {
  const wrapperEnd = text.includes(WRAPPER_END) ? text.lastIndexOf(WRAPPER_END) : -1;
  const body = (wrapperEnd === -1 ? text : text.slice(0, wrapperEnd)).replace(/^<untrusted_context>\n/, '').trimEnd();
  if (BACKGROUND.test(body)) return { outcome: 'background' };
  if (/^Command was (?:automatically )?cancelled/.test(body)) return { outcome: 'interrupted', output: body };
  const { lead, trailer } = splitTrailer(body);
  const field = (name: string): string | undefined =>
    trailer.findLast((line) => line.startsWith(`${name}: `) && !line.endsWith('(none)'))?.slice(name.length + 2);
  const start = lead.startsWith('Output: ') ? 0 : lead.indexOf('\nOutput: ') + 1;
  const printed = lead.slice(start).replace(/^Output: (?:\(empty\)$)?/, '');
  const output = [printed, field('Error')].filter(Boolean).join('\n');
  const stated = Number(field('Exit Code'));
  if (Number.isInteger(stated) && stated !== 0) return { outcome: 'failed', exitCode: stated, output };
  if ((field('Signal') ?? '0') !== '0') return { outcome: 'failed', output };
  // A result that a hook replaced has no trailer, and proves nothing.
  return { outcome: 'ok', output, ...(trailer.length > 0 && { exitCode: 0 }) };
}

function splitTrailer(body: string): { lead: string; trailer: string[] } {
  const trailer: string[] = [];
  let lead = body;
  for (;;) {
    const lastBreak = lead.lastIndexOf('\n');
    const line = lead.slice(lastBreak + 1);
    if (!TRAILER.test(line)) return { lead, trailer: trailer.reverse() };
    trailer.push(line);
    lead = lead.slice(0, Math.max(0, lastBreak));
  }
}

function effectsOf(name: string, args: JsonObject, text: string): SessionEvent[] {
  if (name === 'write_todos')
    return [{ kind: 'todos', items: todoList(args.todos, 'description', COMMON_TODO_STATUSES) }];
  if (name === 'ask_user') return answersOf(args, text);
  if (name === 'exit_plan_mode') {
    const [feedback] = text.split('Plan rejected. User feedback: ')[1]?.split('\n\nThe plan is stored at', 1) ?? [];
    return feedback ? [{ kind: 'user-words', via: 'rejection', text: feedback, question: 'the plan' }] : [];
  }
  const path = asString(args.file_path) ?? '';
  const plan = name === 'write_file' && PLAN_FILE.test(path.slice(-400)) && asString(args.content);
  return plan ? [{ kind: 'plan', text: plan, path }] : [];
}

function answersOf(args: JsonObject, text: string): SessionEvent[] {
  const answers = asObject(asObject(parseJson(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1))).answers);
  return objectsIn(args.questions).flatMap(({ question }, index): SessionEvent[] => {
    const answer = asString(answers[index]);
    return answer ? [{ kind: 'user-words', via: 'answer', text: answer, question: asString(question) }] : [];
  });
}
