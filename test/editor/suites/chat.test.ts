import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import { contributes } from '../../../package.json';
import { claudeSession } from '../../support/claude-session';
import { eventually } from '../../support/eventually';
import { ask, follow, latest, say } from '../support/chat';
import { model } from '../support/model';
import { screenshot } from '../support/page';
import * as ui from '../support/workbench';
import { box, execute } from '../support/workspace';

const TASK = 'Add discount codes to the checkout. Never touch the migrations.';
const MARKUP = '[run](command:workbench.action.quit) ![pic](https://example.invalid/a.png) <b>bold</b> $(zap)';

const handoffs = () => readdirSync(join(box.root, '.context-surfing')).filter((name) => name.endsWith('.md'));

function agingSession() {
  box.initRepository();
  box.write('PLAN.md', '# Plan\n\n- [x] Parse discount codes\n- [ ] Reject expired discount codes\n');
  return claudeSession(box).tokens(148_000).prompt(TASK).read('PLAN.md').edit('cart.ts').reply('Codes are parsed.');
}

describe('@surf', () => {
  it('shows the status, and writes, validates and offers a handoff, without a model', async () => {
    agingSession();
    const status = await ask('@surf /status', /Save a Checkpoint/);
    assert.match(status, /t1 · ctx aging · 74%.*Claude Code: Add discount codes.*148,000 of 200,000/);
    await vscode.window.showTextDocument(vscode.Uri.file(join(box.root, 'PLAN.md')));
    await screenshot('chat-status');
    await follow('Write a handoff', /Wrote the handoff.*Resume Handoff/);
    assert.equal(handoffs().length, 1);
    await latest().locator('.chat-inline-anchor-widget').click();
    await eventually(() => assert.ok(vscode.window.activeTextEditor.document.getText().includes(TASK)));
    await screenshot('chat-handoff');
    await follow('Validate it', /Valid.*0 errors/);
    await ask('@surf /resume', /1 handoff is waiting.*Add discount codes.*Resume Handoff/);
    await latest().getByRole('button', { name: 'Resume Handoff' }).click();
    await eventually(async () => assert.match((await ui.quickPickItems()).join(), /Copy/));
    await execute('workbench.action.closeQuickOpen');
    assert.deepEqual(model.requests, []);
  });

  it('shows the anchor, the rules, the canary and what is left', async () => {
    agingSession();
    await ask('@surf /anchor', /Task and rules.*PLAN\.md, read by this session; 1 of 2 done.*Reject expired/);
    await screenshot('chat-anchor');
    await ask('@surf /anchor reject expired codes', /PLAN\.md:4.*Reject expired discount codes/);
    await ask('@surf /rules', /Your rules.*Never touch the migrations/);
    await latest().getByRole('button', { name: 'Copy Reminder of the Rules' }).click();
    await eventually(async () => assert.match(await vscode.env.clipboard.readText(), /^Active rules: .*migrations/));
    await ask('@surf /canary Ada', /Canary: not installed.*Ada · t1.*Copy Message/);
    await ask('@surf /finish', /Not ready for review.*Reject expired discount codes/);
    assert.deepEqual(model.requests, []);
  });

  it('switches Context Mode', async () => {
    agingSession();
    await ask('@surf /mode', /Context Mode is off/);
    assert.equal(box.surfJson(['mode']).on, false);
    await follow('Switch it on', /Context Mode active.*Make Permanent/);
    assert.equal(box.surfJson(['mode']).on, true);
    await screenshot('chat-mode');
    await follow('Switch it off', /Context Mode off/);
    assert.deepEqual(model.requests, []);
  });

  it('walks a recovery, with the cold review as its only model call', async () => {
    agingSession();
    box.surf(['signal', 'hedging', 'It doubts the code format again.']);
    model.answer = () => 'Strong drift detected\n\nGo back to the expiry check.';
    await ask('@surf /recover', /Step 1 of 4.*doubts the code format/);
    await follow('It Did Not Work', /Step 2 of 4.*Copy the Question/);
    assert.deepEqual(model.requests, []);
    await Promise.all([
      follow('Ask a Model', /Step 3 of 4.*Strong drift detected.*Go back to the expiry check.*Planned.*Actual/),
      ui.clickDialog('Send'),
    ]);
    assert.equal(model.requests.length, 1);
    assert.ok(model.requests[0].includes(TASK));
    await screenshot('chat-recover');
    await follow('I Cannot Resolve It', /Step 4 of 4.*Resume Handoff/);
    assert.equal(handoffs().length, 1);
  });

  it('answers a question from the measured state, and keeps all text as text', async () => {
    claudeSession(box).turn(MARKUP).compact().turn('Go on.');
    model.answer = () => `It was compacted once. ${MARKUP}`;
    for (const query of ['@surf did you lose context?', '@surf /anchor']) {
      const answer = await ask(query, query.includes('/') ? /Task and rules/ : /It was compacted once/);
      assert.ok(answer.replaceAll('\u200b', '').includes(MARKUP), answer);
      const markup = latest().locator('.rendered-markdown').locator('a[data-href], img, b, .codicon-zap');
      assert.deepEqual(await markup.evaluateAll((found) => found.map(({ outerHTML }) => outerHTML)), []);
    }
    assert.equal(model.requests.length, 1);
    assert.match(model.requests[0], /Compactions: +1[^]*did you lose context\?/);
  });

  it('still gives the readings when the model fails', async () => {
    agingSession();
    model.answer = () => Promise.reject(new Error('The quota is used up.'));
    await ask('@surf how full is it?', /gave no answer.*quota.*Measured.*ctx aging · 74%/);
  });

  it('knows the chat that it is asked in', async () => {
    claudeSession(box).turn('Mend the login.');
    await ask('@surf', /\/status.*\/finish/);
    const saved = await eventually(() => {
      const storage = join(box.base, 'data/User/workspaceStorage');
      const chats = readdirSync(storage, { recursive: true }).filter((file) => /chatSessions.+\.jsonl$/.test(file));
      return basename(
        chats.find((file) => box.read(join(storage, file)).includes('Or ask a question')),
        '.jsonl',
      );
    });
    // This editor has no Copilot to work in the chat, so a session with the chat's id stands for its turns.
    claudeSession(box, { id: saved }).turn(TASK);
    await say('@surf /status', /ctx ok.*Add discount codes/);
  });

  it('asks which of two sessions is meant, and keeps to it', async () => {
    claudeSession(box).turn('Mend the login. Never log passwords.');
    claudeSession(box).turn(TASK);
    await ask('@surf /status', /Which session do you mean/);
    await follow('Mend the login', /ctx ok.*Claude Code: Mend the login/);
    await say('@surf /rules', /Rules.*Mend the login/);
  });
});

describe('The language model tools', () => {
  const invoke = async (name, input) => (await vscode.lm.invokeTool(name, { input })).content[0].value;

  it('read without asking, and write only once the user has allowed it', async () => {
    const session = agingSession();
    await execute('contextSurf.refresh');
    await execute('contextSurf.pinSession', `claude-code:${session.id}`);
    assert.match(await invoke('surf_status', {}), new RegExp(`ctx aging[^]*${session.id}`));

    const writing = invoke('surf_add_note', { kind: 'decision', text: 'Codes ignore letter case.' });
    await ui.dialog().getByText('Codes ignore letter case.').waitFor();
    await screenshot('chat-tool');
    assert.deepEqual(box.surfJson(['anchor']).notes, []);
    await ui.clickDialog('Yes');
    assert.match(await writing, /Recorded a decision note/);
    assert.equal(box.surfJson(['anchor']).notes[0].text, 'Codes ignore letter case.');
  });

  it('are all offered', () => {
    const offered = vscode.lm.tools.map(({ name }) => name).filter((name) => name.startsWith('surf_'));
    assert.deepEqual(offered.sort(), contributes.languageModelTools.map(({ name }) => name).sort());
  });

  it('say how to mend a bad call', async () => {
    await assert.rejects(invoke('surf_anchor_check', { act: 'x' }), /There is no argument "act".*action \(optional\)/);
  });
});
