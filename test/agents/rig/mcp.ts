// Calls our MCP tools from a real client.
import assert from 'node:assert/strict';
import { eventually } from '../../support/eventually';

/** How each client names our tools, and how to learn that it has connected to our server. */
const DIALECTS = {
  'claude-code': {
    call: (tool, input, ofPlugin) => ({ name: `mcp__${ofPlugin ? 'plugin_surf_' : ''}context-surf__${tool}`, input }),
    asked: 0,
    async servers({ program }) {
      const id = `servers-${++this.asked}`;
      program.send({ type: 'control_request', request_id: id, request: { subtype: 'mcp_status' } });
      const { response } = await program.next((message) => message.response?.request_id === id);
      return response.response.mcpServers.filter(({ status }) => status === 'connected');
    },
  },
  codex: {
    call: (tool, input) => ({ namespace: 'mcp__context_surf', name: tool, input }),
    async servers({ rpc, id }) {
      const { data } = await rpc('mcpServerStatus/list', { threadId: id });
      return data.filter(({ tools }) => tools.surf_status);
    },
  },
  // These two connect before their first request.
  copilot: { call: (tool, input) => ({ name: `context-surf-${tool}`, input }) },
  gemini: { call: (tool, input) => ({ name: `mcp_context-surf_${tool}`, input }) },
};

export const recorded = (world, prompt) =>
  eventually(() => assert.ok(world.surfJson(['status']).sessions.some(({ lastPrompt }) => lastPrompt === prompt)));

/** `call` is a scripted reply that calls a tool, and `connected` waits until a session has our tools. */
export function toolsOf(client, { ofPlugin = false } = {}) {
  const dialect = DIALECTS[client.id];
  return {
    call: (tool, input = {}) => ({ call: dialect.call(tool, input, ofPlugin) }),
    connected: (session) =>
      dialect.servers &&
      eventually(async () =>
        assert.ok((await dialect.servers(session)).some(({ name }) => name.endsWith('context-surf'))),
      ),
  };
}

/** Types a slash command. The model replies only if the client expands it into a text that holds `expansion`. */
export const typeCommand = (world, session, typed, expansion, ...replies) =>
  world.turn(expansion, replies, () => session.type(typed));
