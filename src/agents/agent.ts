// Everything that an agent is made of. Its loader and its hooks are described in their own files.
import type { JsonObject } from '../base/json';
import type { Hooks } from './hook-dialect';
import type { Loader } from './loader';

export const SERVER_NAME = 'context-surf';
export const PLUGIN_NAME = 'surf';
/** The plugin's folder is its own marketplace, which has the server's name. */
export const PLUGIN_ID = 'surf@context-surf';

/** With the required parts alone, an agent's sessions are watched, anchored and handed off. */
export type Agent = AgentParts &
  ({ hooks: Hooks; connection?: ConnectionSetup } | { hooks?: never; connection?: never });

interface AgentParts {
  /** Public, and part of the key of everything that is stored about a session. */
  id: string;
  name: string;
  /** The title of a handoff packet for this agent, where it is not the usual one. */
  packetTitle?: string;
  /** The agent's data folders, the one in use first. They need not exist. */
  homes(machine: Machine): string[];
  loader: Loader;
  /** The environment variable in which the agent gives its shells and servers the session's id. */
  sessionVariable?: string;
  /** A folder in its home with a JSON file for each session whose program runs, and the key of that session's id. */
  openSessions?: { folder: string; idKey: string };
  /** A variable that it sets in its shells, where they may lack the session's id. */
  shellMarker?: string;
  /** What the JSON for its status line says, given its absolute `transcript_path`. Undefined for another agent's. */
  readStatusInput?(path: string, payload: JsonObject): { transcript: string; window?: number } | undefined;
  windows: Windows;
  instructions: Instructions;
  mcpClient?: McpClient;
  /** Without it, the user pastes a handoff's prompt. */
  launch?: Launch;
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
  /** The window to work in, where the settings give it or make it smaller. */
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
  model: string | null;
  env: Machine['env'];
  /** A file that is missing is undefined, or an empty object. */
  text: (path: string) => string | undefined;
  json: (path: string) => JsonObject;
  /** Tells the user of a file that does not parse. */
  onFault: (path: string) => void;
}

/** Which instruction files an agent loads. Paths use forward slashes. */
export interface Instructions {
  /** The workspace file to write a standing instruction into. */
  mainFile: string;
  /** Looked for in each folder on the way down to the session's. Of each group, only the first that exists is loaded. */
  inEachFolder: string[][];
  /** Whether that way starts above the repository too. */
  readsAboveRepository: boolean;
  /** Whether a subfolder's file is loaded once the agent works there. */
  readsSubfolders: boolean;
  /** A workspace folder of further files, and the front matter keys that limit one to some paths, or lift that. */
  ruleFolder?: { path: string; suffix: string; scopeKey: string; alwaysKey?: string; appliesWithoutScope: boolean };
  /** In the agent's data folder, or by their whole paths. The first that exists is loaded. */
  userFiles: string[] | ((machine: Machine) => string[]);
  /** Whether `@path` pulls in another file. */
  imports: boolean;
}

/** What a fresh session starts with. */
export interface Seed {
  prompt: string;
  title: string;
  /** A new id, for an agent that `takesSessionId`. */
  sessionId: string;
  model: string | null;
  /** Whether the program gets a terminal. Without one it plays a single turn. */
  isInteractive: boolean;
}

/** An agent's supported ways into a fresh session. */
export interface Launch {
  terminal?: {
    program: string;
    /** Looked for when `program` is not installed. */
    otherName?: string;
    takesSessionId?: true;
    args(seed: Seed): string[];
    /** Without a terminal, it takes the prompt on standard input. */
    pipesPrompt?: true;
    /** The environment in which it keeps its data in `folder`. */
    homeVariables(folder: string): Record<string, string>;
  };
  /** That program also answers one question without a session. */
  coldCall?: ColdCall;
  /** Its program also serves threads, in the app-server protocol. */
  threads?: {
    serverArgs: string[];
    /** Opens a thread in the terminal, and sends the prompt. */
    openArgs(threadId: string, seed: Seed): string[];
    /** The command with which the user opens a thread. */
    openCommand(threadId: string): string;
    /** Archives a thread through the server that its terminals share, which holds the threads that they have open. */
    archiveArgs(threadId: string): string[];
    /** What follows the editor's URI scheme, to show a thread in the agent's extension. */
    view: { extension: string; path(threadId: string): string };
  };
  /** The agent's extension opens a new tab with the prompt filled in, but not sent. */
  panel?: {
    extension: string;
    path: string;
    parameter: string;
    /** The URI scheme of the editor that has it built in. */
    builtInto?: string;
    /** Its link is too short for a packet, so the prompt names a file that holds it. */
    pointsToFile?: true;
  };
  /** It is the editor's own Chat view. */
  chat?: true;
  /** How the user puts a session to rest by hand. */
  manualClosing(sessionId: string): string;
}

/** A call that takes its prompt on standard input and prints the answer, with no tools, hooks or servers. */
export interface ColdCall {
  /** `files` are written into the scratch folder first. */
  prepare(place: CallPlace): { args: string[]; files?: Record<string, string>; env?: Record<string, string | null> };
  /** Where in its data folder it saves the call all the same. These are removed afterwards. */
  savedIn?(place: CallPlace): string[];
}

export interface CallPlace {
  /** The empty scratch folder that it runs in. */
  folder: string;
  /** In place of the agent's own system prompt. */
  instructions: string;
  /** A file of its data folder, and the names in a folder there. */
  readHome: (name: string) => string | undefined;
  listHome: (name: string) => string[];
}

/** Absolute for the user; from the workspace for a project. */
interface ConnectionFiles {
  hooks: string;
  /** JSON with `mcpServers`, or TOML with `mcp_servers`. */
  mcp: string;
  skills: string;
}

export interface DataFolder {
  path: string;
  /** It is not where the agent keeps it by default. */
  isMoved: boolean;
}

/** Where and how one agent is told about our hooks, MCP server, skill and slash commands. */
type ConnectionSetup = ConnectionParts &
  (
    | {
        /** One item of an event's list in its settings. */
        hookEntry: (command: string, eventName: string, args?: string[]) => JsonObject;
        module?: never;
      }
    | {
        /** The text of a JavaScript file that it loads, which is all ours, calls the hook and adds the server. */
        module: (programs: ModulePrograms) => string;
        hookEntry?: never;
      }
  );

/** Each is a program and its arguments. */
export interface ModulePrograms {
  hook: string[];
  server: string[];
}

interface ConnectionParts {
  /** Other agents that read the same files. */
  alsoServes?: string[];
  program: string;
  userFiles(folder: DataFolder, machine: Machine): ConnectionFiles;
  projectFiles: ConnectionFiles;
  /** What the user types before a slash command's name, and its file beside the folder of skills, with `*` for the name. */
  commands: { prefix: string; file: string };
  /** What a hooks file must hold beside its hooks. */
  hooksFileSeed?: JsonObject;
  /** On Windows its shell is Git Bash, or else PowerShell. So its hooks are given `args` there, and need no shell. */
  usesBashOnWindows?: true;
  /** Fields of the server's entry beside `command` and `args`. */
  serverFields?: JsonObject;
  /** What only the user may approve. */
  approvals: { user: string[]; project: string[] };
  /** Whether the user has approved these hooks, for a session in `root`. `read` gives a file of the data folder. */
  hasApproved?(
    hooks: { places: HookPlace[]; ofProject: boolean; root: string | null },
    read: (file: string) => JsonObject,
  ): boolean;
  /** An approval lapses when the hook changes, and only the agent can tell whether it has. */
  approvalsLapse?: true;
  /** Its own settings, from the data folder and from the workspace. The last file that sets something decides. */
  settingsFiles?: { user: string; project: string[] };
  /** A setting that turns every hook off. */
  offSwitch?: { path: string[]; value: boolean };
  /** With anything else that plain JSON in UTF-8 lacks, it rejects the whole file. */
  acceptsInHooksFile?: JsonExtra[];
  /** What else in that file makes it reject all of it. The answer completes "because ". */
  faultInHooksFile?(content: JsonObject): string | undefined;
  /** The user's settings take a `statusLine` command. */
  hasStatusLine?: true;
  plugin?: PluginSetup;
}

export type JsonExtra = 'comments' | 'a trailing comma' | 'a byte order mark' | `the encoding ${string}`;

/** One handler of ours, by its file or plugin, and its position in the event's list. */
export interface HookPlace {
  source: string;
  event: string;
  group: number;
  index: number;
}

/** How one agent loads our plugin. */
interface PluginSetup {
  /** In the plugin's folder. */
  hooksFile: string;
  /** What stands for that folder in a hook's command, and the field for another command on Windows. */
  rootVariable: string;
  windowsField?: string;
  /** The words after `PROGRAM plugin`. */
  verbs: { add: string; remove: string };
  /** The setting that is true while it is enabled. */
  switchPath: string[];
  /** The setting that names its folder, or the folder in the agent's data that holds a copy for each version. */
  runsFrom: { setting: string[] } | { copies: string };
  /** It starts the plugin's server even when its settings have one of that name. */
  startsSecondServer?: true;
}

/** How Claude Code installs a plugin and records it, which Copilot has taken over. */
export const PLUGIN_IN_PLACE = {
  verbs: { add: 'install', remove: 'uninstall' },
  switchPath: ['enabledPlugins', PLUGIN_ID],
  runsFrom: { setting: ['extraKnownMarketplaces', 'context-surf', 'source', 'path'] },
};

/** An agent's connection, with its id and the hooks that it installs. */
export type Connection = ConnectionSetup & { agent: string; dialect: Hooks };

/** How one agent, as a client of our MCP server, says which session is calling. */
interface McpClient {
  /** Matches the name that it gives when it connects. */
  name: RegExp;
  /** The variable that lists its window's folders, with commas, where it starts servers in another folder. */
  foldersVariable?: string;
  /** The key in a call's `_meta` that holds the session's id. */
  sessionKey?: string;
  /** The key that holds the main session's id, when a subagent is calling. */
  parentKey?: string;
  /** The key in a call's `_meta` that holds the id that the transcript gives this call. */
  callKey?: string;
}

/** What is known about the caller of a tool. */
export interface Caller {
  agent?: string;
  sessionId?: string;
  callId?: string;
  /** The session that the server or a subagent was started for, which may since have been cleared. */
  startedFor?: string;
}

export function modelArgs(model: string | null): string[] {
  return model === null ? [] : ['--model', model];
}

/** For a program that is told a new session's id and name. */
export function namedSessionArgs({ sessionId, title, model }: Seed): string[] {
  return ['--session-id', sessionId, '--name', title, ...modelArgs(model)];
}

/** The shape of every agent but Copilot: a group that holds one handler. */
export function handlerGroup(command: string, fields: JsonObject): JsonObject {
  return { hooks: [{ type: 'command', command, ...fields }] };
}
