import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { GEMINI, LAYOUT } from '../../../src/agents/gemini/agent';
import { startFold } from '../../../src/record/fold';
import { recordFrom, startRecord } from '../../support/events';
import { assertSurvivesMutations, floodsOf, readingWith, recordsOf } from '../../support/reader-laws';

const { events, session, only } = readingWith(GEMINI);
const HOOKS = recordsOf('gemini', 'hooks.jsonl');
const user = (id, content, rest = {}) => ({ id, type: 'user', content, ...rest });
const model = (id, content, rest = {}) => ({ id, type: 'gemini', content, tokens: { input: 100 }, ...rest });
const call = (name, args, output, status = 'success') => ({
  name,
  args,
  status,
  result: [{ functionResponse: { response: { output } } }],
});
const shell = (output, status = 'success') => call('run_shell_command', { command: 'make' }, output, status);
const ACKNOWLEDGED = { id: 'ack', type: 'gemini', content: [{ text: 'Got it. Thanks for the additional context!' }] };
const prompts = (records) => only(records, 'prompt').map(({ text }) => text);

const WORK = [
  model('m', '', {
    toolCalls: [
      shell('<untrusted_context>\nOutput: boom\nExit Code: 2\nProcess Group PGID: 1\n</untrusted_context>'),
      shell('Output: Exit Code: 9\nfine\nProcess Group PGID: 1'),
      shell(
        'Command: make\nDirectory: (root)\nOutput: old\nError: (none)\nExit Code: 0\nSignal: (none)\nProcess Group PGID: 1',
      ),
      shell('Command is running in background. PID: 5.'),
      shell('[Operation Cancelled] Reason: User denied execution.', 'cancelled'),
      call('replace', { file_path: 'a.js' }, 'Failed to edit, 0 occurrences found for old_string', 'error'),
      call('write_todos', { todos: [{ description: 'Ship', status: 'completed' }] }, 'ok'),
      call('ask_user', { questions: [{ question: 'Which one?' }] }, '{"answers":{"0":"SQLite"}}'),
    ],
  }),
];

describe('the Gemini reader', () => {
  it("leaves out a compaction's copies, and sees the canary trip", () => {
    const records = recordsOf('gemini', 'canary-lost.jsonl');
    const read = session(records);
    assert.ok(GEMINI.loader.parser.recognises(records.slice(0, 1)));
    assert.deepEqual([read.turns, read.compactionCount, read.tokens, read.canary.state], [5, 1, 14500, 'tripped']);
    assert.equal(only(records, 'reply').length, 5);
  });

  it('takes nothing that hooks or the client wrote for a prompt', () => {
    assert.deepEqual(prompts(HOOKS), ['First prompt.', 'After compaction.']);
    assert.equal(session(HOOKS).toolCalls, 6);
    const records = [
      user('a', '<hook_context>Hello</hook_context>\n\nFix it.'),
      user('b', 'System: Please continue.'),
      user('c', 'A long expansion', { displayContent: [{ text: '/init' }] }),
      user('d', [{ text: 'Read @a.js' }, { text: '\n--- Content from referenced files ---' }, { text: 'code' }]),
    ];
    assert.deepEqual(prompts(records), ['Fix it.', '/init', 'Read @a.js']);
  });

  it('ends no turn at a reply that is written again with calls', () => {
    const records = [
      user('u', 'Go.'),
      model('m', 'Looking.'),
      model('m', 'Looking.', { toolCalls: [shell('', 'scheduled')] }),
    ];
    assert.deepEqual(only(records, 'reply', 'turn-end'), [{ kind: 'reply', text: 'Looking.' }]);
    assert.equal(session(records).running.length, 1);
    assert.equal(
      session([...records, { id: 'i', type: 'info', content: 'Request cancelled.' }]).activity,
      'interrupted',
    );
    assert.equal(session([...records, { id: 'e', type: 'error', content: '[API Error: quota]' }]).activity, 'failed');
  });

  it('reads the outcome of each call', () => {
    const ends = only(WORK, 'tool-end');
    const outcomes = ends.map(({ outcome, exitCode, textNotFound }) =>
      `${outcome} ${exitCode ?? textNotFound ?? ''}`.trim(),
    );
    assert.deepEqual(outcomes, ['failed 2', 'ok 0', 'ok 0', 'background', 'denied', 'failed true', 'ok', 'ok']);
    assert.deepEqual([ends[0].output, ends[2].output], ['boom', 'old']);
    assert.deepEqual(only(WORK, 'todos', 'user-words'), [
      { kind: 'todos', items: [{ id: '1', text: 'Ship', status: 'done' }] },
      { kind: 'user-words', via: 'answer', text: 'SQLite', question: 'Which one?' },
    ]);
  });

  const turns = [user('u1', 'One.'), model('m1', 'A.'), user('u2', 'Two.'), model('m2', 'B.')];
  const compacted = [
    user('s', 'In plain words.'),
    ACKNOWLEDGED,
    user('copy', 'Two.'),
    { id: 'mc', type: 'gemini', content: 'B.' },
  ];

  it('knows a summary in any wording, as messages or as a snapshot', () => {
    const snapshot = { $set: { messages: compacted } };
    for (const middle of [
      [...compacted, { $patch: {} }],
      [snapshot, snapshot],
    ]) {
      const records = [...turns, ...middle, user('u3', 'Three.')];
      assert.deepEqual(prompts(records), ['One.', 'Two.', 'Three.']);
      assert.deepEqual(only(records, 'summary'), [{ kind: 'summary', text: 'In plain words.' }]);
    }
  });

  it('rewinds to a prompt or to its copy', () => {
    assert.equal(session([...turns, { $rewindTo: 'u1' }]).turns, 0);
    assert.equal(session([...turns, ...compacted, { $rewindTo: 'copy' }]).turns, 1);
    assert.equal(session([...turns, { $rewindTo: 'unknown' }]).turns, 2);
  });

  it("reads a whole-file session like its lines, and marks a subagent's file", () => {
    const header = { sessionId: 's', projectHash: 'h' };
    assert.deepEqual(events([{ ...header, messages: turns }]), events([header, ...turns]));
    assert.equal(session([{ ...header, kind: 'subagent' }]).subagent, true);
  });

  it('gives the same session after each record when it is saved and opened again in between', () => {
    const written = [...turns, ...WORK, ...compacted, { $patch: {} }, user('u3', 'Three.'), { $rewindTo: 'copy' }];
    const hidden = call('run_shell_command', { command: 'npm test | tail' }, 'Output: 2 failed');
    const piped = [user('u', 'Fix it.'), ...[1, 2, 3, 4, 5].map((n) => model(`m${n}`, '', { toolCalls: [hidden] }))];
    assert.equal(session(piped).detections[0].kind, 'failing-command');
    for (const records of [HOOKS, recordsOf('gemini', 'canary-lost.jsonl'), written, piped]) {
      const fold = startRecord();
      let saved;
      records.forEach((record, index) => {
        const reading = GEMINI.loader.parser.open(fold.apply, saved);
        reading.read(record);
        saved = JSON.parse(JSON.stringify(reading.save()));
        const shown = startFold(fold.save());
        GEMINI.loader.parser.open(assert.fail, saved).preview(shown.apply);
        assert.equal(JSON.stringify(recordFrom(shown)), JSON.stringify(session(records.slice(0, index + 1))));
      });
    }
  });

  it('survives mutated records and floods', () => {
    assertSurvivesMutations([...HOOKS, ...WORK, { $set: { messages: compacted } }, { $rewindTo: 'copy' }], session);
    for (const flood of floodsOf('<hook_context>', ' ', '\n', 'Error: x\n', '/.gemini/tmp/')) {
      const toolCalls = [shell(flood), call('write_file', { file_path: flood }, '')];
      assert.equal(only([user('u', flood), model('m', flood, { toolCalls })], 'tool-end').length, 2);
    }
  });
});

describe('the Gemini locator', () => {
  const folders = (project, files) =>
    LAYOUT.foldersOf(`/g/tmp/${project}/chats/session-1.jsonl`, (path) => files[path]);

  it('puts a moved home first', () => {
    assert.deepEqual(GEMINI.homes({ platform: 'linux', home: '/h', env: { GEMINI_CLI_HOME: '/m' } }), [
      '/m/.gemini',
      '/m/.cache/.gemini',
      '/h/.gemini',
      '/h/.cache/.gemini',
    ]);
  });

  it('finds the folder by its marker, its slug or its hash', () => {
    const projects = { '/g/projects.json': JSON.stringify({ projects: { '/shop': 'shop', '/other': 'other' } }) };
    assert.deepEqual(folders('shop', { '/g/tmp/shop/.project_root': 'C:\\shop\r\n' }), ['C:\\shop']);
    assert.deepEqual(folders('shop', projects), ['/shop']);
    assert.deepEqual(folders(createHash('sha256').update('/shop').digest('hex'), projects), ['/shop']);
    assert.deepEqual(folders('shop', {}), []);
  });
});
