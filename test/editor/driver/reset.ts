import assert from 'node:assert/strict';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { eventually } from '../../support/eventually';
import { model } from '../support/model';
import { page } from '../support/page';
import { dialog, openHandoffs, openSessions, openView, pointAway, statusText } from '../support/workbench';
import { assertIdle, execute, restoreSettings } from '../support/workspace';
import { RUN } from './run';

/** What the editor and the browser keep in the home folder while they run. */
const EDITORS_OWN = new Set(['.cache', '.config', '.local', '.pki', '.vscode', 'Library', 'AppData']);

/** Before each test: no sessions, files, settings, editors, terminals, dialogs, notifications or running work. */
export async function resetWindow() {
  await restoreSettings();
  await execute('contextSurf.unpinSession');
  await endAllWork();
  await closeEditors();
  await execute('workbench.action.closePanel');
  await execute('workbench.action.closeAuxiliaryBar');
  const views = [await openView('contextSurf.anchor', 'Task and Rules'), await openHandoffs(), await openSessions()];
  // The first round ends the sessions. The second removes what was written about them meanwhile.
  for (let round = 0; round < 2; round++) {
    // A folder cannot be removed while the extension writes into it.
    await eventually(wipe, RUN.patience);
    await execute('contextSurf.refresh');
    await endAllWork();
  }
  // Trees redraw late, and the next test would take a row that is left for one of its own.
  await eventually(async () => {
    assert.equal(await statusText(), undefined);
    for (const view of views) assert.deepEqual(await view.rows(), []);
    assert.equal(await page.locator('iframe.webview:visible').count(), 0);
  }, RUN.patience);
  await execute('notifications.clearAll');
  await execute('notifications.hideList');
  // Where the pointer rests a tooltip opens, and covers what the next test clicks.
  await pointAway();
  await vscode.env.clipboard.writeText('');
  model.reset();
}

/** Dismisses whatever a command may be waiting for, until none runs. */
function endAllWork() {
  return eventually(async () => {
    if (await dialog().isVisible()) await page.keyboard.press('Escape');
    await execute('workbench.action.closeQuickOpen');
    await execute('notifications.clearAll');
    for (const terminal of vscode.window.terminals) terminal.dispose();
    await assertIdle();
  }, RUN.patience);
}

/** The editor's own chats stay, since it may still append to them. */
function wipe() {
  empty(RUN.home, EDITORS_OWN);
  for (const { uri } of vscode.workspace.workspaceFolders) empty(uri.fsPath);
}

async function closeEditors() {
  for (const document of vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
    await vscode.window.showTextDocument(document);
    await execute('workbench.action.revertAndCloseActiveEditor');
  }
  await execute('workbench.action.closeAllEditors');
}

function empty(folder, kept = new Set()) {
  for (const name of readdirSync(folder)) {
    if (!kept.has(name)) rmSync(join(folder, name), { recursive: true, force: true });
  }
}
