import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import Module from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { contributes } from '../../../package.json';
import { ACTION_JOBS } from '../../../src/surfaces/editor/worker/action-jobs';
import { serveJobs } from '../../../src/surfaces/editor/worker/serve-jobs';
import { claudeSession } from '../../support/claude-session';
import { assertPlain } from '../../support/jargon';
import { sandbox } from '../../support/sandbox';

/** Runs a job as the editor's thread does, with a stand-in for its port. */
function runJob(name, ...args) {
  return new Promise((resolve, reject) => {
    const request = { type: 'run', id: 1, name, args, cancelled: new Int32Array(1), workspaceFile: {} };
    const postMessage = ({ type, result, message }) =>
      ({ done: () => resolve(result), failed: () => reject(new Error(message)) })[type]?.();
    serveJobs({ postMessage, on: (_event, receive) => receive(request) }, ACTION_JOBS);
  });
}

describe("@surf's replies", () => {
  let box;
  beforeEach(() => (box = sandbox().initRepository().enter()));

  const editorHome = () => join(box.base, 'User');
  const asking = ({ isTrusted = true, ...rest } = {}) => ({
    place: { roots: [box.root], editorHome: editorHome(), isTrusted },
    words: '',
    ...rest,
  });
  const reply = async (command, options) => JSON.stringify(await runJob('chat.reply', command, asking(options)));

  /** Each turn is the participant's id, the prompt and the reply. */
  function copilotChat(id, ...turns) {
    const storage = join(editorHome(), 'workspaceStorage/one');
    const requests = turns.map(([agent, text, value], index) => ({
      requestId: `request_${index}`,
      timestamp: Date.now(),
      agent: { id: agent },
      message: { text },
      response: [{ value }],
      result: {},
    }));
    box.write(join(storage, 'workspace.json'), JSON.stringify({ folder: pathToFileURL(box.root) }));
    const chat = { version: 3, sessionId: id, creationDate: Date.now(), requests };
    box.write(join(storage, `chatSessions/${id}.jsonl`), `${JSON.stringify({ kind: 0, v: chat })}\n`);
  }
  const ours = ['contextSurf.surf', '@surf /status', 'All is well.'];

  it('are about the named session, else this chat, else the pinned one, else the only live one', async () => {
    const old = claudeSession(box, { clock: () => 1e12 }).turn('Mend the login.');
    claudeSession(box).turn('Rewrite the mailer.');
    copilotChat('only-us', ours);
    assert.match(await reply('status', { chatId: 'only-us' }), /"agentName":"Claude Code","title":"Rewrite the mailer/);
    copilotChat('chat', ['github.copilot.editsAgent', 'Add discount codes.', 'Done.'], ours);
    assert.match(await reply('status'), /Which session do you mean/);
    const pinnedKey = `claude-code:${old.id}`;
    assert.match(await reply('status', { pinnedKey }), /"agentName":"Claude Code","title":"Mend the login/);
    assert.match(
      await reply('status', { pinnedKey, chatId: 'chat' }),
      /"agentName":"Copilot Chat","title":"Add discount codes/,
    );
    assert.match(
      await reply('status', { chatId: 'chat', named: old.id }),
      /"agentName":"Claude Code","title":"Mend the login/,
    );
    await assert.rejects(reply('status', { named: 'absent' }), /starts with "absent"/);
  });

  it('are no canary misses', async () => {
    const turn = (count) => ['github.copilot.editsAgent', 'Go on.', `**Ada · t${count} · ctx ok**\n\nDone.`];
    copilotChat('chat', turn(1), ours, ours, turn(2), ours);
    assert.match(await reply('canary'), /Canary: alive/);
  });

  it('write no handoff and switch nothing until they are told to, and never in an untrusted workspace', async () => {
    claudeSession(box).turn('Add discount codes.');
    box.surf(['signal', 'contradiction', 'It dropped the agreed format.']);
    for (const isTrusted of [true, false]) {
      assert.match(await reply('recover', { isTrusted }), /Step 4 of 4.*"slash":"recover","words":"next"/);
      assert.match(await reply('mode', { isTrusted }), /Context Mode is off.*"slash":"mode","words":"on"/);
    }
    await assert.rejects(reply('recover', { words: 'next', isTrusted: false }), /not trusted/);
    await assert.rejects(reply('mode', { words: 'on', isTrusted: false }), /not trusted/);
    assert.deepEqual(readdirSync(box.root).sort(), ['.git', 'README.md']);
    assert.match(await reply('recover', { words: 'next' }), /Resume Handoff/);
    assert.match(await reply('mode', { words: 'on' }), /Context Mode active/);
  });

  it('show the same step of a recovery until it is answered', async () => {
    claudeSession(box).turn('Add discount codes.');
    box.surf(['signal', 'hedging', 'It doubts the code format.']);
    const steps = [];
    for (const words of ['', '', 'failed', '', 'failed', ''])
      steps.push(/Step (\d) of 4/.exec(await reply('recover', { words }))[1]);
    assert.deepEqual(steps, ['1', '1', '2', '2', '3', '3']);
    assert.match(await reply('recover', { words: 'resolved' }), /The recovery has ended/);
  });

  it('offer only commands that the extension has', async () => {
    const session = claudeSession(box).turn('Add discount codes. Never touch the migrations.');
    const replies = [await reply('anchor', { words: 'redesign the logo' }), await reply('resume')];
    for (const tokens of [20_000, 150_000, 190_000]) {
      session.tokens(tokens).turn('Go on.');
      for (const { name } of contributes.chatParticipants[0].commands)
        replies.push(await reply(name, { words: { recall: 'discount codes', mode: 'on' }[name] ?? '' }));
    }
    const declared = contributes.commands.map(({ command }) => command);
    const offered = new Set(replies.join().match(/contextSurf\.\w+/g));
    assert.deepEqual(
      [...offered].filter((command) => !declared.includes(command)),
      ['contextSurf.openAnchorFile'],
    );
  });

  it('link each fault of a handoff to its line, and say when there is nothing', async () => {
    assert.match(await reply('resume'), /No handoff is waiting/);
    await assert.rejects(reply('finish'), /No agent session was found/);
    box.write('packet.md', box.surf(['handoff', 'template']).stdout);
    assert.match(await reply('validate', { words: 'packet.md' }), /Not valid.*packet\.md","line":\d+/);
  });

  it('say what became of a handoff without a status word, and find nothing valid in asdf', async () => {
    claudeSession(box).turn('Add cart totals');
    const { path } = box.surfJson(['handoff', 'write']);
    claudeSession(box).turn(box.surf(['handoff', 'resume', path, '--copy']).stdout, 'HANDOFF REGRESSION: no cart');
    assert.match(box.surf(['handoff', 'list']).stdout, /HANDOFF REGRESSION/);
    box.write('.context-surfing/HANDOFF.md', 'asdf');
    const [offered, checked] = [await reply('resume'), await reply('validate')];
    assert.match(offered, /Workspace differs/);
    assert.match(checked, /Not valid.*nothing here that a fresh session could go on/);
    const refusal = await reply('resume', { words: 'missing.md' }).catch(({ message }) => message);
    assert.match(refusal, /no such file. Waiting:/);
    [offered, checked, refusal].forEach(assertPlain);
  });

  it('send no secret to the model', async () => {
    const key = ['ghp', '_', 'x7Kq'.repeat(9)].join('');
    claudeSession(box).turn(`Deploy the shop with ${key}`);
    const { prompt } = await ACTION_JOBS['chat.question'](asking({ words: `Did you use ${key}?` }));
    assert.match(prompt, /Deploy the shop with[^]*Did you use/);
    assert.ok(!prompt.includes(key));
  });
});

describe('the chat feature', () => {
  let chatIdIn, registerChat;
  before(() => {
    const load = Module._load;
    const fork = { Disposable: { from: (...parts) => parts } };
    Module._load = (name, ...rest) => (name === 'vscode' ? fork : load(name, ...rest));
    try {
      ({ chatIdIn, registerChat } = Module.createRequire(__filename)('../../../src/surfaces/editor/chat'));
    } finally {
      Module._load = load;
    }
  });

  it("finds a chat's id in each known token, and in no other", () => {
    const path = `/${Buffer.from('chat-1').toString('base64url')}`;
    assert.equal(chatIdIn({ sessionResource: { scheme: 'vscode-chat-session', path } }), 'chat-1');
    assert.equal(chatIdIn({ sessionId: 'chat-1' }), 'chat-1');
    for (const token of [undefined, 'text', {}, { sessionResource: 7 }]) assert.equal(chatIdIn(token), undefined);
  });

  it('activates in an editor without the chat and tool APIs', () => {
    const logged = [];
    registerChat({ contributes, displayCommand() {}, log: { info: (line) => logged.push(line) } });
    assert.match(logged.join(), /not support chat participants.*not support language model tools/);
  });
});
