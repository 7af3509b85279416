// Serves the table's tools over MCP.
import { resolve } from 'node:path';
import { version } from '../../../package.json';
import { inputSchemaOf, runTool, TOOLS, type ToolAnswer, type ToolContext } from '../../actions/tools';
import { SERVER_NAME, type Caller } from '../../agents/agent';
import { agentById, callerOf } from '../../agents/list';
import { SurfError } from '../../base/errors';
import { asObject, asString } from '../../base/json';
import { workspaceSessions } from '../../health/sessions';
import { isSecondServer } from '../../install/connected';
import { settleQuietly } from '../../transfer/settle';
import type * as Sdk from './sdk';
import { isPluginOfExtension, servedWorkspaces, workspaceOf } from './workspace';

/** It has a field, since a client that runs without approvals accepts an empty form by itself. */
const CONSENT_FORM = {
  type: 'object' as const,
  properties: { send: { type: 'boolean' as const, title: 'Send it', default: false } },
  required: ['send'],
};

/** The plain `Server`, so that arguments are checked and refused in the same words as in the editor. */
export function createServer(sdk: typeof Sdk): Sdk.Server {
  const { acceptedContent, CLIENT_CAPABILITIES_META_KEY, CLIENT_INFO_META_KEY, inputRequired, Server } = sdk;
  const server = new Server({ name: SERVER_NAME, version }, { capabilities: { tools: {} } });
  function callerIn(envelope: unknown, meta?: unknown): Caller {
    // Clients of the newer protocol name themselves in each call, and the others when they connect.
    const client = asObject(asObject(envelope)[CLIENT_INFO_META_KEY] ?? server.getClientVersion());
    return callerOf(asString(client.name) ?? '', asObject(meta), process.env);
  }
  server.setRequestHandler('tools/list', (_request, { mcpReq }) => ({
    tools: (hasToolsAlready(callerIn(mcpReq.envelope)) ? [] : TOOLS).map((tool) => ({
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
    const caller = callerIn(mcpReq.envelope, params._meta);
    const { elicitation } = asObject(
      asObject(mcpReq.envelope)[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities(),
    );
    let question: string | undefined;
    // The client puts the question to its user, and then repeats the call with their answer.
    const consent: ToolContext['consent'] = (asked, detail) => {
      if (mcpReq.inputResponses)
        return Promise.resolve(acceptedContent(mcpReq.inputResponses, 'consent')?.send === true);
      question = `${asked} ${detail}`;
      return Promise.reject(new SurfError('The user has not answered yet.'));
    };
    const asking = { signal: mcpReq.signal, ...(elicitation !== undefined && { consent }) };
    const answer = previous.then(() => answerCall(params.name, params.arguments, { caller, ...asking }));
    previous = answer;
    const { text, isError } = await answer;
    if (question !== undefined)
      return inputRequired({
        inputRequests: { consent: inputRequired.elicit({ message: question, requestedSchema: CONSENT_FORM }) },
      });
    return { content: [{ type: 'text', text }], isError };
  });
  return server;
}

/** The plugin's server stands back for one in the agent's settings, and for the tools that the extension gives Chat. */
function hasToolsAlready({ agent = '' }: Caller): boolean {
  if (agentById(agent)?.launch?.chat) return isPluginOfExtension();
  return isSecondServer(agent, servedWorkspaces()[0] ?? null);
}

async function answerCall(
  tool: string,
  given: unknown,
  call: Pick<ToolContext, 'caller' | 'signal' | 'consent'>,
): Promise<ToolAnswer> {
  const root = await workspaceOf(call.caller, asString(asObject(given).session));
  if (root === undefined) {
    const text =
      'Cannot tell the workspace, as your session has not been saved. Try again later, or run the surf command.';
    return { text, isError: true };
  }
  await settleQuietly(root);
  return runTool(tool, given, {
    roots: [root],
    isTrusted: true,
    // This code runs from `dist/shared`.
    packageFolder: resolve(__dirname, '..', '..'),
    ...call,
    sessions: async (idPrefix) => (await workspaceSessions([root], { idPrefix })).views,
  });
}
