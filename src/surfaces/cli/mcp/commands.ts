import type { Command } from '../command';

export const MCP_COMMANDS: Command[] = [
  {
    name: 'mcp',
    summary: 'Serve the tools to an agent over standard input and output',
    load: async () => (await import('./serve')).serve,
  },
];
