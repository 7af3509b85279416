import assert from 'node:assert/strict';
import { sessionJournal } from '../../../src/base/journal';
import { countSaving } from '../../../src/output/raw-log';
import { claudeSession } from '../../support/claude-session';
import { eventually } from '../../support/eventually';
import { screenshot } from '../support/page';
import { copiedBy, reportShows, walk } from '../support/report';
import * as ui from '../support/workbench';
import { box, execute } from '../support/workspace';

describe('Context Mode', () => {
  it('switches on, keeps the log without hooks, shows the saving, and switches off', async () => {
    box.initRepository();
    const session = claudeSession(box).turn('Add a cart');
    await ui.statusShows('t1');
    const explained = () => ui.dialog().getByText('makes a session last longer').waitFor();
    await walk(
      'toggleContextMode',
      explained,
      () => screenshot('mode-question'),
      () => ui.clickDialog('Cancel'),
    );
    assert.equal(box.surfJson(['mode']).on, false);
    await walk('toggleContextMode', () => ui.clickDialog('Turn On'));
    await ui.notification(/Context Mode active\. Session log initialised at: .*No agent is connected yet/);
    await screenshot('mode-on');
    await execute('notifications.clearAll');
    await execute('notifications.hideList');

    countSaving(sessionJournal(`claude-code:${session.id}`), 13_300, 1000);
    session.prompt('Add a total').edit('total.ts').run('npm test', 'Error: 1 failing', 1);
    await eventually(() => assert.match(box.read('session.log'), /total\.ts — edited[^]*npm test — failed \(exit 1\)/));
    assert.equal(box.git('status', '--porcelain'), '');
    await ui.tooltipOf(ui.statusItem(), 'Context Mode: on, 12.3 KB of output saved');
    await screenshot('mode-tooltip');

    await walk('toggleContextMode');
    await ui.notification('Context Mode off');
    assert.equal(box.surfJson(['mode']).on, false);
  });

  it('adds the instructions after a preview, and removes them', async () => {
    box.write('CLAUDE.md', '# Rules\n');
    const added = execute('contextSurf.addModeInstructions');
    await ui.pick('CLAUDE.md');
    await ui.dialog().getByText('surf run -- COMMAND').waitFor();
    assert.equal(box.read('CLAUDE.md'), '# Rules\n');
    await ui.clickDialog('Add');
    await added;
    assert.match(box.read('CLAUDE.md'), /## Context Mode/);
    const removed = execute('contextSurf.removeModeInstructions');
    await ui.pick('CLAUDE.md');
    await removed;
    assert.equal(box.read('CLAUDE.md'), '# Rules\n');
  });

  it('shows the resume text, or says that this is a fresh start', async () => {
    await execute('contextSurf.resumeFromLog');
    await ui.notification('this is a fresh start');
    box.write('session.log', 'SESSION LOG\nBranch: tax\n\nTASKS IN PROGRESS\n[ ] Update the rates\n');
    await execute('contextSurf.resumeFromLog');
    await reportShows(/Send it to a fresh or cleared session[^]*Update the rates/);
    await screenshot('mode-resume');
    assert.match(await copiedBy('Copy Message'), /^Resuming session\.[^]*Tasks pending: +\[ \] Update the rates/);
  });
});
