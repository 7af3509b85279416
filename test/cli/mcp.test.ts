import assert from 'node:assert/strict';
import { once } from 'node:events';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import { claudeSession } from '../support/claude-session';
import { assistant, call, cursorSession, query } from '../support/cursor-session';
import { eventually } from '../support/eventually';
import { answering, fakeProgram } from '../support/fake-clients';
import { sandbox } from '../support/sandbox';
import { isConsumed } from '../support/transfer-workspace';

const CLIENT = { name: 'claude-code', version: '1' };

describe('surf mcp', () => {
  let box, server;
  beforeEach(() => (box = sandbox()));
  afterEach(() => server?.kill());

  /** `elicit` answers what the server asks of the user. */
  function start(env, elicit) {
    server = box.startSurf(['mcp'], { env });
    const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
    let id = 0;
    return async (method, params) => {
      server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: ++id, method, params })}\n`);
      for (;;) {
        const message = JSON.parse((await lines.next()).value);
        if (message.method === 'elicitation/create')
          server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: message.id, result: elicit(message.params) })}\n`);
        else if (message.id === id) return message.result;
      }
    };
  }

  it("serves the folder of Cursor's window, and tells the caller by its open call", async () => {
    const folder = dirname(box.write('../other/README.md', ''));
    const calling = (what) => cursorSession(box, { folder }).add(query('Go'), assistant('', what));
    const { id } = calling(call('CallMcpTool', { server: 'user-context-surf', toolName: 'surf_status' }));
    calling(call('Shell', { command: 'ls' }));
    const request = start({ WORKSPACE_FOLDER_PATHS: `${folder},${box.home}` });
    const clientInfo = { name: 'cursor-vscode', version: '1' };
    await request('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
    const { content } = await request('tools/call', { name: 'surf_status', arguments: {} });
    assert.match(content[0].text, new RegExp(`Cursor ${id}`));
  });

  it('runs the cold review only once the user has agreed to what is sent', async () => {
    const { id } = claudeSession(box).turn('Add discount codes.');
    const claude = fakeProgram(box, 'claude', answering('Healthy'));
    for (const args of [
      ['config', 'set', 'agents.programs.claude-code', claude.path],
      ['signal', 'hedging'],
      ['recover'],
    ])
      box.surf(args);
    const replies = [
      { action: 'decline' },
      { action: 'accept', content: { send: false } },
      { action: 'accept', content: { send: true } },
    ];
    const asked = [];
    const request = start({ CLAUDE_CODE_SESSION_ID: id }, ({ message }) => replies[asked.push(message) - 1]);
    await request('initialize', {
      protocolVersion: '2025-06-18',
      capabilities: { elicitation: {} },
      clientInfo: CLIENT,
    });
    const recover = async (given) =>
      (await request('tools/call', { name: 'surf_recover', arguments: given })).content[0].text;

    assert.match(await recover({ outcome: 'failed' }), /Step 2 of 4/);
    assert.match(await recover(), /Step 2 of 4/);
    assert.deepEqual(claude.calls(), []);
    assert.match(await recover(), /Healthy\. The recovery has ended/);
    assert.match(asked[2], /^Ask Claude Code for a cold review\? This sends this session's task/);
  });

  it('serves a client that connects first, outlives a bad line, and ends with its input', async () => {
    const mine = claudeSession(box).prompt('Add discount codes.');
    claudeSession(box).prompt('Rewrite the mailer.');
    const request = start({ CLAUDE_CODE_SESSION_ID: mine.id });
    const hello = await request('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: CLIENT });
    assert.equal(hello.serverInfo.name, 'context-surf');

    const { tools } = await request('tools/list');
    assert.deepEqual(
      tools.filter(({ annotations }) => !annotations.readOnlyHint).map(({ name }) => name),
      ['surf_write_handoff', 'surf_checkpoint', 'surf_add_note', 'surf_report_signal', 'surf_recover'],
    );
    assert.deepEqual(tools.find(({ name }) => name === 'surf_add_note').inputSchema.required, ['kind', 'text']);

    server.stdin.write('{"cut\n');
    assert.equal((await request('tools/call', { name: 'surf_add_note', arguments: {} })).isError, true);
    const { content } = await request('tools/call', { name: 'surf_status' });
    assert.match(content[0].text, new RegExp(`${mine.id}: Add discount codes`));
    server.stdin.end();
    assert.deepEqual(await once(server, 'exit'), [0, null]);
  });

  it('answers, in order, the calls that were still running when its input ended', () => {
    box.initRepository();
    const { id: session } = claudeSession(box).turn('Add discount codes.');
    const call = (name, input) => ({ method: 'tools/call', params: { name, arguments: { session, ...input } } });
    const requests = [
      {
        method: 'initialize',
        params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { ...CLIENT, name: 'other' } },
      },
      call('surf_add_note', { kind: 'decision', text: 'Codes expire after a week.' }),
      call('surf_write_handoff'),
      call('surf_status', { session: ' ' }),
    ];
    const input = requests.map((request, id) => `${JSON.stringify({ jsonrpc: '2.0', id, ...request })}\n`).join('');
    const { status, stdout } = box.surf(['mcp'], { input });
    const answers = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    assert.deepEqual([status, answers.map(({ id }) => id)], [0, [0, 1, 2, 3]]);
    assert.match(box.read(/^Wrote (.*)/m.exec(answers[2].result.content[0].text)[1]), /Codes expire after a week/);
    assert.match(answers[3].result.content[0].text, /^Cannot tell which session/);
  });

  it("consumes a pasted packet's handoff by itself: at a call, while it waits, and when its input ends", async () => {
    box.initRepository();
    const handOff = (task) => box.surfJson(['handoff', 'write', '--session', claudeSession(box).turn(task).id]).path;
    const paste = (...command) => claudeSession(box).turn(box.surf(['handoff', ...command]).stdout, 'HANDOFF VERIFIED');
    const request = start();
    await request('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: CLIENT });

    const unannounced = handOff('Add discount codes.');
    await request('tools/call', { name: 'surf_status', arguments: { session: paste('wrap', unannounced).id } });
    assert.ok(isConsumed(unannounced));

    const copied = handOff('Rewrite the mailer.');
    paste('resume', copied, '--copy');
    await eventually(() => assert.ok(isConsumed(copied)));
    server.stdin.end();
    await once(server, 'exit');

    const last = handOff('Paint the shop front.');
    paste('resume', last, '--copy');
    box.surf(['mcp'], { input: '' });
    assert.ok(isConsumed(last));
  });

  it('knows a client that names itself in each call', async () => {
    const mine = claudeSession(box).prompt('Add discount codes.');
    const request = start();
    const statusFor = (clientInfo) =>
      request('tools/call', {
        name: 'surf_status',
        _meta: {
          'io.modelcontextprotocol/protocolVersion': '2026-07-28',
          'io.modelcontextprotocol/clientCapabilities': {},
          'io.modelcontextprotocol/clientInfo': clientInfo,
        },
      });
    assert.match((await statusFor(CLIENT)).content[0].text, /^t1 · ctx ok/);
    const unknown = await statusFor({ name: 'other', version: '1' });
    assert.match(unknown.content[0].text, new RegExp(`^Cannot tell which[^]*${mine.id}`));
  });
});
