import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { eventually } from '../../support/eventually';
import { call, createStore, text, usualStore } from '../../support/opencode-store';
import { RUN } from '../driver/run';
import { page, screenshot } from '../support/page';
import * as ui from '../support/workbench';
import { box } from '../support/workspace';

describe("A session in OpenCode's store", () => {
  let store;
  afterEach(async () => {
    store?.database.close();
    // SQLite puts files beside the store whenever the extension reads it.
    await eventually(() => rmSync(dirname(usualStore(box)), { recursive: true, force: true }), RUN.patience);
  });

  it('is shown beside a damaged store, followed, and opened', async () => {
    const provider = { acme: { models: { big: { limit: { context: 200_000, output: 8000 } } } } };
    box.write('opencode.json', JSON.stringify({ provider }));
    box.write(usualStore(box).replace('.db', '-beta.db'), 'x'.repeat(5000));
    store = createStore(usualStore(box));
    const session = store.session(box.root, { title: 'Cart totals' });
    session.ask('Fix the cart total. Never edit the migrations.');
    session.step({ tokens: 40_000 }, text('It is fixed.'));
    await eventually(async () => assert.match(await ui.statusText(), /t1 · ctx ok · 20%/), RUN.patience);
    session.ask('Run the tests.');
    session.step({ finish: 'tool-calls' }, call('bash', { command: 'npm test' }, { metadata: { exit: 0 } }));
    session.step({ tokens: 150_000 }, text('They pass.'));
    await eventually(async () => assert.match(await ui.statusText(), /t2 · ctx aging · 75%/), RUN.patience);
    const view = await ui.openViewAlone('contextSurf.sessions', 'Sessions');
    // A click before the redraw would follow the old row's element, which the editor reuses for another row.
    await view.shows(/^aging 75% .* Cart totals$/);
    await view.shows('Save a Checkpoint');
    await view.shows("Cannot read OpenCode's sessions");
    await view.row('Cart totals').click();
    await page.getByRole('tab', { name: 'Cart totals' }).waitFor();
    await screenshot('opencode');
  });
});
