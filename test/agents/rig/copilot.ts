import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '../../support/eventually';
import { clientsFolder } from './installed';
import { inTerminal, rpcOver } from './world';

export const COPILOT = {
  id: 'copilot',
  shell: (command) => ({ call: { name: 'bash', input: { command, description: 'Run a command' } } }),

  prepare({ home, root, model, write }) {
    write(join(home, '.copilot/config.json'), JSON.stringify({ trustedFolders: [root] }));
    return {
      COPILOT_OFFLINE: 'true',
      COPILOT_AUTO_UPDATE: 'false',
      COPILOT_MODEL: 'scripted',
      COPILOT_PROVIDER_BASE_URL: `${model.url}/v1`,
      COPILOT_PROVIDER_API_KEY: 'scripted',
      COPILOT_PROVIDER_MAX_PROMPT_TOKENS: '128000',
      COPILOT_PROVIDER_MAX_OUTPUT_TOKENS: '8000',
      // It unpacks itself there on its first start, which takes seconds.
      XDG_CACHE_HOME: clientsFolder('unpacked'),
    };
  },

  /** Over the Agent Client Protocol, where `/compact` is awaited. */
  async open(world, { resume, args = [], env }) {
    const program = world.start('copilot', ['--acp', '--allow-all-tools', ...args], { env });
    const rpc = rpcOver(program);
    await rpc('initialize', { protocolVersion: 1, clientCapabilities: {} });
    const place = { cwd: world.root, mcpServers: [] };
    const startSession = async () => (await rpc('session/new', place)).sessionId;
    if (resume) await rpc('session/load', { sessionId: resume, ...place });

    const type = (text) => rpc('session/prompt', { sessionId: session.id, prompt: [{ type: 'text', text }] });
    const session = {
      id: resume ?? (await startSession()),
      program,
      type,
      say: (prompt, ...replies) => world.turn(prompt, replies, () => type(prompt)),
      compact: () => type('/compact'),
      /** The terminal's /clear shuts the old session down, while a new session over the protocol leaves it open. */
      async clear() {
        await rpc('session/close', { sessionId: session.id });
        const events = join(world.home, '.copilot/session-state', session.id, 'events.jsonl');
        await eventually(() => assert.match(world.read(events), /"session\.shutdown"/));
        session.id = await startSession();
      },
      end: () => program.end(),
    };
    return session;
  },
};

/** Only in a terminal does it both load plugins and expand slash commands. */
export const COPILOT_IN_TERMINAL = {
  ...COPILOT,
  async open(world, { args = [] }) {
    const program = inTerminal(world, ['copilot', '--allow-all-tools', ...args]);
    const sessions = join(world.home, '.copilot/session-state');
    const turnsEnded = () =>
      readdirSync(sessions, { recursive: true })
        .filter((path) => path.endsWith('events.jsonl'))
        .flatMap((path) => world.read(join(sessions, path)).match(/"hook\.end".*"agentStop"/g) ?? []).length;
    await eventually(() => assert.match(program.screen(), /\? help/));
    async function type(text) {
      const [before, drawn] = [turnsEnded(), program.screen().length];
      program.write(`\x1b[200~${text}\x1b[201~`);
      await eventually(() => assert.ok(program.screen().slice(drawn).includes(text.split(' ').at(-1))));
      program.write('\r');
      await eventually(() => assert.ok(turnsEnded() > before, program.screen().slice(-2000)));
    }
    return { program, type, say: (prompt, ...replies) => world.turn(prompt, replies, () => type(prompt)) };
  },
};
