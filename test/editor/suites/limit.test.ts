import assert from 'node:assert/strict';
import { claudeSession } from '../../support/claude-session';
import { screenshot } from '../support/page';
import * as ui from '../support/workbench';
import { box, setSetting, settle } from '../support/workspace';

describe('A usage limit', () => {
  it('shows in the status item, its tooltip and the Sessions view, until the session works again', async () => {
    const session = claudeSession(box).turn('Add a cart').prompt('Now the tax').usageLimit();
    await ui.statusShows(/^t2 · usage limit · \d+%$/);
    const view = await ui.openSessions();
    await view.shows(/^limit \d+% · now \| Add a cart/);
    const { text } = await ui.readTooltip(ui.statusItem(), 'Add a cart');
    await screenshot('usage-limit');
    assert.match(text, /The limit resets [^]*What to do: Wait .* or go on now in another agent/);
    session.turn('Try again');
    await ui.statusShows('t3 · ctx ok');
  });
});

describe('A value from surf config', () => {
  it("holds over the editor's own, until it is changed there", async () => {
    await setSetting('contextSurf.contextLimit', 100_000);
    const session = claudeSession(box).tokens(40_000).turn('Add a cart');
    await ui.statusShows('40%');
    box.surf(['config', 'set', 'contextLimit', '200000']);
    box.surf(['config', 'set', 'notifications.thin', 'off']);
    await setSetting('contextSurf.zones.greenUpTo', 30);
    await settle();
    await ui.statusShows('20%');
    session.tokens(180_000).turn('More');
    await ui.statusShows('ctx thin');
    await settle();
    assert.doesNotMatch((await ui.notifications()).join(), /running thin/);
    await setSetting('contextSurf.contextLimit', 400_000);
    await ui.notification('replace what surf had set for contextLimit');
    await ui.statusShows('45%');
  });
});
