import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import * as vscode from 'vscode';
import { claudeSession } from '../../support/claude-session';
import { eventually } from '../../support/eventually';
import { page } from '../support/page';
import * as ui from '../support/workbench';
import { surfingFiles } from '../support/workbench';
import { box, execute, setSetting } from '../support/workspace';

const demoItem = () => page.locator('.statusbar-item[id$="contextSurf.demo"]');

describe('The demo', function () {
  // The replay takes its own time before a test can begin to wait.
  this.timeout(this.timeout() + 90_000);
  afterEach(() => execute('contextSurf.endDemo'));

  it('shows a stranger the status, the warning, the timeline and a handoff, and leaves nothing', async () => {
    const view = await ui.openSessions();
    await view.pane.getByRole('button', { name: 'Start Demo' }).click();
    await demoItem().getByText('Demo: canary tripped · ctx thin · 42%').waitFor({ timeout: 90_000 });
    await ui.webview().getByRole('region', { name: 'Events' }).getByText('Canary tripped').waitFor();
    await ui.clickNotification('running thin', 'Write Handoff');
    const handoff = await eventually(() => {
      const { document } = vscode.window.activeTextEditor;
      assert.match(document.getText(), /Never change the signature of total\(\)/);
      return document;
    });
    const stage = resolve(dirname(handoff.uri.fsPath), '..', '..');
    const [journal] = readdirSync(join(stage, 'surf-home/journal/sessions'));

    await ui.clickNotification('this handoff holds', 'End Demo');
    await demoItem().waitFor({ state: 'detached' });
    await eventually(() => assert.equal(existsSync(stage), false));
    await eventually(() => assert.deepEqual(vscode.window.tabGroups.activeTabGroup.tabs, []));
    assert.doesNotMatch(readdirSync(box.root, { recursive: true }).join(), /discount/);
    for (const trace of ['.claude', `.context-surf/journal/sessions/${journal}`])
      assert.equal(existsSync(join(box.home, trace)), false);
  });

  it('answers Write Handoff and Show Session while the workspace has no session', async () => {
    const playing = execute('contextSurf.startDemo');
    await demoItem().waitFor();
    await execute('contextSurf.writeHandoff');
    assert.match(vscode.window.activeTextEditor.document.getText(), /Add discount codes/);
    assert.deepEqual(surfingFiles(), []);
    await execute('contextSurf.showTimeline');
    await eventually(() => assert.equal(vscode.window.tabGroups.activeTabGroup.activeTab.label, 'Timeline: demo'));
    await execute('contextSurf.endDemo');
    await playing;
  });

  it('ends in silence when its timeline is closed', async () => {
    const playing = execute('contextSurf.startDemo');
    await demoItem().waitFor();
    await execute('workbench.action.closeAllEditors');
    await demoItem().waitFor({ state: 'detached' });
    await playing;
    assert.deepEqual(
      (await ui.notifications()).filter((text) => /thread|cancel|ENOENT/i.test(text)),
      [],
    );
  });
});

describe('The walkthrough', () => {
  it('opens, and has a page for each step', async () => {
    const { extensionPath, packageJSON } = vscode.extensions.getExtension('context-surf.context-surf');
    const [{ steps }] = packageJSON.contributes.walkthroughs;
    for (const { media } of steps) assert.ok(existsSync(join(extensionPath, media.markdown)), media.markdown);
    await eventually(async () => {
      await execute('contextSurf.openWalkthrough');
      await page.getByText('Get Started with Context Surf').first().waitFor({ timeout: 5000 });
    });
    for (const { title } of steps) await page.getByText(title, { exact: true }).waitFor();
  });
});

describe('Copy Debug Information', () => {
  it('copies the state, without prompts, secrets or places', async () => {
    const secret = ['ghp', 'aB3dE5fG7hJ9kL1mN3pQ5rS7tU9vW1xY3zA5'].join('_');
    await setSetting('contextSurf.contextLimit', 100_000);
    const session = claudeSession(box).turn('Merge with Initech');
    box.write(join(box.home, '.context-surf/surf.log'), `hook: cannot use ${secret} in ${session.file}\n`);
    await ui.statusShows('ctx ok · 20%');
    await execute('contextSurf.copyDebugInformation');
    const text = await vscode.env.clipboard.readText();
    const wanted = [
      vscode.version,
      'contextLimit: 100000',
      'context 20000 of 100000 (setting)',
      '~/.claude/projects/<workspace>/',
    ];
    for (const part of wanted) assert.ok(text.includes(part), `${part} in ${text}`);
    for (const part of [secret, 'Initech', box.home, box.root]) assert.ok(!text.includes(part), `${part} in ${text}`);
  });
});
