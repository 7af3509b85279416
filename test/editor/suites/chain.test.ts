import assert from 'node:assert/strict';
import { claudeSession } from '../../support/claude-session';
import { eventually } from '../../support/eventually';
import { claudeReplying, fakeProgram, STAYS } from '../../support/fake-clients';
import * as ui from '../support/workbench';
import { box, execute, setSetting, settle } from '../support/workspace';

describe('A session that was handed off to a terminal', () => {
  it('leaves commands to the fresh session, which counts as cut off when it is killed', async () => {
    box.initRepository();
    claudeSession(box).turn('Add cart totals');
    await ui.statusShows('ctx ok');
    const claude = fakeProgram(box, 'claude', claudeReplying('HANDOFF VERIFIED') + STAYS);
    await setSetting('contextSurf.agents.programs', { 'claude-code': claude.path });
    const started = execute('contextSurf.handOffNow');
    await ui.pick(/Claude Code.*in a terminal/);
    await started;
    await ui.notification(/took over/);
    await settle();
    await execute('contextSurf.checkpoint');
    await ui.notification('Saved a checkpoint of "Handoff: Add cart');
    process.kill(claude.calls()[0].pid, 'SIGKILL');
    await eventually(() => assert.match(box.surf([]).stdout, /Handoff: .*\(cut off /));
  });
});
