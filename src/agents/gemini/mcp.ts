import type { McpClient } from '../mcp-client';

/** It passes nothing that names the session. */
export const GEMINI_MCP: McpClient = { agent: 'gemini', name: /^gemini/i };
