import type { Agent } from '../agent';
import { AGENT_NAMES } from '../names';
import { LOCATOR } from './locator';
import { READER } from './reader';
import { WINDOWS } from './windows';

export const GEMINI: Agent = {
  id: 'gemini',
  name: AGENT_NAMES.gemini,
  recognises: (head) =>
    head.some(
      (record) =>
        record.type === 'gemini' ||
        (typeof record.sessionId === 'string' && ('projectHash' in record || Array.isArray(record.messages))),
    ),
  reader: READER,
  locator: LOCATOR,
  windows: WINDOWS,
};
