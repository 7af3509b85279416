import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { screenshot } from '../../editor/support/page';
import * as ui from '../../editor/support/workbench';
import { openHandoffs, surfingFiles } from '../../editor/support/workbench';
import { box, execute } from '../../editor/support/workspace';
import { claudeSession } from '../../support/claude-session';
import { eventually } from '../../support/eventually';

describe(`The installed package, in VS Code ${vscode.version}`, () => {
  it('registers every command that it declares', async () => {
    const { contributes } = vscode.extensions.getExtension('context-surf.context-surf').packageJSON;
    const registered = await vscode.commands.getCommands();
    const missing = contributes.commands.map(({ command }) => command).filter((name) => !registered.includes(name));
    assert.deepEqual(missing, []);
  });

  it("names the README's picture on the extension's page, and shows it in the manual", async () => {
    await execute('extension.open', 'context-surf.context-surf');
    await ui
      .webview()
      .getByText(/If you see no picture.+Open Manual/)
      .waitFor();
    await screenshot(`extension-page-${vscode.version}`);

    const isDrawn = async (name) =>
      assert.ok(
        await ui
          .webview()
          .locator(`img[src$="${name}"]`)
          .evaluate((image) => image.naturalWidth > 0),
      );
    await execute('contextSurf.openManual');
    await eventually(() => isDrawn('handoff.png'));
    await screenshot(`manual-${vscode.version}`);
    await ui.webview().getByRole('link', { name: 'Watch a session' }).click();
    await eventually(() => isDrawn('timeline.png'));
  });

  it('shows a session, and writes its handoff', async () => {
    box.initRepository();
    claudeSession(box).turn('Add a cart').turn('Round the cart total to cents');
    await ui.statusShows('t2');
    await (await ui.openView('contextSurf.sessions', 'Sessions')).shows('Round the cart total');

    await execute('contextSurf.writeHandoff');
    await eventually(() => assert.match(box.read(surfingFiles()[0]), /Round the cart total to cents/));
    await (await openHandoffs()).shows(/^Waiting · .* · Claude Code$/);
  });
});
