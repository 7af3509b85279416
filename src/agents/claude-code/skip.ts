import type { UnreadStrings } from '../files/parser';

// Only plain top-level fields may precede the type, so that a `type` nested in a message is never taken for it.
const FIELDS = String.raw`^\{(?:"\w+":(?:"[^"\\]*(?:\\.[^"\\]*)*"|\w+),)*?`;
const KIND = new RegExp(String.raw`${FIELDS}(?:"attachment":\{"type":"(\w+)"|"type":"([\w-]+)")`);

export const READ_ATTACHMENTS = new Set(['queued_command', 'model']);
const READ_TYPES = new Set([
  'user',
  'assistant',
  'system',
  'attachment',
  'queue-operation',
  'custom-title',
  'ai-title',
  'summary',
]);

export function canSkip(head: string): boolean {
  const kind = KIND.exec(head);
  if (!kind) return false;
  if (kind[2] === 'progress') return !head.includes('"hookEvent":"Stop"');
  return kind[1] ? !READ_ATTACHMENTS.has(kind[1]) : !READ_TYPES.has(kind[2] ?? '');
}

/** A result's details repeat its text, and add the whole of an edited file. */
const RESULT = /"message":\{"role":"user","content":\[\{"(?:tool_use_id"|type":"tool_result")/;
const RESULT_DETAILS = { after: ',"toolUseResult":{', openings: ['"content":"', '"base64":"', '"originalFile":"'] };

export function unread(head: string): UnreadStrings | undefined {
  return RESULT.test(head) ? RESULT_DETAILS : undefined;
}
