import { resolvePath } from '../../base/paths';
import { toolEnd, type EventOf, type ToolResult } from '../events';
import { documentsPrinted } from './shell';
import type { State } from './state';

/** Codex has no tool for reading, so a command that prints a document is also an uncounted read of it. */
export function startCall(state: State, start: Omit<EventOf<'tool-start'>, 'kind'>, folder?: string): void {
  state.emit({ kind: 'tool-start', id: start.id, name: start.name, action: start.action, uncounted: start.uncounted });
  const documents = start.action.type === 'command' ? documentsPrinted(start.action.command) : [];
  if (documents.length > 0) state.reads.set(start.id, documents.length);
  documents.forEach((document, index) => {
    const action = { type: 'read', path: resolvePath(folder ?? null, document) } as const;
    state.emit({ kind: 'tool-start', id: readId(start.id, index), name: start.name, action, uncounted: true });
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
