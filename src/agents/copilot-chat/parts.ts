import { asNumber, asObject, asString, type JsonObject } from '../../base/json';
import { baseName } from '../../base/paths';
import type { Emit, ToolAction, ToolResult } from '../events';
import { chatTodos, commandResult } from './tools';

// `false` in older files; later the kinds "denied" and "skipped".
const DECLINED: unknown[] = [false, 0, 5];
// Called by another edit tool, never by the model.
const INTERNAL_TOOL = /^vscode_\w+_internal$/;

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
  return {
    proposed,
    command: asString(userEdited) ?? proposed,
    exitCode: asNumber(asObject(data.terminalCommandState).exitCode),
  };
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
  if (DECLINED.includes(part.isConfirmed)) return { outcome: 'denied' };
  if (part.isComplete === false || part.isConfirmed === undefined) return undefined;
  if (asObject(part.resultDetails).isError) return { outcome: 'failed' };
  const terminal = terminalOf(part);
  if (!terminal) return { outcome: 'ok' };
  const data = asObject(part.toolSpecificData);
  if (terminal.exitCode === undefined && data.isBackground) return { outcome: 'background' };
  return commandResult(asString(asObject(data.terminalCommandOutput).text) ?? '', terminal.exitCode);
}
