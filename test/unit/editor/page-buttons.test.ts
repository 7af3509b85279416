import assert from 'node:assert/strict';
import { contributes } from '../../../package.json';
import { workspaceSessions } from '../../../src/health/sessions';
import { PAGE_JOBS } from '../../../src/surfaces/editor/worker/page-jobs';
import { claudeSession } from '../../support/claude-session';
import { sandbox } from '../../support/sandbox';

describe("the buttons on a session's page", () => {
  it('name the report of a warning sign as its command does', async () => {
    const box = sandbox().enter();
    claudeSession(box).turn('Add discount codes.');
    const { views } = await workspaceSessions([box.root]);
    const isReport = ({ command }) => command === 'contextSurf.reportDrift';
    const offers = PAGE_JOBS['page.draw'](views[0]).offers.map(([, offer]) => offer);
    assert.equal(offers.find(isReport).title, contributes.commands.find(isReport).title);
  });
});
