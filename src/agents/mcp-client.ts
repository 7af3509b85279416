/** How one agent, as a client of our MCP server, says which session is calling. */
export interface McpClient {
  agent: string;
  /** Matches the name that it gives when it connects. */
  name: RegExp;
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
