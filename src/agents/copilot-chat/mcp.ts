import type { McpClient } from '../mcp-client';

/** The editor starts the servers that a project declares. */
export const COPILOT_CHAT_MCP: McpClient = {
  agent: 'copilot-chat',
  name: /^(?:Visual Studio Code|code-server|VSCodium)/i,
  sessionKey: 'vscode.conversationId',
};
