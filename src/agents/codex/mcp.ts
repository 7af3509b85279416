import type { McpClient } from '../mcp-client';

/** One server answers all the threads of an app server. */
export const CODEX_MCP: McpClient = { agent: 'codex', name: /^codex/i, sessionKey: 'threadId', parentKey: 'sessionId' };
