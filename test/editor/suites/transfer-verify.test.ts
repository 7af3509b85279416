import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { claudeSession } from '../../support/claude-session';
import { assertPlain } from '../../support/jargon';
import { screenshot } from '../support/page';
import { reportShows } from '../support/report';
import * as ui from '../support/workbench';
import { box, execute } from '../support/workspace';

describe('Verify Handoff', () => {
  it('runs the sentinel only once it is approved, and names a difference', async () => {
    box.write('check.js', "require('node:fs').writeFileSync(process.env.HOME + '/checked', '');\n");
    box.initRepository();
    const source = claudeSession(box).prompt('Add cart totals').run('node --test check.js', '# pass 1').reply('Done.');
    const { path: file } = box.surfJson(['handoff', 'write', '--session', source.id]);
    await execute('contextSurf.refresh');
    async function verify(button) {
      const done = execute('contextSurf.verifyHandoff', file);
      await ui.dialog().getByText('node --test check.js').waitFor();
      assertPlain(await ui.dialog().innerText());
      await ui.clickDialog(button);
      await done;
    }
    await verify('Only Compare Files');
    await ui.notification(/The workspace matches the handoff of "Add cart.* Its check was not run/);
    assert.ok(!existsSync(`${box.home}/checked`));
    box.write('README.md', '# Changed\n');
    await verify('Run and Compare');
    assertPlain(await reportShows(/workspace has changed[^]*README.md[^]*Its check passed: node --test check.js/));
    await screenshot('verify-changed');
    assert.ok(existsSync(`${box.home}/checked`));
  });
});
