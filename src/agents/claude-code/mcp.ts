import type { McpClient } from '../mcp-client';

/** Its server lives on after `/clear`, with the old id in its environment. */
export const CLAUDE_CODE_MCP: McpClient = {
  agent: 'claude-code',
  name: /^claude-code/i,
  callKey: 'claudecode/toolUseId',
};
