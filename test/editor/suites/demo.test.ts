import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { claudeSession } from '../../support/claude-session';
import { eventually } from '../../support/eventually';
import { caption, demoItem, goOn, stagesSince } from '../support/demo';
import { page, screenshot } from '../support/page';
import * as ui from '../support/workbench';
import { box, execute, settle } from '../support/workspace';

const shows = (name, text) => ui.webview().getByRole('region', { name }).getByText(text).first().waitFor();
const RULE = 'Never change the signature of total()';

describe('The demo', () => {
  afterEach(() => execute('contextSurf.endDemo'));

  it('is the one button without a session, tells the whole story by keyboard, and leaves nothing', async () => {
    const stages = stagesSince();
    const view = await ui.openSessions();
    const buttons = page.locator('.part.sidebar .monaco-button:visible');
    await eventually(async () => assert.deepEqual(await buttons.allInnerTexts(), ['Start Demo']));
    await buttons.click();
    await shows('Your rules', RULE);
    await view.shows('Demo');
    await goOn('t1 ');
    await goOn('t8 · ctx aging');
    await shows('What the last compaction dropped', RULE);
    await caption().getByText(`has lost a rule: “${RULE}`).waitFor();
    await screenshot('demo');
    await goOn('t9 ');
    await shows('State', 'Go on in a fresh session');
    await goOn('t12 · ctx thin', 'Hand Off Now');
    await caption().getByText('It checked that against the files, and took over.').waitFor();
    await shows('Your rules', RULE);
    await shows('Your rules', 'Came with the handoff');
    await view.shows(/^Demo: ok.*fresh session/);
    await view.row('Demo: handed off').click();
    await shows('What the last compaction dropped', RULE);
    await goOn('t1 ');
    await ui
      .webview()
      .getByRole('button', { name: /earlier session.*Codes expire at midnight UTC/ })
      .press('Enter');
    await ui.webview().locator('mark', { hasText: 'Codes expire at midnight UTC' }).waitFor();
    assert.equal(stages().length, 1);

    await execute('contextSurf.endDemo');
    await demoItem().waitFor({ state: 'detached' });
    assert.deepEqual([stages(), readdirSync(box.root)], [[], []]);
    await eventually(() => assert.deepEqual(vscode.window.tabGroups.activeTabGroup.tabs, []));
    for (const trace of ['.claude', '.context-surf/journal', '.context-surf/records'])
      assert.equal(existsSync(join(box.home, trace)), false, trace);
  });

  it("keeps away from the workspace's own session, and ends in silence when its tab is closed", async () => {
    const stages = stagesSince();
    claudeSession(box).turn('A task of my own');
    await ui.statusShows('t1 ');
    await execute('contextSurf.startDemo');
    const view = await ui.openSessions();
    await view.shows('A task of my own');
    await view.row('Demo').hover();
    assert.equal(await view.row('Demo').getByRole('button').count(), 0);
    for (let step = 1; step <= 4; step++) await execute('contextSurf.demo.next');
    assert.deepEqual(ui.surfingFiles(), []);
    assert.ok(existsSync(join(tmpdir(), stages()[0], 'shop/.context-surfing')));
    await execute('workbench.action.closeAllEditors');
    await demoItem().waitFor({ state: 'detached' });
    await settle();
    assert.deepEqual([stages(), await ui.notifications()], [[], []]);
  });
});
