// What every agent's loader does, whether the agent keeps a file for each session or one store of many.
import type { JsonObject } from '../base/json';
import type { Emit, SessionEvent } from './events';
import type { Head } from './files/head';

/**
 * Finds and reads one agent's sessions. A session is named by its place: an absolute path, which a store extends,
 * as in `/data/store.db#42`. Everything is synchronous, and only a cursor is redacted. An error's message completes
 * "Cannot read PLACE: ", and its `code` is `ENOENT` when the session is gone.
 */
export interface Loader {
  /** The sessions in one of the agent's data folders. It does not throw. */
  list(home: string): Listing;
  /** Why this runtime can read none of its sessions, to follow "Cannot read them: ". */
  obstacle?(): string | undefined;
  /** The data folder that holds a session, judged by its place alone. */
  homeOf(place: string): string | undefined;
  /**
   * The place of the session that a path names, if it is this agent's. It is asked first without `records`, and
   * a store answers then. It is asked again with the first JSON records of a file that no store took.
   */
  recognise(path: string, records: JsonObject[]): string | undefined;
  /** Cheap enough to be asked of every session in a home. */
  stamp(place: string): Stamp;
  /** The paths on disk of which one changes when the session does. */
  watchPaths(place: string): string[];
  /** The session's id where its events hold none. */
  idOf(place: string): string;
  /** Whose session it is, without reading all of it. */
  describe(place: string): Description;
  /** Starts at the session's beginning, or at what `cursor` returned earlier. */
  open(place: string, cursor?: unknown): Reading;
  /** The events of the last records, if they settle the latest usage. See `tailOf`. */
  tail?(place: string): SessionEvent[] | undefined;
  /** The folders, the name and the archiving of a session, where the agent keeps them apart from its events. */
  foldersOf?(place: string): string[];
  titleOf?(place: string, id: string): string | undefined;
  isArchived?(place: string): boolean;
  /** Asked at each look at a session whose events hold no context figure. It changes without the session's stamp. */
  beside?: { read(place: string, id: string): Beside; paths(place: string): string[] };
}

/** The latest facts that an agent keeps apart from a session's events. They are not yet redacted. */
export interface Beside {
  title?: string;
  model?: string;
  tokens?: number;
  limit?: number;
  /** When `tokens` was recorded. */
  measuredAt?: number;
  /** When the session last went on, where its events do not tell. */
  activeAt?: number;
  /** Why the store that holds them cannot be read, as a sentence. */
  fault?: string;
}

export interface Listing {
  places: string[];
  /** The paths on disk of which one changes when a session is added. */
  watchPaths: string[];
  /** For a store, whose files change with every message: whether it still has just these sessions. */
  isCurrent?: () => boolean;
  problems: string[];
}

/** Tells one state of a session from another. */
export interface Stamp {
  /** About how many bytes there are to read. */
  size: number;
  modifiedAt: number;
  /** Whatever else shows a change: a file's inode, or a store's counter. */
  revision: number;
}

export interface Description {
  id?: string;
  /** Where the session began, then where its last records stand. */
  folders: string[];
  isSubagent?: boolean;
}

export interface Reading {
  /**
   * Emits the events that are new since the last call. Returns undefined, having emitted nothing, when the session
   * was rewritten and needs a new reading. A new reading never does.
   */
  read(request: ReadRequest): ReadResult | undefined;
  /** The latest events, which were not emitted because later records may still rewrite them. */
  held?(): SessionEvent[];
  /** Small, redacted, plain JSON from which `open` carries on. */
  cursor(): unknown;
}

export interface Listener {
  emit: Emit;
  /** The events that follow begin the session anew, so whatever was made of earlier ones is void. */
  startOver(): void;
  /** Asked between records. The next read carries on from there. */
  shouldStop?: () => boolean;
}

export interface ReadRequest extends Listener {
  /** The state to read up to. */
  stamp: Stamp;
  agentName: string;
  /** The agent's data folders, in which a fork's parent may lie. */
  homes(): string[];
  /** The records from which a file was recognised, so that they are not parsed again. */
  head?: Head;
}

export interface ReadResult {
  /** False when the listener stopped it. */
  isComplete: boolean;
  /** What was passed over, as sentences. */
  notices?: string[];
  /** Why the events do not tell how the session stands. It completes "Cannot read PLACE: ". */
  doubt?: string;
}

export function eventsOf({ title, model, tokens, limit }: Beside): SessionEvent[] {
  return [
    { kind: 'meta', title },
    ...(model ? [{ kind: 'model', model } as const] : []),
    { kind: 'usage', tokens, limit },
  ];
}

export function sameStamp(first: Stamp, second: Stamp): boolean {
  return first.revision === second.revision && first.size === second.size && first.modifiedAt === second.modifiedAt;
}
