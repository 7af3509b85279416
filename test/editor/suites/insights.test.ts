import assert from 'node:assert/strict';
import { utimesSync } from 'node:fs';
import * as vscode from 'vscode';
import { claudeSession } from '../../support/claude-session';
import { eventually } from '../../support/eventually';
import { page } from '../support/page';
import * as ui from '../support/workbench';
import { box, execute } from '../support/workspace';

const region = (name) => ui.webview().getByRole('region', { name });
const shows = (locator, text) => locator.getByText(text).first().waitFor();

describe('Insights', () => {
  const rows = async (name) =>
    (await region(name).locator('.row:visible').allInnerTexts()).map((row) => row.replace(/\s+/g, ' '));

  it('says what fills contexts and how often sessions compact, and leads to any session by keyboard', async () => {
    await execute('contextSurf.showInsights');
    await shows(ui.webview(), 'No agent has worked in this workspace yet');
    const daysAgo = (days) => ({ clock: () => Date.now() - days * 86_400_000 });
    const oldest = claudeSession(box, daysAgo(9)).prompt('Read the <b>log</b>');
    oldest.run('cat build.log', 'x'.repeat(30_000)).compact().reply('Read.');
    utimesSync(oldest.file, 1, 1);
    for (let task = 0; task < 20; task++) claudeSession(box, daysAgo(3)).turn(`Task ${task}`);
    await ui.webview().getByRole('button', { name: 'Scan Again' }).press('Enter');
    await shows(ui.webview(), /^File reads took the most room .*: 99%\.$/);
    await shows(ui.webview(), '1 of 21 sessions compacted.');
    assert.deepEqual(await ui.webview().locator('h2').allInnerTexts(), [
      'What fills the contexts',
      'Sessions that compacted',
      'The largest single results',
      'How sessions ended',
    ]);
    assert.doesNotMatch(await ui.webview().locator('main').innerText(), /handoff|\b0 of|none/i);

    const tired = claudeSession(box, daysAgo(3)).prompt('Fix the tests');
    for (let run = 0; run < 4; run++) tired.run('npm test', '1 failing', 1);
    tired.tokens(180_000).reply('They still fail.');
    assert.equal(box.surf(['handoff', 'write', '--session', tired.id]).status, 0);
    await ui.webview().getByRole('button', { name: 'Scan Again' }).press('Enter');
    await eventually(async () =>
      assert.deepEqual(await rows('How sessions ended'), ['Finished cleanly 21 of 22', 'Handed off 1 of 22']),
    );
    await region('Warning signs before the handoffs').locator('summary').press('Enter');
    await region('Warning signs before the handoffs').getByRole('button', { name: 'Fix the tests' }).waitFor();

    await region('What fills the contexts').locator('summary').first().press('Enter');
    await region('What fills the contexts').getByRole('button', { name: 'Read the <b>log</b>' }).waitFor();
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await eventually(() => assert.match(vscode.window.tabGroups.activeTabGroup.activeTab.label, /Read the/));
  });

  it('can be cancelled', async () => {
    claudeSession(box).turn('Add a cart');
    await execute('contextSurf.showInsights');
    await shows(ui.webview(), 'Still live');
    // Pressed from within the page at the moment it appears, as no scan of a test's size outlasts a real click.
    const said = await ui
      .webview()
      .getByRole('button', { name: 'Scan Again' })
      .evaluate(
        (button) =>
          new Promise((resolve) => {
            const watch = new MutationObserver(() => {
              if (button.textContent !== 'Cancel') return;
              watch.disconnect();
              resolve(document.querySelector('[role=status]').textContent);
              button.click();
            });
            watch.observe(button, { childList: true });
            button.click();
          }),
      );
    assert.equal(said, 'Looking for sessions…');
    await shows(ui.webview(), 'The scan was cancelled');
    await ui.webview().getByRole('button', { name: 'Scan Again' }).click();
    await shows(ui.webview(), 'Still live');
  });
});
