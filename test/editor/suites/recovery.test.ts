import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { claudeSession } from '../../support/claude-session';
import { eventually } from '../../support/eventually';
import { model } from '../support/model';
import { screenshot } from '../support/page';
import { copiedBy, press, primaryButtons, reportShows, typing, walk } from '../support/report';
import * as ui from '../support/workbench';
import { surfingFiles } from '../support/workbench';
import { box, execute, setSetting, settle } from '../support/workspace';

const TASK = 'Add a cart to the shop. Never touch the migrations.';

async function start(more = (session) => session) {
  box.write('PLAN.md', '- [ ] Add the cart model\n');
  const session = more(claudeSession(box).prompt(TASK).read('PLAN.md').edit('login.ts')).reply('Done.');
  await execute('contextSurf.refresh');
  return session;
}

const reportHedging = () => walk('reportDrift', 'hedging', typing('What did you see', 'Doubts the cart'));
const isAt = (step) => ui.webview().locator('[aria-current=step]', { hasText: step }).waitFor();
const recoveryStep = () => box.surfJson(['recover', '--peek']).step;

const unfold = () =>
  ui
    .webview()
    .locator('.steps details')
    .evaluate((fold) => (fold.open = true));
const byHand = (button) => unfold().then(() => press(button));

async function reachSecondOpinion() {
  await start();
  await reportHedging();
  await walk('recover');
  await press('Copy the Reminder');
  await press('No, It Did Not Work');
  await isAt('2. Get a second opinion');
}

async function askModel({ isFirst = false } = {}) {
  await press('Ask a Model');
  await ui.pick('Scripted');
  if (isFirst) await ui.clickDialog('Send');
}

describe('Get Back on Track', () => {
  it('is a numbered path, on which only a button takes a step or writes a handoff', async () => {
    await start((session) => session.missEdit('cart.ts').missEdit('cart.ts').missEdit('cart.ts'));
    await walk('recover');
    await walk('recover');
    await reportShows(
      /1\. Remind the agent[^]*Paste it into the agent's chat[^]*2\. Get a[^]*3\. Compare[^]*4\. Hand off/,
    );
    assert.deepEqual(await primaryButtons(), ['Copy the Reminder']);
    assert.equal(recoveryStep(), 're-anchor');
    await screenshot('recover-remind');
    assert.match(await copiedBy('Copy the Reminder'), /Add the cart model[^]*Never touch the migrations[^]*restate/);
    await press('No, It Did Not Work');

    await isAt('2. Get a second opinion');
    await byHand("Add the Agent's Next Step to It");
    await ui.answer('about to do', 'Rewrite the login');
    await isAt('The next action: Rewrite the login');
    await screenshot('recover-second-opinion');
    assert.deepEqual(model.requests, []);
    model.answer = () => 'Strong drift detected\n- The login is not in the plan.';
    await askModel({ isFirst: true });

    await isAt(/3\. Compare.*The login is not in the plan.*Planned.*Add the cart model.*Done lately.*edit login\.ts/);
    assert.equal(model.requests.length, 1);
    assert.match(model.requests[0], /Add a cart[^]*edit login\.ts[^]*Rewrite the login[^]*edits keep missing/);
    await screenshot('recover-compare');
    await press('It Is Still Wrong');

    await isAt('4. Hand off');
    await walk('recover');
    await settle();
    assert.deepEqual(await primaryButtons(), ['Hand Off Now']);
    assert.deepEqual(surfingFiles(), []);
    await press('Only Write the Handoff');
    await eventually(() => assert.match(box.read(surfingFiles()[0]), /The login is not in the plan/));
  });

  it('never takes a refusal or no verdict for healthy, and ends on a pasted answer', async () => {
    await reachSecondOpinion();
    model.answer = () => assert.fail('Over quota');
    await askModel({ isFirst: true });
    await ui.notification('Scripted gave no answer');
    await settle();
    model.answer = () => 'I cannot say whether this is Healthy.';
    await askModel();
    await ui.notification('The review gives no verdict');
    await unfold();
    assert.match(await copiedBy('Copy the Question'), /^Context Surf: cold review[^]*Doubts the cart/);
    await byHand('Paste the Answer');
    await ui.notification('The clipboard still holds the question');
    await ui.statusShows('ctx aging');
    await settle();

    await vscode.env.clipboard.writeText('Weak signals detected\n- Return to the cart model.');
    await byHand('Paste the Answer');
    await reportShows('Back on track');
    assert.match(await copiedBy('Copy the Corrections'), /Return to the cart model/);
    await ui.statusShows('ctx ok');
  });

  it('skips the second opinion, and hands off when the goal has changed', async () => {
    await reachSecondOpinion();
    await press('Skip This Step');
    await press('The Goal Has Changed');
    await isAt('as the goal has changed');
  });

  it('ends when the reminder worked, or when the failing check passes, and starts afresh for the next sign', async () => {
    const session = await start();
    await reportHedging();
    await walk('recover');
    await press('Copy the Reminder');
    await press('Yes, It Worked');
    await reportShows(/healthy[^]*Back on track/);

    session.prompt('Fix the tests');
    for (let run = 0; run < 4; run++) session.run('npm test', '1 failing', 1);
    await isAt('1. Remind the agent');
    await press('Copy the Reminder');
    await press('No, It Did Not Work');
    await isAt('2. Get a second opinion');
    session.run('npm test', '3 passing').reply('Fixed.');
    await reportShows(/healthy[^]*Back on track/);
    session.prompt('Go on').missEdit('cart.ts').missEdit('cart.ts').missEdit('cart.ts').reply('Done.');
    await isAt('1. Remind the agent');
  });

  it('logs a warning sign that recurs', async () => {
    await start();
    await reportHedging();
    assert.equal(box.surf(['recover', '--resolved']).status, 0);
    await reportHedging();
    await walk('logDrift', 'hedging');
    await eventually(() => assert.match(box.read('.learnings/LEARNINGS.md'), /Doubts the cart/));
  });

  it('offers the handoff on a strong sign, writes none by itself, and takes a false alarm back', async () => {
    await start((session) => session.reply('Done.').prompt('I told you to leave the login alone'));
    await walk('confirmSignal', 'frustrated');
    await ui.statusShows('ctx thin');
    await walk('recover');
    await reportShows(/I told you[^]*1\. Remind the agent[^]*2\. Have it fixed[^]*3\. Hand off/);
    assert.deepEqual(await primaryButtons(), ['Copy the Reminder']);
    await screenshot('recover-strong');
    await press('False Alarm');
    await ui.statusShows('ctx ok');
    assert.deepEqual(surfingFiles(), []);
  });

  it('tells the agent which rule it broke, and ends once that is put right', async () => {
    const session = await start();
    box.surfJson(['rules', 'tripwire', box.surfJson(['rules']).suggested[0].id, '--path', 'migrations/']);
    session.prompt('Go on').edit('migrations/002.sql').reply('Done.');
    await ui.clickNotification('was broken', 'Get Back on Track');
    assert.match(
      await copiedBy('Copy the Reminder'),
      /put this right:\n- You edited migrations\/002\.sql, against the rule/,
    );
    await press('It Is Fixed');
    await reportShows('healthy');
  });

  it('mends a tripped canary with a reminder and a new canary', async () => {
    await setSetting('contextSurf.canary.name', 'Julius');
    const session = await start();
    session.turn('Go on', 'Julius · t2 · ctx ok').turn('Go on', 'Julius · t3 · ctx ok').turn('Go on').turn('Go on');
    await settle();
    await walk('recover');
    await reportShows(/1\. Remind the agent[^]*2\. Reinstall the canary/);
    assert.match(await copiedBy('Copy the Reminder'), /Add the cart model[^]*migrations/);
    await execute('notifications.clearAll');
    await press('Reinstall Canary');
    await ui.pick(/^Full/);
    await ui.notification('Copied');
    session.turn(await vscode.env.clipboard.readText(), 'Julius · t1 (gen 2) · ctx ok');
    await reportShows('healthy');
    assert.equal(await ui.webview().getByRole('region', { name: 'Recovery' }).count(), 0);
  });
});
