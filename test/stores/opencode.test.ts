import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { agentHomes } from '../../src/agents/list';
import { watchWorkspace } from '../../src/health/watch-sessions';
import { catalogueOf } from '../../src/record/catalogue';
import { readEvents, readSession } from '../../src/record/read-session';
import { eventually } from '../support/eventually';
import { call, completed, createStore, recording, text, usualStore } from '../support/opencode-store';
import { fixture, runHook, sandbox } from '../support/sandbox';

const EXPECTED = JSON.parse(readFileSync(fixture('opencode/expected.json'), 'utf8'));
const CALLS = { finish: 'tool-calls' };

describe("OpenCode's recordings", () => {
  for (const [name, { store, session, tokens, subagent, userCommands, todos, ...counts }] of Object.entries(EXPECTED)) {
    it(`${name} reads as it was scripted`, () => {
      const box = sandbox().enter();
      const { file } = createStore(join(box.base, 'copy.db'), recording(name));
      const { stdout, stderr } = box.surf(['status', '--json', '--transcript', file]);
      assert.equal(stderr, '');
      const [status] = JSON.parse(stdout).sessions;
      status.filesEdited.sort();
      assert.deepEqual([status.agent, status.sessionId, status.context.tokens], ['opencode', session, tokens]);
      for (const [key, value] of Object.entries(counts)) assert.deepEqual(status[key], value, key);
      const read = readSession(file).session;
      assert.deepEqual([read.activity, read.title], ['done', 'Cart work']);
      assert.equal(status.canary.state, name === 'compaction' ? 'tripped' : 'alive');
      assert.deepEqual(
        read.todos.map((todo) => todo.text),
        todos?.map(({ content }) => content) ?? [],
      );
      const commands = read.prompts.flatMap(({ via, text }) => (via === 'command' ? text.slice(1) : []));
      assert.deepEqual(commands, userCommands ?? []);
    });
  }
});

describe('an OpenCode store', () => {
  let box, store, session, memory;
  beforeEach(() => {
    box = sandbox().enter().initRepository();
    store = createStore(usualStore(box));
    session = store.session(box.root);
    memory = new Map();
    session.ask('Fix the cart total.');
    session.step({}, text('It is fixed.'));
  });
  const status = () => box.surfJson(['status']).sessions;
  const follow = () => readSession(session.place, { memory }).session;
  async function eventsOf(kind) {
    const events = [];
    await readEvents(session.place, (event) => event.kind === kind && events.push(event));
    return events;
  }

  it("lists this workspace's sessions, without subagents", () => {
    store.session(box.base).ask('Elsewhere.');
    const child = store.session(box.root, { parent: session.id });
    child.ask('Look around.');
    assert.deepEqual(
      status().map(({ sessionId, title }) => [sessionId, title]),
      [[session.id, 'Fix the cart total.']],
    );
    const { status: code, stderr } = box.surf(['status', '--transcript', store.file]);
    assert.equal(code, 1);
    assert.match(stderr, new RegExp(`it holds 2 sessions.*${session.id}`));
  });

  it('is followed while a turn is written, and says each thing once', () => {
    const prompt = session.message({ role: 'user' });
    assert.equal(follow().turns, 1);
    prompt.add(text('Run the tests.'));
    const reply = session.begin();
    const updateText = reply.add(text('', { time: {} }));
    assert.deepEqual([follow().turns, follow().activity, follow().tokens], [2, 'working', 10_000]);
    updateText(text('I will.'));
    const updateCall = reply.add(call('bash', {}, { status: 'pending' }));
    assert.equal(follow().toolCalls, 0);
    updateCall(call('bash', { command: 'npm test' }, { status: 'running' }));
    session.ask('And lint.');
    assert.deepEqual([follow().running.length, follow().turns], [1, 2]);
    assert.equal(status()[0].toolCalls, 1);
    updateCall(call('bash', { command: 'npm test' }, { metadata: { exit: 1 } }));
    reply.update(completed({ ...CALLS, tokens: 12_000 }));
    session.step({ tokens: 13_000 }, text('One fails.'));
    const { turns, toolCalls, tokens, activity, running } = follow();
    assert.deepEqual([turns, toolCalls, tokens, activity, running], [3, 1, 13_000, 'done', []]);
    assert.deepEqual(status()[0].commands, [{ command: 'npm test', exitCode: 1 }]);
  });

  it('follows an undo, a redo and the prompt that makes an undo final', () => {
    const { id } = session.ask('Write a note.');
    session.step({ tokens: 20_000 }, text('Written.'));
    const undo = (revert) => session.change('UPDATE session SET revert = ?', revert && JSON.stringify(revert));
    const stands = () => [follow().turns, follow().tokens, follow().prompts.at(-1).text];
    assert.deepEqual(stands(), [2, 20_000, 'Write a note.']);
    undo({ messageID: id });
    assert.deepEqual(stands(), [1, 10_000, 'Fix the cart total.']);
    undo(null);
    assert.deepEqual(stands(), [2, 20_000, 'Write a note.']);
    // Both stages pass between two looks.
    session.change('DELETE FROM message WHERE id >= ?', id);
    session.ask('Round it instead.');
    assert.deepEqual(stands(), [2, 10_000, 'Round it instead.']);
  });

  it('reads a session of many pages whole', () => {
    for (let turn = 2; turn <= 300; turn++) {
      session.ask(`Job ${turn}.`);
      session.step({}, text('Done.'));
    }
    assert.deepEqual([follow().turns, follow().prompts.at(-1).text], [300, 'Job 300.']);
  });

  it('goes on after a reply that a crash left open', () => {
    session.ask('Run the tests.');
    session.begin(call('bash', { command: 'npm test' }, { status: 'running' }));
    assert.equal(follow().running.length, 1);
    session.ask('Try again.');
    session.step({}, text('They pass.'));
    assert.deepEqual([follow().turns, follow().activity, follow().running], [3, 'done', []]);
  });

  it("tells how calls and turns end, and finds the user's words outside prompts", async () => {
    const refusal = 'The user rejected permission to use this specific tool call';
    const failed = (tool, input, error) => call(tool, input, { status: 'error', error });
    session.ask('Ship it.');
    session.step(
      CALLS,
      call('apply_patch', { patchText: '*** Begin Patch\n*** Add File: src/tax.js\n+1\n*** End Patch' }),
      call('bash', { command: 'sleep 999' }, { metadata: { exit: null } }),
      call('bash', { command: 'ls' }, { metadata: { exit: 0 }, output: 'a\n\n<context-surf>\nHello\n</context-surf>' }),
      call('question', { questions: [{ question: 'Which tax?' }] }, { metadata: { answers: [['VAT']] } }),
      failed('bash', { command: 'git push' }, `${refusal} with the following feedback: Never push.`),
    );
    assert.equal(follow().activity, 'working');
    session.step(CALLS, failed('edit', { filePath: 'a.js' }, `${refusal}.`));
    session.ask('Go on.');
    session.step({ finish: undefined, error: { name: 'MessageAbortedError' } });
    session.ask('Again.');
    const limit = { message: 'Try later', responseBody: '{"type":"GoUsageLimitError"}' };
    session.step({ finish: undefined, error: { name: 'APIError', data: limit } });
    const ends = await eventsOf('tool-end');
    assert.deepEqual(
      ends.map(({ outcome }) => outcome),
      ['ok', 'interrupted', 'ok', 'ok', 'denied', 'denied'],
    );
    assert.equal(ends[2].output, 'a');
    const words = (await eventsOf('user-words')).map(({ question, text }) => [question, text]);
    assert.deepEqual(words, [
      ['Which tax?', 'VAT'],
      ['git push', 'Never push.'],
    ]);
    const outcomes = (await eventsOf('turn-end')).map(({ outcome }) => outcome);
    assert.deepEqual(outcomes, ['done', 'interrupted', 'interrupted', 'failed']);
    assert.deepEqual([follow().usageLimit.turn, status()[0].filesEdited], [4, [join(box.root, 'src/tax.js')]]);
  });

  it('counts neither a failed compaction nor the prompt that one sends again', () => {
    session.ask('Read the logs.');
    for (const ending of [{ error: { name: 'APIError' } }, {}]) {
      session.message({ role: 'user' }, { type: 'compaction', auto: true, overflow: true });
      session.step({ summary: true, ...ending }, text('## Goal'));
    }
    session.ask('Read the logs.');
    assert.deepEqual([follow().turns, follow().compactionCount, follow().tokens], [2, 1, null]);
  });

  it('takes the window and the point of compaction from the settings, then from the list of models', () => {
    const withLimit = (limit) => ({ acme: { models: { big: { limit } } } });
    const meter = () => (({ limit, compactsAt }) => [limit, compactsAt])(status()[0].context);
    assert.deepEqual(meter(), [null, null]);
    box.write(
      join(box.home, '.cache/opencode/models.json'),
      JSON.stringify(withLimit({ context: 200_000, output: 64_000 })),
    );
    assert.deepEqual(meter(), [200_000, 168_000]);
    const own = { provider: withLimit({ context: 200_000, input: 150_000, output: 64_000 }) };
    box.write(join(box.home, '.config/opencode/opencode.jsonc'), `\ufeff// Mine\r\n${JSON.stringify(own)}`);
    assert.deepEqual(meter(), [200_000, 130_000]);
    box.write('opencode.json', '{ "compaction": { "auto": false } }');
    assert.deepEqual(meter(), [200_000, null]);
  });

  it('never reads a table of credentials, and stores no secret from a session', () => {
    const key = `sk-ant-api03-${'aB3dE6gH9'.repeat(10)}`;
    for (const table of ['account', 'control_account', 'credential', 'session_share'])
      store.database.exec(`DROP TABLE ${table}`);
    session.ask(`Use the key ${key} for the mailer.`);
    session.step({}, call('bash', { command: 'env' }, { metadata: { exit: 0 }, output: key }), text('It is set.'));
    assert.match(box.surf(['recall', 'mailer']).stdout, /Use the key .* for the mailer/);
    assert.match(box.read(box.surfJson(['handoff', 'write']).path), /for the mailer/);
    for (const folder of [join(box.home, '.context-surf'), join(box.root, '.context-surfing')])
      for (const file of readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
        assert.ok(statSync(file).isDirectory() || !box.read(file).includes(key), file);
  });

  it('is named when it is locked, damaged or newer, and hides no other session', () => {
    const beside = (name) => store.file.replace('.db', `-${name}.db`);
    createStore(beside('locked')).database.exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE');
    createStore(beside('newer')).database.exec('ALTER TABLE session RENAME COLUMN directory TO place');
    box.write(beside('damaged'), 'x'.repeat(9000));
    const { status: code, stdout, stderr } = box.surf(['status']);
    assert.equal(code, 0);
    assert.match(stdout, /Fix the cart total/);
    for (const fault of [
      /-locked\.db: another program has locked/,
      /-newer\.db: its format is not/,
      /-damaged\.db: it is damaged/,
    ])
      assert.match(stdout + stderr, fault);
  });

  it('passes over a damaged row, and gives no figure for a session that has moved to another format', () => {
    session.change("UPDATE part SET data = '{\"type\":' WHERE data LIKE '%It is fixed%'");
    assert.deepEqual(readSession(session.place).notices, ['Passed over 1 damaged row of the store.']);
    session.change("INSERT INTO session_message VALUES ('m', ?, 'user', 1, ?, 0, '{}')", session.id, Date.now());
    assert.equal(status()[0].state, 'unknown');
    assert.match(status()[0].reasons.join(), /does not understand these records of OpenCode/);
  });

  it('is watched, and searched again only when it has another session', async () => {
    const { mayHaveGrown } = catalogueOf(agentHomes());
    let views = [];
    const watch = watchWorkspace([box.root], (sessions) => (views = sessions.views), { searchMs: 2 ** 30 });
    try {
      await eventually(() => assert.equal(views[0].session.turns, 1));
      session.ask('Round it.');
      await eventually(() => assert.equal(views[0].session.turns, 2));
      assert.equal(mayHaveGrown(`${store.file}-wal`), false);
      store.session(box.root).ask('Start on the invoices.');
      await eventually(() => assert.equal(views.length, 2));
    } finally {
      await watch.close();
    }
  });

  it('answers the hook about the session that calls, and never a subagent', async () => {
    store.session(box.root).ask('Start on the invoices.');
    session.step({ ...CALLS, tokens: 90_000 }, call('read', { filePath: 'README.md' }));
    const payload = {
      client: 'opencode',
      hook_event_name: 'PostToolUse',
      session_id: session.id,
      cwd: box.root,
      context_window: 100_000,
    };
    assert.equal((await runHook(box, 'opencode', { ...payload, agent_id: 'ses_child' })).stdout, '');
    assert.match(
      JSON.parse((await runHook(box, 'opencode', payload)).stdout).context,
      /this session is thin \(the context is 90% full/,
    );
  });
});
