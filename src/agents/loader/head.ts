import { fileURLToPath } from 'node:url';
import { looksBinary } from '../../base/files';
import { asString, parseJson, type JsonObject } from '../../base/json';
import type { Agent } from '../agent';
import type { SessionEvent, SessionFacts } from '../events';
import { AGENTS } from '../list';
import { scanRecords, startPosition, type Position } from './lines';
import { bytesAt, type Source } from './source';

/** A transcript shows whose it is, and where it works, within this many lines. */
const HEAD_LINES = 200;
const TAIL = 64 * 1024;
/** Codex names its folder once a turn, and a turn can be long. */
const LONGEST_TAIL = 16 * 1024 * 1024;

export interface Head {
  agent: Agent | undefined;
  records: JsonObject[];
  /** Just after those records. */
  position: Position;
}

/** Reads only as many records as it takes for an agent to recognise them. */
export function readHead(source: Source): Head {
  const records: JsonObject[] = [];
  const position = startPosition();
  let agent: Agent | undefined;
  scanRecords(source, position, {
    record(record) {
      records.push(record);
      if (records.length <= HEAD_LINES) agent ??= AGENTS.find((candidate) => candidate.recognises(records));
    },
    shouldStop: () => agent !== undefined || position.goodLines + position.damagedLines >= HEAD_LINES,
  });
  return { agent, records, position };
}

/** What the first records say about the session, up to the one that names its folder. Not redacted. */
export function readFacts(source: Source, agent: Agent): SessionFacts {
  const facts: SessionFacts = {};
  const note = (event: SessionEvent): void => {
    if (event.kind !== 'meta') return;
    facts.sessionId ??= event.sessionId;
    facts.cwd ??= event.cwd;
    facts.subagent ??= event.subagent;
  };
  const reading = agent.reader.open(note);
  const position = startPosition();
  scanRecords(source, position, {
    record: (record) => reading.read(record),
    shouldStop: () => facts.cwd !== undefined || position.goodLines + position.damagedLines >= HEAD_LINES,
  });
  reading.preview?.(note);
  reading.replay?.(note);
  return facts;
}

/** The folders that a transcript's last records name, the latest first. A session may have moved to one. Not redacted. */
export function lastFolders(source: Source): string[] {
  for (let length = TAIL; ; length *= 4) {
    const bytes = bytesAt(source, Math.max(0, source.size - length), length);
    const last = bytes.lastIndexOf('"cwd":');
    const text = last === -1 ? '' : bytes.toString('utf8', Math.max(0, last - TAIL), last + 2000);
    const named = [...text.matchAll(/"cwd": ?("(?:[^"\\\n]|\\.){1,1000}")/g)].flatMap(
      ([, path = '']) => asString(parseJson(path)) ?? [],
    );
    const folders = [...new Set(named.reverse())].map((path) =>
      path.startsWith('file:///') ? pathOfFileUrl(path) : path,
    );
    if (folders.length > 0 || length >= Math.min(source.size, LONGEST_TAIL)) return folders.slice(0, 3);
  }
}

function pathOfFileUrl(url: string): string {
  try {
    return fileURLToPath(url);
  } catch {
    return url;
  }
}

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
