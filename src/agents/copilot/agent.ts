import { isObject } from '../../base/json';
import type { Agent } from '../agent';
import { fileLoader } from '../files/loader';
import { AGENT_NAMES } from '../names';
import { homes, LAYOUT } from './locator';
import { READER } from './reader';
import { WINDOWS } from './windows';

const EVENT_TYPE = /^(?:session|user|assistant|tool)\.[a-z_]+$/;

export const COPILOT: Agent = {
  id: 'copilot',
  name: AGENT_NAMES.copilot,
  homes,
  loader: fileLoader(
    {
      ...READER,
      recognises: (head) =>
        head.some(({ type, data }) => typeof type === 'string' && EVENT_TYPE.test(type) && isObject(data)),
    },
    LAYOUT,
  ),
  sessionVariable: 'COPILOT_AGENT_SESSION_ID',
  windows: WINDOWS,
};
