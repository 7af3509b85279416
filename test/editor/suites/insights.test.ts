import assert from 'node:assert/strict';
import { claudeSession } from '../../support/claude-session';
import { eventually } from '../../support/eventually';
import * as ui from '../support/workbench';
import { box, execute } from '../support/workspace';

const region = (name) => ui.webview().getByRole('region', { name });
const shows = (locator, text) => locator.getByText(text).first().waitFor();

describe('Insights', () => {
  const tally = (name) =>
    region(name)
      .getByRole('listitem')
      .allInnerTexts()
      .then((rows) => rows.map((row) => row.replace(/\s+/g, ' ')));

  it('sums up the workspace, and scans again on request', async () => {
    await execute('contextSurf.showInsights');
    await shows(ui.webview(), 'No agent has worked in this workspace yet');
    const longAgo = { clock: () => Date.now() - 3 * 86_400_000 };
    for (const task of ['Add a cart', 'Add a total']) claudeSession(box, longAgo).turn(task);
    const tired = claudeSession(box, longAgo).prompt('Fix the tests');
    for (let run = 0; run < 4; run++) tired.run('npm test', '1 failing', 1);
    tired.tokens(180_000).reply('They still fail.');
    assert.equal(box.surf(['handoff', 'write', '--session', tired.id]).status, 0);
    await ui.webview().getByRole('button', { name: 'Scan Again' }).press('Enter');
    await eventually(async () =>
      assert.deepEqual(await tally('How sessions ended'), ['Finished cleanly 2 of 3', 'Handed off 1 of 3']),
    );
    assert.deepEqual(await tally('Signals behind the handoffs'), ['the same check keeps failing 1 of 1']);
  });

  it('can be cancelled', async () => {
    claudeSession(box).turn('Add a cart');
    await execute('contextSurf.showInsights');
    await shows(ui.webview(), 'Finished cleanly');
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
    await shows(ui.webview(), 'Finished cleanly');
  });
});
