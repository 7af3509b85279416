import { asNumber, asObject, asString, type JsonObject } from '../../base/json';
import { tagged } from '../content';
import type { ToolResult } from '../events';
import type { State } from './state';

const OUTCOMES = new Map<unknown, ToolResult['outcome']>([
  ['completed', 'ok'],
  ['failed', 'failed'],
  ['killed', 'interrupted'],
  ['stopped', 'interrupted'],
]);

/** The client's messages that background tasks have ended. Each is recorded up to three times. */
export function readNotification(state: State, text: string): void {
  for (const notice of text.split(/<\/\w{1,9}-notification>/)) {
    const task = tagged(notice, 'task-id') ?? tagged(notice, 'agent-id') ?? tagged(notice, 'shell-id');
    const summary = tagged(notice, 'summary');
    const exit = /exit code (-?\d{1,10})\W?\W?$/.exec(summary ?? '')?.[1];
    const exitCode = exit === undefined ? undefined : Number(exit);
    endTask(state, task, tagged(notice, 'status'), exitCode, tagged(notice, 'result'));
  }
}

/** The result of a tool that polls or stops a background task. */
export function readTaskReport(state: State, facts: JsonObject, tool: string | undefined): void {
  if (state.background.size === 0) return;
  if (tool === 'TaskStop' || tool === 'KillShell' || tool === 'KillBash') {
    return endTask(state, asString(facts.task_id ?? facts.shell_id), 'killed');
  }
  const report = 'task' in facts ? asObject(facts.task) : facts;
  const output = asString(report.result ?? report.output ?? report.stdout);
  endTask(state, asString(report.task_id ?? report.shellId), report.status, asNumber(report.exitCode), output);
}

function endTask(state: State, task: string | undefined, status: unknown, exitCode?: number, output?: string): void {
  const stated = OUTCOMES.get(status);
  const id = stated && task ? state.background.take(task) : undefined;
  if (!stated || !id) return;
  const outcome = stated === 'ok' && exitCode ? 'failed' : stated;
  state.emit({ kind: 'tool-end', id, outcome, ...(exitCode !== undefined && { exitCode }), ...(output && { output }) });
}
