import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { claudeSession } from '../../support/claude-session';
import { eventually } from '../../support/eventually';
import { model } from '../support/model';
import { screenshot } from '../support/page';
import { copiedBy, press, reportButtons, reportShows, typing, walk } from '../support/report';
import * as ui from '../support/workbench';
import { openAnchor, surfingFiles } from '../support/workbench';
import { box, execute, setSetting } from '../support/workspace';

const TASK = 'Add a cart to the shop. Never touch the migrations.';

async function start(more = (session) => session) {
  box.write('PLAN.md', '- [ ] Add the cart model\n');
  const session = more(claudeSession(box).prompt(TASK).read('PLAN.md').edit('login.ts')).reply('Done.');
  await execute('contextSurf.refresh');
  return session;
}

const reportHedging = () => walk('reportDrift', 'hedging on', typing('What did you see', 'Doubts the cart'));

async function reachColdReview() {
  await start();
  await reportHedging();
  await walk('recover');
  await walk('recover');
  await reportShows('Step 2 of 4');
}

async function runColdReview({ isFirst = false } = {}) {
  await press('Run Cold Review');
  await ui.pick('Scripted');
  if (isFirst) await ui.clickDialog('Send');
}

describe('Get Back on Track', () => {
  it('walks one episode from a detected signal to the exit', async () => {
    await start((session) => session.missEdit('cart.ts').missEdit('cart.ts').missEdit('cart.ts'));
    await (await openAnchor()).shows('edits keep missing their text | turn 1 · weak');
    await walk('recover');
    await reportShows('Step 1 of 4');
    assert.match(await copiedBy('Copy Message'), /Add the cart model[^]*Never touch the migrations[^]*restate/);
    await press('It Did Not Work');

    await reportShows('Step 2 of 4');
    await press('State the Next Action');
    await ui.answer('about to do', 'Rewrite the login');
    await reportShows('The next action: Rewrite the login');
    await screenshot('recover-cold-review');
    assert.deepEqual(model.requests, []);
    model.answer = () => 'Strong drift detected\n- The login is not in the plan.';
    await runColdReview({ isFirst: true });

    await reportShows(/Step 3 of 4[^]*Planned[^]*Add the cart model[^]*Actual[^]*edit login\.ts/);
    assert.equal(model.requests.length, 1);
    assert.match(model.requests[0], /Add a cart[^]*edit login\.ts[^]*Rewrite the login[^]*edits keep missing/);
    await screenshot('recover-ask-user');
    await press('I Cannot Resolve It');

    const exit = await reportShows('because of this: the drift could not be resolved');
    const [handoff] = surfingFiles();
    assert.ok(exit.includes(`The handoff is at ${handoff}`));
    assert.match(box.read(handoff), /The login is not in the plan/);
    await screenshot('recover-exit');
    await press('Open Handoff');
    await eventually(() => assert.equal(vscode.window.activeTextEditor?.document.fileName, handoff));
    await walk('recover');
    assert.deepEqual(surfingFiles(), [handoff]);
  });

  it('never takes a refusal or no verdict for Healthy, and closes on a pasted answer', async () => {
    await reachColdReview();
    model.answer = () => assert.fail('Over quota');
    await runColdReview({ isFirst: true });
    await ui.notification('Scripted gave no answer');
    model.answer = () => 'I cannot say whether this is Healthy.';
    await runColdReview();
    await ui.notification('The review gives no verdict');
    assert.match(await copiedBy('Copy Brief'), /^Context Surf: cold review[^]*Doubts the cart/);
    await press('Paste the Answer');
    await ui.notification('The clipboard still holds the brief');
    await ui.statusShows('ctx aging');

    await vscode.env.clipboard.writeText('Weak signals detected\n- Return to the cart model.');
    await press('Paste the Answer');
    await reportShows('The episode is closed');
    assert.match(await copiedBy('Copy Message'), /Return to the cart model/);
    await ui.statusShows('ctx ok');
  });

  it('skips the review, and exits when the goal has changed', async () => {
    await reachColdReview();
    await press('Skip the Review');
    await press('The Goal Has Changed');
    await reportShows('because of this: the goal has changed');
  });

  it('closes on a re-anchor that worked, and logs drift that recurs', async () => {
    await start();
    await reportHedging();
    await ui.statusShows('ctx aging');
    await ui.clickNotification('A weak signal', 'Get Back on Track');
    await press('It Worked');
    await ui.statusShows('ctx ok');
    await reportHedging();
    await ui.clickNotification('A weak signal', 'Log Recurring Problem');
    await eventually(() => assert.match(box.read('.learnings/LEARNINGS.md'), /Doubts the cart/));
  });

  it('goes straight to the exit on confirmed frustration, until that is dismissed', async () => {
    await start((session) => session.reply('Done.').prompt('I told you to leave the login alone'));
    const view = await openAnchor();
    await view.clickAction('seems frustrated', 'Confirm Warning Sign');
    await ui.statusShows('ctx thin');
    await walk('recover');
    await reportShows('because of this: strong signal in turn 2');
    await walk('dismissSignal', 'is frustrated');
    await view.shows('Signals | none open');
    await ui.statusShows('ctx ok');
  });

  it('makes the offers of the yellow zone, the red zone and a tripped canary', async () => {
    await setSetting('contextSurf.zones.greenUpTo', 1);
    await setSetting('contextSurf.zones.yellowUpTo', 2);
    const session = await start();
    await walk('recover');
    await reportShows('Yellow zone');
    assert.deepEqual(await reportButtons(), ['Save a checkpoint', 'Recite the rules', 'Keep to targeted reads']);
    assert.match(await copiedBy('Recite the rules'), /^Active rules: .*migrations/);

    session.prompt('Go on').edit('cart.ts').reply('Julius · t2 · ctx ok');
    await execute('contextSurf.refresh');
    await walk('recover');
    await reportShows('Red zone');
    assert.deepEqual(await reportButtons(), [
      'Have the agent re-read the rules',
      'Split the work, and hand the rest on',
    ]);
    assert.match(await copiedBy('Have the agent re-read the rules'), /migrations/);
    await press('Split the work, and hand the rest on');
    await ui.notification('Wrote the handoff');
    assert.equal(surfingFiles().length, 1);

    session.turn('Go on', 'Julius · t3 · ctx ok').turn('Go on').turn('Go on');
    await execute('contextSurf.refresh');
    await walk('recover');
    await reportShows(/Tripped canary[^]*checkpoint[^]*Re-anchor[^]*fresh session[^]*Reinstall/);
    await ui.statusShows('ctx thin');
    await press('Save a checkpoint');
    await ui.notification(/Saved turn 5 to .*"Add a cart/);
    assert.match(
      await copiedBy('Re-anchor the session'),
      /Add the cart model[^]*migrations|migrations[^]*Add the cart model/,
    );
    await setSetting('contextSurf.canary.name', 'Julius');
    await press('Reinstall the canary');
    await ui.pick(/^Full/);
    await ui.notification("Copied the canary's contract, generation 2");
    await press('Move to a fresh session');
    await ui.pick('Copy the prompt');
    await ui.notification('Copied the prompt');
    assert.match(await vscode.env.clipboard.readText(), /^# Context Handoff[^]*Add a cart to the shop/);
    await walk('dismissSignal', 'the canary tripped');
    await ui.statusShows('ctx ok');
  });
});
