import type { Agent } from '../agents/agent';
import { AGENTS } from '../agents/list';
import { looksBinary } from '../text/decode';
import { type Head, readHead } from './head';
import { bytesAt, type Source } from './source';

/** The file holds no whole record yet, as when its agent has only just created it. */
export class NothingWritten extends Error {}

/** The agent that wrote the file, and the records that show it. Throws an error that says why there is none. */
export function detectAgent(source: Source): Head & { agent: Agent } {
  const { agent, records, position } = readHead(source);
  if (agent) return { agent, records, position };
  if (records.length > 0) {
    throw new Error(`its records are not a transcript of ${AGENTS.map(({ name }) => name).join(', ')}`);
  }
  const start = bytesAt(source, 0, 4096).toString().trim();
  if (looksBinary(start)) throw new Error('it holds binary data, not a transcript');
  const isUndamaged = position.damagedLines + position.oversizedLines === 0;
  if (isUndamaged && start === '') throw new NothingWritten('it is empty');
  if (isUndamaged && start.startsWith('{')) throw new NothingWritten('its first record is half written');
  throw new Error('it holds no JSON records, so it is not a transcript');
}
