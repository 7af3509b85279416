import { isObject } from '../../base/json';
import type { Agent } from '../agent';
import { AGENT_NAMES } from '../names';
import { LOCATOR } from './locator';
import { READER } from './reader';
import { WINDOWS } from './windows';

const EVENT_TYPE = /^(?:session|user|assistant|tool)\.[a-z_]+$/;

export const COPILOT: Agent = {
  id: 'copilot',
  name: AGENT_NAMES.copilot,
  recognises: (head) =>
    head.some(({ type, data }) => typeof type === 'string' && EVENT_TYPE.test(type) && isObject(data)),
  reader: READER,
  locator: LOCATOR,
  windows: WINDOWS,
};
