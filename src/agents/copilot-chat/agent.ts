import { asObject, type JsonObject } from '../../base/json';
import type { Agent } from '../agent';
import { fileLoader } from '../files/loader';
import { AGENT_NAMES } from '../names';
import { homes, LAYOUT } from './locator';
import { READER } from './reader';
import { WINDOWS } from './windows';

const isChat = (document: JsonObject): boolean =>
  Array.isArray(document.requests) &&
  ['responderUsername', 'requesterUsername', 'initialLocation', 'sessionId', 'creationDate'].some(
    (key) => key in document,
  );

const isChatRecord = (record: JsonObject): boolean =>
  record.kind === 0 ? Array.isArray(asObject(record.v).requests) || 'sessionId' in asObject(record.v) : isChat(record);

export const COPILOT_CHAT: Agent = {
  id: 'copilot-chat',
  name: AGENT_NAMES['copilot-chat'],
  homes,
  loader: fileLoader({ ...READER, recognises: (head) => head.some(isChatRecord) }, LAYOUT),
  windows: WINDOWS,
};
