import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { writeHandoff } from '../../src/handoff/write';
import { viewOfFile } from '../../src/health/sessions';
import { settleTransfers } from '../../src/transfer/settle';
import { startTransfer } from '../../src/transfer/start';
import { assistant, call, cursorSession, query, slugOf } from '../support/cursor-session';
import { runHook, sandbox } from '../support/sandbox';
import { symlink } from '../support/system';
import { isConsumed, workspace } from '../support/transfer-workspace';

const shell = (command) => call('Shell', { command });
const read = (path) => call('Read', { path });

describe('Cursor', () => {
  describe("a session's workspace", () => {
    let box;
    beforeEach(() => (box = sandbox()));
    const folderAt = (path) => (mkdirSync(join(box.base, path, '.git'), { recursive: true }), join(box.base, path));
    const idsIn = (cwd) => box.surfJson(['status'], { cwd }).sessions.map(({ sessionId }) => sessionId);

    it('is found by the slug alone, also in a subfolder, through a link and in a flat file', () => {
      const folder = folderAt('my.app_2');
      mkdirSync(join(folder, 'web'));
      mkdirSync(join(folder, '文档'));
      symlink(folder, join(box.base, 'link'));
      const sessions = [folder, join(folder, 'web'), join(box.base, 'link')].map((place) =>
        cursorSession(box, { folder: place }).turn('Hello'),
      );
      const { file } = sessions[0];
      box.write(join(file, '../../flat.jsonl'), box.read(file));
      box.write(join(file, '../subagents/child.jsonl'), box.read(file));
      assert.deepEqual(idsIn(folder).sort(), [...sessions.map(({ id }) => id), 'flat'].sort());
      assert.deepEqual(idsIn(box.root), []);
    });

    for (const names of [
      ['a-b', 'a/b'],
      ['work/商店', 'work/博客'],
    ])
      it(`is told by its calls where ${names.join(' and ')} share a slug, and is never guessed`, () => {
        const folders = names.map(folderAt);
        const ids = folders.map(
          (folder) => cursorSession(box, { folder }).turn('Go', 'Ok', read(join(folder, 'x'))).id,
        );
        cursorSession(box, { folder: folders[0] }).turn('Hello');
        cursorSession(box, { folder: folders[0] }).turn('Both', 'Ok', ...folders.map((one) => read(join(one, 'x'))));
        assert.deepEqual(folders.map(idsIn), [[ids[0]], [ids[1]]]);
      });

    it('is not the twin of a folder that has gone', () => {
      const gone = join(box.base, 'a/b');
      cursorSession(box, { folder: gone }).turn('Go', 'Ok', read(join(gone, 'x')));
      assert.deepEqual(idsIn(folderAt('a-b')), []);
    });

    it('is found behind a cut slug by its calls or by the note of trust', () => {
      const [one, other] = ['a-very-long-name/one', 'a-very-long-name/other'].map(folderAt);
      const cut = (hash) => ({ slug: `${slugOf(join(box.base, 'a-very-lo'))}-${hash}` });
      const worker = cursorSession(box, cut('0a1b2c3')).turn('Go', 'Ok', read(join(one, 'src/x.js')));
      cursorSession(box, cut('1111111')).turn('Hello');
      const trusted = cursorSession(box, cut('2222222')).turn('Hello');
      box.write(join(trusted.file, '../../../.workspace-trusted'), JSON.stringify({ workspacePath: other }));
      assert.deepEqual([one, other].map(idsIn), [[worker.id], [trusted.id]]);
    });

    it('is a Windows folder by a Windows slug', () => {
      const { file } = cursorSession(box, { slug: 'd-Code-my-shop' }).turn(
        'Go',
        'Ok',
        read('D:\\Code\\my shop\\a\\b.js'),
      );
      assert.equal(box.surfJson(['status', '--transcript', file]).sessions[0].cwd, 'D:\\Code\\my shop');
    });
  });

  it('shows what is not recorded as unknown, verifies nothing and raises no alarm', () => {
    const box = sandbox().initRepository();
    const edit = call('Write', { path: join(box.root, 'cart.js') });
    const calls = [edit, ...Array(5).fill(shell('npm test')), shell('git commit -am x && git push')];
    cursorSession(box).turn('Add cart totals', 'All tests pass.', ...calls);
    const [status] = box.surfJson(['status']).sessions;
    assert.deepEqual(
      [status.state, status.live, status.signals, status.compactions, status.context.tokens, status.commands[0]],
      ['ok', true, [], null, null, { command: 'npm test', exitCode: null }],
    );
    assert.match(box.surf(['status']).stdout, /ctx ok · \?%[^]*Context: +unknown[^]*Compactions: +unknown/);
    const handoff = box.surf(['handoff', 'write', '--stdout']).stdout;
    assert.doesNotMatch(handoff, /(?<!UN)VERIFIED —|exit \d|0 compactions/);
    for (const said of [/unknown result.*`cart.js`/, /Result unknown in turn 1: `npm test`/, /Claimed in turn 1/])
      assert.match(handoff, said);
    assert.match(box.surf(['recall', '--turn', '1']).stdout, /cart\.js\n> \[result unknown\]/);
    assert.match(box.surf(['finish']).stdout, /npm test.*no known result/);
  });

  it('reports an edit against a pinned rule as an attempt', () => {
    const box = sandbox().initRepository();
    const session = cursorSession(box).turn('Add cart totals');
    box.surf(['rules', 'add', 'Never edit package.json']);
    box.surf(['rules', 'tripwire', box.surfJson(['rules']).pinned[0].id, '--yes']);
    const clock = '<timestamp>Monday, Jan 1, 2091, 3:01 PM (UTC)</timestamp>\n';
    session.add(query('Go on', clock), assistant('', call('Write', { path: join(box.root, 'package.json') })));
    assert.match(box.surfJson(['status']).sessions[0].signals[0].evidence, /^tried to edit package\.json/);
  });

  it('follows a transcript that is rewritten', () => {
    const box = sandbox();
    const session = cursorSession(box).turn('One');
    const status = () => box.surfJson(['status']).sessions.map(({ turns, lastPrompt }) => `${turns} ${lastPrompt}`)[0];
    assert.equal(status(), '1 One');
    session.turn('Two');
    assert.equal(status(), '2 Two');
    cursorSession(box, { id: session.id }).turn('Instead', 'A longer reply. '.repeat(50));
    assert.equal(status(), '1 Instead');
  });

  it('sees that the source of a handoff went on in the same turn', () => {
    const box = workspace();
    const session = cursorSession(box).add(query('Add totals'), assistant('Starting.'));
    const { path } = box.surfJson(['handoff', 'write', '--session', session.id]);
    session.add(assistant('', shell('npm test')), assistant('Ok.'));
    assert.match(box.surf(['handoff', 'update', path]).stdout, /went on working in turn 1/);
  });

  it('has the rules that always apply among its instructions, though their globs are no YAML', () => {
    const box = sandbox().initRepository();
    box.write('.cursor/rules/always.mdc', '---\nglobs: *.py\nalwaysApply: true\n---\nBe brief.\n');
    box.write('.cursor/rules/python.mdc', '---\nglobs: *.py\nalwaysApply: false\n---\nUse types.\n');
    cursorSession(box).turn('Add totals');
    assert.deepEqual(box.surf(['anchor']).stdout.match(/\w+\.mdc/g), ['always.mdc']);
  });

  describe('its hook calls', () => {
    const aging = (box) => cursorSession(box).turn('Go', 'Ok', ...Array(70).fill(read(join(box.root, 'a'))));
    const said = async (...call) => (await runHook(...call)).stdout;
    const stored = ({ home }) =>
      readdirSync(join(home, '.context-surf'), { recursive: true })
        .map((name) => join(home, '.context-surf', name))
        .filter((path) => statSync(path).isFile() && !/code-\w+$/.test(path))
        .map((path) => `${path}\n${readFileSync(path, 'latin1')}`)
        .join();

    it('are answered once, in its own shape, when both installs fire', async () => {
      const box = sandbox().initRepository();
      const session = aging(box);
      const fire = (event) => Promise.all(['cursor', 'claude-code'].map((id) => said(box, id, session.payload(event))));
      for (const event of ['sessionStart', 'beforeSubmitPrompt', 'preCompact'])
        assert.deepEqual(await fire(event), ['', '']);
      const answer = JSON.parse((await fire('postToolUse')).join(''));
      assert.deepEqual(Object.keys(answer), ['additional_context']);
      assert.match(answer.additional_context, /aging \(70 tool calls/);
      for (const event of ['PostToolUse', 'stop', 'sessionEnd']) assert.deepEqual(await fire(event), ['', '']);
      assert.doesNotMatch(stored(box), /dana@|claude-code|surf\.log/);
    });

    it("never go by another session's limits when they name no transcript", async () => {
      const box = sandbox().initRepository();
      const tool = (session) => said(box, 'claude-code', session.payload('postToolUse', { transcript_path: null }));
      assert.equal(await tool(cursorSession(box).turn('Hello')), '');
      assert.match(await tool(aging(box)), /aging/);
    });

    it('tell a subagent nothing, and leave the message for its parent', async () => {
      const box = sandbox().initRepository();
      const session = aging(box);
      const own = box.write(join(session.file, '../subagents/child.jsonl'), box.read(session.file));
      for (const transcript_path of [session.file, own, null])
        assert.equal(
          await said(box, 'cursor', session.payload('postToolUse', { conversation_id: 'child', transcript_path })),
          '',
        );
      assert.match(await said(box, 'cursor', session.payload('postToolUse')), /aging/);
    });

    it('greet a session at its first call of a tool', async () => {
      const box = workspace();
      box.handOff();
      const session = cursorSession(box);
      assert.equal(await said(box, 'cursor', session.payload('sessionStart', { transcript_path: null })), '');
      session.add(query('Where were we?'), assistant('', shell('ls')));
      assert.match(await said(box, 'cursor', session.payload('postToolUse')), /1 pending handoff/);
      assert.equal(await said(box, 'cursor', session.payload('postToolUse')), '');
    });
  });

  describe('its connection', () => {
    for (const hooks of ['', '{"hooks":{"stop":[{"command":"say done"}]}}', '{\r\n\t"version": 1\r\n}'])
      it(`is added to ${JSON.stringify(hooks)}, and exactly undone`, () => {
        const box = sandbox();
        const inHome = (name) => join(box.home, '.cursor', name);
        box.write(inHome('hooks.json'), hooks);
        assert.match(box.surf(['install', 'cursor', '--yes']).stdout, /Cursor is connected/);
        const { version, hooks: lists } = JSON.parse(box.read(inHome('hooks.json')));
        assert.deepEqual([version, Object.keys(lists).sort()], [1, ['postToolUse', 'sessionStart', 'stop']]);
        for (const list of Object.values(lists)) assert.deepEqual(Object.keys(list.at(-1)), ['command']);
        assert.match(box.read(inHome('mcp.json')), /"mcpServers"[^]*surf-mcp/);
        assert.match(box.read(inHome('skills/surf-handoff/SKILL.md')), /^name: surf-handoff$/m);
        box.surf(['uninstall', 'cursor', '--yes']);
        assert.deepEqual([readdirSync(inHome('')), box.read(inHome('hooks.json'))], [['hooks.json'], hooks]);
      });

    it("is not claimed while an entry of the user's disables the file", () => {
      const box = sandbox();
      box.write(join(box.home, '.cursor/hooks.json'), '{"version":1,"hooks":{"afterFileEdit":[{"hooks":[]}]}}');
      const { status, stdout } = box.surf(['install', 'cursor', '--yes']);
      assert.equal(status, 1);
      assert.match(stdout, /not connected\.\nCursor rejects all of .*"afterFileEdit" is not a list of hooks/);
    });
  });

  describe('as a destination', () => {
    for (const program of ['cursor-agent', 'agent'])
      it(`is started as ${program}, and its check has no known result`, () => {
        const box = workspace();
        box.configure({ 'contextSurf.agents.programs': {} });
        box.env.PATH = [join(box.home, 'bin'), box.env.PATH].join(delimiter);
        const fake = box.install(program);
        const file = box.handOff();
        box.resume(file, 'cursor');
        const [flag, prompt] = fake.calls()[0].args;
        assert.equal(flag, '-p');
        cursorSession(box).turn(prompt, 'HANDOFF VERIFIED', shell('node --test check.js'));
        assert.match(box.surf(['handoff', 'transfers']).stdout, /HANDOFF VERIFIED[^]*transcript has no result/);
        assert.ok(isConsumed(file));
      });

    it('gets a short link that names the packet, and inherits from that', async () => {
      const box = workspace({ reply: '合計は半分できました。'.repeat(300) }).enter();
      const { path: file } = await writeHandoff({ view: await viewOfFile(box.source.file), root: box.root });
      const route = { agent: 'cursor', way: 'panel' };
      const { prompt } = (await startTransfer({ file, cwd: box.root, route, isInteractive: true })).seed;
      assert.ok(encodeURIComponent(encodeURIComponent(prompt)).length < 9000);
      const packet = /which is in (.+)/.exec(prompt)[1];
      assert.match(box.read(packet), /## Goal\n+- Task: “Add cart totals/);
      const session = cursorSession(box).turn(prompt, 'HANDOFF VERIFIED', read(packet));
      assert.equal((await settleTransfers(box.root)).transfers[0].state, 'verified');
      const next = box.surf(['handoff', 'write', '--stdout', '--session', session.id]).stdout;
      assert.match(next, /Task: “Add cart totals/);
      assert.doesNotMatch(next, /Take over this handoff|Before you change anything/);
    });
  });
});
