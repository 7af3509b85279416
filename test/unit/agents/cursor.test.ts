import assert from 'node:assert/strict';
import { CURSOR } from '../../../src/agents/cursor/agent';
import { assistant, call, ended, query, user } from '../../support/cursor-session';
import { assertSurvivesMutations, eventsOf, floodsOf, readingWith } from '../../support/reader-laws';

const { events, session, only } = readingWith(CURSOR);
const prompts = (...records) => only(records, 'prompt').map(({ text }) => text);
const todos = (merge, ...items) =>
  call('CallDynamicTool', { namespace: 'cursor', toolName: 'TodoWrite', arguments: { merge, todos: items } });

const WORK = [
  query('Add totals', '<timestamp>Monday, Aug 24, 2026, 3:01 PM (UTC-5)</timestamp>\n'),
  assistant('Looking.\n\n[REDACTED]', call('Read', { path: '/shop/a.js' }), call('Shell', { command: 'npm test' })),
  assistant('[REDACTED]', todos(false, { id: 't', content: 'Sum', status: 'pending' })),
  assistant('', call('StrReplace', { path: '/shop/a.js' }), call('Delete', { path: '/shop/b.js' })),
  assistant('', call('ApplyPatch', '*** Begin Patch\n*** Add File: /shop/c.js\n+1\n*** End Patch')),
  assistant('', todos(true, { id: 't', status: 'completed' })),
  assistant('Added.'),
  ended(),
];

describe('the Cursor reader', () => {
  it('gives every call an unknown result', () => {
    const { toolCalls, actions, filesEdited, todos: list, running } = session(WORK);
    assert.equal(toolCalls, 7);
    assert.deepEqual(
      actions.map(({ outcome, exitCode }) => [outcome, exitCode]),
      Array(4).fill(['unknown', null]),
    );
    assert.deepEqual(
      filesEdited.map(({ path }) => path),
      ['/shop/a.js', '/shop/b.js', '/shop/c.js'],
    );
    assert.deepEqual([list, running], [[{ id: 't', text: 'Sum', status: 'done' }], []]);
    assert.deepEqual(
      only(WORK, 'reply').map(({ text }) => text),
      ['Looking.', 'Added.'],
    );
  });

  it('keeps the calls of the last line open, but for edits', () => {
    assert.equal(session(WORK.slice(0, 2)).running.length, 2);
    assert.equal(session(WORK.slice(0, 4)).running.length, 0);
  });

  it('takes only what the user typed for a prompt', () => {
    assert.deepEqual(
      prompts(
        query(
          'Why is <user_query>x</user_query> here?',
          '<attached_files>\n<user_query>no</user_query>\n</attached_files>\n',
        ),
        user('Your previous response was interrupted. Continue from where you left off.'),
        query('Briefly inform the user about the task result and perform any follow-up actions (if needed).'),
        assistant('<user_query>nor this</user_query>'),
        query(
          'Totals\n\nImplement the plan as specified, it is attached for your reference. Do NOT edit the plan file.',
        ),
      ),
      ['Why is <user_query>x</user_query> here?', 'Implement the following plan: Totals'],
    );
  });

  it("reads the prompt's clock in its zone", () => {
    const at = (clock) => session([query('a', `<timestamp>Monday, Aug 24, 2026, ${clock}</timestamp>\n`)]).startedAt;
    assert.deepEqual(
      ['3:01 PM (UTC-5)', '12:10 AM (UTC+5:30)', '3:01\u202fPM (UTC)', '3:01 PM (UTC+10)', 'noon'].map(at),
      [...['24T20:01', '23T18:40', '24T15:01', '24T05:01'].map((time) => Date.parse(`2026-08-${time}Z`)), null],
    );
  });

  it('tells a failure from an interruption, and passes over a doubled end', () => {
    const after = (...records) => session([query('a'), ...records]).activity;
    const superseded = ended('error', 'new_message_submitted');
    assert.deepEqual(
      [after(ended(), superseded), after(superseded), after(ended('aborted')), after(ended('error', 'No model'))],
      ['done', 'interrupted', 'interrupted', 'failed'],
    );
    assert.equal(session([ended('error', 'No model')]).error, 'No model');
  });

  it('misses the canary in final replies only, with or without ends of turns', () => {
    const line = (turn) => `**Julius · t${turn} · ctx ok**\nDone.`;
    const turn = (...replies) => [
      query('Go on'),
      assistant('Looking.', call('Grep', {})),
      ...replies.map((text) => assistant(text)),
    ];
    const healthy = [...turn(line(1)), ...turn(line(2), line(2)), ...turn(), ...turn(line(3))];
    assert.equal(session([...healthy, query('More')]).canary.state, 'alive');
    assert.equal(session([...healthy, ...turn('Done.'), ...turn('Done.'), ended()]).canary.state, 'tripped');
  });

  it('carries on from any record, and survives damage and floods', () => {
    assert.deepEqual(eventsOf(CURSOR, WORK, [...WORK.keys()]), eventsOf(CURSOR, WORK));
    assertSurvivesMutations(JSON.parse(JSON.stringify(WORK)), events);
    for (const flood of floodsOf('<user_query>', '<a></a>', '[REDACTED]', '\n<a>x</a>'))
      assert.equal(session([query(flood, flood), assistant(flood)]).turns, 1);
  });
});
