import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { claudeSession } from '../../support/claude-session';
import { eventually } from '../../support/eventually';
import { afterPrompt, answering, fakeProgram, isAlive, STAYS } from '../../support/fake-clients';
import { model } from '../support/model';
import { page, screenshot } from '../support/page';
import * as ui from '../support/workbench';
import { box, execute, setSetting } from '../support/workspace';

const faultsIn = ({ uri }) =>
  vscode.languages
    .getDiagnostics(uri)
    .filter(({ source }) => source === 'Context Surf')
    .map(({ code, range }) => [code, range.start.line]);

async function writtenHandoff(reply = 'Done.') {
  claudeSession(box).turn('Add a cart', reply);
  await ui.statusShows(/t1 · ctx ok · \d+%/);
  await execute('contextSurf.writeHandoff');
  return vscode.window.activeTextEditor;
}

describe('Validating a handoff', () => {
  it('marks a fault on its line as it is typed, and a quick fix removes it', async () => {
    const editor = await writtenHandoff();
    const { document } = editor;
    await execute('contextSurf.validateHandoff');
    await ui.notification(/\.md is valid\.$/);
    const secret = ['ghp', 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'].join('_');
    const line = document.lineCount - 1;
    await editor.edit((edit) => edit.insert(new vscode.Position(line, 0), `Use ${secret}\n[TODO: say why]\n`));
    const both = [
      ['secret', line],
      ['placeholder', line + 1],
    ];
    await eventually(() => assert.deepEqual(faultsIn(document), both));
    await execute('contextSurf.validateHandoff');
    await ui.notification(`has 2 faults. Line ${line + 1}: This looks like a secret`);
    await execute('notifications.hideList');

    const onSecret = new vscode.Range(line, 6, line, 6);
    await vscode.window.showTextDocument(document, { selection: onSecret });
    await page.locator('.squiggly-error').first().waitFor({ state: 'attached' });
    await screenshot('diagnostics');
    // The editor drops a request for fixes when its markers change, so ask until one is applied.
    await eventually(async () => {
      await execute('editor.action.codeAction', { kind: 'quickfix', apply: 'first' });
      assert.match(document.lineAt(line).text, /^Use \[REDACTED [^\]]+\]$/);
    });
    await eventually(() => assert.deepEqual(faultsIn(document), [both[1]]));
    await execute('workbench.action.revertAndCloseActiveEditor');
    await eventually(() => assert.deepEqual(faultsIn(document), []));
  });

  it('adds a missing section, in a file with CRLF line ends too', async () => {
    const editor = await writtenHandoff();
    const { document } = editor;
    const text = document.getText();
    const section = /^## Drift[^]*?(?=^## )/m.exec(text);
    const range = new vscode.Range(
      document.positionAt(section.index),
      document.positionAt(section.index + section[0].length),
    );
    await editor.edit((edit) => edit.delete(range));
    await editor.edit((edit) => edit.setEndOfLine(vscode.EndOfLine.CRLF));
    await eventually(() => assert.deepEqual(faultsIn(document), [['missing-section', range.start.line]]));
    const fixes = await execute('vscode.executeCodeActionProvider', document.uri, document.lineAt(range.start).range);
    await vscode.workspace.applyEdit(fixes.find(({ title }) => title.startsWith('Add the section "Drift')).edit);
    await eventually(() => assert.deepEqual(faultsIn(document), []));
  });

  it('gives a free-form HANDOFF.md advice, and wraps it into a valid packet', async () => {
    const notes = '# Notes\n\n## Goal\nMove the login\n\n## Done\nAll tests pass.\n\n## Next steps\nMove the logout\n';
    const { document } = await vscode.window.showTextDocument(vscode.Uri.file(box.write('HANDOFF.md', notes)));
    await eventually(() => assert.equal(faultsIn(document)[0]?.[0], 'advice'));
    const fixes = await execute('vscode.executeCodeActionProvider', document.uri, document.lineAt(0).range);
    const { command } = fixes.find(({ title }) => title === 'Convert to a handoff');
    await execute(command.command, ...command.arguments);
    assert.match(vscode.window.activeTextEditor.document.getText(), /UNVERIFIED[^]*All tests pass/);
    await execute('contextSurf.validateHandoff');
    await ui.notification(/^Untitled-\d+ is valid\.$/);
    assert.equal(box.read('HANDOFF.md'), notes);
  });

  it('refuses binary data and a link out of the workspace by name', async () => {
    await execute(
      'contextSurf.validateHandoff',
      box.write('.context-surfing/handoff-a.md', Buffer.from([1, 0, 0, 0, 2, 0, 0, 7])),
    );
    await ui.notification('it holds binary data');
    const link = join(box.root, '.context-surfing/handoff-b.md');
    symlinkSync(box.write('../home/private.md', '# Private\n'), link);
    await execute('contextSurf.validateHandoff', link);
    await ui.notification('leads out of the workspace');
  });
});

describe('Reviewing a handoff', () => {
  const REPLY = 'Totals stay in cents, since floats lose some.';
  const ENTRIES = [
    { type: 'decision', turn: 1, speaker: 'agent', quote: REPLY, says: 'Use whole cents' },
    { type: 'rule', turn: 1, speaker: 'user', quote: 'Add a cart' },
    { type: 'state', turn: 1, speaker: 'agent', quote: 'Everything is deployed.' },
  ];
  const REVIEWED = /Decision \(model's words: Use whole cents\)\. Agent, turn 1:\n> Totals stay/;

  /** The session's own agent is not installed, so the editor's model has to be picked. */
  async function review({ isFirst = false } = {}) {
    void execute('contextSurf.tightenHandoff');
    await ui.pick('Scripted');
    if (isFirst) await ui.clickDialog('Send');
  }
  async function installClaude(main) {
    const claude = fakeProgram(box, 'claude', main);
    await setSetting('contextSurf.agents.programs', { 'claude-code': claude.path });
    return claude;
  }

  it('says first what goes to whom, keeps what is typed meanwhile, and offers the rules', async () => {
    const editor = await writtenHandoff(REPLY);
    void execute('contextSurf.tightenHandoff');
    await ui.pick('Scripted');
    await ui
      .dialog()
      .getByText(/prompts, replies and commands, with secrets removed, to Scripted/)
      .waitFor();
    await screenshot('review-consent');
    await ui.clickDialog('Cancel');
    assert.deepEqual(model.requests, []);

    model.answer = async () => {
      await editor.edit((edit) => edit.insert(new vscode.Position(editor.document.lineCount, 0), '- Ask Kim first\n'));
      return JSON.stringify({ entries: ENTRIES });
    };
    await review({ isFirst: true });
    await ui.notification(/Scripted chose 2 entries.*Dropped 1 entry.*1 standing rule/);
    await eventually(() => assert.match(editor.document.getText(), REVIEWED));
    await screenshot('review-done');
    assert.match(box.read(editor.document.fileName), /Ask Kim first/);
    assert.match(model.requests[0], /\[turn 1, user\]\nAdd a cart/);
    await (await ui.openAnchor()).shows('Rules that do not apply now | 1');
    await ui.clickNotification('Scripted chose', 'Pin a Rule');
    await ui.pick('Add a cart');
    await ui.pick(/workspace/i);
    await eventually(() => assert.equal(box.surfJson(['rules']).pinned.length, 1));
  });

  it('leaves the draft as it is when the model fails or talks nonsense', async () => {
    const { document } = await writtenHandoff(REPLY);
    const draft = box.read(document.fileName);
    model.answer = () => Promise.reject(new Error('quota used up'));
    await review({ isFirst: true });
    await ui.notification('Scripted gave no answer: quota used up');
    model.answer = () => 'Certainly!';
    await review();
    await ui.notification(/something other than the entries.*stands without this review/);
    assert.equal(box.read(document.fileName), draft);
  });

  it("offers the session's own agent first, shows progress, and ends its program on Cancel", async () => {
    const { document } = await writtenHandoff(REPLY);
    const draft = box.read(document.fileName);
    const claude = await installClaude(afterPrompt(STAYS));
    void execute('contextSurf.tightenHandoff');
    await eventually(async () => assert.match((await ui.quickPickItems()).join('|'), /^Claude Code.*\|Scripted/));
    await screenshot('review-pick');
    await ui.pick('Claude Code');
    await ui.clickDialog('Send');
    await ui.notification(/Claude Code is reading the session \(\d+ s\)/);
    await screenshot('review-progress');
    await ui.clickNotification('Claude Code is reading', 'Cancel');
    await eventually(() => assert.ok(!isAlive(claude.calls()[0].pid)));
    assert.equal(box.read(document.fileName), draft);
  });

  it('follows Write Handoff by itself once the user has set that', async () => {
    await installClaude(answering(ENTRIES));
    await setSetting('contextSurf.review.automatic', true);
    const { document } = await writtenHandoff(REPLY);
    await ui.notification(/Claude Code chose 2 entries.*This sends/);
    assert.match(box.read(document.fileName), REVIEWED);
  });
});
