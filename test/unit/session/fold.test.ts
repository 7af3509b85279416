import assert from 'node:assert/strict';
import fc from 'fast-check';
import { startFold } from '../../../src/record/fold';
import { KEEP, lastPromptOf } from '../../../src/record/session';
import { requestsOf, titleOf } from '../../../src/record/task';
import {
  call,
  edit,
  end,
  prompt,
  read,
  recordFrom,
  reply,
  run,
  sessionFrom,
  startRecord,
  turn,
  usage,
} from '../../support/events';

const SECRET = `ghp_${'a1B2'.repeat(9)}`;
const compaction = { kind: 'compaction' };
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

describe('the fold', () => {
  it('counts calls since the last compaction, after which the context is unknown', () => {
    const session = sessionFrom(prompt(), usage(150_000), read('a'), read('b'), compaction, read('c'));
    assert.deepEqual([session.toolCalls, session.toolCallsSinceCompaction, session.tokens], [3, 1, null]);
    assert.equal(session.compactions[0].tokensBefore, 150_000);
  });

  it("lists successful edits once, from the session's folder", () => {
    const session = sessionFrom(
      { kind: 'meta', cwd: 'C:\\shop' },
      prompt(),
      edit('a.js'),
      edit('b.js', { outcome: 'failed' }),
      edit('C:\\shop\\a.js'),
    );
    assert.deepEqual(
      session.filesEdited.map((file) => file.path),
      ['C:\\shop\\a.js'],
    );
  });

  it('keeps a background command running past the end of its turn', () => {
    const [start, finish] = run('npm test', 1, 'compiling\nError: no such module\nbye');
    const before = [prompt(), start, { ...finish, outcome: 'background' }, read('a')[0], end()];
    assert.deepEqual(
      sessionFrom(before).running.map((running) => running.id),
      [start.id],
    );
    const { running, operations } = sessionFrom(before, finish);
    assert.deepEqual([running, operations[0].exitCode, operations[0].reason], [[], 1, 'Error: no such module']);
  });

  it('takes back rewound turns', () => {
    const first = [prompt('Fix the cart.'), edit('/a'), reply('Fixed.'), usage(100), end()];
    const undone = [
      prompt('Never mind.'),
      usage(200),
      edit('/b'),
      compaction,
      run('ls'),
      { kind: 'todos', items: [{ text: 'x' }] },
    ];
    const { peakTokens, ...rewound } = sessionFrom(first, undone, { kind: 'rewind', keepTurns: 1 });
    assert.deepEqual({ ...rewound, peakTokens: 100 }, sessionFrom(first));
    assert.equal(peakTokens, 200);
  });

  it('counts a queued message once when it becomes the next prompt', () => {
    const session = sessionFrom(
      prompt('Fix the cart.'),
      { kind: 'user-words', via: 'mid-turn', text: 'Add coupons.' },
      prompt('Add coupons.'),
    );
    assert.deepEqual(
      requestsOf(session).map(({ turn }) => turn),
      [1, 2],
    );
  });

  it('merges changes to todos by id', () => {
    const todos = (items) => ({ kind: 'todos', merge: true, items });
    const session = sessionFrom(
      todos([{ id: '1', text: 'Test' }]),
      todos([
        { id: '1', status: 'done' },
        { id: '9', status: 'done' },
      ]),
    );
    assert.deepEqual(session.todos, [{ id: '1', text: 'Test', status: 'done' }]);
  });

  it('finds intent blocks, and the handoff that a session resumed', () => {
    const frame = '## Intent Frame #1\n**Outcome:** Totals round once.';
    const session = sessionFrom(
      turn(`Sure.\n\n${frame}\n\n## Notes\nNone.`, '# Context Handoff\n\nHandoff id: ab12-cd34\n'),
    );
    assert.deepEqual([session.intentBlocks, session.resumedHandoffId], [[{ turn: 1, text: frame }], 'ab12-cd34']);
  });

  it('names a session that began with a packet by its task', () => {
    const packet = '# Context Handoff\nHandoff id: ab12\n\n## Goal\n- Task: “Fix the cart.”\n';
    assert.equal(titleOf(sessionFrom(prompt(packet))), 'Handoff: Fix the cart.');
  });

  it('names a session by its task, not by a canary contract before it', () => {
    assert.equal(titleOf(sessionFrom(turn('Agreed.', 'Context canary. Begin.'), prompt('Fix it.'))), 'Fix it.');
  });

  it('keeps the summary small, with the first and the last prompt, and the history whole', () => {
    const fold = startRecord();
    times(300, (index) => [prompt(`Task ${index} ${'word '.repeat(900)}`), run(`echo ${index}`), reply('ok'), end()])
      .flat(2)
      .forEach(fold.apply);
    const { session, history } = fold.save();
    assert.deepEqual([history.userWords.length, history.replies.length, history.operations.length], [300, 300, 300]);
    assert.deepEqual(
      [session.turns, session.prompts.length, session.actions.length],
      [300, KEEP.prompts, KEEP.actions],
    );
    assert.match(session.prompts[0].text, /^Task 0 /);
    assert.match(titleOf(session), /^Task 299 /);
    assert.equal(lastPromptOf(session), `Task 299 ${'word '.repeat(900)}`);
    assert.ok(JSON.stringify(session).length < 100_000);
  });

  const text = fc.constantFrom(
    'Go on.',
    'Ann · t1 · ctx ok',
    'Ann · t2 · ctx ok',
    'I told you to stop.',
    'npm test',
    `/a/${SECRET}.md`,
    `${'x '.repeat(95)}${SECRET}`,
  );
  const step = fc.oneof(
    text.map(prompt),
    text.map(reply),
    text.map((words) => ({ kind: 'user-words', via: 'answer', text: words, question: words })),
    text.map((words) => [compaction, { kind: 'summary', text: words }]),
    text.map((words) => [
      { kind: 'meta', title: words, branch: words },
      { kind: 'model', model: words, chosen: true },
    ]),
    text.map((words) => [
      { kind: 'plan', text: words, path: words },
      { kind: 'todos', items: [{ id: words, text: words }] },
    ]),
    text.map((words) => ({ kind: 'turn-end', outcome: 'failed', error: words })),
    text.map((words) => call({ type: 'command', command: words }, { outcome: 'failed', output: words, size: 9 })),
    text.map((words) => call({ type: 'other', target: words }, { outcome: 'background', size: 9 })),
    text.map((words) => [edit(words), read(words), edit(words, { outcome: 'failed', textNotFound: true })]),
    fc.nat(3).map((keepTurns) => ({ kind: 'rewind', keepTurns })),
    fc.nat().map((tokens) => usage(tokens)),
    fc.constant(end()),
  );
  const stories = fc.array(step, { maxLength: 40, size: 'max' }).map((steps) => steps.flat(Infinity));

  it('gives the same session when saved and reopened anywhere, and never saves a secret', () => {
    const property = fc.property(stories, fc.nat(), (events, cut) => {
      const first = startRecord();
      const at = cut % (events.length + 1);
      events.slice(0, at).forEach(first.apply);
      const earlier = first.save();
      const [saved, shown] = [JSON.stringify(first.save()), JSON.stringify(earlier)];
      const second = startFold(JSON.parse(saved));
      events.slice(at).forEach(second.apply);
      events.slice(at).forEach(first.apply);
      assert.deepEqual(recordFrom(second), sessionFrom(events));
      const meter = startFold();
      events.forEach(meter.apply);
      const withoutPositions = (session) =>
        JSON.stringify(session, (key, value) => (key === 'position' ? undefined : value));
      assert.equal(withoutPositions(meter.save().session), withoutPositions(second.save().session));
      assert.equal(JSON.stringify(earlier), shown);
      assert.doesNotMatch(saved + JSON.stringify(second.save()), /ghp_a/);
    });
    fc.assert(property, { seed: 2, numRuns: 200 });
  });
});
