import type { Agent, Reading } from '../agents/agent';
import { agentById } from '../agents/list';
import { startPosition, type Position } from '../agents/loader/lines';
import { bytesAt, type Source, type Stamp } from '../agents/loader/source';
import { fingerprint } from '../base/text';
import { redactJson } from '../secrets/redact';
import { readCache, writeCache } from './cache';
import { startFold, type Fold, type FoldState } from './fold';

const MARK_LENGTH = 1024;

/** Where the reading of one session stands, as plain JSON. */
export interface Cursor {
  /** The file as it was last seen. */
  stamp: Stamp;
  /** The ancestors that have been read, while a fork's inherited history is under way; null after that. */
  ancestorsRead: number | null;
  lacksAncestor: boolean;
  /** In the ancestor that is being read, else in the file itself. */
  position: Position;
  /** `markAt` that position. */
  mark: string;
  /** Whether the file was read to its end. */
  isComplete: boolean;
}

export interface Progress {
  agent: Agent;
  cursor: Cursor;
  fold: Fold;
  /** The open reading, kept between appends by a process that stays. */
  reading?: Reading;
  /** What opens it again. Without either, a file that has changed is read from its start. */
  savedReading?: unknown;
}

interface StoredProgress {
  agent: string;
  cursor: Cursor;
  fold: FoldState;
  savedReading?: unknown;
}

export function startProgress(agent: Agent, stamp: Stamp): Progress {
  const position = startPosition();
  const cursor = { stamp, ancestorsRead: 0, lacksAncestor: false, position, mark: '', isComplete: false };
  return { agent, cursor, fold: startFold() };
}

/** Samples what lies before `offset`. A file that was only appended to keeps its mark. */
export function markAt(source: Source, offset: number): string {
  const length = Math.min(offset, MARK_LENGTH);
  const starts = [0, Math.floor((offset - length) / 2), offset - length];
  return fingerprint(starts.map((start) => bytesAt(source, start, length).toString('latin1')).join(''));
}

export function loadProgress(file: string): Progress | undefined {
  const stored = readCache<StoredProgress>(fingerprint(file));
  const agent = stored && agentById(stored.agent);
  return agent && { agent, cursor: stored.cursor, fold: startFold(stored.fold), savedReading: stored.savedReading };
}

export function saveProgress(file: string, { agent, cursor, fold, reading }: Progress): void {
  const saved = reading?.save?.();
  const savedReading = saved === undefined ? undefined : redactJson(saved);
  writeCache(fingerprint(file), { agent: agent.id, cursor, fold: fold.save(), savedReading } satisfies StoredProgress);
}
