// Serves the table's tools over MCP.
import { resolve } from 'node:path';
import { CLIENT_INFO_META_KEY, Server } from '@modelcontextprotocol/server';
import { version } from '../../../package.json';
import { inputSchemaOf, runTool, TOOLS, type ToolContext } from '../../actions/tools';
import { SERVER_NAME } from '../../agents/agent';
import { callerOf } from '../../agents/list';
import { asObject, asString } from '../../base/json';
import { workspaceRoot } from '../../base/workspace';
import { workspaceSessions } from '../../health/sessions';
import { settleQuietly } from '../../transfer/settle';

/** The plain `Server`, so that arguments are checked and refused in the same words as in the editor. */
export function createServer(): Server {
  const server = new Server({ name: SERVER_NAME, version }, { capabilities: { tools: {} } });
  server.setRequestHandler('tools/list', () => ({
    tools: TOOLS.map((tool) => ({
      name: tool.name,
      title: tool.title,
      description: tool.description,
      inputSchema: inputSchemaOf(tool.input),
      annotations: { readOnlyHint: !tool.action.writes, destructiveHint: false, openWorldHint: false },
    })),
  }));
  // One at a time, so that a handoff carries the note that was sent just before it.
  let previous: Promise<unknown> = Promise.resolve();
  server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
    // Clients of the newer protocol name themselves in each call, and the others when they connect.
    const client = asObject(asObject(mcpReq.envelope)[CLIENT_INFO_META_KEY] ?? server.getClientVersion());
    const root = workspaceRoot(process.cwd());
    const roots = [root];
    const context: ToolContext = {
      roots,
      isTrusted: true,
      // This code runs from `dist/mcp`.
      packageFolder: resolve(__dirname, '..', '..'),
      caller: callerOf(asString(client.name) ?? '', asObject(params._meta), process.env),
      sessions: async (idPrefix) => (await workspaceSessions(roots, { idPrefix })).views,
    };
    const answer = previous.then(() => settleQuietly(root)).then(() => runTool(params.name, params.arguments, context));
    previous = answer;
    const { text, isError } = await answer;
    return { content: [{ type: 'text', text }], isError };
  });
  return server;
}
