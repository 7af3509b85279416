import { join } from 'node:path';
import { eventually } from '../../support/eventually';

const MODEL = { providerID: 'scripted', modelID: 'model' };

export const OPENCODE = {
  id: 'opencode',
  shell: (command) => ({ call: { name: 'bash', input: { command, description: 'Run a command' } } }),
  tool: (name, input = {}) => ({ call: { name: `context-surf_${name}`, input } }),

  prepare({ home, model, write }) {
    const scripted = {
      npm: '@ai-sdk/openai-compatible',
      options: { baseURL: `${model.url}/v1`, apiKey: 'scripted' },
      models: { model: { limit: { context: 128_000, output: 8000 } } },
    };
    const settings = { $schema: 'https://opencode.ai/config.json', model: 'scripted/model', provider: { scripted } };
    const quiet = { autoupdate: false, permission: 'allow', lsp: false, formatter: false };
    write(join(home, '.config/opencode/opencode.json'), JSON.stringify({ ...settings, ...quiet }, null, 2));
    return { OPENCODE_DISABLE_MODELS_FETCH: '1', OPENCODE_DISABLE_AUTOUPDATE: '1', npm_config_offline: 'true' };
  },

  /** Through its server, which its terminal interface talks to as well. */
  async open(world, { resume, env }) {
    const program = world.start('opencode', ['serve', '--port', '0', '--print-logs'], { env });
    const address = await eventually(() => /listening on (http:\S+)/.exec(program.output)[1]);
    async function post(route, body = {}) {
      const headers = { 'content-type': 'application/json' };
      const answer = await fetch(address + route, { method: 'POST', headers, body: JSON.stringify(body) });
      if (!answer.ok) throw new Error(`${route}: ${answer.status} ${await answer.text()}`);
      return answer.json();
    }
    const session = {
      id: resume ?? (await post('/session')).id,
      post: (route, body) => post(`/session/${session.id}/${route}`, body),
      type(text) {
        const [, command, words] = /^\/(\S+) ?(.*)/s.exec(text) ?? [];
        if (command) return session.post('command', { command, arguments: words });
        return session.post('message', { parts: [{ type: 'text', text }] });
      },
      say: (prompt, ...replies) => world.turn(prompt, replies, () => session.type(prompt)),
      /** Answers the first `permission` or `question` that waits. */
      async answer(kind, body) {
        const id = await eventually(async () => (await (await fetch(`${address}/${kind}`)).json())[0].id);
        await post(`/${kind}/${id}/reply`, body);
      },
      compact: () => session.post('summarize', MODEL),
      clear: async () => void (session.id = (await post('/session')).id),
      end: () => program.kill(),
    };
    return session;
  },
};
