import type { JsonObject } from '../../base/json';
import type { Agent } from '../agent';
import { AGENT_NAMES } from '../names';
import { LOCATOR } from './locator';
import { READER } from './reader';
import { WINDOWS } from './windows';

const OWN_TYPES = /^(?:queue-operation|file-history-snapshot|permission-mode|last-prompt|custom-title|ai-title)$/;

function isOwnRecord(record: JsonObject): boolean {
  if (typeof record.type !== 'string') return false;
  if (record.type === 'summary') return 'leafUuid' in record;
  return OWN_TYPES.test(record.type) || ('sessionId' in record && ('parentUuid' in record || 'uuid' in record));
}

export const CLAUDE_CODE: Agent = {
  id: 'claude-code',
  name: AGENT_NAMES['claude-code'],
  recognises: (head) => head.some(isOwnRecord),
  reader: READER,
  locator: LOCATOR,
  windows: WINDOWS,
};
