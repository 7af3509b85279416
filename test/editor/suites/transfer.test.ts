import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { claudeSession } from '../../support/claude-session';
import { eventually } from '../../support/eventually';
import { claudeReplying, fakeProgram, STAYS, threadServer } from '../../support/fake-clients';
import { page, screenshot } from '../support/page';
import * as ui from '../support/workbench';
import { surfingFiles } from '../support/workbench';
import { box, execute, setSetting } from '../support/workspace';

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

describe('Resume Handoff', () => {
  it('hands off to a terminal with the packet as one argument, and shows the verified arrival', async () => {
    const task = `${TASK}, and \${env:HOME} or %24{ too`;
    const source = await sourceSession(task);
    const claude = await installClient('claude-code', 'claude', claudeReplying('HANDOFF VERIFIED') + STAYS);
    const handoffs = await openHandoffs();
    await choose('contextSurf.handOffNow', undefined, /Claude Code.*in a terminal/);
    await ui.notification(/HANDOFF VERIFIED: .* in Claude Code. The destination did not run the sentinel/);
    const { file, backup, handoffId } = latestTransfer();
    const [{ args, cwd, env }] = claude.calls();
    assert.ok(args.at(-1).includes(task) && args.at(-1).startsWith(box.read(backup).trimEnd()));
    assert.deepEqual([cwd, env.SURF_HANDOFF_ID, isConsumed(file)], [box.root, handoffId, true]);

    await ui.clickNotification('HANDOFF VERIFIED', 'Archive Old Session');
    await ui.notification(/HANDOFF_VERIFIED_WITH_SOURCE_STILL_ACTIVE. Claude Code has no archive API/);
    source.prompt('One more thing').edit('cart.js').reply('Done.');
    await ui.notification('The source went on editing after it was handed off (cart.js)');
    await handoffs.expand('Consumed');
    await handoffs.shows(/Add cart totals.* \| HANDOFF VERIFIED/);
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
    await handoffs.shows(/Add cart totals.* \| waiting for the destination/);
    await handoffs.expand('Add cart totals');
    await handoffs.shows('waiting for the destination | Claude Code → Claude Code');
    await resume();
    await ui.notification('This handoff was already started in Claude Code');
    await eventually(() => assert.equal(claude.calls().length, 1));
    process.kill(claude.calls()[0].pid);
    await ui.notification(/Transfer failed: .* No session with the packet was found. The handoff is still pending/);

    fakeProgram(box, 'claude', claudeReplying('HANDOFF REGRESSION: check.sh is missing') + STAYS);
    await resume();
    await ui.notification(/HANDOFF REGRESSION: .*check.sh is missing/);
    await handoffs.shows('Chain | Claude Code → Claude Code');
    await screenshot('transfer-regression');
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
        await ui
          .dialog()
          .getByText(/1 more turn[^]*1 new commit[^]*tax.js/)
          .waitFor();
        await screenshot('transfer-moved-on');
        await ui.clickDialog(button);
      });
    await answer('Cancel');
    assert.deepEqual([claude.calls(), latestTransfer()], [[], undefined]);
    await answer('Update and Resume');
    await ui.notification(/HANDOFF VERIFIED/);
    assert.match(claude.calls()[0].args.at(-1), /The tax is done/);
  });

  it('calls lost work a regression before anything starts, and goes on without it on request', async () => {
    box.initRepository();
    box.write('README.md', '# Changed');
    claudeSession(box).turn(TASK);
    const { path: file } = box.surfJson(['handoff', 'write']);
    box.git('stash');
    await choose('contextSurf.resumeHandoff', file, 'Copy the prompt', async () => {
      await ui.dialog().getByText('README.md is gone. The latest git stash may hold it').waitFor();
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
    await ui.notification(/Transfer failed: .*exit code 3. It said: “Invalid key \[REDACTED.*Run \/login”/);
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
      await ui.notification(/HANDOFF VERIFIED/);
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
    await page.getByText('Copy the prompt').waitFor();
    await screenshot('transfer-routes');
    await ui.pick('pinned thread');
    await ui.notification(/Thread thread-1, titled "Handoff: Add cart totals.*", pinned, on .* \(host name\)/);
    await eventually(() => assert.deepEqual(codex.calls().at(-1).args?.slice(0, 2), ['resume', 'thread-1']));
    await execute('contextSurf.cancelTransfer');
    await ui.notification('Cancelled. No session was ended');
  });

  it('copies the prompt as last edited, and follows it into the session where it is pasted', async () => {
    const { file } = await writtenHandoff();
    const editor = await vscode.window.showTextDocument(vscode.Uri.file(file));
    const at = editor.document.positionAt(editor.document.getText().indexOf('half done'));
    await editor.edit((edit) => edit.insert(at, 'hardly '));
    await choose('contextSurf.resumeHandoff', undefined, 'Copy the prompt');
    await ui.notification('Copied the prompt. Nothing was started');
    const prompt = await vscode.env.clipboard.readText();
    assert.match(prompt, /hardly half done/);
    claudeSession(box).prompt(prompt).run('node --test check.js', '# pass 1').reply('HANDOFF VERIFIED');
    await ui.notification(/HANDOFF VERIFIED: .*The destination ran the sentinel/);
    assert.ok(isConsumed(file));
  });

  it("defers while the source runs a test, and goes on at the turn's end", async () => {
    const source = await sourceSession();
    const claude = await installClient('claude-code', 'claude', STAYS);
    const endTest = source.prompt('Test it').startTool('Bash', { command: 'npm test' });
    await choose('contextSurf.handOffNow', undefined, /Claude Code.*in a terminal/, async () => {
      await ui.dialog().getByText('a command is running: npm test').waitFor();
      await ui.clickDialog("Wait for the Turn's End");
      await ui.notification("Waiting for the turn's end");
      assert.deepEqual([surfingFiles(), claude.calls()], [[], []]);
      endTest('12 passed');
      source.reply('All twelve pass.');
    });
    await eventually(() => assert.match(claude.calls()[0].args.at(-1), /\$HOME, \$\(whoami\)[^]*All twelve pass/));
  });

  it("shows another tool's handoff first, and starts nothing when that is cancelled", async () => {
    const file = box.write('.context-surfing/handoff-theirs.md', '# Handoff\n## Goal\nRepaint the shop front.\n');
    const claude = await installClient('claude-code', 'claude', STAYS);
    const answer = (button) =>
      choose('contextSurf.resumeHandoff', file, /Claude Code.*in a terminal/, async () => {
        await ui.notification('did not write this handoff on this machine');
        assert.match(vscode.window.activeTextEditor.document.getText(), /Repaint the shop front/);
        await screenshot('transfer-review');
        await ui.clickNotification('did not write this handoff on this machine', button);
      });
    await answer('Cancel');
    assert.deepEqual([claude.calls(), latestTransfer()], [[], undefined]);
    await answer('Send');
    await eventually(() => assert.match(claude.calls()[0].args.at(-1), /Repaint the shop front/));
  });

  it('hands off by itself under a standing authorization, at the end of the turn', async () => {
    const source = await sourceSession();
    const claude = await installClient('claude-code', 'claude', STAYS);
    await setSetting('contextSurf.handoff.standingAuthorization', true);
    source.tokens(180_000).prompt('Go on').remark('Working on the rounding.');
    await ui.statusShows('ctx thin');
    source.reply('The rounding is done.');
    await ui.notification('Handed off under your standing authorization');
    await eventually(() => assert.match(claude.calls()[0].args.at(-1), /The rounding is done/));
  });
});

describe('Verify Handoff', () => {
  it('runs the sentinel only once it is approved, and names a difference', async () => {
    box.write('check.js', "require('node:fs').writeFileSync(process.env.HOME + '/checked', '');\n");
    const source = await sourceSession();
    const { path: file } = box.surfJson(['handoff', 'write', '--session', source.id]);
    async function verify(button) {
      const done = execute('contextSurf.verifyHandoff', file);
      await ui.dialog().getByText('node --test check.js').waitFor();
      await ui.clickDialog(button);
      await done;
    }
    await verify('Check the Identity Only');
    await ui.notification(/HANDOFF VERIFIED.*Only the identity was checked/);
    assert.ok(!existsSync(`${box.home}/checked`));
    box.write('README.md', '# Changed\n');
    await verify('Run the Sentinel');
    await ui.notification(/HANDOFF REGRESSION. changed content: README.md .*Sentinel passed: node --test check.js/);
    assert.ok(existsSync(`${box.home}/checked`));
  });
});
