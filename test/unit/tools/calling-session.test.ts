import assert from 'node:assert/strict';
import { callingSession } from '../../../src/actions/calling-session';
import { callerOf } from '../../../src/agents/list';
import { workspaceSessions } from '../../../src/health/sessions';
import { claudeSession } from '../../support/claude-session';
import { sandbox } from '../../support/sandbox';

const TOOL = 'mcp__context-surf__surf_status';

describe('the session that calls a tool', () => {
  let box;
  beforeEach(() => (box = sandbox().enter()));

  const sessions = async (idPrefix) => (await workspaceSessions([box.root], { idPrefix })).views;
  const find = async (caller, named, changes) =>
    (await callingSession({ roots: [box.root], caller, sessions, waits: [0, 0], ...changes }, 'surf_status', named)).id;
  const idle = (prompt = 'Mend the login.', options) => claudeSession(box, options).turn(prompt);
  const working = () => claudeSession(box).prompt('Rewrite the mailer.');
  function asking(callId) {
    const session = working();
    const content = [{ type: 'tool_use', id: callId, name: TOOL, input: {} }];
    return session.record('assistant', { message: { id: callId, role: 'assistant', content } });
  }
  const agent = 'claude-code';

  it('is the one that the call names, whatever else is running', async () => {
    const [mine] = [idle(), asking('toolu_other')];
    assert.equal(await find({ sessionId: mine.id }), mine.id);
  });

  it('is the one that holds the call, not the one that the server was started for', async () => {
    const [cleared, mine] = [idle(), asking('toolu_mine'), asking('toolu_other')];
    assert.equal(await find({ agent, callId: 'toolu_mine', startedFor: cleared.id }), mine.id);
  });

  it('is looked for again while the agent has not written the call down', async () => {
    working();
    let mine;
    const late = async (idPrefix) => {
      const views = await sessions(idPrefix);
      mine ??= asking('toolu_late');
      return views;
    };
    const found = await find({ agent, callId: 'toolu_late' }, undefined, { sessions: late });
    assert.equal(found, mine.id);
  });

  it("is the working parent, for a subagent's call, but never a cleared session", async () => {
    const [parent, cleared] = [working(), idle()];
    assert.equal(await find({ agent, callId: 'toolu_sub', startedFor: parent.id }), parent.id);
    assert.equal(await find({ agent, sessionId: 'subagent', startedFor: parent.id }), parent.id);
    await assert.rejects(find({ agent, callId: 'toolu_sub', startedFor: cleared.id }), /Cannot tell which/);
  });

  it('is the one in the environment, unless it is at rest while another is calling', async () => {
    const [first] = [idle(), working()];
    assert.equal(await find({ agent, startedFor: first.id }), first.id);
    const next = asking('toolu_next');
    assert.equal(await find({ agent, startedFor: first.id }), next.id);
  });

  it("is the agent's only session at work, when the agent passes nothing", async () => {
    const [mine] = [working(), idle()];
    assert.equal(await find({ agent }), mine.id);
    await assert.rejects(find({ agent: 'gemini' }), /Cannot tell which/);
    const other = working();
    await assert.rejects(find({ agent }), ({ message }) => message.includes(mine.id) && message.includes(other.id));
  });

  it('is not guessed for an unknown client, or for a chat that is not saved yet', async () => {
    const { id } = working();
    await assert.rejects(find({}), new RegExp(`call again with its id as "session".*\n- ${id} \\(Claude Code`));
    await assert.rejects(find({ sessionId: 'unsaved' }), /has not been saved/);
  });

  it('can be named by the start of its id', async () => {
    for (const id of ['aaaa1111', 'aaaa2222']) idle(undefined, { id: `${id}-0000-4000-8000-000000000000` });
    assert.match(await find({}, 'aaaa2'), /^aaaa2222/);
    await assert.rejects(find({}, 'aaaa'), /Several sessions' ids start/);
    await assert.rejects(find({}, 'bbbb'), /No session here has the id "bbbb"[^]*aaaa1111/);
  });
});

describe('what an MCP client passes', () => {
  const known = (...args) => JSON.parse(JSON.stringify(callerOf(...args)));
  const inherited = { CLAUDE_CODE_SESSION_ID: 'outer' };

  it("is read in that client's own dialect", () => {
    assert.deepEqual(known('claude-code', { 'claudecode/toolUseId': 'call' }, inherited), {
      agent: 'claude-code',
      callId: 'call',
      startedFor: 'outer',
    });
    assert.deepEqual(known('codex-mcp-client', { threadId: 'sub', sessionId: 'main' }, inherited), {
      agent: 'codex',
      sessionId: 'sub',
      startedFor: 'main',
    });
    assert.deepEqual(known('gemini-cli-mcp-client', {}, inherited), { agent: 'gemini' });
  });

  it('names the agent of an unknown client only when it is unambiguous', () => {
    assert.equal(known('other', { threadId: 'thread' }, inherited).sessionId, 'thread');
    assert.equal(known('other', {}, inherited).startedFor, 'outer');
    assert.deepEqual(known('other', { threadId: 7 }, { ...inherited, COPILOT_AGENT_SESSION_ID: 'inner' }), {});
  });
});
