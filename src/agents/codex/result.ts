import { asNumber, asObject, asString, isObject, parseJson } from '../../base/json';
import type { ToolResult } from '../events';
import { idText } from './state';

/** What a command's result says, in any of its spellings. */
export interface ShellResult {
  output: string;
  exitCode?: number;
  /** The process, when it is still running. */
  process?: string;
}

const HEADER_START = /^(?:Chunk ID|Wall time|Exit code): /;
const HEADER_END = '\nOutput:';
const DENIED =
  /^(?:exec command|patch) rejected by|^(?:Command|Tool call) blocked by|^[^\n]{0,2000}(?:Rejected\(|rejected: (?:blocked by policy|policy forbids|writing outside))/;
const ABORTED = /^(?:Wall time: [^\n]{0,40}\n)?aborted(?: by user|$)/;
const FAILED =
  /^(?:\w{1,30} (?:verification )?failed|failed (?:to|in) |patch rejected|execution error|unsupported (?:custom tool )?call|error: |err: )/;
export const TEXT_NOT_FOUND = /Failed to find (?:expected lines|context)/;

export function parseShellResult(text: string): ShellResult {
  if (text.startsWith('{')) return parseJsonResult(text) ?? { output: text };
  const end = HEADER_START.test(text) ? text.indexOf(HEADER_END) : -1;
  if (end === -1) return { output: text };
  const header = text.slice(0, end);
  const exit = /^(?:Process exited with code|Exit code:) (-?\d{1,10})/m.exec(header)?.[1];
  const process = /^Process running with session ID (\d{1,20})/m.exec(header)?.[1];
  return { output: text.slice(end + HEADER_END.length + 1), exitCode: exit ? Number(exit) : undefined, process };
}

function parseJsonResult(text: string): ShellResult | undefined {
  const result = parseJson(text);
  const output = isObject(result) ? asString(result.output) : undefined;
  if (!isObject(result) || output === undefined) return undefined;
  const exitCode = asNumber(result.exit_code ?? asObject(result.metadata).exit_code);
  return { output, exitCode, process: exitCode === undefined ? idText(result.session_id) || undefined : undefined };
}

export function toolResult({ output, exitCode, process }: ShellResult): ToolResult {
  if (exitCode !== undefined) return { outcome: exitCode === 0 ? 'ok' : 'failed', exitCode, output };
  return process ? { outcome: 'background', needsPoll: true, output } : { outcome: outcomeOfText(output), output };
}

/** Without an exit code, only Codex's own wording shows that a call did not work. */
export function outcomeOfText(text: string): ToolResult['outcome'] {
  if (ABORTED.test(text)) return 'interrupted';
  if (DENIED.test(text)) return 'denied';
  return FAILED.test(text) ? 'failed' : 'ok';
}
