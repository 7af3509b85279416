import assert from 'node:assert/strict';
import { join } from 'node:path';
import { AGENTS } from '../../src/agents/list';
import { DEFAULT_SETTINGS } from '../../src/base/settings';
import { judgeHealth } from '../../src/health/health';
import { policyOf } from '../../src/health/session-view';
import { claudeSession } from '../support/claude-session';
import { prompt, sessionFrom, usage } from '../support/events';
import { claudeReplying } from '../support/fake-clients';
import { runHook, sandbox } from '../support/sandbox';
import { workspace } from '../support/transfer-workspace';
import { event, header, said } from '../unit/agents/codex-stories';

const statusOf = (box, { file }, options) => box.surfJson(['status', '--transcript', file], options).sessions[0];
const reading = ({ state, context }) => `${state} ${Math.floor(context.ratio * 100)}% of ${context.limit / 1000}k`;
const fire = (box, { id, file }, name, env) =>
  runHook(box, 'claude-code', { session_id: id, transcript_path: file, cwd: box.root, hook_event_name: name }, env);

describe('the context gauge', () => {
  const USER = '../home/.claude/settings.json';
  for (const [model, tokens, expected, file, settings] of [
    ['claude-opus-4-6', 139_000, 'ok 69% of 200k'],
    ['claude-opus-4-6', 140_000, 'aging 70% of 200k'],
    ['claude-opus-5-6', 200_000, 'ok 50% of 1000k'],
    ['claude-opus-5-6', 292_000, 'aging 73% of 1000k'],
    ['claude-opus-5-6', 500_000, 'ok 50% of 1000k'],
    ['anthropic/claude-opus-4.7', 180_000, 'ok 18% of 1000k'],
    ['us.anthropic.claude-opus-4-8-v1', 180_000, 'thin 90% of 200k'],
    ['claude-opus-4-7', 164_000, 'thin 82% of 1000k', USER, { autoCompactWindow: 200_000 }],
    ['claude-opus-4-7', 300_000, 'ok 30% of 1000k', USER, { autoCompactWindow: 200_000 }],
    ['claude-opus-4-6', 90_000, 'aging 45% of 200k', USER, { env: { CLAUDE_AUTOCOMPACT_PCT_OVERRIDE: '60' } }],
    ['claude-opus-4-6', 170_000, 'ok 17% of 1000k', USER, { model: 'opus[1m]' }],
    ['claude-haiku-4-5', 170_000, 'thin 85% of 200k', USER, { model: 'opus[1m]' }],
    ['claude-opus-4-6', 162_000, 'aging 81% of 200k', '../home/.claude.json', { autoCompactEnabled: false }],
    [
      'claude-opus-5-6',
      160_000,
      'thin 80% of 200k',
      '.claude/settings.local.json',
      { env: { CLAUDE_CODE_DISABLE_1M_CONTEXT: '1' } },
    ],
  ]) {
    it(`reads ${expected} for ${model} at ${tokens} with ${JSON.stringify(settings ?? {})}`, () => {
      const box = sandbox();
      if (file) box.write(file, JSON.stringify(settings));
      assert.equal(reading(statusOf(box, claudeSession(box, { model }).tokens(tokens).turn('Add tax.'))), expected);
    });
  }

  it('names a settings file that does not parse, and goes without it', () => {
    const box = sandbox();
    const session = claudeSession(box, { model: 'claude-opus-4-7' }).tokens(164_000).turn('Add tax.');
    const readingWith = (text) => {
      box.write(USER, text);
      const status = statusOf(box, session);
      return [reading(status), ...status.notices].join('; ');
    };
    assert.equal(readingWith('\uFEFF{\r\n// early\r\n"autoCompactWindow": 200000,\r\n}'), 'thin 82% of 1000k');
    assert.equal(readingWith(''), 'ok 16% of 1000k');
    assert.match(
      readingWith('{ "autoCompactWindow": 200000 "model"'),
      /^ok 16% of 1000k; .*settings\.json does not parse/,
    );
  });

  it("takes the agent's environment from its hook", async () => {
    const box = sandbox();
    const session = claudeSession(box).tokens(106_000).turn('Add tax.');
    await fire(box, session, 'Stop', { CLAUDE_AUTOCOMPACT_PCT_OVERRIDE: '60' });
    assert.equal(statusOf(box, session).context.compactsAt, 108_000);
  });

  it('learns the point from a compaction that came early', () => {
    const box = sandbox();
    const session = claudeSession(box, { model: 'claude-opus-5-6' }).tokens(167_000).turn('Add tax.').compact();
    assert.equal(reading(statusOf(box, session.tokens(160_000).turn('Go on.'))), 'thin 80% of 1000k');
  });

  it("follows Codex's meter, its setting, and what its transcript states", () => {
    const box = sandbox();
    const statusWith = (info) => {
      const count = { last_token_usage: { input_tokens: 98_000 }, model_context_window: 258_400, ...info };
      const records = [header({ cwd: box.root }), said('Add tax.'), event('token_count', { info: count })];
      const file = join(box.home, '.codex/sessions/2026/01/02/rollout-2026-01-02T03-04-05-t1.jsonl');
      return statusOf(box, { file: box.write(file, records.map((record) => `${JSON.stringify(record)}\n`).join('')) });
    };
    assert.equal(reading(statusWith({})), 'ok 34% of 258.4k');
    box.write('../home/.codex/config.toml', 'model_auto_compact_token_limit = 100_000\n');
    assert.equal(statusWith({}).state, 'thin');
    assert.equal(statusWith({ auto_compact_token_limit: 200_000 }).state, 'ok');
    box.write('../home/.codex/config.toml', 'model_auto_compact_token_limit = \n');
    assert.match(statusWith({}).notices[0], /config\.toml does not parse/);
  });

  it('finds a sandboxed session of Gemini CLI, which goes by the usual settings', () => {
    const box = sandbox();
    const messages = [
      { id: '1', type: 'user', content: 'Go' },
      { id: '2', type: 'gemini', content: 'Done.', model: 'gemini-3-pro', tokens: { input: 1000 } },
    ];
    box.write(
      '../home/.cache/.gemini/tmp/shop/chats/session-1.json',
      JSON.stringify({ sessionId: 's', projectHash: 'h', messages }),
    );
    box.write('../home/.cache/.gemini/projects.json', JSON.stringify({ projects: { [box.root]: 'shop' } }));
    box.write('../home/.gemini/settings.json', '{ "model": { "compressionThreshold": 0.25 } }');
    const [{ sessionId, context }] = box.surfJson(['status']).sessions;
    assert.deepEqual([sessionId, context.compactsAt], ['s', 262_144]);
  });

  it("follows Gemini CLI's threshold", () => {
    const box = sandbox();
    const messages = [
      { id: '1', type: 'user', content: 'Add tax.' },
      { id: '2', type: 'gemini', content: 'Done.', model: 'gemini-3-pro', tokens: { input: 205_000 } },
    ];
    const file = box.write(
      '../home/.gemini/tmp/shop/chats/session-1.json',
      JSON.stringify({ sessionId: 's', projectHash: 'p', messages }),
    );
    assert.equal(statusOf(box, { file }).state, 'ok');
    box.write('../home/.gemini/settings.json', '{ // early\n"model": { "compressionThreshold": 0.2 } }');
    assert.equal(statusOf(box, { file }).state, 'thin');
  });

  it('takes every agent through aging well before thin', () => {
    const models = ['claude-opus-4-6', 'claude-opus-5-6', 'gpt-5.5', 'gemini-3-pro'];
    for (const { id, windows } of AGENTS) {
      for (const model of models.filter((name) => windows.limitOf(name, {}))) {
        const stateAt = (tokens) => {
          const session = sessionFrom({ kind: 'model', model }, prompt(), usage(tokens));
          return judgeHealth({ session, windows, policy: policyOf(DEFAULT_SETTINGS), signals: [], now: 0 }).state;
        };
        const steps = Array.from({ length: 1000 }, (_, step) => (step + 1) * 1000);
        const [aging, thin] = ['aging', 'thin'].map((state) => steps.find((tokens) => stateAt(tokens) === state));
        assert.ok(aging <= thin * 0.9, `${id} ${model}: aging at ${aging}, thin at ${thin}`);
      }
    }
  });

  it('gives up a figure that has stopped updating, but not the state that it had reached', () => {
    const box = sandbox();
    const session = claudeSession(box).tokens(150_000).turn('Add tax.').tokens(0);
    for (let turn = 0; turn < 20; turn++) session.turn('Next.');
    const { state, context } = statusOf(box, session);
    assert.deepEqual([state, context.tokens, context.ratio], ['aging', null, null]);
    assert.equal(statusOf(box, session.tokens(60_000).turn('Next.')).context.tokens, 60_000);
  });
});

describe('a signal', () => {
  function struggling() {
    const box = sandbox();
    const session = claudeSession(box).prompt('Fix it.');
    for (let tries = 0; tries < 4; tries++) session.run('pytest tests/test_tax.py', '1 failed', 1);
    return { session: session.reply('Not yet.'), state: () => statusOf(box, session).state };
  }

  it('closes when its check passes, and not when another does', () => {
    const { session, state } = struggling();
    session.prompt('Again.').run('ruff check').run('pytest -k none', '9 deselected').reply('Hm.');
    assert.equal(state(), 'aging');
    session.prompt('Again.').run('pytest -q | tail', '9 passed in 0.1s').reply('Fixed.');
    assert.equal(state(), 'ok');
  });

  it('closes after ten calm turns', () => {
    const { session, state } = struggling();
    for (let turn = 0; turn < 9; turn++) session.turn('Next.');
    assert.equal(state(), 'aging');
    session.turn('Next.');
    assert.equal(state(), 'ok');
  });
});

describe('a session whose program has ended', () => {
  it('is neither live nor busy once the hook has heard so, until it goes on', async () => {
    const box = sandbox();
    const session = claudeSession(box).prompt('Run the tests.');
    session.startTool('Bash', { command: 'npm test' });
    const presence = () => (({ live, unsafe }) => [live, unsafe.length])(statusOf(box, session));
    assert.deepEqual(presence(), [true, 1]);
    await fire(box, session, 'SessionEnd');
    assert.deepEqual(presence(), [false, 0]);
    session.prompt('Go on.');
    assert.deepEqual(presence(), [true, 0]);
  });

  it('is not live once the program that a transfer started has exited', () => {
    const box = workspace();
    box.install('claude', claudeReplying('HANDOFF VERIFIED'));
    box.resume(box.handOff());
    assert.equal(statusOf(box, { file: box.transfers()[0].destination.transcript }).live, false);
  });
});

describe('a reply without a stop reason', () => {
  const say = (session, text) =>
    session.record('assistant', {
      message: { role: 'assistant', content: [{ type: 'text', text }], stop_reason: null },
    });

  it('ends its turn, unless a call follows', () => {
    const box = sandbox();
    const session = claudeSession(box, { clock: () => Date.now() - 3600_000 });
    const endings = () => box.surfJson(['insights']).sessions;
    say(session.prompt('Add tax.'), 'Tax is added.');
    assert.deepEqual([endings().finishedCleanly, endings().stoppedMidTurn], [1, 0]);
    session.startTool('Bash', { command: 'npm test' });
    assert.equal(endings().stoppedMidTurn, 1);
  });

  it('is no canary miss in mid-turn', () => {
    const box = sandbox();
    const session = claudeSession(box).turn('Add tax.', '**Ada · t1 · ctx ok**\nDone.').prompt('And refunds.');
    assert.equal(statusOf(box, say(session, 'Let me look.')).canary.state, 'alive');
    say(session.read('cart.js'), '**Ada · t2 · ctx ok**\nDone.').prompt('Thanks.');
    assert.equal(statusOf(box, session).canary.state, 'alive');
  });
});
