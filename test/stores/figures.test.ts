import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { CURSOR } from '../../src/agents/cursor/agent';
import { editorsFolder } from '../../src/agents/editors';
import { thisMachine } from '../../src/base/home';
import { watchWorkspace } from '../../src/health/watch-sessions';
import { isQuiet } from '../../src/surfaces/hook/quick';
import { call, cursorSession } from '../support/cursor-session';
import { eventually } from '../support/eventually';
import { answerHook } from '../support/hook';
import { sandbox } from '../support/sandbox';

describe('a context figure that lies in a store', () => {
  let box, writer;
  beforeEach(() => (box = sandbox().initRepository().enter()));
  afterEach(() => writer.isOpen && writer.close());
  const status = (options) => box.surfJson(['status'], options).sessions;

  function create(file, tables) {
    writer = new DatabaseSync(box.write(file, ''));
    writer.exec(`PRAGMA journal_mode = WAL; ${tables}`);
    return file;
  }

  /** `start` makes a session with a figure, and gives its store. */
  function itNamesFaults(start, table) {
    const faults = {
      'has locked it': () => writer.exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE'),
      'is damaged': (file) => (writer.close(), writeFileSync(file, 'x'.repeat(5000))),
      'format is not the one': () => writer.exec(`ALTER TABLE ${table} RENAME TO later`),
    };
    for (const [cause, spoil] of Object.entries(faults))
      it(`shows the session, and says in one line: ${cause}`, () => {
        const file = start();
        spoil(file);
        const [{ state, context, notices }] = status();
        assert.deepEqual([state, context.tokens, notices.length], ['ok', null, 1]);
        assert.ok(notices[0].startsWith(`The context figure is missing. Cannot read ${file}: `));
        assert.ok(notices[0].includes(cause), notices[0]);
      });

    it('shows the session on a Node without node:sqlite, and says why the figure is missing', () => {
      start();
      const { stdout, stderr } = box.surf(['status'], { env: { NODE_OPTIONS: '--no-experimental-sqlite' } });
      assert.match(stdout, /ctx ok[^]*Note: +The context figure is missing\..*needs Node 22/);
      assert.equal(stderr, '');
    });
  }

  describe('Cursor', () => {
    const put = (table, key, value) =>
      writer.prepare(`INSERT OR REPLACE INTO ${table} VALUES (?, ?)`).run(key, Buffer.from(JSON.stringify(value)));
    const measure = ({ id }, tokens, more = {}) =>
      put('cursorDiskKV', `composerData:${id}`, { contextTokensUsed: tokens, contextTokenLimit: 200_000, ...more });
    const createStore = () =>
      create(
        join(editorsFolder(thisMachine()), 'Cursor/User/globalStorage/state.vscdb'),
        'CREATE TABLE ItemTable (key TEXT UNIQUE, value BLOB); CREATE TABLE cursorDiskKV (key TEXT UNIQUE, value BLOB)',
      );

    it('gives the figure, the model and the title, with secrets redacted', () => {
      createStore();
      const session = cursorSession(box).turn('Go', 'Ok', ...Array(70).fill(call('Grep', {})));
      measure(session, 1, {
        promptTokenBreakdown: { totalUsedTokens: 50_000 },
        modelConfig: { modelName: 'composer-2' },
        name: `Totals ghp_${'a1B2'.repeat(9)}`,
      });
      const [{ context, model, title, state }] = status();
      assert.deepEqual(
        [context.tokens, context.limit, context.limitSource, model, state],
        [50_000, 200_000, 'store', 'composer-2', 'ok'],
      );
      assert.match(title, /^Totals \[REDACTED/);
      measure(session, 190_000);
      assert.equal(status()[0].state, 'thin');
    });

    it('tells two folders with one slug apart, by either place of the headers', () => {
      createStore();
      const folders = ['a-b', 'a/b'].map((name) => join(box.base, name));
      const sessions = folders.map((folder) => cursorSession(box, { folder }).turn('Hello'));
      const [first, second] = sessions.map((session, index) => {
        mkdirSync(folders[index], { recursive: true });
        return {
          composerId: session.id,
          name: `Chat ${index}`,
          workspaceIdentifier: { uri: { fsPath: folders[index] } },
        };
      });
      measure(sessions[1], 1000);
      writer.exec('CREATE TABLE composerHeaders (composerId TEXT PRIMARY KEY, value TEXT)');
      put('composerHeaders', first.composerId, first);
      put('ItemTable', 'composer.composerHeaders', { allComposers: [second] });
      assert.deepEqual(
        folders.map((cwd) => status({ cwd }).map(({ title }) => title)),
        [['Chat 0'], ['Chat 1']],
      );
    });

    it('is noticed by a watcher when only the store changes', async () => {
      createStore();
      const session = cursorSession(box).turn('Go');
      let tokens;
      const watch = watchWorkspace([box.root], ({ views }) => (tokens = views[0].session.tokens), { pollMs: 20 });
      try {
        for (const figure of [10_000, 20_000, 5000]) {
          measure(session, figure);
          await eventually(() => assert.equal(tokens, figure));
        }
      } finally {
        await watch.close();
      }
    });

    it("keeps the hook's quick path until the figure could change the state", async () => {
      createStore();
      const session = cursorSession(box).turn('Go', 'Ok', ...Array(30).fill(call('Grep', {})));
      const payload = session.payload('postToolUse');
      const isQuietAt = (tokens) => (measure(session, tokens), isQuiet(payload, 'cursor', () => CURSOR));
      measure(session, 10_000);
      assert.equal(await answerHook(JSON.stringify(payload), 'cursor'), undefined);
      assert.deepEqual([20_000, 190_000].map(isQuietAt), [true, false]);
      assert.match((await answerHook(JSON.stringify(payload), 'cursor')).additional_context, /is thin/);
    });

    itNamesFaults(() => {
      const file = createStore();
      measure(cursorSession(box).turn('Go'), 1000);
      return file;
    }, 'cursorDiskKV');
  });

  describe('Copilot', () => {
    const at = (minute) => `2026-03-01T10:0${minute}:00.000Z`;
    const record = (type, data, minute = 0) => `${JSON.stringify({ type, data, timestamp: at(minute) })}\n`;
    const request = (tokens, minute, { session = 's', agent = null, initiator = 'user' } = {}) =>
      writer
        .prepare('INSERT INTO assistant_usage_events VALUES (NULL, ?, ?, ?, ?, ?)')
        .run(session, agent, tokens, initiator, at(minute).replace('T', ' ').slice(0, 19));
    function start(...more) {
      const records = [
        record('session.start', { sessionId: 's', selectedModel: 'gpt-4.1', context: { cwd: box.root } }),
        record('user.message', { content: 'Go' }),
        record('assistant.message', { content: 'Done.' }),
      ];
      box.write(join(box.home, '.copilot/session-state/s/events.jsonl'), [...records, ...more].join(''));
      const file = create(
        join(box.home, '.copilot/session-store.db'),
        'CREATE TABLE assistant_usage_events (id INTEGER PRIMARY KEY, session_id, agent_id, input_tokens, initiator, created_at)',
      );
      request(64_000, 1);
      return file;
    }

    it("gives the last request of the session's main thread", () => {
      start();
      request(1, 2, { agent: 'helper' });
      request(2, 2, { session: 'other' });
      const { tokens, ratio, limitSource } = status()[0].context;
      assert.deepEqual([tokens, ratio, limitSource], [64_000, 0.5, 'model-table']);
    });

    it('gives no figure from before a compaction, nor that of the compaction itself', () => {
      start(record('session.compaction_complete', { success: true }, 2));
      request(65_000, 3, { initiator: 'compaction' });
      assert.equal(status()[0].context.tokens, null);
      request(9000, 4);
      assert.equal(status()[0].context.tokens, 9000);
    });

    it('is not asked where the transcript has the figure', () => {
      start(record('session.usage_record', { usage: { inputTokens: 500, interactionType: 'conversation-agent' } }));
      writer.exec('DROP TABLE assistant_usage_events');
      const [{ context, notices }] = status();
      assert.deepEqual([context.tokens, notices], [500, []]);
    });

    itNamesFaults(start, 'assistant_usage_events');
  });
});
