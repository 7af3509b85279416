import type { Agent } from '../agents/agent';
import type { Session } from '../session/session';

/** A transcript, and what reading it gave. */
export interface TrackedSession {
  /** `<agent>:<session id>`. All state about a session is kept under it. */
  key: string;
  id: string;
  file: string;
  agent: Agent;
  /** Empty, or as far as it could be read, when there is a `problem`. */
  session: Session;
  /** Why the transcript cannot be read. */
  problem?: string;
  /** The time ran out before the file's end. There is a `problem` too, as the session is not the current one. */
  partial?: boolean;
  /** The `problem` is only that nothing has been written yet. */
  isBlank?: boolean;
  /** What was passed over. */
  notices?: string[];
  modifiedAt: number;
}

export function sessionKey(agentId: string, sessionId: string): string {
  return `${agentId}:${sessionId}`;
}
