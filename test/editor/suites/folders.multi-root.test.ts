import assert from 'node:assert/strict';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { claudeSession } from '../../support/claude-session';
import { page } from '../support/page';
import * as ui from '../support/workbench';
import { surfingFiles } from '../support/workbench';
import { box, execute, setSetting } from '../support/workspace';

const docs = { home: box.home, root: join(box.base, 'docs') };

describe('A workspace with two folders', () => {
  it("follows both, with the workspace file's settings unless a folder has its own", async () => {
    await setSetting('contextSurf.contextLimit', 100_000, vscode.ConfigurationTarget.Workspace);
    await vscode.workspace.getConfiguration('contextSurf', vscode.Uri.file(docs.root)).update('contextLimit', 50_000);
    claudeSession(box).turn('Add a cart');
    claudeSession(docs).turn('Write the guide');
    const view = await ui.openSessions();
    await view.shows('ok 20% · now | Add a cart');
    await view.shows('ok 40% · now | Write the guide');
  });

  it("applies the workspace file's settings to the timeline, Insights and a handoff", async () => {
    await setSetting('contextSurf.thresholds.handoffRatio', 0.05, vscode.ConfigurationTarget.Workspace);
    await setSetting('contextSurf.thresholds.checkpointRatio', 0.04, vscode.ConfigurationTarget.Workspace);
    claudeSession(box, { clock: () => Date.now() - 3 * 86_400_000 }).turn('Add a cart');
    await ui.statusShows('ctx thin · 10%');
    await execute('contextSurf.showTimeline');
    await ui.webview().getByText('Too full from 10k').waitFor();
    await execute('workbench.action.closeAllEditors');
    await page.locator('iframe.webview').waitFor({ state: 'detached' });
    await execute('contextSurf.showInsights');
    await ui.webview().getByText('Ended thin').waitFor();
    const handedOff = execute('contextSurf.handOffNow');
    await ui.pick('Copy the handoff');
    await handedOff;
    assert.match(box.read(surfingFiles()[0]), /Exit reason: .*thin/);
  });

  it("writes a handoff into its session's folder", async () => {
    claudeSession(docs).turn('Write the guide');
    await ui.statusShows('t1');
    await execute('contextSurf.writeHandoff');
    assert.deepEqual([surfingFiles().length, surfingFiles('', docs.root).length], [0, 1]);
  });

  it('asks for the folder when there is no session', async () => {
    const written = execute('contextSurf.writeHandoff');
    await ui.clickDialog('Write One by Hand');
    await ui.pick(/^docs/);
    await written;
    assert.deepEqual([surfingFiles().length, surfingFiles('', docs.root).length], [0, 1]);
  });
});
