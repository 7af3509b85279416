// The window that runs the tests cannot be reloaded, so the transfer is started in a second one.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { claudeSession } from '../../support/claude-session';
import { eventually } from '../../support/eventually';
import { claudeReplying, fakeProgram, isAlive, STAYS } from '../../support/fake-clients';
import { page, screenshot } from '../support/page';
import { openSecondWindow } from '../support/second-window';
import * as ui from '../support/workbench';
import { box, execute, setSetting } from '../support/workspace';

describe('A transfer whose window is reloaded', function () {
  this.timeout(2 * this.timeout());

  it('keeps its terminal, and can be resumed again as soon as that closes', async () => {
    box.initRepository();
    claudeSession(box).turn('Add cart totals');
    const { path: file } = box.surfJson(['handoff', 'write']);
    const claude = fakeProgram(box, 'claude', STAYS);
    await setSetting('contextSurf.agents.programs', { 'claude-code': claude.path });
    const second = await openSecondWindow();
    const resume = () =>
      second.within(async () => {
        const done = execute('contextSurf.resumeHandoff', file);
        await ui.pick(/Claude Code.*in a terminal/);
        await done;
      });
    try {
      await resume();
      await eventually(() => assert.equal(claude.calls().length, 1));
      // The editor saves its terminals a moment after one opens, and gives no sign of it.
      await pause(3000);
      await second.reload();
      await second.within(async () => {
        await page.getByText('Handoff: Add cart totals').first().waitFor();
        const handoffs = await ui.openHandoffs();
        await handoffs.shows(/^Starting · Add cart totals/);
        await screenshot('transfer-reloaded');
        assert.deepEqual(
          claude.calls().map(({ pid }) => isAlive(pid)),
          [true],
        );
        await execute('workbench.action.terminal.killAll');
        await handoffs.shows(/^Start failed · Add cart totals/);
      });
      await eventually(() => assert.ok(!isAlive(claude.calls()[0].pid)));
      assert.match(box.surfJson(['handoff', 'transfers']).transfers[0].reason, /Its terminal has closed/);

      fakeProgram(box, 'claude', claudeReplying('HANDOFF VERIFIED'));
      await resume();
      await eventually(() => assert.ok(existsSync(`${file}.consumed`)));
    } finally {
      await second.close();
    }
  });
});
