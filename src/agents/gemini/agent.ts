import type { Agent } from '../agent';
import { fileLoader } from '../files/loader';
import { AGENT_NAMES } from '../names';
import { homes, LAYOUT } from './locator';
import { READER } from './reader';
import { WINDOWS } from './windows';

export const GEMINI: Agent = {
  id: 'gemini',
  name: AGENT_NAMES.gemini,
  homes,
  loader: fileLoader(
    {
      ...READER,
      recognises: (head) =>
        head.some(
          (record) =>
            record.type === 'gemini' ||
            (typeof record.sessionId === 'string' && ('projectHash' in record || Array.isArray(record.messages))),
        ),
    },
    LAYOUT,
  ),
  windows: WINDOWS,
};
