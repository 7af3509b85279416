import type { SessionView } from '../../../health/session-view';
import { workspaceSessions } from '../../../health/sessions';
import { editorHomes } from '../worker/chat-storage';

/** The window that a chat is in. */
export interface Place {
  roots: string[];
  editorHome: string;
  isTrusted: boolean;
}

/** Read afresh, as an answer must show what the turn before it changed. */
export async function sessionsAt({ roots, editorHome }: Place, idPrefix?: string): Promise<SessionView[]> {
  return (await workspaceSessions(roots, { homes: editorHomes(editorHome), idPrefix })).views;
}
