import type { ToolAction } from '../events';

export const TOOL_KINDS = new Map<string, ToolAction['type']>([
  ['Bash', 'command'],
  ['PowerShell', 'command'],
  ['Edit', 'edit'],
  ['MultiEdit', 'edit'],
  ['NotebookEdit', 'edit'],
  ['Write', 'edit'],
  ['Read', 'read'],
  ['NotebookRead', 'read'],
  ['Agent', 'subagent'],
  ['Task', 'subagent'],
]);
