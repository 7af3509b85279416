import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { claudeSession } from '../../support/claude-session';
import { eventually } from '../../support/eventually';
import { model } from '../support/model';
import { page, screenshot } from '../support/page';
import * as ui from '../support/workbench';
import { box, execute } from '../support/workspace';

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
    const { command } = fixes.find(({ title }) => title === 'Wrap as a handoff packet');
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

describe('Tightening a handoff', () => {
  const REPLY = 'I decided to keep the totals in cents, because floating point numbers would lose a cent now and then.';

  it("rewrites the agent's part, and never shows the model the user's words", async () => {
    const { document } = await writtenHandoff(REPLY);
    model.answer = () => JSON.stringify([{ id: 0, text: 'Totals are in cents: floats lose some.' }]);
    await execute('contextSurf.tightenHandoff');
    await ui.notification('Tightened 1 of');
    assert.match(box.read(document.fileName), /Add a cart[^]*Totals are in cents/);
    await eventually(() => assert.match(document.getText(), /Totals are in cents/));
    assert.deepEqual(
      model.requests.map((request) => [request.includes(REPLY), request.includes('Add a cart')]),
      [[true, false]],
    );
  });

  it('leaves the draft as it is when the model fails or talks nonsense', async () => {
    const { document } = await writtenHandoff(REPLY);
    const draft = box.read(document.fileName);
    model.answer = () => Promise.reject(new Error('quota used up'));
    await execute('contextSurf.tightenHandoff');
    await ui.notification('Scripted gave no answer: quota used up');
    model.answer = () => 'Certainly!';
    await execute('contextSurf.tightenHandoff');
    await ui.notification('the draft stands');
    assert.equal(box.read(document.fileName), draft);
  });
});
