// The results of Codex's calls, which it records in several forms.
import { asArray, asNumber, asObject, asString, isObject, parseJson, type JsonObject } from '../../base/json';
import { fingerprint } from '../../base/text';
import type { ToolAction, ToolResult } from '../events';
import { textsOf } from '../parsing';
import type { OpenCall, State } from './parser';
import { commandText, endCall, endProcess, idText, POLL, shellNamed, startCall } from './tools';

const UNKNOWN_PROCESS = /^write_stdin failed: Unknown (?:process|session) id/i;
const CHANGES = new Map<unknown, 'create' | 'delete'>([
  ['add', 'create'],
  ['delete', 'delete'],
]);
const HEADER_START = /^(?:Chunk ID|Wall time|Exit code): /;
const HEADER_END = '\nOutput:';
const DENIED =
  /^(?:exec command|patch) rejected by|^(?:Command|Tool call) blocked by|^[^\n]{0,2000}(?:Rejected\(|rejected: (?:blocked by policy|policy forbids|writing outside))/;
const ABORTED = /^(?:Wall time: [^\n]{0,40}\n)?aborted(?: by user|$)/;
const FAILED =
  /^(?:\w{1,30} (?:verification )?failed|failed (?:to|in) |patch rejected|execution error|unsupported (?:custom tool )?call|error: |err: )/;
export const TEXT_NOT_FOUND = /Failed to find (?:expected lines|context)/;

/** What a command's result says, in any of its spellings. */
interface ShellResult {
  output: string;
  exitCode?: number;
  /** The process, when it is still running. */
  process?: string;
}

/** A call's output, as the model received it. */
export function readOutput(state: State, item: JsonObject): void {
  const id = asString(item.call_id) ?? '';
  const call = state.calls.get(id);
  if (!call) return;
  const blocks = textsOf(isObject(item.output) ? item.output.content : item.output);
  const text = blocks.join('\n');
  const size = text.length;
  const [part = ''] = call.parts;
  switch (call.kind) {
    case 'command':
      return endCommand(state, id, parseShellResult(text), size);
    case 'edit':
      return endCall(state, id, editResult(text), size);
    case 'script':
      return readScriptOutput(state, id, blocks, size);
    case 'poll':
      readPoll(state, part, parseShellResult(text));
      break;
    case 'wait':
      readScriptOutput(state, state.cells.take(part) ?? '', blocks);
      break;
    case 'question':
      readAnswers(state, call, text);
  }
  const outcome = outcomeOfText(text);
  endCall(state, id, { outcome, size, ...(outcome !== 'ok' && { output: text }) });
}

function endCommand(state: State, id: string, result: ShellResult, size?: number): void {
  if (result.process) state.processes.set(result.process, id);
  endCall(state, id, toolResult(result), size);
}

function readPoll(state: State, process: string, result: ShellResult): void {
  const id = state.processes.get(process);
  if (result.exitCode !== undefined) endProcess(state, process, toolResult(result));
  else if (UNKNOWN_PROCESS.test(result.output)) endProcess(state, process, { outcome: 'interrupted' });
  else if (result.process && id) endCall(state, id, toolResult(result));
}

function editResult(text: string): ToolResult {
  const { outcome, output = '' } = toolResult(parseShellResult(text));
  if (TEXT_NOT_FOUND.test(output)) return { outcome: 'failed', output, textNotFound: true };
  return outcome === 'ok' ? { outcome } : { outcome, output };
}

function readScriptOutput(state: State, id: string, blocks: string[], size?: number): void {
  const script = state.calls.get(id);
  if (!script) return;
  const [header = '', ...printed] = blocks;
  const cell = /^Script running with cell ID (\w{1,64})/.exec(header)?.[1];
  if (cell) return void state.cells.set(cell, id);
  const outcome = scriptOutcome(header);
  // A script prints what it likes: a result belongs to a step only when there is one for each.
  const results = printed.map(parseShellResult);
  const stated = results.filter((result) => result.exitCode !== undefined || result.process);
  const matched = [stated, results].find((list) => list.length === script.parts.length);
  script.parts.forEach((step, index) => {
    const result = matched?.[index] ?? { output: script.parts.length === 1 ? printed.join('\n') : '' };
    if (step.startsWith(POLL)) readPoll(state, step.slice(POLL.length), result);
    else endStep(state, step, result, outcome === 'ok');
  });
  if (outcome === 'failed') readPatchFailure(state, id, blocks.join('\n'));
  endCall(state, id, { outcome }, size);
}

function endStep(state: State, id: string, result: ShellResult, scriptCompleted: boolean): void {
  const { paginated } = state.marks;
  if (paginated && !state.awaited.has(id)) return;
  // Where each command gets a record, one without has not finished, or never ran.
  const ran = result.exitCode !== undefined || result.process !== undefined || (scriptCompleted && !paginated);
  if (ran) endCommand(state, id, result);
  else endCall(state, id, { outcome: 'interrupted' });
}

function scriptOutcome(header: string): ToolResult['outcome'] {
  if (header.startsWith('Script failed')) return 'failed';
  return header.startsWith('Script terminated') ? 'interrupted' : outcomeOfText(header);
}

/** A patch that fails verification has no record of its own. */
function readPatchFailure({ emit }: State, script: string, text: string): void {
  const start = text.lastIndexOf('apply_patch verification failed');
  if (start === -1) return;
  const id = `${script}#patch`;
  const failure = text.slice(start);
  const path = /Failed to find expected lines in (.{1,1000}):/.exec(failure.slice(0, 1200))?.[1];
  emit({ kind: 'tool-start', id, name: 'apply_patch', action: { type: 'edit', paths: path ? [path] : [] } });
  emit({ kind: 'tool-end', id, ...editResult(failure) });
}

function readAnswers({ emit }: State, { parts }: OpenCall, text: string): void {
  for (const [id, given] of Object.entries(asObject(asObject(parseJson(text)).answers))) {
    const answers = asArray(asObject(given).answers).flatMap((answer) => asString(answer) ?? []);
    const words = answers.map((answer) => answer.replace(/^user_note: /, '')).join('; ');
    const question = parts.find((_, index) => index % 2 === 1 && parts[index - 1] === id);
    if (words !== '') emit({ kind: 'user-words', via: 'answer', text: words, ...(question && { question }) });
  }
}

/** The client's own record of a finished command. It is the only one for a script's command, and for the user's. */
export function readCommandEnd(state: State, id: string | undefined, end: JsonObject): void {
  const command = commandText(end.command);
  if (end.source === 'user_shell') return state.emit({ kind: 'user-words', via: 'command', text: `!${command}` });
  if (!id || command === '' || end.source === 'unified_exec_interaction' || end.status === 'in_progress') return;
  const result = commandResult(end);
  const isDirect = state.calls.has(id) || state.ended.has(id);
  const step = isDirect ? undefined : awaitedStep(state, command);
  if (step) state.awaited.delete(step);
  if (endProcess(state, idText(end.process_id), result)) return;
  // A direct call's output says the same, and has the size that the model received.
  if (isDirect || !state.marks.paginated) return;
  if (step && !state.ended.has(step)) return endCall(state, step, result);
  // A step that outlived its script was counted when it started.
  const shell = shellNamed(asArray(end.command)[0]);
  const action = { type: 'command', command, ...(shell && { shell }) } as const;
  startCall(state, { id, name: 'exec_command', action, uncounted: Boolean(step) });
  endCall(state, id, result);
}

/** The script step that ran `command`: one that is still open, or else the latest. */
function awaitedStep({ awaited, ended }: State, command: string): string | undefined {
  const mark = fingerprint(command);
  const steps = [...awaited.keys()].filter((id) => awaited.get(id) === mark);
  return steps.find((id) => !ended.has(id)) ?? steps.at(-1);
}

function commandResult(end: JsonObject): ToolResult {
  if (end.status === 'declined') return { outcome: 'denied' };
  const exitCode = asNumber(end.exit_code);
  const output = asString(end.aggregated_output) ?? '';
  if (exitCode === undefined) return { outcome: end.status === 'failed' ? 'failed' : 'ok', output };
  return toolResult({ output, exitCode });
}

/** The client's own record of a patch, with absolute paths. It is the only one for a script's patch. */
export function readPatchEnd(state: State, id: string | undefined, end: JsonObject): void {
  if (!id || state.ended.has(id)) return;
  const action = editOf(asObject(end.changes));
  if (state.calls.get(id)?.kind !== 'edit') {
    const editId = state.calls.has(id) ? `${id}#edit-${++state.marks.unnamedCalls}` : id;
    state.emit({ kind: 'tool-start', id: editId, name: 'apply_patch', action });
    return endCall(state, editId, patchResult(end));
  }
  endCall(state, id, { ...patchResult(end), ...(action.paths.length > 0 && { paths: action.paths }) });
}

function patchResult(end: JsonObject): ToolResult {
  if (end.status === 'declined') return { outcome: 'denied' };
  if (end.success !== false && end.status !== 'failed') return { outcome: 'ok' };
  const output = asString(end.stderr) || (asString(end.stdout) ?? '');
  return { outcome: 'failed', output, ...(TEXT_NOT_FOUND.test(output) && { textNotFound: true }) };
}

function editOf(changes: JsonObject): Extract<ToolAction, { type: 'edit' }> {
  const entries = Object.entries(changes);
  const paths = entries
    .flatMap(([path, change]) => [path, asObject(change).move_path])
    .filter((path) => typeof path === 'string');
  const [change, other] = new Set(entries.map(([, one]) => CHANGES.get(asObject(one).type) ?? ('update' as const)));
  return { type: 'edit', paths, ...(change && !other && { change }) };
}

function parseShellResult(text: string): ShellResult {
  if (text.startsWith('{')) return parseJsonResult(text);
  const end = HEADER_START.test(text) ? text.indexOf(HEADER_END) : -1;
  if (end === -1) return { output: text };
  const header = text.slice(0, end);
  const exit = /^(?:Process exited with code|Exit code:) (-?\d{1,10})/m.exec(header)?.[1];
  const process = /^Process running with session ID (\d{1,20})/m.exec(header)?.[1];
  return { output: text.slice(end + HEADER_END.length + 1), exitCode: exit ? Number(exit) : undefined, process };
}

function parseJsonResult(text: string): ShellResult {
  const result = asObject(parseJson(text));
  const output = asString(result.output);
  if (output === undefined) return { output: text };
  const exitCode = asNumber(result.exit_code ?? asObject(result.metadata).exit_code);
  return { output, exitCode, process: exitCode === undefined ? idText(result.session_id) || undefined : undefined };
}

export function toolResult({ output, exitCode, process }: ShellResult): ToolResult {
  if (exitCode !== undefined) return { outcome: exitCode === 0 ? 'ok' : 'failed', exitCode, output };
  return process ? { outcome: 'background', needsPoll: true, output } : { outcome: outcomeOfText(output), output };
}

/** Without an exit code, only Codex's own wording shows that a call did not work. */
function outcomeOfText(text: string): ToolResult['outcome'] {
  if (ABORTED.test(text)) return 'interrupted';
  if (DENIED.test(text)) return 'denied';
  return FAILED.test(text) ? 'failed' : 'ok';
}
