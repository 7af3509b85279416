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
    takesSessionId?: true;
    args(seed: Seed): string[];
    /** The environment in which it keeps its data in `folder`. */
    homeVariables(folder: string): Record<string, string>;
  };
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
  panel?: { extension: string; path: string; parameter: string };
  /** It is the editor's own Chat view. */
  chat?: true;
  /** How the user puts a session to rest by hand. */
  manualClosing(sessionId: string): string;
}

export function modelArgs(model: string | null): string[] {
  return model === null ? [] : ['--model', model];
}
