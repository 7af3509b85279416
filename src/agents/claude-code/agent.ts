import type { JsonObject } from '../../base/json';
import type { Agent } from '../agent';
import { fileLoader } from '../files/loader';
import { AGENT_NAMES } from '../names';
import { homes, LAYOUT } from './locator';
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
  homes,
  loader: fileLoader({ ...READER, recognises: (head) => head.some(isOwnRecord) }, LAYOUT),
  sessionVariable: 'CLAUDE_CODE_SESSION_ID',
  windows: WINDOWS,
};
