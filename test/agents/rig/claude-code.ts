import { join } from 'node:path';

const HEADLESS = ['-p', '--verbose', '--input-format=stream-json', '--output-format=stream-json'];

export const CLAUDE_CODE = {
  id: 'claude-code',
  shell: (command) => ({ call: { name: 'Bash', input: { command, description: 'Run a command' } } }),
  /** For `open({ env })`. Only a subscriber has a usage limit; with an API key the same answer is a passing 429. */
  subscriber: { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: 'scripted' },
  /** A reply that says that the plan's allowance is used up until then, in milliseconds. */
  usageLimit: (resetsAt = Date.now() + 7_200_000) => ({
    error: {
      status: 429,
      headers: {
        'anthropic-ratelimit-unified-status': 'rejected',
        'anthropic-ratelimit-unified-reset': Math.floor(resetsAt / 1000),
        'anthropic-ratelimit-unified-representative-claim': 'five_hour',
      },
      body: { type: 'error', error: { type: 'rate_limit_error', message: 'This request would exceed your limit.' } },
    },
  }),

  prepare({ home, env, model, write }) {
    const permissions = { defaultMode: 'default', allow: ['Bash', 'Edit', 'Write', 'Read', 'mcp__context-surf'] };
    write(join(home, '.claude/settings.json'), JSON.stringify({ permissions }, null, 2));
    write(join(home, '.claude.json'), JSON.stringify({ hasCompletedOnboarding: true }, null, 2));
    return {
      ANTHROPIC_BASE_URL: model.url,
      ANTHROPIC_API_KEY: 'scripted',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_MAX_RETRIES: '1',
      CLAUDE_CODE_TMPDIR: env.TMPDIR,
      DISABLE_AUTOUPDATER: '1',
    };
  },

  async open(world, { resume, args = [], env }) {
    const program = world.start('claude', [...HEADLESS, ...(resume ? ['--resume', resume] : []), ...args], { env });
    async function type(content) {
      const from = program.messages.length;
      program.send({ type: 'user', message: { role: 'user', content } });
      session.id = (await program.next((message) => message.type === 'result', from)).session_id;
    }
    const session = {
      /** Known after the first turn. */
      id: resume,
      program,
      type,
      say: (prompt, ...replies) => world.turn(prompt, replies, () => type(prompt)),
      compact: () => type('/compact'),
      clear: () => type('/clear'),
      end: () => program.end(),
    };
    return session;
  },
};
