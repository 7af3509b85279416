import assert from 'node:assert/strict';
import { join, relative } from 'node:path';
import * as vscode from 'vscode';
import { claudeSession } from '../../support/claude-session';
import { eventually } from '../../support/eventually';
import { claudeReplying, fakeProgram, STAYS } from '../../support/fake-clients';
import { screenshot } from '../support/page';
import * as ui from '../support/workbench';
import { box, execute, setSetting } from '../support/workspace';

const link = () => vscode.workspace.workspaceFolders[0].uri.fsPath;
const throughLink = (file) => join(link(), relative(box.root, file));
const openTabs = () => vscode.window.tabGroups.activeTabGroup.tabs.map(({ input }) => input.uri.fsPath);

async function sourceSession(root = box.root) {
  box.initRepository();
  claudeSession({ home: box.home, root }).turn('Add cart totals', 'The totals are half done.');
  await ui.statusShows('ctx ok');
}

describe('A folder that is opened through a link', () => {
  before(() => assert.notEqual(link(), box.root));

  it('shows a session that names the link', () => sourceSession(link()));

  it('opens a new handoff inside the workspace, in one tab', async () => {
    await sourceSession();
    await execute('contextSurf.writeHandoff');
    const [file] = ui.surfingFiles();
    const tree = await ui.openHandoffs();
    await tree.row('Waiting').click();
    await eventually(() => assert.deepEqual(openTabs(), [throughLink(file)]));
    await screenshot('linked');
  });

  it('sends our own handoff unasked, with its unsaved edits, and shows its arrival', async () => {
    await sourceSession();
    const claude = fakeProgram(box, 'claude', claudeReplying('HANDOFF VERIFIED') + STAYS);
    await setSetting('contextSurf.agents.programs', { 'claude-code': claude.path });
    const { path: file } = box.surfJson(['handoff', 'write']);
    await execute('contextSurf.refresh');
    const editor = await vscode.window.showTextDocument(vscode.Uri.file(throughLink(file)));
    const heading = '## Pending Work\n';
    const place = editor.document.positionAt(editor.document.getText().indexOf(heading) + heading.length);
    await editor.edit((edit) => edit.insert(place, '\n- Round each line before the sum.\n'));
    assert.ok(editor.document.isDirty);

    const resumed = execute('contextSurf.resumeHandoff', file);
    await ui.pick(/Claude Code.*in a terminal/);
    await resumed;
    await (await ui.openHandoffs()).shows(/^Taken over · Add cart totals/);
    assert.match(claude.calls()[0].args.at(-1), /Round each line before the sum/);
  });

  it('offers a handoff from a session that crashed', async () => {
    claudeSession(box, { clock: () => Date.now() - 3_600_000 })
      .prompt('Add a cart')
      .read('cart.js');
    const tree = await ui.openHandoffs();
    await tree.shows('Add a cart | it stopped in mid-turn');
    await tree.row('from the session').click();
    await tree.shows(/^Waiting · Add a cart/);
  });
});
