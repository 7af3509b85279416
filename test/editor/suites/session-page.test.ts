import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import * as vscode from 'vscode';
import { claudeSession } from '../../support/claude-session';
import { call, cursorSession } from '../../support/cursor-session';
import { eventually } from '../../support/eventually';
import { page, screenshot } from '../support/page';
import { press, primaryButtons } from '../support/report';
import * as ui from '../support/workbench';
import { surfingFiles } from '../support/workbench';
import { box, execute, setSetting, settle } from '../support/workspace';

const HOSTILE = '<img src=x onerror="document.title=1"> [run](command:workbench.action.quit) <b id="bold">x</b>';

const chart = () => ui.webview().getByRole('slider');
const region = (name) => ui.webview().getByRole('region', { name, exact: true });
const shows = (locator, text) => locator.getByText(text).first().waitFor();
const selects = (request) => ui.webview().locator(`[role=slider][aria-valuenow="${request}"]`).waitFor();
const holds = (requests) => ui.webview().locator(`[role=slider][aria-valuemax="${requests}"]`).waitFor();

function growingSession(turns) {
  const session = claudeSession(box);
  for (let turn = 1; turn <= turns; turn++) session.tokens(10_000 + turn * 10_000).turn(`Step ${turn}`);
  return session;
}

async function openPage(requests) {
  await settle();
  await execute('contextSurf.showTimeline');
  await selects(requests);
}

describe("A session's page", () => {
  it('says what Cursor does not record', async () => {
    cursorSession(box).turn('Add cart totals', 'All tests pass.', call('Shell', { command: 'npm test' }));
    await settle();
    await execute('contextSurf.showTimeline');
    await shows(region('State'), 'does not record whether it has been compacted, or how its commands and edits went');
    await shows(region('Context'), 'how full it is cannot be told');
    await screenshot('session-page-cursor');
  });

  it('follows a session live, and marks what happens to it', async () => {
    const session = growingSession(6);
    await openPage(6);
    for (const line of ['Filling up from 140k', 'Too full from 159k', 'Compaction due at about 167k', 'Limit 200k'])
      await shows(region('Context'), line);
    await shows(region('Context'), /It is 35% full: 70k of 200k tokens\. At this pace it is too full after/);
    await shows(region('State'), 'healthy');
    assert.deepEqual(await primaryButtons(), []);

    session.prompt('Read the log').run('cat build.log', 'x'.repeat(30_000)).tokens(95_000).reply('It is long.');
    await selects(8);
    await shows(region('Selected turn'), '+25,000 tokens');
    await shows(region('Selected turn'), 'It is long.');
    await shows(region('Largest tool results'), 'cat build.log');

    await region('Selected turn').locator('summary').press('Enter');
    session.reply('It ends with an error.');
    await shows(region('Selected turn'), 'It ends with an error.');
    assert.ok(await region('Selected turn').getByText('cat build.log').isVisible());

    assert.equal(box.surf(['checkpoint']).status, 0);
    await shows(region('Events'), 'Checkpoint saved');
    assert.equal(box.surf(['handoff', 'write']).status, 0);
    await shows(region('Events'), 'Handoff written');
    session.compact().turn('Carry on');
    await shows(region('Events'), 'Compacted by the agent at 95,000 tokens');

    await setSetting('contextSurf.thresholds.checkpointRatio', 0.6);
    await shows(region('Context'), 'Filling up from 120k');
    rmSync(session.file);
    await shows(ui.webview().getByRole('alert'), 'no longer among those of the workspace');
  });

  it('plots each request of one long turn with its drops, also in a narrow pane', async () => {
    const session = claudeSession(box).prompt('Port the whole shop to TypeScript.');
    for (let call = 0; call < 165; call++) {
      if (call === 60 || call === 120) session.compact();
      session.tokens(30_000 + (call % 60) * 2200).run(`node port.js ${call}`);
      if (call % 15 === 0) session.remark(`File ${call} is ported.`);
    }
    await openPage(176);
    const line = await chart().locator('.usage').getAttribute('d');
    assert.deepEqual([line.match(/M/g).length, line.match(/[ML]/g).length], [3, 176]);

    await chart().press('Home');
    await chart().press('n');
    await shows(region('Selected turn'), 'Request 65 of 176: 30,000 tokens');
    await shows(region('Selected turn'), 'Port the whole shop');
    const replies = ui.webview().getByRole('group', { name: 'What followed' });
    await eventually(async () => assert.ok((await replies.evaluate((box) => box.scrollTop)) > 0));
    await screenshot('session-long-turn');

    await execute('workbench.action.editorLayoutThreeColumns');
    try {
      await eventually(async () => {
        const pane = await ui.webview().locator('body').boundingBox();
        const plot = await chart().locator('.area').boundingBox();
        assert.ok(pane.width < 480 && plot.width > 0.7 * pane.width, `${plot.width} of ${pane.width}`);
      });
      await screenshot('session-narrow');
    } finally {
      await execute('workbench.action.editorLayoutSingle');
    }
  });

  it('keeps the selection through updates and while hidden', async () => {
    const session = growingSession(3).compact().turn('Step 4').turn('Step 5');
    await openPage(5);
    await chart().press('Home');
    await chart().press('ArrowUp');
    await shows(region('Selected turn'), 'Step 2');
    assert.equal(await chart().getAttribute('aria-valuetext'), 'Turn 2. Context: 30,000 tokens (15%)');

    session.turn('Step 6');
    await holds(6);
    await selects(2);
    await execute('workbench.action.files.newUntitledFile');
    await page.locator('iframe.webview:visible').waitFor({ state: 'detached' });
    session.turn('Step 7');
    await execute('contextSurf.showTimeline');
    await holds(7);
    await shows(region('Selected turn'), 'Step 2');

    await region('Events').getByRole('button', { name: 'Compacted' }).press('Enter');
    await selects(4);
    await chart().press('End');
    session.turn('Step 8');
    await selects(8);
  });

  it('has the state, one primary button, the job, the rules, what was dropped and the history, all by keyboard', async () => {
    await setSetting('contextSurf.notifications.compaction', false);
    const session = claudeSession(box).turn('Add a cart to the shop. Never touch the migrations.');
    session.turn('Which store?', 'We drop Redis because the host has no persistent volume.').turn('Go on');
    session.compact('Adding a cart to the shop.').tokens(165_000).turn('Go on');
    await openPage(4);
    claudeSession(box).turn('Another task');
    await settle();
    await shows(region('State'), 'thin');
    await (await ui.openView('contextSurf.anchor', 'Task and Rules')).shows('Add a cart to the shop');
    await shows(region('The job in hand'), 'Add a cart to the shop');
    await shows(region('Your rules'), 'Said in turn 1, dropped by the last compaction');
    await shows(region('What the last compaction dropped'), 'Never touch the migrations');
    assert.deepEqual(await primaryButtons(), ['Hand Off Now']);
    assert.deepEqual(surfingFiles(), []);
    await execute('notifications.clearAll');

    const focused = () =>
      ui
        .webview()
        .locator('body')
        .evaluate(({ ownerDocument: { activeElement } }) => activeElement.ariaLabel ?? activeElement.textContent);
    async function tabTo(name) {
      for (let stop = 0; stop < 20 && !(await focused()).includes(name); stop++) await page.keyboard.press('Tab');
      assert.ok((await focused()).includes(name), `Tab does not reach ${name}.`);
    }
    await region('State').focus();
    for (const name of ['Hand Off Now', 'Context at each request', 'Copy a Reminder']) await tabTo(name);
    await page.keyboard.press('Enter');
    await eventually(async () => assert.match(await vscode.env.clipboard.readText(), /left these out[^]*migrations/));
    await tabTo('Your question');
    await page.keyboard.type('why did we drop Redis?');
    await page.keyboard.press('Enter');
    await shows(region("Ask the session's history"), 'no persistent volume');
    await tabTo('We drop Redis');
    await page.keyboard.press('Enter');
    await selects(2);
    await shows(region('Selected turn').locator('mark'), 'no persistent volume');
    await screenshot('session-page');

    await press('Hand Off Now');
    await ui.pick(/Copy the/);
    await eventually(() => assert.match(box.read(surfingFiles()[0]), /Add a cart to the shop/));
  });

  it('shows markup as text and no secret, under a policy that denies by default', async () => {
    const secret = ['ghp', 'aB3dE5fG7hJ9kL1mN3pQ5rS7tU9vW1xY3zA5'].join('_');
    claudeSession(box).prompt(`${HOSTILE}\u001b[31m`).run(HOSTILE, 'output').reply(`Used ${secret} for it.`);
    await openPage(2);
    await shows(region('Selected turn'), /Used \[REDACTED[^\]]*\] for it/);
    assert.equal(await region('Selected turn').locator('blockquote').first().textContent(), HOSTILE);
    assert.equal(await region('Largest tool results').locator('code').textContent(), HOSTILE);
    assert.equal(await ui.webview().locator('main :is(img, a, #bold)').count(), 0);
    const policy = await ui.webview().locator('meta[http-equiv="Content-Security-Policy"]').getAttribute('content');
    assert.match(policy, /^default-src 'none';/);
    assert.doesNotMatch(policy, /unsafe/);
  });

  it('draws 5,000 turns with few elements, and selects any of them', async () => {
    const session = claudeSession(box);
    for (let turn = 1; turn <= 5000; turn++) {
      if (turn % 400 === 0) session.compact();
      session.tokens(20_000 + (turn % 400) * 350 + (turn % 7) * 200).turn(`Step ${turn}`);
    }
    await openPage(5000);
    assert.ok((await chart().locator('*').count()) < 400);
    await chart().press('PageDown');
    await shows(region('Selected turn'), 'Step 4750');
    await screenshot('session-5000');
    await chart().click({ position: { x: 10, y: 100 } });
    await selects(1);
  });
});
