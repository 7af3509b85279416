import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { eventually } from '../../support/eventually';
import { model } from '../support/model';
import { page } from '../support/page';
import * as ui from '../support/workbench';
import { execute } from '../support/workspace';

describe('The extension', () => {
  it('registers every command that it declares, or names in a menu or a welcome text', async () => {
    const { configuration, ...declared } =
      vscode.extensions.getExtension('context-surf.context-surf').packageJSON.contributes;
    const named = [...JSON.stringify(declared).matchAll(/command"?:"?(contextSurf\.[\w.]+)/g)].map((match) => match[1]);
    const registered = await vscode.commands.getCommands();
    assert.ok(named.includes('contextSurf.refresh'));
    assert.deepEqual(
      [...new Set(named)].filter((name) => !registered.includes(name)),
      [],
    );
  });

  it('shows its log', async () => {
    await execute('contextSurf.showLog');
    await page.locator('.output-view').waitFor();
    assert.ok(vscode.workspace.textDocuments.some(({ uri }) => uri.path.includes('Context Surf')));
  });
});

describe('The harness', () => {
  it('offers a scripted model', async () => {
    model.answer = (request) => `Heard ${request}`;
    const [scripted] = await vscode.lm.selectChatModels();
    const response = await scripted.sendRequest([vscode.LanguageModelChatMessage.User('ping')]);
    assert.deepEqual(await Array.fromAsync(response.text), ['Heard ping']);
  });

  it('reads a webview', async () => {
    vscode.window.createWebviewPanel('probe', 'Probe', vscode.ViewColumn.One).webview.html = '<h1>Inside</h1>';
    await eventually(async () => assert.equal(await ui.webview().locator('h1').innerText(), 'Inside'));
  });
});
