import { asObject, asString } from '../../../base/json';

/**
 * The id of the chat that a request or a tool call belongs to. No stable API gives it. The invocation token holds it,
 * but its shape is not promised, so any other shape gives undefined.
 */
export function chatIdIn(token: unknown): string | undefined {
  const { sessionId, sessionResource } = asObject(token);
  const { scheme, path } = asObject(sessionResource);
  const name = asString(path)?.split('/').at(-1);
  if (!name) return asString(sessionId);
  return scheme === 'vscode-chat-session' ? Buffer.from(name, 'base64url').toString() : name;
}
