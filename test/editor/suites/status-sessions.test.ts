import assert from 'node:assert/strict';
import { utimesSync } from 'node:fs';
import * as vscode from 'vscode';
import { claudeSession } from '../../support/claude-session';
import { eventually } from '../../support/eventually';
import { RUN } from '../driver/run';
import { ask } from '../support/chat';
import { page, screenshot } from '../support/page';
import * as ui from '../support/workbench';
import { box, execute, settle } from '../support/workspace';

function sessionOf(hoursAgo, prompt) {
  const then = new Date(Date.now() - hoursAgo * 3_600_000);
  const session = claudeSession(box, { clock: () => then.getTime() }).turn(prompt);
  utimesSync(session.file, then, then);
  return session;
}

const openSessions = () => ui.openViewAlone('contextSurf.sessions', 'Sessions');

describe('The Sessions view', () => {
  it('leads with state, percentage and age, sets old sessions apart, and opens one on a click', async () => {
    sessionOf(50, 'Implement the following plan: round the totals');
    sessionOf(0.1, 'Implement the following plan: add refunds');
    claudeSession(box).turn('Add a cart').compact().tokens(180_000).turn('More');
    const view = await openSessions();
    const expected = [
      'thin 90% · now | Add a cart',
      '1 compaction | see what was lost',
      'Context 90% full | Claude Code',
      'Hand Off Now',
      'ok 10% · 6m ago | …add refunds',
      'Earlier sessions | not active now',
      'ok 10% · 2d ago | …round the totals',
    ];
    await eventually(async () => assert.deepEqual(await view.rows(), expected), RUN.patience);
    await screenshot('sessions');
    await view.row('round the totals').click();
    await page.getByRole('tab', { name: 'Implement the following' }).waitFor();
  });

  it('and the picker lead to every session, and a pinned one stays however old it gets', async () => {
    const [oldest] = [300, 200, 100].map((hours) => sessionOf(hours, `Work of ${hours} hours ago`));
    await settle();
    const pinned = execute('contextSurf.pinSession');
    await ui.pick('Work of 100');
    await pinned;
    for (let hours = 1; hours <= 18; hours++) sessionOf(hours, `Job ${hours}`).turn('More');
    for (const prompt of ['Add a cart', 'Fix the login']) claudeSession(box).turn(prompt).turn('More');
    await settle();
    await ui.statusShows('t1 · ctx ok · 10% · idle');
    const search = (words) => page.getByPlaceholder('Which session?').fill(words);
    await (await openSessions()).row('All Sessions').click();
    await search('200');
    await ui.pick('Work of 200');
    await page.getByRole('tab', { name: 'Work of 200' }).waitFor();

    await execute('contextSurf.unpinSession');
    const opened = execute('contextSurf.openTranscript');
    await ui.pick('All Sessions');
    await eventually(async () => assert.ok((await ui.quickPickItems()).includes('Job 1')));
    await search('Work of 300');
    await ui.pick('Work of 300');
    await opened;
    assert.equal(vscode.window.activeTextEditor.document.uri.fsPath, oldest.file);
  });
});

describe('A pinned session that is long idle, while another is live', () => {
  it('is not written for without a question, and each message names its session', async () => {
    const idle = sessionOf(50, 'Add a cart');
    claudeSession(box).turn('Fix the login');
    await execute('contextSurf.pinSession', `claude-code:${idle.id}`);
    await execute('contextSurf.openTranscript');
    assert.equal(vscode.window.activeTextEditor.document.uri.fsPath, idle.file);

    await ui.statusItem().click();
    await ui.pick('Write Handoff');
    await ui.dialog().getByText('last active 2 days ago').waitFor();
    await screenshot('pinned-idle');
    await ui.clickDialog('Cancel');
    await settle();
    assert.deepEqual(ui.surfingFiles(), []);
    for (const [command, button, title] of [
      ['writeHandoff', 'Use the Live Session', 'Fix the login'],
      ['checkpoint', 'Use the Pinned Session', 'Add a cart'],
    ]) {
      const done = execute(`contextSurf.${command}`);
      await ui.clickDialog(button);
      await done;
      await ui.notification(`"${title}"`);
    }
    await execute('notifications.hideList');
    await ask('@surf /handoff', /Which session do you mean/);
  });
});
