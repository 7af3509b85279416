import { asNumber, asObject, asString, type JsonObject } from '../../base/json';
import { fingerprint } from '../../base/text';
import type { ToolAction, ToolResult } from '../events';
import { endCall, endProcess, startCall } from './operations';
import { TEXT_NOT_FOUND } from './result';
import { commandText } from './shell';
import { idText, type State } from './state';

const CHANGES = new Map<unknown, 'create' | 'delete'>([
  ['add', 'create'],
  ['delete', 'delete'],
]);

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
  startCall(state, {
    id,
    name: 'exec_command',
    action: { type: 'command', command },
    ...(step && { uncounted: true }),
  });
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
  return { outcome: exitCode === 0 ? 'ok' : 'failed', exitCode, output };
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
  const entries = Object.entries(changes).map(([path, change]): JsonObject => ({ ...asObject(change), path }));
  const paths = entries.flatMap((entry) => [entry.path, entry.move_path]).filter((path) => typeof path === 'string');
  const [change, other] = new Set(entries.map((entry) => CHANGES.get(entry.type) ?? ('update' as const)));
  return { type: 'edit', paths, ...(change && !other && { change }) };
}
