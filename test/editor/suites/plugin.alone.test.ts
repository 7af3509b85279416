import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { eventually } from '../../support/eventually';
import { RUN } from '../driver/run';
import { page, screenshot } from '../support/page';
import { box, execute, settle } from '../support/workspace';

const COPY = join(box.home, '.context-surf/bin');
const enablePlugins = (value) => vscode.workspace.getConfiguration('chat.plugins').update('enabled', value, true);

describe('the plugin that the extension contributes', () => {
  it('gets a copy to run only where the editor runs plugins', async () => {
    await enablePlugins(false);
    await settle();
    assert.ok(!existsSync(COPY));
    await enablePlugins(undefined);
    await eventually(() => assert.ok(existsSync(COPY)), RUN.patience);
  });

  it("offers its commands, and its server does not repeat the extension's tools", async () => {
    await eventually(async () => {
      await execute('workbench.action.chat.open', { query: '/hando', isPartialQuery: true, mode: 'agent' });
      await execute('editor.action.triggerSuggest');
      await page.locator('.suggest-widget:visible').getByText('Write a handoff for a fresh').waitFor({ timeout: 5000 });
    }, RUN.patience);
    await screenshot('plugin-commands');
    await page.keyboard.press('Escape');

    await execute('workbench.mcp.startServer', '*', { waitForLiveTools: true });
    void execute('workbench.mcp.listServer');
    await page.locator('.quick-input-widget:visible .monaco-list-row', { hasText: /context-surf\s*Running/ }).waitFor();
    const names = vscode.lm.tools.map(({ name }) => name).filter((name) => name.includes('surf_status'));
    assert.deepEqual(names, ['surf_status']);
  });
});
