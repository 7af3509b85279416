import { isObject, type JsonObject } from '../../base/json';
import type { Agent } from '../agent';
import { fileLoader } from '../files/loader';
import { AGENT_NAMES } from '../names';
import { homes, LAYOUT } from './locator';
import { isBareHeader, READER } from './reader';
import { WINDOWS } from './windows';

const OWN_TYPES = new Set<unknown>(['session_meta', 'turn_context', 'response_item', 'event_msg', 'compacted']);

function isOwnRecord(record: JsonObject): boolean {
  return (OWN_TYPES.has(record.type) && isObject(record.payload)) || record.record_type === 'state';
}

export const CODEX: Agent = {
  id: 'codex',
  name: AGENT_NAMES.codex,
  packetTitle: 'Codex Context Handoff',
  homes,
  loader: fileLoader(
    {
      ...READER,
      recognises: (head) =>
        head.some((record) => isOwnRecord(record) || (isBareHeader(record) && 'instructions' in record)),
    },
    LAYOUT,
  ),
  sessionVariable: 'CODEX_THREAD_ID',
  windows: WINDOWS,
};
