import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { claudeSession } from '../../support/claude-session';
import { page, screenshot } from '../support/page';
import * as ui from '../support/workbench';
import { surfingFiles } from '../support/workbench';
import { box, execute, setSetting, settle } from '../support/workspace';

const HOSTILE = '<img src=x onerror="document.title=1"> [run](command:workbench.action.quit) <b id="bold">x</b>';

const chart = () => ui.webview().getByRole('slider');
const region = (name) => ui.webview().getByRole('region', { name });
const shows = (locator, text) => locator.getByText(text).first().waitFor();
const selects = (turn) => ui.webview().locator(`[role=slider][aria-valuenow="${turn}"]`).waitFor();

function growingSession(turns) {
  const session = claudeSession(box);
  for (let turn = 1; turn <= turns; turn++) session.tokens(10_000 + turn * 10_000).turn(`Step ${turn}`);
  return session;
}

async function openTimeline(lastTurn) {
  await ui.statusShows(`t${lastTurn} `);
  await execute('contextSurf.showTimeline');
  await selects(lastTurn);
}

describe('The timeline', () => {
  it('follows a session live, and marks what happens to it', async () => {
    const session = growingSession(6);
    await openTimeline(6);
    for (const line of ['Checkpoint 140k', 'Agent compacts 167k', 'Handoff 170k', 'Limit 200k'])
      await shows(chart(), line);
    await shows(ui.webview(), "before the agent's compaction");

    session.prompt('Read the log').run('cat build.log', 'x'.repeat(30_000)).tokens(95_000).reply('Read.');
    await selects(7);
    await shows(region('Selected turn'), '+25,000 tokens');
    await shows(region('Largest tool results'), 'cat build.log');

    assert.equal(box.surf(['checkpoint']).status, 0);
    await shows(region('Events'), 'Checkpoint saved');
    assert.equal(box.surf(['handoff', 'write']).status, 0);
    await shows(region('Events'), 'Handoff written');
    session.compact().turn('Carry on');
    await shows(region('Events'), 'Compacted by the agent at 95,000 tokens');
    await shows(region('Selected turn'), 'unknown, as the context was compacted');

    await setSetting('contextSurf.thresholds.checkpointRatio', 0.6);
    await shows(chart(), 'Checkpoint 120k');
    rmSync(session.file);
    await shows(ui.webview().getByRole('alert'), 'no longer among those of the workspace');
  });

  it('is driven by keyboard, and keeps the selection through updates and while hidden', async () => {
    const session = growingSession(3).compact().turn('Step 4').turn('Step 5');
    await openTimeline(5);
    await chart().press('Home');
    await selects(1);
    await chart().press('n');
    await selects(3);
    await chart().press('ArrowLeft');
    await shows(region('Selected turn'), 'Step 2');
    assert.match(
      await chart().getAttribute('aria-valuetext'),
      /^Turn 2\. Context 30,000 tokens \(15%\)\. Cost \+10,000/,
    );

    session.turn('Step 6');
    await shows(ui.webview(), 't6 · ctx');
    await selects(2);
    await execute('workbench.action.files.newUntitledFile');
    await page.locator('iframe.webview:visible').waitFor({ state: 'detached' });
    session.turn('Step 7');
    await execute('contextSurf.showTimeline');
    await shows(ui.webview(), 't7 · ctx');
    await selects(2);

    await region('Events').getByRole('button', { name: 'Compacted' }).press('Enter');
    await selects(3);
    await chart().press('End');
    session.turn('Step 8');
    await selects(8);
  });

  it('offers a handoff of its own session, once that is no longer ok', async () => {
    const session = growingSession(2);
    await openTimeline(2);
    const button = ui.webview().getByRole('button', { name: 'Write Handoff' });
    assert.equal(await button.count(), 0);
    session.tokens(150_000).turn('Step 3');
    claudeSession(box).turn('Another task');
    await settle();
    await button.evaluate((element) => element.click());
    await ui.notification('Wrote the handoff');
    assert.match(box.read(surfingFiles()[0]), /Step 3/);
  });

  it('reads the rest of an old prompt on request, redacted', async () => {
    const secret = ['ghp', 'aB3dE5fG7hJ9kL1mN3pQ5rS7tU9vW1xY3zA5'].join('_');
    const session = claudeSession(box);
    for (let turn = 1; turn <= 61; turn++) session.turn(`${'Go on. '.repeat(30)}Use ${secret} in step ${turn}.`);
    await openTimeline(61);
    await chart().press('Home');
    await chart().press('PageUp');
    await region('Selected turn').getByRole('button', { name: 'Show the whole prompt' }).press('Enter');
    await shows(region('Selected turn'), /Use \[REDACTED[^\]]*\] in step 11\./);
  });

  it('shows markup as text, under a policy that denies by default', async () => {
    claudeSession(box).prompt(`${HOSTILE}\u001b[31m`).run(HOSTILE, 'output').reply('Done.');
    await openTimeline(1);
    assert.equal(await region('Selected turn').locator('blockquote').textContent(), HOSTILE);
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
    await openTimeline(5000);
    assert.ok((await chart().locator('*').count()) < 400);
    await chart().press('PageDown');
    await shows(region('Selected turn'), 'Step 4750');
    await screenshot('timeline-5000');
    await chart().click({ position: { x: 10, y: 100 } });
    await selects(1);
  });
});
