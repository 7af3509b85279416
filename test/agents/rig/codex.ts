import { join } from 'node:path';
import { rpcOver } from './world';

export const CODEX = {
  id: 'codex',
  shell: (cmd) => ({ call: { name: 'exec_command', input: { cmd, login: false, yield_time_ms: 30_000 } } }),
  /** A reply that says that the plan's allowance is used up until then, in milliseconds. */
  usageLimit(resetsAt = Date.now() + 7_200_000) {
    const seconds = Math.floor(resetsAt / 1000);
    const headers = {
      'x-codex-primary-used-percent': '100.0',
      'x-codex-primary-window-minutes': '300',
      'x-codex-primary-reset-at': seconds,
    };
    const error = { type: 'usage_limit_reached', plan_type: 'plus', resets_at: seconds };
    return { error: { status: 429, headers, body: { error } } };
  },

  prepare({ home, root, model, write }) {
    const config = [
      // The one bundled model that calls tools directly, not through JavaScript.
      'model = "gpt-5.5"',
      'model_provider = "scripted"',
      'approval_policy = "never"',
      'sandbox_mode = "danger-full-access"',
      'check_for_update_on_startup = false',
      '[analytics]',
      'enabled = false',
      '[model_providers.scripted]',
      'name = "scripted"',
      `base_url = "${model.url}/v1"`,
      'wire_api = "responses"',
      'request_max_retries = 0',
      'stream_max_retries = 0',
      `[projects.${JSON.stringify(root)}]`,
      'trust_level = "trusted"',
    ];
    write(join(home, '.codex/config.toml'), `${config.join('\n')}\n`);
    return {};
  },

  /** With `trustHooks: false` it plays a user who has not reviewed the hooks yet. */
  async open(world, { resume, args = [], env, trustHooks = true }) {
    const program = world.start('codex', ['app-server', ...args], { env });
    const rpc = rpcOver(program);
    await rpc('initialize', { clientInfo: { name: 'context-surf-tests', version: '1' } });
    program.send({ method: 'initialized' });
    if (trustHooks) await approveHooks(rpc, world.root);

    const startThread = async (more = {}) => (await rpc('thread/start', { cwd: world.root, ...more })).thread.id;
    async function runTurn(method, params, expected = 'completed') {
      const from = program.messages.length;
      await rpc(method, { threadId: session.id, ...params });
      const ended = await program.next((message) => message.method === 'turn/completed', from);
      if (ended.params.turn.status !== expected)
        throw new Error(`The turn went wrong: ${JSON.stringify(ended.params)}`);
    }
    const session = {
      id: resume ? (await rpc('thread/resume', { threadId: resume })).thread.id : await startThread(),
      program,
      rpc,
      type: (text, expected) => runTurn('turn/start', { input: [{ type: 'text', text }] }, expected),
      say: (text, ...replies) => world.turn(text, replies, () => session.type(text, replies.at(-1)?.error && 'failed')),
      compact: () => runTurn('thread/compact/start'),
      // As its terminal does.
      clear: async () => void (session.id = await startThread({ sessionStartSource: 'clear' })),
      end: () => program.end(),
    };
    return session;
  },
};

/** What a user does in `/hooks`. */
async function approveHooks(rpc, root) {
  const [{ hooks }] = (await rpc('hooks/list', { cwds: [root] })).data;
  const waiting = hooks.filter((hook) => hook.trustStatus !== 'trusted');
  if (waiting.length === 0) return;
  const value = Object.fromEntries(waiting.map((hook) => [hook.key, { trusted_hash: hook.currentHash }]));
  const edits = [{ keyPath: 'hooks.state', mergeStrategy: 'upsert', value }];
  await rpc('config/batchWrite', { edits, reloadUserConfig: true });
}
