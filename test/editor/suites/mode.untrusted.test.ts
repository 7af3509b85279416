import assert from 'node:assert/strict';
import { claudeSession } from '../../support/claude-session';
import { reportShows } from '../support/report';
import * as ui from '../support/workbench';
import { box, execute, settle } from '../support/workspace';

describe('Context Mode in an untrusted workspace', () => {
  it('shows the resume text, and neither switches nor writes', async () => {
    const log = 'SESSION LOG\n\nTASKS IN PROGRESS\n[ ] Update the rates\n';
    box.write('session.log', log);
    box.surf(['mode', 'on']);
    claudeSession(box).prompt('Add a cart').edit('cart.ts');
    await ui.tooltipOf(ui.statusItem(), 'Context Mode: on');
    await execute('contextSurf.toggleContextMode');
    await ui.notification('This workspace is not trusted');
    await settle();
    await execute('contextSurf.resumeFromLog');
    await reportShows('Update the rates');
    assert.deepEqual([box.surfJson(['mode']).on, box.read('session.log')], [true, log]);
  });
});
