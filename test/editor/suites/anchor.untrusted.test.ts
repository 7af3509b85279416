import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { claudeSession } from '../../support/claude-session';
import { reportShows, walk } from '../support/report';
import * as ui from '../support/workbench';
import { openAnchor } from '../support/workbench';
import { box, execute } from '../support/workspace';

const WRITERS = `setIntent choosePlan addScopeNote addRule pinRule editRule dismissRule saveRule setTripwire
  removeTripwire reportDrift confirmSignal dismissSignal logDrift recovery.move
  connectAgents disconnectAgents dismissReminder installCommandLine removeCommandLine`.split(/\s+/);

describe('The anchor in an untrusted workspace', () => {
  it('is shown without asking Entire CLI, and nothing can be changed', async () => {
    box.write('.entire/settings.json', '{}');
    claudeSession(box).turn('Add a cart. Never touch the migrations.');
    const view = await openAnchor();
    await view.shows('you said it in turn 1');
    assert.doesNotMatch((await view.rows()).join(), /Entire|Set a goal|Choose a plan/);
    for (const name of WRITERS) {
      await walk(name);
      await ui.notification('This workspace is not trusted');
      await execute('notifications.clearAll');
    }
    await walk('doctor');
    await reportShows('No agent is connected');
    assert.deepEqual(readdirSync(box.root), ['.entire']);
  });
});
