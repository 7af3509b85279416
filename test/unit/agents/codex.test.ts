import assert from 'node:assert/strict';
import { CODEX, LAYOUT } from '../../../src/agents/codex/agent';
import { patchEdit } from '../../../src/agents/parsing';
import { sessionFrom } from '../../support/events';
import { eventsOf, fixtureRecords, only, readerLaws, savedAfter } from '../../support/reader-laws';
import { call, header, said, STORIES } from './codex-stories';

const read = (records, ...kinds) => only(eventsOf(CODEX, records), ...kinds);
const session = (records) => sessionFrom(eventsOf(CODEX, records));
const actions = (records) =>
  session(records).actions.map(({ action, outcome, exitCode }) => [
    action.command ?? action.paths.join(),
    outcome,
    exitCode,
  ]);

describe('the Codex reader', () => {
  it('keeps what the user typed, and nothing that the client added', () => {
    assert.deepEqual(read(STORIES.prompts, 'prompt', 'user-words', 'plan'), [
      { kind: 'prompt', text: 'Fix this' },
      { kind: 'prompt', text: 'and add a test' },
      { kind: 'prompt', text: '/review current changes', aside: true },
      { kind: 'user-words', via: 'command', text: '!ls' },
      { kind: 'user-words', via: 'command', text: '/goal Ship it' },
      { kind: 'prompt', text: 'Implement the following plan: Tax' },
      { kind: 'plan', text: '# Tax\n\nNever round.' },
      { kind: 'user-words', via: 'answer', text: 'Redis; no TLS', question: 'Which store?' },
    ]);
  });

  it("names a command's shell where it is one of Windows'", () => {
    const inputs = [
      { command: ['C:\\Program Files\\PowerShell\\7\\pwsh.exe', '-Command', 'npm test'] },
      { command: ['cmd', '/c', 'npm test'] },
      { cmd: 'npm test', shell: 'C:\\Git\\bin\\bash.exe' },
      { command: ['bash', '-lc', 'npm test'] },
    ];
    const calls = inputs.map((input, index) => call(`call-${index}`, 'shell', input));
    const shells = read(calls, 'tool-start').map(({ action }) => action.shell);
    assert.deepEqual(shells, ['powershell', 'cmd', 'bash', undefined]);
  });

  it('ends a steered turn as cut short, and takes back rolled-back turns', () => {
    assert.deepEqual(
      read(STORIES.prompts, 'turn-end', 'rewind').map((event) => event.error ?? event.outcome ?? event.keepTurns),
      ['interrupted', 'done', 'done', 'Out of room', 3],
    );
  });

  it('takes neither a repeated count nor an estimate for a request', () => {
    assert.deepEqual(read(STORIES.usage, 'model', 'usage', 'compaction', 'summary', 'prompt'), [
      { kind: 'model', model: 'gpt-5.5' },
      { kind: 'usage', limit: 1000 },
      { kind: 'usage', tokens: 500 },
      { kind: 'compaction' },
      { kind: 'model', model: 'gpt-6', chosen: true },
      { kind: 'usage', tokens: 200 },
    ]);
  });

  it('reads exit codes in every spelling, from a later poll too, and the documents that commands print', () => {
    assert.deepEqual(actions(STORIES.commands), [
      ['npm test', 'failed', 1],
      ["sed -n '1,9p' 'docs/a b.md' | head", 'ok', 0],
      ['rm a', 'denied', null],
    ]);
    const { toolCalls, running, documentsRead } = session(STORIES.commands);
    assert.deepEqual([toolCalls, running, documentsRead.map((file) => file.path)], [4, [], ['C:\\shop\\docs\\a b.md']]);
  });

  it('reads patches once each, also one given to the shell', () => {
    assert.deepEqual(actions(STORIES.edits), [
      ['/shop/a.js', 'ok', null],
      ['/shop/a.js', 'failed', null],
      ['/shop/src/a.js', 'ok', null],
    ]);
    assert.deepEqual(
      read(STORIES.edits, 'tool-end').map((end) => end.textNotFound),
      [undefined, true, undefined],
    );
  });

  it('reads a script’s steps from its text, and claims no exit code that it did not print', () => {
    assert.deepEqual(actions(STORIES.legacyScripts), [
      ['echo "tools.y()"', 'ok', 0],
      ['make', 'failed', 2],
      ['npm test', 'ok', null],
      ['/shop/a.js', 'failed', null],
    ]);
    const { toolCalls, todos, running } = session(STORIES.legacyScripts);
    assert.deepEqual([toolCalls, todos, running], [5, [{ id: '1', text: 'Fix', status: 'done' }], []]);
  });

  it('counts a command once where it has a record of its own, and shows it while it runs', () => {
    const story = STORIES.paginatedScripts;
    assert.deepEqual(
      session(story.slice(0, 3)).running.map(({ action }) => action.command),
      [undefined, 'npm test', 'make'],
    );
    assert.deepEqual(actions(story), [
      ['npm test', 'failed', 1],
      ['wc a.js', 'ok', 0],
      ['make', 'interrupted', null],
      ['make', 'ok', 0],
      ['ls', 'ok', 0],
      ['sleep 99', 'ok', 0],
    ]);
    assert.deepEqual([session(story).toolCalls, session(story).running], [5, []]);
  });

  it('reads the format without an envelope', () => {
    const { sessionId, cwd, branch, turns, replies } = session(STORIES.bare);
    assert.ok(CODEX.loader.parser.recognises(STORIES.bare.slice(0, 1)));
    assert.deepEqual([sessionId, cwd, branch, turns, replies[0].text], ['t0', '/shop', 'main', 1, 'None.']);
    assert.deepEqual(actions(STORIES.bare), [["ls 'a b'", 'failed', 2]]);
  });

  it('believes only the first header, and finds the history that a fork did not copy', () => {
    const fork = header({
      id: 't2',
      forked_from_id: 't1',
      history_base: { thread_id: 'f1', end_ordinal_exclusive: 3 },
    });
    assert.deepEqual(read([fork, header()], 'meta'), [
      { kind: 'meta', sessionId: 't2', cwd: '/shop', forkedFrom: 't1' },
    ]);
    const parent = CODEX.loader.parser.parentOf(fork);
    assert.deepEqual(
      [parent.fileId, parent.includes({ ordinal: 2 }), parent.includes({ ordinal: 3 })],
      ['f1', true, false],
    );
    assert.equal(CODEX.loader.parser.parentOf(header()), undefined);
  });

  it('reads recorded sessions', () => {
    const figures = (name) => {
      const { turns, toolCalls, compactionCount, subagent } = session(fixtureRecords(CODEX, name));
      return [turns, toolCalls, compactionCount, subagent];
    };
    assert.deepEqual(figures('code-mode.jsonl'), [3, 3, 0, false]);
    assert.deepEqual(figures('legacy-0.140.jsonl'), [2, 4, 1, false]);
    assert.deepEqual(figures('subagent.jsonl'), [0, 1, 0, true]);
    assert.deepEqual(
      read(fixtureRecords(CODEX, 'legacy-0.140.jsonl'), 'summary')[0].text,
      'Summary: cart total is being fixed.',
    );
  });

  it('saves little, and no secret', () => {
    const key = ['ghp', 'aB3d'.repeat(9)].join('_');
    const calls = Array.from({ length: 2000 }, (_, index) =>
      call(`c${index}`, 'exec_command', { cmd: `cat ${key}.md` }),
    );
    const question = call('q', 'request_user_input', { questions: [{ id: 'key', question: `Use ${key}?` }] });
    const saved = savedAfter(CODEX, [header(), said(key), ...calls, question]);
    assert.ok(saved.length < 30_000);
    assert.ok(!saved.includes('aB3daB3d'));
  });

  readerLaws(CODEX, STORIES, ['<skill>', 'tools.a({b:"\\', '\n*** Add File: ', ' cat a.md ']);
});

describe('Codex’s places and windows', () => {
  const { windows } = CODEX;
  const matches = (path) =>
    LAYOUT.paths.some(
      (layout) => layout.length === path.length && layout.every((pattern, index) => pattern.test(path[index])),
    );

  it('finds live, archived and compressed rollouts, in a moved home too', () => {
    assert.deepEqual(CODEX.homes({ platform: 'win32', home: 'C:\\a', env: { CODEX_HOME: 'D:\\cx' } }), [
      'D:\\cx',
      'C:\\a\\.codex',
    ]);
    assert.ok(matches(['sessions', '2026', '01', '02', 'rollout-a.jsonl.zst']));
    assert.ok(matches(['archived_sessions', 'rollout-a.jsonl']));
    assert.ok(!matches(['sessions', 'history.jsonl']));
    const [thread, file] = ['1', '2'].map((digit) => [8, 4, 4, 4, 12].map((length) => digit.repeat(length)).join('-'));
    assert.equal(LAYOUT.idFromPath(`D:\\cx\\rollout-2026-01-02T03-04-05-${thread}_${file}.jsonl`), thread);
  });

  it('compacts at nine tenths of the whole window', () => {
    assert.equal(windows.meter(windows.limitOf('gpt-5.5'), 'gpt-5.5', {}).compactsAt, 244_800);
    assert.equal(windows.limitOf('llama'), undefined);
  });
});

describe('a patch’s files', () => {
  it('are its headers, with both names of a moved file, whatever the line ends', () => {
    const patch = '*** Update File: a b.js\r\n*** Move to: c.js\r\n+*** Add File: quoted.js\r\n';
    assert.deepEqual(patchEdit(patch), { type: 'edit', paths: ['a b.js', 'c.js'], change: 'update' });
    assert.deepEqual(patchEdit('*** Add File: a\n*** Delete File: b'), { type: 'edit', paths: ['a', 'b'] });
  });
});
