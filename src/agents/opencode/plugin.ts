// OpenCode has no hooks in its settings, but loads plugins. Ours calls the hook as other agents do, and adds the server.
import { SERVER_NAME, type ModulePrograms } from '../agent';
import { OUR_ADDITION } from './tools';

export const SESSION_VARIABLE = 'SURF_OPENCODE_SESSION';

/** It needs no package, and no fault in it may reach the session. */
export function pluginText({ hook, server }: ModulePrograms): string {
  return String.raw`import { execFile } from 'node:child_process';

const HOOK = ${JSON.stringify(hook)};
const SERVER = ${JSON.stringify(server)};

export const ContextSurf = async ({ client, directory }) => {
  const loadedAt = Date.now();
  const sessions = new Map();
  const windows = new Map();
  let current;

  async function sessionOf(id) {
    if (!sessions.has(id)) {
      const { data } = await client.session.get({ path: { id } });
      const parent = data.parentID && (await sessionOf(data.parentID));
      sessions.set(id, { id, main: parent?.main ?? id, isNew: data.time.created >= loadedAt });
    }
    return sessions.get(id);
  }

  function call(event, session, fields) {
    const payload = {
      client: 'opencode',
      hook_event_name: event,
      session_id: session.main,
      agent_id: session.main === session.id ? undefined : session.id,
      cwd: directory,
      context_window: event === 'UserPromptSubmit' ? undefined : windows.get(session.model),
      ...fields,
    };
    return new Promise((resolve) => {
      const options = { timeout: 30_000, maxBuffer: 2 ** 26, windowsHide: true };
      const child = execFile(HOOK[0], HOOK.slice(1), options, (error, printed) => resolve(error ? '' : printed));
      child.stdin.on('error', () => {}).end(JSON.stringify(payload));
    });
  }
  const ask = async (...request) => JSON.parse((await call(...request)) || '{}');

  /** A new session after one that is at rest is what other agents call a clear. */
  async function start(session, prompt) {
    const isClear = session.isNew && current !== undefined && !current.isBusy;
    if (isClear) await call('SessionEnd', current, { reason: 'clear' });
    session.hasStarted = true;
    return ask('SessionStart', session, { source: isClear ? 'clear' : session.isNew ? 'startup' : 'resume', prompt });
  }

  const handlers = {
    async config(settings) {
      settings.mcp = { '${SERVER_NAME}': { type: 'local', command: SERVER }, ...settings.mcp };
    },
    async 'command.execute.before'({ command, arguments: words }, { parts }) {
      const part = parts.find(({ type }) => type === 'text');
      if (part) part.metadata = { ...part.metadata, typed: ('/' + command + ' ' + words).trim() };
    },
    async 'chat.message'({ sessionID }, { message, parts }) {
      const session = await sessionOf(sessionID);
      const typed = parts.filter((part) => part.type === 'text' && !part.synthetic && !part.ignored);
      if (session.main !== session.id || typed.length === 0) return;
      const prompt = typed.map((part) => part.metadata?.typed ?? part.text).join('\n');
      const answers = session.hasStarted ? [] : [await start(session, prompt)];
      current = Object.assign(session, { isBusy: true, model: message.model.providerID + '/' + message.model.modelID });
      answers.push(await ask('UserPromptSubmit', session, { prompt, prompt_id: message.id }));
      const text = answers.flatMap(({ context }) => context ?? []).join('\n\n');
      // Parts are ordered by their ids.
      const id = parts.at(-1).id + 's';
      if (text) parts.push({ id, sessionID, messageID: message.id, type: 'text', text, synthetic: true });
    },
    async 'chat.params'({ model }) {
      windows.set(model.providerID + '/' + model.id, model.limit.context);
    },
    async 'shell.env'({ sessionID }, { env }) {
      if (sessionID) env.${SESSION_VARIABLE} = (await sessionOf(sessionID)).main;
    },
    async 'tool.execute.after'({ tool, sessionID, callID, args }, result) {
      // A server's tool has no plain result that could carry a message.
      if (typeof result?.output !== 'string') return;
      const { exit, outputPath } = result.metadata ?? {};
      const shell = tool === 'bash' ? { id: callID, command: args.command, output: result.output, exit, outputPath } : undefined;
      const { output = result.output, context } = await ask('PostToolUse', await sessionOf(sessionID), { shell });
      result.output = context ? output + ${JSON.stringify(OUR_ADDITION)} + context + '\n</context-surf>' : output;
    },
    async 'experimental.session.compacting'({ sessionID }, { context }) {
      const text = await call('PreCompact', await sessionOf(sessionID));
      if (text.trim()) context.push(text);
    },
    async event({ event }) {
      const session = event.type === 'session.idle' && sessions.get(event.properties.sessionID);
      if (!session?.isBusy) return;
      session.isBusy = false;
      await call('Stop', session);
    },
  };
  const log = (error) => client.app.log({ body: { service: 'context-surf', level: 'error', message: String(error) } });
  const guarded = (handler) => (input, output) => handler(input, output).catch((error) => void log(error));
  return Object.fromEntries(Object.entries(handlers).map(([name, handler]) => [name, guarded(handler)]));
};
`;
}
