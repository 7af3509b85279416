import { asArray, asObject, asString, isObject, parseJson, type JsonObject } from '../../base/json';
import { textsOf } from '../content';
import type { ToolResult } from '../events';
import { endCall, endProcess } from './operations';
import { outcomeOfText, parseShellResult, TEXT_NOT_FOUND, toolResult, type ShellResult } from './result';
import { POLL, type OpenCall, type State } from './state';

const UNKNOWN_PROCESS = /^write_stdin failed: Unknown (?:process|session) id/i;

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
  if (result.exitCode !== undefined) endProcess(state, process, toolResult(result));
  else if (UNKNOWN_PROCESS.test(result.output)) endProcess(state, process, { outcome: 'interrupted' });
  else if (result.process) {
    const id = state.processes.get(process);
    if (id) endCall(state, id, toolResult(result));
  }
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
