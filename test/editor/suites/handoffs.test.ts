import assert from 'node:assert/strict';
import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import * as vscode from 'vscode';
import { claudeSession } from '../../support/claude-session';
import { eventually } from '../../support/eventually';
import { fixture } from '../../support/sandbox';
import { RUN } from '../driver/run';
import { page, screenshot } from '../support/page';
import * as ui from '../support/workbench';
import { openHandoffs, surfingFiles } from '../support/workbench';
import { box, execute, setSetting, settle } from '../support/workspace';

const activeText = () => vscode.window.activeTextEditor.document.getText();
const badge = () => page.locator('.activitybar .action-item:has([aria-label^="Context Surf"]) .badge-content:visible');

/** A real client's recording, moved to this workspace and to the present. Each call appends the next turns. */
function replay(name) {
  const text = readFileSync(fixture('claude-code', name), 'utf8').replaceAll('/home/dev/claude/shop-api', box.root);
  const records = text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const { file } = claudeSession(box, { id: records[0].sessionId });
  const startsTurn = (record, index) => index > 0 && record.operation === 'enqueue';
  return (turns) => {
    for (let turn = 0; turn < turns && records.length > 0; turn++) {
      const end = records.findIndex(startsTurn);
      for (const record of records.splice(0, end === -1 ? Infinity : end)) {
        appendFileSync(file, `${JSON.stringify({ ...record, timestamp: new Date().toISOString() })}\n`);
      }
    }
  };
}

describe('Handoffs', () => {
  it('take a recorded session from ok to thin, to a handoff in the tree, and consume it', async () => {
    box.initRepository();
    await setSetting('contextSurf.contextLimit', 40_000);
    const append = replay('compacted-2.1.170.jsonl');
    append(1);
    await ui.statusShows('ctx ok');
    const tree = await openHandoffs();
    append(Infinity);
    await ui.statusShows('canary tripped · ctx thin');
    await ui.notification('That canary tripped');
    await screenshot('thin');

    await ui.statusItem().click();
    await ui.pick('Write Handoff');
    await tree.shows(/^Waiting · .*(just now|ago) · Claude Code$/);
    await tree.shows('Start a fresh session with it');
    const [file] = surfingFiles();
    await eventually(() => assert.equal(vscode.window.activeTextEditor?.document.uri.fsPath, file));
    assert.match(activeText(), /Why is the cart total wrong\?/);
    await eventually(async () => assert.deepEqual(await badge().allTextContents(), ['1']));
    assert.equal(box.git('status', '--porcelain'), '');
    await ui.notification('No secrets were found.');
    await eventually(() => {
      const { document, visibleRanges } = vscode.window.activeTextEditor;
      assert.equal(document.lineAt(visibleRanges[0].start).text, '# Context Surf Handoff');
    }, RUN.patience);
    await tree.row('Claude Code').hover();
    await screenshot('handoff');

    await tree.clickAction('Claude Code', 'Mark as Used');
    await tree.shows(/^Used · /);
    assert.ok(existsSync(`${file}.consumed`));
    await eventually(async () => assert.equal(await badge().count(), 0));

    await ui.clickNotification('is marked as used', 'Undo');
    await tree.shows(/^Waiting · /);
    assert.ok(!existsSync(`${file}.consumed`));
  });

  it("carry the user's note, exit reason and next action, and say how many secrets were removed", async () => {
    const secret = ['ghp', 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'].join('_');
    claudeSession(box).turn('Add a cart').turn(`Push it with ${secret}`);
    await ui.statusShows('t2');
    await ui.statusItem().click();
    await ui.pick('More Actions');
    await ui.pick('Write Handoff with Notes');
    await ui.answer('1/3', 'Mind the rounding');
    await ui.answer('2/3', 'Going home');
    await ui.answer('3/3', 'Round the total');
    await ui.notification('Removed 1 secret.');
    for (const words of ['Mind the rounding', 'Going home', 'Round the total'])
      assert.ok(activeText().includes(words), words);
    assert.ok(!activeText().includes(secret));
  });

  it('are not written when a question is dismissed', async () => {
    claudeSession(box).turn('Add a cart');
    await ui.statusShows('t1');
    const written = execute('contextSurf.writeHandoffWithNotes');
    await page.getByText('Write Handoff (1/3)').waitFor();
    await execute('workbench.action.closeQuickOpen');
    await written;
    assert.deepEqual(surfingFiles(), []);
    assert.doesNotMatch((await ui.notifications()).join(), /cancel|Wrote/i);
  });

  it('give way to the demo when there is no session, and are blank only on request', async () => {
    box.initRepository();
    async function answer(command, buttons, button) {
      const done = execute(`contextSurf.${command}`);
      await ui.dialog().getByText('no agent session to hand off').waitFor();
      assert.deepEqual((await ui.dialog().locator('.monaco-button').allInnerTexts()).sort(), buttons);
      assert.equal(await ui.dialog().locator('.monaco-button:not(.secondary)').innerText(), 'Start Demo');
      await screenshot('no-session');
      await ui.clickDialog(button);
      await done;
    }
    await answer('handOffNow', ['Cancel', 'Start Demo'], 'Cancel');
    const all = ['Cancel', 'Start Demo', 'Write One by Hand'];
    await answer('writeHandoff', all, 'Cancel');
    assert.deepEqual(surfingFiles(), []);
    await answer('writeHandoff', all, 'Write One by Hand');
    await ui.notification('This is a blank handoff');
    assert.ok(activeText().includes(box.git('rev-parse', 'HEAD').trim()));
    await (await openHandoffs()).shows(/^Blanks to fill in · .*no session$/);
  });

  it('show their fault, and what tells them apart, before the sidebar cuts their rows', async () => {
    const secret = ['ghp', 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'].join('_');
    const write = (name, text) => box.write(`.context-surfing/handoff-${name}.md`, text);
    write('coupons', '## Goal\nImplement the following plan for the coupons\n');
    write('taxes', `## Goal\nImplement the following plan for the taxes\n\nUse ${secret}\n`);
    write('empty', '\n');
    const junk = write('junk', 'asdf\n');
    const tree = await ui.openViewAlone('contextSurf.handoffs', 'Handoffs');
    for (const label of ['Waiting · …coupons', 'Holds a secret · …taxes', 'Says too little · asdf']) {
      await tree.shows(label);
      const [name, pane] = [await tree.row(label).locator('.label-name').boundingBox(), await tree.pane.boundingBox()];
      assert.ok(name.x + name.width < pane.x + pane.width, label);
    }
    await tree.shows('Empty file · ');
    await screenshot('handoff-faults');
    await execute('contextSurf.validateHandoff', junk);
    await ui.notification('has 1 fault. Line 1: There is nothing here that a fresh session could go on');
  });

  it('name the cause when the folder cannot be written', async () => {
    box.write('.context-surfing', 'a file');
    claudeSession(box).turn('Add a cart');
    await ui.statusShows('t1');
    await execute('contextSurf.writeHandoff');
    await ui.notification(/Cannot (write to|create) .*\.context-surfing/);
  });

  it('from another tool are listed when the folder appears later, and follow their file', async () => {
    const tree = await openHandoffs();
    await tree.pane.getByText('No handoff is waiting').waitFor();
    const file = box.write('.context-surfing/handoff-other.md', '# Handoff\n\n## Goal\nMove the login\n');
    await tree.shows(/Move the login \| .* · another tool/);
    box.write(file, '# Handoff\n\n## Goal\nMove the logout\n');
    await tree.shows('Move the logout');
    box.write(`${file}.consumed`, '');
    await tree.shows('Used · Move the logout');
    await execute('contextSurf.markPending');
    await tree.shows('Waiting · Move the logout');
    await execute('contextSurf.markConsumed');
    await tree.shows('Used · Move the logout');
    box.write(file, '# Handoff\n\n## Goal\nMove the basket\n');
    await tree.shows('Move the basket');
  });

  it('of another worktree are listed, also once it is removed', async () => {
    box.initRepository();
    const tree = await openHandoffs();
    const root = `${box.root}-coupons`;
    box.git('worktree', 'add', root, '-b', 'coupons');
    claudeSession({ home: box.home, root }).turn('Add coupons to the checkout');
    box.surf(['handoff', 'write'], { cwd: root });
    await tree.shows(/Add coupons.* \| worktree \S+-coupons · /);
    box.git('worktree', 'remove', root);
    await tree.shows(/Add coupons.* \| removed worktree \S+-coupons · /);
    await screenshot('removed-worktree');
  });

  it('are one for a double click, replace older ones, and are deleted only after a question', async () => {
    const session = claudeSession(box).turn('Add a cart to the shop');
    await ui.statusShows('t1');
    await Promise.all([execute('contextSurf.writeHandoff'), execute('contextSurf.writeHandoff')]);
    const [older, twin] = surfingFiles();
    assert.equal(twin, undefined);
    session.turn('Now add coupons to the checkout');
    await ui.statusShows('t2');
    const newer = await execute('contextSurf.writeHandoff');
    const tree = await openHandoffs();
    await tree.shows('Replaced');
    await tree.clickInMenu('Claude Code', 'Delete Handoff');
    await ui.dialog().waitFor();
    await screenshot('delete-handoff');
    await ui.clickDialog('Cancel');
    await settle();
    assert.ok(existsSync(newer));
    await tree.clickInMenu('Claude Code', 'Delete Handoff');
    await ui.clickDialog('Delete');
    await eventually(async () => assert.deepEqual(await tree.rows(), ['Replaced by newer ones | 1']));
    assert.deepEqual([older, newer].filter(existsSync), [older]);
  });
});

describe('Checkpoints', () => {
  const checkpointText = () => box.read(surfingFiles('checkpoints')[0] ?? 'no checkpoint');

  it('are written on request', async () => {
    claudeSession(box).turn('Add a cart');
    await ui.statusShows('ctx ok');
    await execute('contextSurf.checkpoint');
    await ui.notification(/^Saved a checkpoint of "Add a cart": .* at turn 1\.$/);
    assert.match(checkpointText(), /Add a cart/);
  });

  it('are refreshed by themselves once a session is aging, unless turned off', async () => {
    await setSetting('contextSurf.contextLimit', 100_000);
    await setSetting('contextSurf.checkpoints.automatic', false);
    const session = claudeSession(box).tokens(72_000).turn('Add a cart');
    await ui.statusShows('t1 · ctx aging');
    await settle();
    assert.deepEqual(surfingFiles('checkpoints'), []);
    await setSetting('contextSurf.checkpoints.automatic', true);
    for (const prompt of ['Add a total', 'Add a discount']) {
      session.turn(prompt);
      await eventually(() => assert.ok(checkpointText().includes(prompt)));
    }
    assert.equal(surfingFiles('checkpoints').length, 1);
  });

  it('offer a handoff once their transcript is gone', async () => {
    const session = claudeSession(box).turn('Add a cart');
    await ui.statusShows('t1');
    await execute('contextSurf.checkpoint');
    rmSync(session.file);
    const tree = await openHandoffs();
    await tree.shows('Add a cart | its transcript is gone');
    await tree.row('from its checkpoint').click();
    await ui.notification('Wrote the handoff of "Add a cart".');
    assert.match(activeText(), /recovered from the checkpoint/);
  });
});

describe('After a crash', () => {
  const crash = (prompt) =>
    claudeSession(box, { clock: () => Date.now() - 3_600_000 })
      .prompt(prompt)
      .read('cart.js');
  const offerEnds = (tree) => eventually(async () => assert.doesNotMatch((await tree.rows()).join(), /mid-turn/));

  it('the sidebar offers a handoff from the session', async () => {
    crash('Add a cart');
    const tree = await openHandoffs();
    await tree.shows('Add a cart | it stopped in mid-turn');
    await screenshot('crash');
    await tree.row('from the session').click();
    await tree.shows(/^Waiting · Add a cart/);
    await offerEnds(tree);
  });

  it('the offer can be dismissed', async () => {
    crash('Add a cart');
    const tree = await openHandoffs();
    await tree.clickAction('Add a cart', 'Dismiss');
    await offerEnds(tree);
  });
});
