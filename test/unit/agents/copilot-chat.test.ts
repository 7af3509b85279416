import assert from 'node:assert/strict';
import { COPILOT_CHAT, LAYOUT } from '../../../src/agents/copilot-chat/agent';
import { PARTICIPANT } from '../../../src/surfaces/editor/contributes';
import { assertSurvivesMutations, floodsOf, readingWith, recordsOf } from '../../support/reader-laws';

const { events, session, only, unskipped } = readingWith(COPILOT_CHAT);
const RECORDING = recordsOf('copilot-chat', 'compactions.jsonl');
const chat = (...requests) => [{ responderUsername: 'GitHub Copilot', requests }];
const request = (text, rest = {}) => ({ message: { text }, result: {}, ...rest });
const uri = (path) => ({ scheme: 'file', path });
const shown = (toolId, rest = {}) => ({ kind: 'toolInvocationSerialized', toolId, isConfirmed: { type: 1 }, ...rest });
const terminal = (original, exitCode) =>
  shown('run_in_terminal', { toolSpecificData: { commandLine: { original }, terminalCommandState: { exitCode } } });

/** A request with one round for each `[tool, arguments, result]`. */
function working(calls, response = []) {
  const toolCallRounds = calls.map(([name, args], id) => ({
    toolCalls: [{ id: `c${id}`, name, arguments: JSON.stringify(args) }],
  }));
  const toolCallResults = Object.fromEntries(calls.map(([, , value], id) => [`c${id}`, { content: [{ value }] }]));
  return request('Work.', { response, result: { metadata: { toolCallRounds, toolCallResults } } });
}

const WORK = chat(
  working(
    [
      ['run_in_terminal', { command: 'npm test' }, 'no'],
      [
        'replace_string_in_file',
        { filePath: '/s/a.js' },
        'String replacement failed: Could not find matching text to replace.',
      ],
      [
        'create_file',
        { filePath: 'c:\\s\\b.js' },
        { node: { children: [{ text: 'The following files were successfully edited:' }] } },
      ],
      ['run_in_terminal', { command: 'npm test' }, 'yes'],
      ['run_in_terminal', { command: 'rm x' }, 'The user chose to skip the tool call'],
      ['run_in_terminal', { command: 'npm start' }, 'Command is running in terminal with ID=1'],
      ['manage_todo_list', { todoList: [{ title: 'Ship', status: 'in-progress' }] }, 'ok'],
      [
        'vscode_askQuestions',
        { questions: [{ header: 'DB', question: 'Which one?' }] },
        '{"answers":{"DB":{"selected":["SQLite"],"freeText":"for now"}}}',
      ],
    ],
    [terminal('npm test', 1), { kind: 'textEditGroup', uri: uri('/c:/s/b.js') }, terminal('npm test', 0)],
  ),
);

describe('the Copilot Chat reader', () => {
  it('finds no session in a chat that only @surf answered', () => {
    const toUs = request('@surf /status', { agent: { id: PARTICIPANT } });
    assert.deepEqual([session(chat(toUs)).turns, session(chat(request('Go.'), toUs)).turns], [0, 2]);
  });

  it('reads a recording with both kinds of compaction and a participant', () => {
    const read = session(RECORDING);
    assert.ok(
      COPILOT_CHAT.loader.parser.recognises(RECORDING.slice(0, 1)) && COPILOT_CHAT.loader.parser.recognises(chat()),
    );
    assert.deepEqual([read.turns, read.toolCalls, read.tokens, read.statedLimit], [4, 8, 18142, 60000]);
    assert.deepEqual(
      read.compactions.map(({ trigger }) => trigger),
      ['auto', 'manual'],
    );
    assert.deepEqual(only(RECORDING, 'prompt').at(-1), { kind: 'prompt', text: '@probe /status hello', aside: true });
  });

  it('judges each call by its result and its shown exit code', () => {
    const ends = only(WORK, 'tool-end').map(({ outcome, exitCode, textNotFound }) =>
      `${outcome} ${exitCode ?? textNotFound ?? ''}`.trim(),
    );
    assert.deepEqual(ends, ['failed 1', 'failed true', 'ok', 'ok 0', 'denied', 'background', 'ok', 'ok']);
    assert.deepEqual(only(WORK, 'todos', 'user-words'), [
      { kind: 'todos', items: [{ id: '1', text: 'Ship', status: 'in-progress' }] },
      { kind: 'user-words', via: 'answer', text: 'SQLite, for now', question: 'Which one?' },
    ]);
  });

  it("reads a running turn from its parts, without a subagent's calls", () => {
    const response = [
      { kind: 'thinking', value: 'Hmm.' },
      { value: 'See ' },
      { kind: 'inlineReference', inlineReference: uri('/s/a.js') },
      shown('runSubagent'),
      shown('copilot_readFile', { subAgentInvocationId: 'x' }),
      { kind: 'textEditGroup', uri: uri('/s/a.js') },
    ];
    const read = session(chat({ message: { text: 'Go.' }, modelState: { value: 0 }, response }));
    assert.deepEqual(
      [read.toolCalls, read.activity, read.replies[0].text, read.filesEdited[0].path],
      [1, 'working', 'See `a.js`', '/s/a.js'],
    );
  });

  it('knows a spent quota by its flag, in any language', () => {
    const ends = (errorDetails) => only(chat(request('One.', { result: { errorDetails } })), 'turn-end')[0];
    assert.equal(ends({ message: 'Kontingent erschöpft', isQuotaExceeded: true }).isLimit, true);
    assert.equal(ends({ message: 'Bitte warten', isRateLimited: true }).isLimit, undefined);
  });

  it('takes no click for a prompt, and tells how each turn ended', () => {
    const records = chat(
      request('One.', { modelId: 'copilot/a', result: { errorDetails: { message: 'Offline' } } }),
      request('@agent Erneut', { confirmation: 'Erneut', isCanceled: true }),
      request('@agent Continue: "Continue to iterate?"'),
      request('Two.', { modelId: 'copilot/b' }),
    );
    assert.deepEqual(
      only(records, 'prompt').map(({ text }) => text),
      ['One.', 'Two.'],
    );
    assert.deepEqual(
      only(records, 'turn-end').map(({ outcome }) => outcome),
      ['failed', 'interrupted', 'done', 'done'],
    );
    assert.equal(session(records).chosenModel, 'b');
  });

  it('counts once a summary that names a round outside its request', () => {
    const result = { metadata: { summaries: [{ toolCallRoundId: 'gone', text: 'So far.' }] } };
    assert.equal(session(chat(request('One.', { result }), request('Two.', { result }))).compactionCount, 1);
  });

  it('applies cuts, and drops changes that lead nowhere', () => {
    const records = [
      { kind: 0, v: chat(request('One.'), request('Undone.'))[0] },
      { kind: 2, k: ['requests'], i: 1, v: [request('Two.')] },
      { kind: 2, k: ['requests'], i: 4e9 },
      { kind: 1, k: ['requests', 4e9, 'message'], v: 'Far.' },
      { kind: 1, k: ['__proto__', 'polluted'], v: 1 },
      { kind: 1, k: ['requests', 'length'], v: 0 },
      { kind: 1, k: ['inputState', 'selectedModel', 'metadata', 'maxInputTokens'], v: 900 },
      { kind: 1, k: ['customTitle'], v: 'Gone' },
      { kind: 3, k: ['customTitle'] },
    ];
    const read = session(records);
    assert.deepEqual(
      [read.userWords.map(({ text }) => text), read.statedLimit, read.title],
      [['One.', 'Two.'], 900, null],
    );
    assert.ok(!('polluted' in {}));
  });

  it('gives the same events after a replay at every record, and after skipping', () => {
    const reading = COPILOT_CHAT.loader.parser.open(() => undefined);
    let latest;
    for (const record of RECORDING) {
      reading.read(record);
      latest = [];
      reading.replay((event) => latest.push(event));
    }
    assert.deepEqual(latest, events(RECORDING));
    assert.ok(unskipped(RECORDING).length < RECORDING.length);
    assert.deepEqual(events(unskipped(RECORDING)), latest);
  });

  it('survives mutated records and floods', () => {
    assertSurvivesMutations(RECORDING, session);
    assertSurvivesMutations(WORK, session);
    for (const flood of floodsOf('`', '```\n', '\n', ' ', '@agent Continue: "', 'Command exited with code 1 ')) {
      const calls = [
        ['apply_patch', { input: flood }, flood],
        ['run_in_terminal', {}, flood],
      ];
      assert.equal(only(chat(working(calls), request(flood, { response: [{ value: flood }] })), 'turn-end').length, 2);
    }
  });
});

describe('the Copilot Chat locator', () => {
  const folders = (storage, files = {}) =>
    LAYOUT.foldersOf(
      '/u/workspaceStorage/-7a/chatSessions/s.jsonl',
      (path) => ({ '/u/workspaceStorage/-7a/workspace.json': JSON.stringify(storage), ...files })[path],
    );

  it("knows each platform's User folders", () => {
    const homes = (platform, home, env = {}) => COPILOT_CHAT.homes({ platform, home, env });
    assert.equal(homes('darwin', '/Users/a')[1], '/Users/a/Library/Application Support/Code - Insiders/User');
    assert.equal(homes('win32', 'C:\\Users\\a', { APPDATA: 'D:\\Roaming' })[0], 'D:\\Roaming\\Code\\User');
    assert.ok(homes('linux', '/home/a').includes('/home/a/.local/share/code-server/User'));
  });

  it('reads local, Windows, network and remote folders', () => {
    const uris = [
      'file:///my%20shop',
      'file:///c%3A/shop',
      'file://nas/shop',
      'vscode-remote://wsl%2Bubuntu/shop',
      'vscode-vfs://github/a/b',
    ];
    assert.deepEqual(
      uris.flatMap((folder) => folders({ folder })),
      ['/my shop', 'c:\\shop', '\\\\nas\\shop', '/shop'],
    );
  });

  it('reads the roots of a workspace file with comments', () => {
    const text = '{ // roots\n "folders": [{ "path": "api" }, { "path": "../web" }, { "uri": "file:///lib" },] }';
    assert.deepEqual(folders({ workspace: 'file:///w/all.code-workspace' }, { '/w/all.code-workspace': text }), [
      '/w/api',
      '/web',
      '/lib',
    ]);
    assert.deepEqual(folders({ workspace: 'file:///gone' }), []);
  });
});
