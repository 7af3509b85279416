import assert from 'node:assert/strict';
import { CLAUDE_CODE, LAYOUT } from '../../../src/agents/claude-code/agent';
import { sessionFrom } from '../../support/events';
import { eventsOf, fixtureRecords, only, readerLaws, savedAfter } from '../../support/reader-laws';
import { assistant, chain, STORIES, text, use, user } from './claude-code-stories';

const read = (records, ...kinds) => only(eventsOf(CLAUDE_CODE, records), ...kinds);
const words = (records) =>
  read(records, 'prompt', 'user-words').map((event) => `${event.via ?? 'prompt'}: ${event.text}`);
const ends = (records) => read(records, 'tool-end').map(({ kind: _kind, size: _size, ...end }) => end);
const session = (records) => sessionFrom(eventsOf(CLAUDE_CODE, records));

describe('the Claude Code reader', () => {
  it('keeps what the user typed, and nothing that the client added', () => {
    assert.deepEqual(words(STORIES.prompts), [
      'prompt: Fix this',
      'prompt: /review the cart',
      'command: /compact keep the API notes',
      'command: !ls',
      'prompt: <div>is this valid?</div>',
      'prompt: [Image]',
    ]);
    assert.deepEqual(read(STORIES.prompts, 'turn-end', 'closed'), [
      { kind: 'turn-end', outcome: 'interrupted' },
      { kind: 'closed' },
    ]);
  });

  it('takes a turn as done when only its Stop hook was interrupted', () => {
    const stop = { type: 'progress', data: { type: 'hook_progress', hookEvent: 'Stop' } };
    const reply = { type: 'assistant', message: { content: [text('Done.')], stop_reason: null } };
    const interrupted = (...records) => session(chain(user('Go'), ...records, user('[Request interrupted by user]')));
    assert.deepEqual([interrupted(reply, stop).activity, interrupted(reply).activity], ['done', 'interrupted']);
    assert.equal(CLAUDE_CODE.loader.parser.canSkip(JSON.stringify(stop)), false);
  });

  it('takes an approved plan as a plan, and only the feedback on it as the user’s words', () => {
    assert.deepEqual(read(STORIES.plan, 'prompt', 'plan'), [
      { kind: 'prompt', text: 'Implement the following plan: Tax\n\nskip the docs' },
      { kind: 'plan', text: '# Tax\n\nNever round.' },
      { kind: 'plan', text: '# Draft' },
      { kind: 'plan', text: '# Edited', path: '/plans/tax.md' },
    ]);
  });

  it('gives a message typed in mid-turn once', () => {
    assert.deepEqual(words(STORIES.midTurn), [
      'prompt: Start',
      'mid-turn: and add a test',
      'mid-turn: only an attachment',
      'prompt: Next',
      'prompt: waits for its own turn',
    ]);
  });

  it('finds answers and rejections, with what they respond to', () => {
    assert.deepEqual(
      read(STORIES.answers, 'user-words').map((event) => [event.via, event.question, event.text]),
      [
        ['answer', 'Which store?', 'Redis; no TLS'],
        ['answer', 'Port?', '80'],
        ['answer', 'Host?', 'a "b"'],
        ['rejection', 'Bash: git push', 'rebase first'],
      ],
    );
  });

  it('reads outcomes, also of a result written before its call', () => {
    assert.deepEqual(ends(STORIES.results), [
      { id: 'a', outcome: 'failed', exitCode: 2, output: 'FAIL' },
      { id: 'b', outcome: 'ok', output: '' },
      { id: 'c', outcome: 'failed', output: 'String to replace not found in file.', textNotFound: true },
      { id: 'd', outcome: 'denied', output: 'Permission to use Bash has been denied.' },
      { id: 'e', outcome: 'ok', exitCode: 0, output: 'ok' },
      { id: 'f', outcome: 'ok' },
    ]);
    assert.deepEqual(session(STORIES.results).running, []);
  });

  it('ends a background command once, by a notification, a poll or a stop', () => {
    assert.deepEqual(
      ends(STORIES.background).filter((end) => 'abc'.includes(end.id)),
      [
        ...['a', 'b', 'c'].map((id) => ({ id, outcome: 'background' })),
        { id: 'a', outcome: 'failed', exitCode: 3 },
        { id: 'b', outcome: 'ok', exitCode: 0, output: 'built' },
        { id: 'c', outcome: 'interrupted' },
      ],
    );
  });

  it('reads both kinds of todo list', () => {
    assert.deepEqual(read(STORIES.todos, 'todos'), [
      { kind: 'todos', items: [{ id: '1', text: 'Fix', status: 'in-progress' }] },
      { kind: 'todos', merge: true, items: [{ id: '7', text: 'Test', status: 'pending' }] },
      { kind: 'todos', merge: true, items: [{ id: '7', status: 'dropped' }] },
    ]);
  });

  it('follows the model, the last real request and the end of each turn', () => {
    assert.deepEqual(read(STORIES.models, 'model', 'usage', 'reply', 'turn-end', 'compaction'), [
      { kind: 'model', model: 'claude-opus-4-6[1m]' },
      { kind: 'usage', tokens: 100 },
      { kind: 'reply', text: 'Done' },
      { kind: 'turn-end', outcome: 'done' },
      { kind: 'model', model: 'claude-sonnet-4-6', chosen: true },
      { kind: 'usage', tokens: 300 },
      { kind: 'reply', text: 'Well', mayBeLast: true },
      { kind: 'turn-end', outcome: 'failed', error: 'API Error: 529' },
    ]);
  });

  it('sees a rewind in a prompt that shares its parent, back to the first', () => {
    const typed = { promptSource: 'typed' };
    const answer = assistant(text('Ok'));
    const records = chain(
      user('One', typed),
      answer,
      user('Two'),
      answer,
      user('Three'),
      user('Two again', { parentUuid: 'u1' }),
      user('Anew', { ...typed, parentUuid: null }),
    );
    assert.deepEqual(
      read(records, 'rewind').map((event) => event.keepTurns),
      [1, 0],
    );
    assert.deepEqual(read(chain(user('One'), user('Two', { parentUuid: null })), 'rewind'), []);
  });

  it('ignores repeated records, even a history longer than it remembers', () => {
    const history = chain(
      user('Go'),
      Array.from({ length: 300 }, (_, index) => use(`t${index}`, 'Glob', {})),
    );
    const later = { ...user('More'), uuid: 'new', timestamp: '2026-01-01T00:00:00Z' };
    const { turns, toolCalls } = session([...history, history.at(-1), ...history, later]);
    assert.deepEqual({ turns, toolCalls }, { turns: 2, toolCalls: 300 });
  });

  it('keeps the launch folder, the latest id and the best title of this session', () => {
    const { cwd, sessionId, title, forkedFrom } = session([
      ...chain(user('Go', { forkedFrom: { sessionId: 's0' } }), user('On', { cwd: '/shop/src', sessionId: 's2' })),
      { type: 'summary', summary: 'Ours', leafUuid: 'u1' },
      { type: 'summary', summary: 'Another session’s', leafUuid: 'elsewhere' },
    ]);
    assert.deepEqual([cwd, sessionId, title, forkedFrom], ['/shop', 's2', 'Ours', 's0']);
    assert.equal(
      session([
        { type: 'custom-title', customTitle: 'Mine' },
        { type: 'ai-title', aiTitle: 'Its' },
      ]).title,
      'Mine',
    );
  });

  it('tells a subagent’s file from a subagent inside a session', () => {
    assert.equal(session(chain(user('Scan', { isSidechain: true, agentId: 'a1' }))).subagent, true);
    const nested = { type: 'progress', data: { message: use('a', 'Bash', { command: 'ls' }) } };
    const { subagent, turns, toolCalls } = session(
      chain(user('Go'), user('Scan', { isSidechain: true, agentId: 'a1' }), nested),
    );
    assert.deepEqual([subagent, turns, toolCalls], [false, 1, 0]);
  });

  it('reads recorded sessions', () => {
    const terminal = fixtureRecords(CLAUDE_CODE, 'terminal.jsonl');
    assert.deepEqual(
      words(terminal).filter((line) => line.startsWith('mid')),
      ['mid-turn: Also keep the API stable.'],
    );
    assert.deepEqual([session(terminal).turns, session(terminal).tokens], [3, 23_500]);
    const delegated = fixtureRecords(CLAUDE_CODE, 'subagent.jsonl');
    assert.deepEqual(
      ends(delegated).map((end) => end.output ?? end.outcome),
      ['background', 'The total is in src/cart.js.'],
    );
    const compacted = fixtureRecords(CLAUDE_CODE, 'compacted-2.1.170.jsonl');
    assert.deepEqual(
      read(compacted, 'compaction', 'summary').map((event) => event.trigger ?? event.kind),
      ['manual', 'summary'],
    );
  });

  it('saves little, and no secret', () => {
    const key = ['ghp', 'aB3d'.repeat(9)].join('_');
    const calls = Array.from({ length: 2000 }, (_, index) => [
      user(`Use ${key}`),
      use(`t${index}`, 'Bash', { command: `login ${key}` }),
    ]);
    const early = user([{ type: 'tool_result', tool_use_id: 'x', content: key }]);
    const saved = savedAfter(
      CLAUDE_CODE,
      chain(...calls, early, { type: 'queue-operation', operation: 'enqueue', content: key }),
    );
    assert.ok(saved.length < 30_000);
    assert.ok(!saved.includes('aB3daB3d'));
  });

  it('does not skip a message for a type nested in it', () => {
    const record = {
      parentUuid: null,
      message: { type: 'message', content: [{ type: 'progress' }] },
      type: 'assistant',
    };
    assert.equal(CLAUDE_CODE.loader.parser.canSkip(JSON.stringify(record), 100), false);
  });

  readerLaws(CLAUDE_CODE, STORIES, ['<ide_a>', '<task-notification><summary>exit code 1', ' \n', '"="']);
});

describe('Claude Code’s places and windows', () => {
  const { windows } = CLAUDE_CODE;

  it('puts a moved home first, on any system', () => {
    const machine = { platform: 'win32', home: 'C:\\Users\\a', env: { CLAUDE_CONFIG_DIR: 'D:\\claude' } };
    assert.deepEqual(CLAUDE_CODE.homes(machine), [
      'D:\\claude',
      'C:\\Users\\a\\.claude',
      'C:\\Users\\a\\.config\\claude',
    ]);
    assert.equal(LAYOUT.idFromPath('D:\\claude\\projects\\C--shop\\s1.jsonl'), 's1');
    assert.deepEqual(
      ['s1.jsonl', 'agent-a1.jsonl', 's1'].map((name) => LAYOUT.paths[0][2].test(name)),
      [true, false, false],
    );
  });

  it('knows each model’s window and where it is compacted', () => {
    const models = [
      'claude-opus-4-6',
      'claude-opus-4-6[1m]',
      'claude-opus-5-6',
      'claude-sonnet-4-5-20250929',
      'claude-3-5-haiku-20241022',
    ];
    assert.deepEqual(
      models.map((model) => [
        windows.limitOf(model, {}),
        windows.meter(windows.limitOf(model, {}), model, {}).compactsAt,
      ]),
      [
        [200_000, 167_000],
        [1_000_000, 967_000],
        [1_000_000, 367_000],
        [200_000, undefined],
        [200_000, 167_000],
      ],
    );
    assert.equal(windows.limitOf('glm-5', {}), undefined);
  });
});
