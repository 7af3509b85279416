import { asString, type JsonObject } from '../base/json';
import type { Machine } from './agent';
import { CLAUDE_CODE_MCP } from './claude-code/mcp';
import { CODEX_MCP } from './codex/mcp';
import { COPILOT_CHAT_MCP } from './copilot-chat/mcp';
import { COPILOT_MCP } from './copilot/mcp';
import { GEMINI_MCP } from './gemini/mcp';
import { agentById } from './list';
import type { Caller, McpClient } from './mcp-client';

const MCP_CLIENTS: McpClient[] = [CLAUDE_CODE_MCP, CODEX_MCP, COPILOT_MCP, COPILOT_CHAT_MCP, GEMINI_MCP];

/** An agent that another one started inherits that one's variable, so a known client is only asked for its own. */
export function callerOf(clientName: string, meta: JsonObject, env: Machine['env']): Caller {
  const read = ({ agent, sessionKey, parentKey, callKey }: McpClient): Caller => ({
    agent,
    sessionId: asString(sessionKey && meta[sessionKey]) || undefined,
    callId: asString(callKey && meta[callKey]) || undefined,
    startedFor: asString(parentKey && meta[parentKey]) || env[agentById(agent)?.sessionVariable ?? ''] || undefined,
  });
  const known = MCP_CLIENTS.find(({ name }) => name.test(clientName));
  if (known) return read(known);
  const callers = MCP_CLIENTS.map(read);
  const [started, other] = callers.filter(({ startedFor }) => startedFor);
  return callers.find(({ sessionId, callId }) => sessionId ?? callId) ?? (started && !other ? started : {});
}
