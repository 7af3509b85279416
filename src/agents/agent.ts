import type { JsonObject } from '../base/json';
import type { Loader } from './loader';

/** How to find and read one agent's sessions. Hooks, installing and launching have their own lists. */
export interface Agent {
  id: string;
  name: string;
  /** The title of a handoff packet for this agent, where it is not the usual one. */
  packetTitle?: string;
  /** The agent's data folders, the one in use first. They need not exist. */
  homes(machine: Machine): string[];
  loader: Loader;
  /** The environment variable in which the agent gives its shells and servers the session's id. */
  sessionVariable?: string;
  windows: Windows;
}

/** The machine as data, so that another system's paths can be tested here. */
export interface Machine {
  platform: 'linux' | 'darwin' | 'win32';
  home: string;
  env: Record<string, string | undefined>;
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
