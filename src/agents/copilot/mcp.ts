import type { McpClient } from '../mcp-client';

/** A call names nothing, but each session starts its own server, with its id in the environment. */
export const COPILOT_MCP: McpClient = { agent: 'copilot', name: /^(?:github-)?copilot/i };
