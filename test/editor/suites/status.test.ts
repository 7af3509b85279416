import assert from 'node:assert/strict';
import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as vscode from 'vscode';
import { claudeSession } from '../../support/claude-session';
import { eventually } from '../../support/eventually';
import { fixture } from '../../support/sandbox';
import { page, screenshot } from '../support/page';
import * as ui from '../support/workbench';
import { box, execute, extension, setSetting, settle } from '../support/workspace';

const HOSTILE = '$(bug) [run](command:workbench.action.quit) <b>x</b> https://example.invalid';
const visible = (text) => text.replaceAll('\u200b', '');
const savedSettings = () => JSON.parse(box.read('../home/.context-surf/settings.json'));

describe('The status item and the Sessions view', () => {
  it('stay out of the way with no session', async () => {
    const view = await ui.openSessions();
    await view.pane.getByText('No agent session in this workspace yet').waitFor();
    assert.equal(await ui.statusText(), undefined);
    await screenshot('empty');
  });

  it('follow a session with no canary, by our own turn count, until its transcript goes', async () => {
    const session = claudeSession(box).turn('Add a cart');
    await ui.statusShows(/^t1 · ctx ok · \d+%$/);
    session.turn('Add a total');
    await ui.statusShows('t2 · ctx ok');
    await settle();
    assert.doesNotMatch((await ui.notifications()).join(), /Add a cart/);
    rmSync(session.file);
    await eventually(async () => assert.equal(await ui.statusText(), undefined));
  });

  it('say how the session is, why, what to do and what each part means', async () => {
    await setSetting('contextSurf.contextLimit', 100_000);
    const session = claudeSession(box).turn('Add a cart', '**Julius · t1 · ctx ok**').compact();
    session.turn('More', 'Julius · t2 · ctx ok').compact().tokens(42_000).turn('More', 'Julius · t3 · ctx ok');
    await ui.statusShows(/^Julius · t3 · ctx thin · 42% · 2 compactions$/);
    await execute('notifications.clearAll');
    const { text } = await ui.readTooltip(ui.statusItem(), 'Add a cart');
    await screenshot('tooltip');
    assert.match(
      text,
      /^This session is running thin: .*\s+Claude Code session "Add a cart"\s+It has been compacted twice/,
    );
    assert.match(text, /Room is not the problem: its context is only 42% full[^]*What to do: Go on in a fresh session/);
    assert.match(text, /Julius: the canary[^]*t3: the canary's own count[^]*42%: .*42,000 of 100,000 tokens/);
  });

  it('say when the canary is missed or tripped, without its name or a number', async () => {
    const session = claudeSession(box).turn('Add a cart').turn('Context canary', 'Julius · t1 · ctx ok');
    await ui.statusShows(/^Julius · t1 · ctx ok · 10%$/);
    session.turn('More');
    await ui.statusShows(/^canary missed · ctx aging · 10%$/);
    session.turn('More');
    await ui.statusShows(/^canary tripped · ctx thin · 10%$/);
  });

  it('offer the few actions that fit the state, the advised one first, and never a zone', async () => {
    const session = claudeSession(box).prompt('Add a cart');
    for (let call = 0; call < 61; call++) session.read('cart.ts');
    session.reply('Done.');
    await ui.statusShows(/^t1 · ctx ok · 10%$/);
    const { text } = await ui.readTooltip(ui.statusItem(), 'Carry on');
    assert.doesNotMatch(text, /zone/);
    const menuIs = async (...labels) => {
      await ui.statusItem().click();
      await eventually(async () => assert.deepEqual(await ui.quickPickItems(), [...labels, 'More Actions…']));
      await screenshot('menu');
      await execute('workbench.action.closeQuickOpen');
    };
    await menuIs('Show Session', 'Write Handoff', 'Install Canary');
    session.compact().tokens(180_000).turn('More');
    await ui.statusShows(/ctx thin · 90%$/);
    await menuIs('Hand Off Now', 'Show Session', 'What Was Lost?', 'Write Handoff');
  });

  it('say that another live session is worse, and lead to it', async () => {
    claudeSession(box, { clock: () => Date.now() - 3_600_000 })
      .tokens(180_000)
      .turn('Thin long ago');
    const other = claudeSession(box, { clock: () => Date.now() - 60_000 }).turn('Fix the login');
    claudeSession(box).turn('Add a cart').turn('More');
    await ui.statusShows(/^t2 · ctx ok · 10%$/);
    other.tokens(180_000).turn('More').turn('More');
    await ui.statusShows(/^t2 · ctx ok · 10% · another session is thin$/);
    await ui.statusItem().click();
    await ui.pick('Show "Fix the login"');
    await page.getByRole('tab', { name: 'Fix the login' }).waitFor();
  });

  it('show a title that holds markup as text', async () => {
    await setSetting('contextSurf.contextLimit', 100_000);
    const session = claudeSession(box).turn(HOSTILE);
    await ui.statusShows('ctx ok');
    const tooltip = await ui.readTooltip(ui.statusItem(), 'Claude Code');
    assert.ok(visible(tooltip.text).includes(HOSTILE));
    assert.doesNotMatch(tooltip.html, /<a |<b>|codicon-bug/);
    const view = await ui.openSessions();
    await eventually(async () => assert.ok(visible((await view.rows())[0]).endsWith(HOSTILE)));
    session.tokens(90_000).turn('More');
    const message = (await ui.notification('running thin')).locator('.notification-list-item-message');
    assert.ok(visible(await message.innerText()).includes(HOSTILE));
    assert.equal(await message.locator('a').count(), 0);
  });

  it('show a session that cannot be read, beside the others', async () => {
    claudeSession(box).turn('Add a cart');
    const broken = claudeSession(box);
    appendFileSync(broken.file, 'not a transcript\n'.repeat(5));
    const view = await ui.openSessions();
    await view.shows('ok 10% · now | Add a cart');
    await view.shows(/^unreadable · /);
  });

  it('let a session be pinned from the menu, and keep to a pinned one', async () => {
    claudeSession(box, { clock: () => Date.now() - 60_000 }).turn('Add a cart');
    const busy = claudeSession(box).turn('Fix the login').turn('And the logout');
    await ui.statusShows('t2');
    const view = await ui.openSessions();
    await view.shows('Add a cart');
    await ui.statusItem().click();
    await ui.pick('Pin a Session');
    await ui.pick('Add a cart');
    await ui.statusShows('t1');
    busy.tokens(40_000).turn('And the profile');
    await view.shows('ok 20% · now | Fix the login');
    assert.match(await ui.statusText(), /^t1/);
    await view.clickAction('Add a cart', 'Unpin Session');
    await ui.statusShows('t3');
  });

  it('ask which session a command means when there are several', async () => {
    const first = claudeSession(box).turn('Add a cart');
    claudeSession(box).turn('Fix the login');
    await execute('contextSurf.refresh');
    const opened = execute('contextSurf.openTranscript');
    await ui.pick('Add a cart');
    await opened;
    assert.equal(vscode.window.activeTextEditor.document.uri.fsPath, first.file);
  });

  it("find a chat in the editor's own User folder", async () => {
    const storage = '../data/User/workspaceStorage/recorded';
    box.write(`${storage}/workspace.json`, JSON.stringify({ folder: pathToFileURL(box.root) }));
    box.write(`${storage}/chatSessions/chat.jsonl`, readFileSync(fixture('copilot-chat/compactions.jsonl')));
    try {
      await execute('contextSurf.refresh');
      const view = await ui.openSessions();
      await view.expand(/ ago/);
      await view.shows('Copilot Chat');
    } finally {
      rmSync(join(box.root, storage), { recursive: true });
    }
  });

  it("say over SSH which agents' files are out of reach", async () => {
    // The extension's own copy of the API is made to tell of a desktop window, which a browser never is.
    const api = createRequire(join(extension().extensionPath, 'package.json'))('vscode');
    const { env } = api;
    api.env = Object.create(env, { uiKind: { value: vscode.UIKind.Desktop }, remoteName: { value: 'ssh-remote' } });
    const lookAgain = async () => {
      await execute('workbench.view.explorer');
      await page.locator('.explorer-folders-view').waitFor();
      await settle();
      return ui.openSessions();
    };
    try {
      claudeSession(box).turn('Add a cart');
      const { pane } = await lookAgain();
      const said = await pane.getByText('out of reach').innerText();
      assert.match(said, /^This remote machine has no files of Codex, .*Gemini/);
    } finally {
      api.env = env;
    }
    await (await lookAgain()).pane.getByText('out of reach').waitFor({ state: 'hidden' });
  });

  it('say why a command failed', async () => {
    await execute('contextSurf.openTranscript');
    await ui.notification('No agent session was found in this workspace.');
    await execute('contextSurf.openTranscript', 'claude-code:a-session-that-has-gone');
    const long = await ui.notification('is no longer in this workspace');
    await long.and(page.locator('.expanded')).waitFor();
  });
});

describe('Settings', () => {
  it('reach the command line, and leave its own values alone', async () => {
    box.write('../home/.context-surf/settings.json', '{ "version": 1, "contextSurf.canary.name": "Julius" }');
    await setSetting('contextSurf.contextLimit', 50_000);
    await eventually(() => assert.equal(savedSettings()['contextSurf.contextLimit'], 50_000));
    await setSetting('contextSurf.contextLimit', undefined);
    await eventually(() => assert.deepEqual(savedSettings(), { version: 1, 'contextSurf.canary.name': 'Julius' }));
  });

  it('that are wrong are named in the Sessions view', async () => {
    claudeSession(box).turn('Add a cart');
    await setSetting('contextSurf.thresholds.handoffRatio', 7, vscode.ConfigurationTarget.Workspace);
    await (await ui.openSessions()).shows('handoffRatio must be a number from 0.01 to 1');
  });
});
