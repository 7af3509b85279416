import type { JsonObject } from '../base/json';
import type { Emit } from './events';

/** How to find and read one agent's sessions. Hooks, installing and launching have their own lists. */
export interface Agent {
  id: string;
  name: string;
  /** The title of a handoff packet for this agent, where it is not the usual one. */
  packetTitle?: string;
  /** Whether a file that opens with these records (the first few that parse) is this agent's. */
  recognises(head: JsonObject[]): boolean;
  reader: Reader;
  locator: Locator;
  windows: Windows;
}

export interface Reader {
  /**
   * Starts reading a file, or carries on from what `save` returned earlier in the same file.
   * `read` never throws, whatever the record holds.
   */
  open(emit: Emit, saved?: unknown): Reading;
  /**
   * Judges a line by its first bytes (up to 1 KB, as Latin-1) and its length: true only when reading it
   * could change no answer, so that it need not be parsed.
   */
  canSkip?(head: string, length: number): boolean;
  /** Judges a line by the same first bytes: which of its long strings `read` never looks at. */
  unread?(head: string): UnreadStrings | undefined;
  /** Whether its readings have `preview`. */
  holdsBack?: boolean;
  /** Where the history that a fork did not copy lies, from the file's first record. */
  parentOf?(first: JsonObject): ParentHistory | undefined;
}

/** Strings that are left empty before a line is decoded and parsed. */
export interface UnreadStrings {
  /** Only what follows this is searched. */
  after: string;
  /** Each from its key to its opening quote, in the order of the line, as in `"stdout":"`. */
  openings: string[];
}

export interface Reading {
  /** One JSONL line, or the whole of a `.json` file. */
  read(record: JsonObject): void;
  /**
   * Small plain JSON of ids and counters, from which `open` carries on. A format whose later records rewrite
   * earlier ones has `replay` instead.
   */
  save?(): unknown;
  /** Emits the latest records, which later ones may still rewrite, as they stand. It changes nothing. */
  preview?(emit: Emit): void;
  /** Emits the whole session as the records so far describe it. Each call feeds a fresh fold. */
  replay?(emit: Emit): void;
}

export interface ParentHistory {
  /** The parent's file name holds this id. */
  fileId: string;
  /** The fork inherits the records for which this holds. */
  includes(record: JsonObject): boolean;
}

/** The machine as data, so that another system's paths can be tested here. */
export interface Machine {
  platform: 'linux' | 'darwin' | 'win32';
  home: string;
  env: Record<string, string | undefined>;
}

export interface Locator {
  /** The agent's data folders, the one in use first. They need not exist. */
  homes(machine: Machine): string[];
  /** Where transcripts lie below a home: one pattern for each path segment. Subagents' folders do not match. */
  layouts: RegExp[][];
  /** The session's id where its records hold none. */
  idFromPath(file: string): string;
  /**
   * The session's folders where its records may name none. `readText` gives a neighbouring file's text,
   * or undefined when it cannot be read.
   */
  foldersOf?(file: string, readText: (path: string) => string | undefined): string[];
  /** The session's name, where the agent keeps it outside the transcript. */
  titleOf?(file: string, id: string, readText: (path: string) => string | undefined): string | undefined;
  /** Whether the user has put the session away, which its records do not say. */
  isArchived?(file: string): boolean;
  /** The environment variable in which the agent gives its shells and servers the session's id. */
  sessionVariable?: string;
}

export interface Windows {
  /** The window that the agent gives this model, where it is known. */
  limitOf(model: string | null, setup: AgentSetup): number | undefined;
  /** Every window known for this agent, ascending, for when usage disproves the assumed one. */
  known: number[];
  meter(limit: number, model: string | null, setup: AgentSetup): Meter;
  readSetup?(sources: SetupSources): AgentSetup;
  /** The environment variables that `readSetup` looks at. */
  variables?: RegExp;
}

/** The agent's own gauge. */
export interface Meter {
  /** The usage that it shows as 100%, and as 0%. */
  scale: number;
  floor?: number;
  /** The usage at which the agent compacts by itself, where that is known. */
  compactsAt?: number;
}

/** What the user has set that moves an agent's window or its compaction. */
export interface AgentSetup {
  /** A smaller window to work in. */
  window?: number;
  /** It compacts at this share of its window, or at this many tokens. */
  share?: number;
  compactsAt?: number;
  neverCompacts?: boolean;
  /** The model, or the family, that was given the large window. */
  wideModel?: string;
  /** No model gets the large window. */
  isNarrow?: boolean;
  isBedrock?: boolean;
  /** What the transcript itself says of the point, or where it last compacted by itself. */
  seenToCompactAt?: number;
}

export interface SetupSources {
  /** The agent's data folder that holds the session, and the session's own folder. */
  home: string;
  cwd: string | null;
  env: Machine['env'];
  /** A file that is missing is undefined, or an empty object. */
  text: (path: string) => string | undefined;
  json: (path: string) => JsonObject;
  /** Tells the user of a file that does not parse. */
  onFault: (path: string) => void;
}
