// What an agent that keeps a JSONL or JSON file for each session gives to the shared loader.
import type { JsonObject } from '../../base/json';
import type { Emit } from '../events';
import type { Loader } from '../loader';

/** Turns an agent's records into events. It does no I/O. */
export interface Parser {
  /** Whether a file that opens with these records (the first few that parse) is this agent's. */
  recognises(head: JsonObject[]): boolean;
  /**
   * Starts on a file, or carries on from what `save` returned earlier in the same file.
   * `read` never throws, whatever the record holds.
   */
  open(emit: Emit, saved?: unknown): Parsing;
  /**
   * Judges a line by its first bytes (1 KB or so, as Latin-1): true only when reading it
   * could change no answer, so that it need not be parsed.
   */
  canSkip?(head: string): boolean;
  /** Judges a line by the same first bytes: which of its long values `read` never looks at. */
  unread?(head: string): Unread | undefined;
  /** Where the history that a fork did not copy lies, from the file's first record. */
  parentOf?(first: JsonObject): ParentHistory | undefined;
  /**
   * Of a file's first and last records, those from which a fresh parsing gives the latest usage.
   * Undefined when what lies between them could change it.
   */
  tail?(first: JsonObject[], last: JsonObject[]): JsonObject[] | undefined;
}

export interface Parsing {
  /** One JSONL line, or the whole of a `.json` file. */
  read(record: JsonObject): void;
  /**
   * Small plain JSON of ids and counters, from which `open` carries on. A format whose later records rewrite
   * earlier ones has `replay` instead.
   */
  save?(): unknown;
  /** Emits the latest records, which later ones may still rewrite, as they stand. It changes nothing. */
  preview?(emit: Emit): void;
  /** Emits the whole session as the records so far describe it. */
  replay?(emit: Emit): void;
}

/** Strings, lists and objects that are left empty before a line is decoded and parsed, at whatever depth. */
export interface Unread {
  /** Only what follows this is searched. */
  after?: string;
  /** A global pattern from a key to the first character of its value, as in `/"stdout":"|"edits":\[/g`. */
  openings: RegExp;
}

export interface ParentHistory {
  /** The parent's file name holds this id. */
  fileId: string;
  /** The fork inherits the records for which this holds. */
  includes(record: JsonObject): boolean;
}

/** Gives the text of a file near a transcript, or undefined when it cannot be read. */
export type ReadText = (path: string) => string | undefined;

/** Where an agent's transcripts lie, and what their paths and neighbours tell. */
export interface Layout extends Pick<Loader, 'beside'> {
  /** The paths of transcripts below a home: one pattern for each segment. Subagents' folders do not match. */
  paths: RegExp[][];
  /** The session's id where its records hold none. */
  idFromPath(file: string): string;
  /** The session's folders where its records may name none. */
  foldersOf?(file: string, readText: ReadText): string[];
  /** The session's name, where the agent keeps it outside the transcript. */
  titleOf?(file: string, id: string, readText: ReadText): string | undefined;
  /** Whether the user has put the session away, which its records do not say. */
  isArchived?(file: string): boolean;
}
