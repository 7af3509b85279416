import assert from 'node:assert/strict';
import fc from 'fast-check';
import { COPILOT, LAYOUT } from '../../../src/agents/copilot/agent';
import { todoChanges } from '../../../src/agents/copilot/sql-todos';
import { assertSurvivesMutations, floodsOf, readingWith, recordsOf } from '../../support/reader-laws';

const { events, session, only, unskipped } = readingWith(COPILOT);
const record = (type, data = {}, rest = {}) => ({ type, data, ...rest });
const user = (content, rest = {}) => record('user.message', { content, ...rest });
const start = (toolCallId, toolName, args) => record('tool.execution_start', { toolCallId, toolName, arguments: args });
const done = (toolCallId, content) =>
  record('tool.execution_complete', { toolCallId, success: true, result: { content } });
const failed = (toolCallId, message) =>
  record('tool.execution_complete', { toolCallId, success: false, error: { message } });
const answer = (content) => [record('assistant.message', { content, toolRequests: [] }), record('assistant.turn_end')];
const outcomes = (records) => only(records, 'tool-end').map(({ id, outcome, exitCode }) => [id, outcome, exitCode]);

const EXCHANGES = [
  user('Tidy up.'),
  start('q', 'ask_user', { question: 'Which folder?' }),
  done('q', 'User responded: only src'),
  start('r', 'bash', { command: 'rm -r old' }),
  record('permission.requested', { permissionRequest: { toolCallId: 'r', fullCommandText: 'rm -r old' } }),
  record('permission.completed', {
    toolCallId: 'r',
    result: { kind: 'denied-interactively-by-user', feedback: 'Keep it.' },
  }),
  failed('r', 'Rejected'),
  user('And the docs.', { delivery: 'steering' }),
  ...answer('Tidy.'),
  record('hook.end', { hookType: 'agentStop', output: { decision: 'block', reason: 'Run the tests.' } }),
  user('Run the tests.', { delivery: 'queued' }),
  user('Look around.', { source: 'agent-1' }),
  record('user.message', { content: 'Scan.' }, { agentId: 'a' }),
  user(''),
  user('Run the tests.', { delivery: 'queued' }),
];
const RECORDS = [...recordsOf('copilot', 'auto-compact.jsonl'), ...recordsOf('copilot', 'edits.jsonl'), ...EXCHANGES];

describe('the Copilot reader', () => {
  it('reads a recording with a background command and a compaction', () => {
    const records = recordsOf('copilot', 'auto-compact.jsonl');
    const read = session(records);
    assert.ok(COPILOT.loader.parser.recognises(records.slice(0, 1)));
    assert.deepEqual([read.turns, read.toolCalls, read.tokens, read.statedLimit], [3, 4, 21000, 128000]);
    assert.deepEqual([read.compactions.map(({ trigger }) => trigger), read.activity], [['auto'], 'closed']);
    assert.ok(read.actions.some(({ outcome, exitCode }) => outcome === 'failed' && exitCode === 4));
  });

  it('reads the edits, exit codes and todos of a recording', () => {
    const read = session(recordsOf('copilot', 'edits.jsonl'));
    assert.deepEqual(
      read.filesEdited.map(({ path }) => path.split('/').pop()),
      ['cart.js', 'CHANGELOG.md'],
    );
    assert.deepEqual(
      read.actions.flatMap(({ exitCode }) => exitCode ?? []),
      [1, 0],
    );
    assert.deepEqual(
      read.todos.map(({ status }) => status),
      ['in-progress', 'pending'],
    );
    assert.equal(read.chosenModel, 'mock-model');
  });

  it("keeps the user's words and nothing injected", () => {
    assert.deepEqual(only(EXCHANGES, 'prompt', 'user-words'), [
      { kind: 'prompt', text: 'Tidy up.' },
      { kind: 'user-words', via: 'answer', text: 'only src', question: 'Which folder?' },
      { kind: 'user-words', via: 'rejection', text: 'Keep it.', question: 'rm -r old' },
      { kind: 'user-words', via: 'mid-turn', text: 'And the docs.' },
      { kind: 'prompt', text: 'Run the tests.' },
    ]);
    assert.deepEqual(outcomes(EXCHANGES)[1], ['r', 'denied', undefined]);
  });

  it('follows shells and subagents that outlive their calls', () => {
    const records = [
      start('a', 'bash', { command: 'make' }),
      done('a', '<command with shellId: 7 is still running after 30 seconds.>'),
      start('b', 'read_bash', { shellId: '7' }),
      done('b', 'oops\n<exited with exit code 2>'),
      start('c', 'task', { mode: 'background' }),
      done('c', 'Started.'),
      record('subagent.failed', { toolCallId: 'c' }, { agentId: 'x' }),
    ];
    assert.deepEqual(
      outcomes(records).map((row) => row.join(' ').trim()),
      ['a background', 'b ok', 'a failed 2', 'c background', 'c failed'],
    );
  });

  it("counts the model's own read of a finished shell", () => {
    const notification = record('system.notification', { kind: { type: 'shell_completed', shellId: '7' } });
    const read = record('tool.execution_start', { toolCallId: 'b', toolName: 'read_bash', turnId: '3' });
    assert.equal(session([notification, read]).toolCalls, 1);
  });

  it('tells a missed edit, an interruption, an error and a chosen model', () => {
    const records = [
      start('e', 'edit', { path: 'a.js' }),
      failed('e', 'No match found'),
      record('abort'),
      record('session.error', { message: 'Quota' }),
      record('session.model_change', { previousModel: 'a', newModel: 'b' }),
    ];
    assert.equal(only(records, 'tool-end')[0].textNotFound, true);
    assert.deepEqual(
      only(records, 'turn-end').map(({ outcome }) => outcome),
      ['interrupted', 'failed'],
    );
    assert.equal(session(records).chosenModel, 'b');
  });

  it("takes autopilot's summary as the last reply, but not as a canary miss", () => {
    const read = session([
      user('Go.'),
      ...answer('**Ada · t1 · ctx ok**\n\nWorking.'),
      start('t', 'task_complete', { summary: 'All moved.' }),
      done('t', 'All moved.'),
      record('session.task_complete'),
      record('assistant.turn_end'),
    ]);
    assert.deepEqual([read.replies.at(-1).text, read.canary.state, read.activity], ['All moved.', 'alive', 'done']);
  });

  it('follows SQL on the todos, once it has succeeded', () => {
    const sql = (query) => [start('s', 'sql', { query }), done('s', '')];
    const todos = (records) => session(records).todos.map(({ text, status }) => `${text}: ${status}`);
    const planned = sql(
      "INSERT OR REPLACE INTO todos (title, id) VALUES ('It''s (a); b', 'a'), ('Two', 'b'); INSERT INTO todo_deps VALUES ('b', 'a')",
    );
    assert.deepEqual(todos(planned), ["It's (a); b: pending", 'Two: pending']);
    assert.deepEqual(
      todos([...planned, ...sql("update todos set status='done', updated_at=datetime('now') where id in ('b')")])[1],
      'Two: done',
    );
    assert.deepEqual(todos([...planned, ...sql("UPDATE todos SET status = 'done'")]), [
      "It's (a); b: done",
      'Two: done',
    ]);
    assert.deepEqual(todos([...planned, ...sql('DELETE FROM todos')]), []);
    assert.deepEqual(todos([planned[0], failed('s', 'locked')]), []);
  });

  it('saves no secret', () => {
    const secret = ['ghp', 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6'].join('_');
    const reading = COPILOT.loader.parser.open(() => undefined);
    reading.read(start('q', 'ask_user', { question: `Use ${secret} now?` }));
    reading.read(start('s', 'sql', { query: `INSERT INTO todos VALUES ('a', 'Rotate ${secret}')` }));
    assert.match(JSON.stringify(reading.save()), /Use .*Rotate /);
    assert.ok(!JSON.stringify(reading.save()).includes(secret));
  });

  it('gives the same events when saved and reopened at any records', () => {
    const straight = JSON.stringify(events(RECORDS));
    const property = fc.property(
      fc.array(fc.boolean(), { minLength: RECORDS.length, maxLength: RECORDS.length }),
      (stops) => {
        const emitted = [];
        const emit = (event) => emitted.push(event);
        let reading = COPILOT.loader.parser.open(emit);
        RECORDS.forEach((each, index) => {
          if (stops[index]) reading = COPILOT.loader.parser.open(emit, JSON.parse(JSON.stringify(reading.save())));
          reading.read(each);
        });
        assert.equal(JSON.stringify(emitted), straight);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 30 });
  });

  it('skips only what changes nothing', () => {
    assert.ok(unskipped(RECORDS).length < RECORDS.length);
    assert.deepEqual(events(unskipped(RECORDS)), events(RECORDS));
  });

  it('survives mutated records, arbitrary SQL and floods', () => {
    assertSurvivesMutations(RECORDS, session);
    const word = fc.constantFrom(
      'insert into todos',
      'update todos set',
      'delete from todos',
      'values',
      'where',
      'id',
      'in',
      ...`(),;='"`,
    );
    fc.assert(
      fc.property(fc.array(word, { maxLength: 30 }), (words) => Array.isArray(todoChanges(words.join(' '), ['a']))),
      { seed: 3 },
    );
    for (const flood of floodsOf(' ', "'", '(', '<command started in ', '- [ ')) {
      const query = `insert into todos values ${flood.slice(0, 190_000)}`;
      const records = [
        user(flood),
        start('a', 'bash', {}),
        done('a', flood),
        start('b', 'sql', { query }),
        start('c', 'update_todo', { todos: flood }),
      ];
      assert.equal(only(records, 'tool-start').length, 3);
    }
  });
});

describe('the Copilot locator and windows', () => {
  const { windows } = COPILOT;

  it('puts a moved home first', () => {
    assert.deepEqual(COPILOT.homes({ platform: 'win32', home: 'C:\\Users\\a', env: { COPILOT_HOME: 'D:\\c' } }), [
      'D:\\c',
      'C:\\Users\\a\\.copilot',
    ]);
  });

  it('reads the folder from workspace.yaml, however it is quoted', () => {
    const folders = (yaml) =>
      LAYOUT.foldersOf('/h/session-state/s1/events.jsonl', (path) =>
        path === '/h/session-state/s1/workspace.yaml' ? yaml : undefined,
      );
    for (const value of ['C:\\my shop', '"C:\\\\my shop"', "'C:\\my shop'", '>-\r\n  C:\\my\r\n  shop']) {
      assert.deepEqual(folders(`id: s1\r\ncwd: ${value}\r\nname: x\r\n`), ['C:\\my shop']);
    }
    assert.deepEqual(folders(undefined), []);
    assert.equal(LAYOUT.idFromPath('C:\\h\\session-state\\s1\\events.jsonl'), 's1');
  });

  it('assumes a window only for known models', () => {
    assert.deepEqual(['claude-sonnet-4.5', 'claude-sonnet-4.6', 'gpt-5.4', 'qwen3', null].map(windows.limitOf), [
      128000,
      168000,
      272000,
      undefined,
      undefined,
    ]);
  });
});
