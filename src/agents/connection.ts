import type { JsonObject } from '../base/json';
import type { Machine } from './agent';
import type { HookDialect } from './hook-dialect';

export const SERVER_NAME = 'context-surf';

/** Absolute for the user; from the workspace for a project. */
export interface ConnectionFiles {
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

/** Where and how one agent is told about our hooks, MCP server and skill. */
export interface Connection {
  agent: string;
  /** Other agents that read the same files. */
  alsoServes?: string[];
  program: string;
  dialect: HookDialect;
  userFiles(folder: DataFolder, machine: Machine): ConnectionFiles;
  projectFiles: ConnectionFiles;
  /** What a hooks file that we create starts with. */
  hooksFileSeed?: JsonObject;
  /** One item of an event's list. */
  hookEntry(command: string, eventName: string): JsonObject;
  /** The shell that runs hooks on Windows is Git Bash. */
  usesBashOnWindows?: true;
  /** Fields of the server's entry beside `command` and `args`. */
  serverFields?: JsonObject;
  /** What only the user may approve. */
  approvals: { user: string[]; project: string[] };
  /** A setting that turns every hook off. Its file is in the data folder. */
  offSwitch: { file: string; path: string[]; value: boolean };
}

/** The shape of every agent but Copilot: a group that holds one handler. */
export function handlerGroup(command: string, fields: JsonObject): JsonObject {
  return { hooks: [{ type: 'command', command, ...fields }] };
}
