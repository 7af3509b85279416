// Reads the session at a place, whichever agent's it is. Nothing outside this folder opens a transcript.
import { resolve } from 'node:path';
import { attempt, errorCode } from '../base/errors';
import type { JsonObject } from '../base/json';
import { realPath } from '../base/workspace';
import type { Agent } from './agent';
import type { SessionEvent } from './events';
import { HEAD_BYTES, readHead, whyUnrecognised, type Head } from './files/head';
import { fileStamp, withSource } from './files/source';
import { agentById, agentHomes, AGENTS } from './list';
import {
  sameStamp,
  type Beside,
  type Listener,
  type Reading,
  type ReadRequest,
  type ReadResult,
  type Stamp,
} from './loader';

/** How far a session has been read. */
export interface Progress extends ReadResult {
  agent: Agent;
  /** The state of the session that was read. */
  stamp: Stamp;
}

/** Redacted plain JSON from which `openSession` carries on. */
export interface ReadCursor {
  agent: string;
  stamp: Stamp;
  result: ReadResult;
  reading: unknown;
}

export interface SessionReader {
  /**
   * Emits the events that are new since the last call, or since the cursor. It calls `startOver` before it emits from
   * the session's beginning. A session that has not changed costs only its stamp. An error's message completes
   * "Cannot read PLACE: "; after one, the reader and what was made of its events are to be dropped.
   */
  read(listener: Listener): Progress & { hasChanged: boolean };
  /** The events that follow those emitted, but may still change. They belong in what is shown, and in nothing stored. */
  held(): SessionEvent[];
  /** What the agent keeps elsewhere, as it stands now. `id` is the one that the events gave. */
  beside(id: string | null): Beside | undefined;
  cursor(): ReadCursor | undefined;
}

export function openSession(place: string, saved?: ReadCursor): SessionReader {
  let last: Omit<ReadCursor, 'reading'> | undefined = saved;
  let agent = saved && agentById(saved.agent);
  let opened: Reading | undefined;
  const reading = (): Reading | undefined => (opened ??= agent?.loader.open(place, saved?.reading));

  function read(listener: Listener): ReturnType<SessionReader['read']> {
    const stamp = stampOf(place);
    if (agent && last?.result.isComplete && sameStamp(last.stamp, stamp)) {
      return { ...last.result, agent, stamp, hasChanged: false };
    }
    let result = agent && reading()?.read(requestFor(agent, stamp, listener));
    if (!agent || !result) {
      const found = recognise(place, stamp);
      agent = found.agent;
      opened = agent.loader.open(place);
      listener.startOver();
      result = opened.read({ ...requestFor(agent, stamp, listener), head: found.head }) ?? { isComplete: false };
    }
    last = { agent: agent.id, stamp, result };
    return { ...result, agent, stamp, hasChanged: true };
  }
  return {
    read,
    held: () => reading()?.held?.() ?? [],
    beside: (id) => agent?.loader.beside?.read(place, id ?? agent.loader.idOf(place)),
    cursor: () => last && { ...last, reading: reading()?.cursor() },
  };
}

function requestFor(agent: Agent, stamp: Stamp, listener: Listener): ReadRequest {
  const homes = (): string[] => agentHomes().flatMap((home) => (home.agent === agent ? home.folder : []));
  return { ...listener, stamp, agentName: agent.name, homes };
}

/** The place of the session that a user's path names. A file's place is its absolute path. */
export function placeOf(path: string): string {
  const absolute = resolve(path);
  return ownerOf(absolute)?.loader.recognise(absolute, []) ?? absolute;
}

/** Throws when the session is gone or cannot be opened. */
export function stampOf(place: string): Stamp {
  return ownerOf(place)?.loader.stamp(place) ?? fileStamp(place);
}

export function stampIfReadable(place: string): Stamp | undefined {
  return attempt(() => stampOf(place));
}

/** False only when the session is gone. One that cannot be read still exists. */
export function sessionExists(place: string): boolean {
  try {
    return Boolean(stampOf(place));
  } catch (error) {
    return errorCode(error) !== 'ENOENT' && errorCode(error) !== 'ENOTDIR';
  }
}

/** The agent in whose data folder a session lies, which is known even when it cannot be read. */
export function agentByPlace(place: string): Agent | undefined {
  const real = realPath(place);
  return agentHomes().find(({ agent, folder }) => agent.loader.homeOf(real) === folder)?.agent;
}

/**
 * Just enough of a session for its context figure, at a cost that does not grow with its length: its id and first
 * folder, then its last requests and what followed them. Undefined where those do not settle the latest usage.
 * Counts and texts are not the session's. Nor is the window certain, unless a `usage` event states it: an earlier
 * peak or choice of model may have widened it.
 */
export function tailOf(place: string): { agent: Agent; stamp: Stamp; events: SessionEvent[] } | undefined {
  // After an error, the whole read says what is wrong.
  return attempt(() => {
    const stamp = stampOf(place);
    const { agent } = recognise(place, stamp, HEAD_BYTES);
    const events = agent.loader.tail?.(place);
    return events && { agent, stamp, events };
  });
}

/** Without records, only a store claims a place. */
function ownerOf(place: string, records: JsonObject[] = []): Agent | undefined {
  return AGENTS.find(({ loader }) => loader.recognise(place, records) !== undefined);
}

/** Reads only as many records as it takes for an agent to recognise them. Throws an error that says why none does. */
function recognise(place: string, stamp: Stamp, mostBytes = Infinity): { agent: Agent; head?: Head } {
  let agent = ownerOf(place);
  if (agent) return { agent };
  return withSource(place, Math.min(stamp.size, mostBytes), (source) => {
    const head = readHead(source, (records) => (agent = ownerOf(place, records)) !== undefined);
    if (agent) return { agent, head };
    throw whyUnrecognised(source, head, AGENTS.map(({ name }) => name).join(', '));
  });
}
