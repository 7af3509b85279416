import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { claudeSession } from '../../support/claude-session';
import { eventually } from '../../support/eventually';
import { claudeReplying, fakeProgram, STAYS, threadServer } from '../../support/fake-clients';
import { assertPlain } from '../../support/jargon';
import { page, screenshot } from '../support/page';
import { press, reportShows } from '../support/report';
import * as ui from '../support/workbench';
import { surfingFiles } from '../support/workbench';
import { box, execute, setSetting, settle } from '../support/workspace';

const TASK = 'Add cart totals; keep $HOME, $(whoami) and "quotes" as they are';

async function sourceSession(task = TASK) {
  box.initRepository();
  const source = claudeSession(box)
    .prompt(task)
    .run('node --test check.js', '# pass 1')
    .reply('The totals are half done.');
  await ui.statusShows('ctx ok');
  return source;
}

async function writtenHandoff() {
  const source = await sourceSession();
  const { path: file } = box.surfJson(['handoff', 'write']);
  await execute('contextSurf.refresh');
  return { source, file };
}

async function installClient(agent, name, main) {
  const program = fakeProgram(box, name, main);
  await setSetting('contextSurf.agents.programs', { [agent]: program.path });
  return program;
}

async function choose(command, argument, route, answerMore = async () => {}) {
  const done = execute(command, argument);
  await ui.pick(route);
  await answerMore();
  await done;
}

const openHandoffs = () => ui.openViewAlone('contextSurf.handoffs', 'Handoffs');
const latestTransfer = () => box.surfJson(['handoff', 'transfers']).transfers[0];
const isConsumed = (file) => existsSync(`${file}.consumed`);

async function dialogShows(text) {
  await ui.dialog().getByText(text).waitFor();
  assertPlain(await ui.dialog().innerText());
}

async function assertAllPlain() {
  const rows = await (await ui.openHandoffs()).rows();
  for (const text of [...rows, ...(await ui.notifications())]) assertPlain(text);
}

describe('Resume Handoff', () => {
  afterEach(assertAllPlain);

  it('hands off to a terminal with the packet as one argument, and shows the verified arrival', async () => {
    const task = `${TASK}, and \${env:HOME} or %24{ too`;
    const source = await sourceSession(task);
    const claude = await installClient('claude-code', 'claude', claudeReplying('HANDOFF VERIFIED') + STAYS);
    const handoffs = await openHandoffs();
    await choose('contextSurf.handOffNow', undefined, /Claude Code.*in a terminal/);
    const notice = await ui.notification(
      /Claude Code session checked the handoff of "Add cart.* took over. It did not run/,
    );
    assert.doesNotMatch(await notice.innerText(), /archiv/i);
    assert.doesNotMatch((await ui.notifications()).join(), /backup/i);
    const { file, backup, handoffId } = latestTransfer();
    const [{ args, cwd, env }] = claude.calls();
    assert.ok(args.at(-1).includes(task) && args.at(-1).startsWith(box.read(backup).trimEnd()));
    assert.deepEqual([cwd, env.SURF_HANDOFF_ID, isConsumed(file)], [box.root, handoffId, true]);

    source.prompt('One more thing').edit('cart.js').reply('Done.');
    await ui.notification(/The old session "Add cart.* edited cart.js after it was handed off/);
    await handoffs.shows(/^Taken over · Add cart totals/);
    await handoffs.shows('Close the old session');
    await handoffs.row('Taken over').hover();
    assert.doesNotMatch(await handoffs.pane.innerHTML(), /archive/i);
    await screenshot('transfer-verified');
    await execute('contextSurf.removeBackup', file);
    assert.ok(!existsSync(backup));
  });

  it('starts a handoff once, and again only after it has failed', async () => {
    const { file } = await writtenHandoff();
    const claude = await installClient('claude-code', 'claude', STAYS);
    const handoffs = await openHandoffs();
    const resume = () => choose('contextSurf.resumeHandoff', file, /Claude Code.*in a terminal/);
    await resume();
    await handoffs.shows(/^Starting · Add cart totals/);
    await handoffs.shows('Stop waiting for it');
    await resume();
    await ui.notification(/The handoff of "Add cart.* was already started in Claude Code/);
    await eventually(() => assert.equal(claude.calls().length, 1));
    process.kill(claude.calls()[0].pid);
    await ui.notification(/session for "Add cart.* failed.* No session with the handoff was found/);
    await handoffs.shows(/^Start failed · Add cart totals/);

    // The list draws only the notifications that fit.
    await assertAllPlain();
    await execute('notifications.clearAll');
    fakeProgram(box, 'claude', claudeReplying('HANDOFF REGRESSION: check.sh is missing') + STAYS);
    await resume();
    await ui.notification(/could not take over "Add cart.*It said: “check.sh is missing”/);
    await (await ui.openSessions()).shows('The handoff was not taken over');
    await openHandoffs();
    await handoffs.shows(/^Workspace differs · Add cart totals/);
    await handoffs.shows('Show what differs');
    await screenshot('transfer-regression');
    await handoffs.row('Show what differs').click();
    await ui.clickDialog('Only Compare Files');
    assertPlain(await reportShows(/The workspace matches now[^]*check.sh is missing/));
    assert.ok(!isConsumed(file));
  });

  it('says what has moved on, and starts with an updated handoff only when the user agrees', async () => {
    box.write('cart.js', 'totals');
    const { source, file } = await writtenHandoff();
    const claude = await installClient('claude-code', 'claude', claudeReplying('HANDOFF VERIFIED') + STAYS);
    source.turn('Now the tax', 'The tax is done.');
    box.write('tax.js', 'rate');
    box.git('add', '-A');
    box.git('commit', '-m', 'Add the tax');
    const answer = (button) =>
      choose('contextSurf.resumeHandoff', file, /Claude Code.*in a terminal/, async () => {
        await dialogShows(/1 more turn[^]*1 new commit[^]*tax.js/);
        await screenshot('transfer-moved-on');
        await ui.clickDialog(button);
      });
    await answer('Cancel');
    assert.deepEqual([claude.calls(), latestTransfer()], [[], undefined]);
    await answer('Update and Resume');
    await ui.notification('and took over');
    assert.match(claude.calls()[0].args.at(-1), /The tax is done/);
  });

  it('calls lost work a regression before anything starts, and goes on without it on request', async () => {
    box.initRepository();
    box.write('README.md', '# Changed');
    claudeSession(box).turn(TASK);
    const { path: file } = box.surfJson(['handoff', 'write']);
    box.git('stash');
    await choose('contextSurf.resumeHandoff', file, 'Copy the handoff', async () => {
      await dialogShows('README.md is gone. The latest git stash may hold it');
      await screenshot('transfer-lost');
      await ui.clickDialog('Go On Without It');
    });
    assert.match(await vscode.env.clipboard.readText(), /Known to be lost.*README.md/);
  });

  it('shows the message of a client that exits at once', async () => {
    const { file } = await writtenHandoff();
    const key = `sk-ant-api03-${'aB3dE6gH9j'.repeat(9)}AA`;
    await installClient('claude-code', 'claude', `console.error('Invalid key ${key}. Run /login'); process.exit(3);`);
    await choose('contextSurf.resumeHandoff', file, /Claude Code.*in a terminal/);
    await ui.notification(/failed.*exit code 3. It said: “Invalid key \[REDACTED.*Run \/login”/);
    await screenshot('transfer-exited');

    fakeProgram(box, 'claude', `console.log('Your plan has ended.'); process.exit(4);`);
    await choose('contextSurf.resumeHandoff', file, /Claude Code.*in a terminal/);
    await ui.notification(/exit code 4. Its terminal shows what it said/);
    assert.deepEqual(
      vscode.window.terminals.map(({ exitStatus }) => exitStatus),
      [undefined, undefined],
    );
    await screenshot('transfer-exited-on-screen');
  });

  it("opens the Chat view's Copilot harness, and finds the session that it writes", async () => {
    const { file } = await writtenHandoff();
    const open = 'workbench.action.chat.openNewSessionSidebar.agent-host-copilotcli';
    const standIn = vscode.commands.registerCommand(open, ({ prompt }) => {
      const events = [
        [
          'session.start',
          { sessionId: 'harness-1', version: 1, producer: 'copilot-agent', context: { cwd: box.root } },
        ],
        ['user.message', { content: prompt }],
        ['assistant.message', { messageId: 'reply', content: 'HANDOFF VERIFIED', toolRequests: [] }],
      ];
      const timestamp = new Date().toISOString();
      const lines = events.map(([type, data], id) => `${JSON.stringify({ type, data, id: `${id}`, timestamp })}\n`);
      box.write(`${box.home}/.copilot/session-state/harness-1/events.jsonl`, lines.join(''));
    });
    try {
      await choose('contextSurf.resumeHandoff', file, 'in the Chat view');
      await ui.notification('and took over');
    } finally {
      standIn.dispose();
    }
    const { transfers } = box.surfJson(['handoff', 'transfers']);
    assert.deepEqual(
      transfers.map(({ way, state, destination }) => [way, state, destination.key]),
      [['chat', 'verified', 'copilot:harness-1']],
    );
  });

  it('opens a titled and pinned Codex thread in a terminal, from the notice after writing', async () => {
    await sourceSession();
    const codex = await installClient('codex', 'codex', `${threadServer()} else ${STAYS}`);
    await execute('contextSurf.writeHandoff');
    await ui.clickNotification('Wrote the handoff', 'Resume Handoff');
    await page.getByText('Copy the handoff').waitFor();
    await screenshot('transfer-routes');
    await ui.pick('pinned thread');
    await ui.notification('Started Codex in a terminal, with the handoff of "Add cart totals');
    assert.deepEqual([latestTransfer().thread.pinned, latestTransfer().thread.doubts], [true, []]);
    await eventually(() => assert.deepEqual(codex.calls().at(-1).args?.slice(0, 2), ['resume', 'thread-1']));
    await execute('contextSurf.cancelTransfer');
    await ui.notification(/Stopped waiting .*"Add cart.* No session was ended/);
  });

  it('copies the prompt as last edited, and follows it into the session where it is pasted', async () => {
    const { file } = await writtenHandoff();
    const editor = await vscode.window.showTextDocument(vscode.Uri.file(file));
    const at = editor.document.positionAt(editor.document.getText().indexOf('half done'));
    await editor.edit((edit) => edit.insert(at, 'hardly '));
    await choose('contextSurf.resumeHandoff', undefined, 'Copy the handoff');
    await ui.notification(/Copied the handoff of "Add cart.* Paste it/);
    await (await openHandoffs()).shows(/^Copied, not pasted · /);
    const prompt = await vscode.env.clipboard.readText();
    assert.match(prompt, /hardly half done/);
    claudeSession(box).prompt(prompt).run('node --test check.js', '# pass 1').reply('HANDOFF VERIFIED');
    await ui.notification('and took over. Go on there');
    assert.ok(isConsumed(file));
  });

  it("defers while the source runs a test, and goes on at the turn's end", async () => {
    const source = await sourceSession();
    const claude = await installClient('claude-code', 'claude', STAYS);
    const endTest = source.prompt('Test it').startTool('Bash', { command: 'npm test' });
    await choose('contextSurf.handOffNow', undefined, /Claude Code.*in a terminal/, async () => {
      await dialogShows('a command is running: npm test');
      await ui.clickDialog('Hand Off When It Is Done');
      await ui.notification(/Waiting for "Add cart.* to end its turn/);
      assert.deepEqual([surfingFiles(), claude.calls()], [[], []]);
      endTest('12 passed');
      source.reply('All twelve pass.');
    });
    await eventually(() => assert.match(claude.calls()[0].args.at(-1), /\$HOME, \$\(whoami\)[^]*All twelve pass/));
  });

  it("shows another tool's handoff on a page, whose button alone sends it, and exactly as shown", async () => {
    const file = box.write('.context-surfing/handoff-theirs.md', '# Handoff\n## Goal\nRepaint the shop front.\n');
    const claude = await installClient('claude-code', 'claude', STAYS);
    async function show() {
      await choose('contextSurf.resumeHandoff', file, /Claude Code.*in a terminal/);
      await reportShows(/Closing this page sends nothing[^]*Repaint the shop front/);
    }
    await show();
    assert.deepEqual(await ui.notifications(), []);
    await execute('notifications.hideList');
    await screenshot('transfer-review');
    await execute('workbench.action.closeAllEditors');
    await settle();
    assert.deepEqual([claude.calls(), latestTransfer()], [[], undefined]);

    await show();
    box.write(file, '# Handoff\n## Goal\nRepaint the back room.\n');
    await press('Send to Claude Code');
    await reportShows(/has changed since you read it[^]*Repaint the back room/);
    assert.deepEqual(claude.calls(), []);
    const shown = await ui.webview().locator('pre').textContent();
    await eventually(async () => {
      await page.keyboard.press('Tab');
      assert.deepEqual(await ui.webview().locator('a:focus').allTextContents(), ['Send to Claude Code']);
    });
    await page.keyboard.press('Enter');
    await eventually(() => assert.equal(claude.calls()[0].args.at(-1), shown));
  });

  it('says which programs it looked for, and leads to the setting for their paths', async () => {
    const { file } = await writtenHandoff();
    await setSetting('contextSurf.agents.programs', { 'claude-code': '/opt/claude' });
    await choose(
      'contextSurf.resumeHandoff',
      file,
      /No terminal program found for Claude Code.*PATH: \/opt\/claude.*set a path/,
    );
    await page.locator('.settings-editor').waitFor();
    assert.equal(latestTransfer(), undefined);
  });

  it("archives an old Codex session from the handoff's row", async () => {
    const { file } = await writtenHandoff();
    box.write(file, box.read(file).replace('"agent":"claude-code"', '"agent":"codex"'));
    const programs = {
      codex: fakeProgram(box, 'codex', threadServer()).path,
      'claude-code': fakeProgram(box, 'claude', claudeReplying('HANDOFF VERIFIED') + STAYS).path,
    };
    await setSetting('contextSurf.agents.programs', programs);
    const handoffs = await openHandoffs();
    await choose('contextSurf.resumeHandoff', file, /Claude Code.*in a terminal/);
    await (await ui.notification('and took over')).getByRole('button', { name: 'Archive Old Session' }).waitFor();
    await handoffs.row('Archive the old session').click();
    await dialogShows('Go on only if you can find it');
    await ui.clickDialog('Archive');
    await ui.notification('Archived the old session "Add cart totals');
    await eventually(async () => assert.doesNotMatch((await handoffs.rows()).join(), /Archive/));
  });

  it('hands off by itself under a standing authorization, at the end of the turn', async () => {
    const source = await sourceSession();
    const claude = await installClient('claude-code', 'claude', STAYS);
    await setSetting('contextSurf.handoff.standingAuthorization', true);
    source.tokens(180_000).prompt('Go on').remark('Working on the rounding.');
    await ui.statusShows('ctx thin');
    source.reply('The rounding is done.');
    await ui.notification('Handed off by itself, as your settings allow');
    await eventually(() => assert.match(claude.calls()[0].args.at(-1), /The rounding is done/));
  });
});
