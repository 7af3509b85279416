import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { claudeSession } from '../../support/claude-session';
import { eventually } from '../../support/eventually';
import { screenshot } from '../support/page';
import { copiedBy, press, reportButtons, reportShows, typing, walk } from '../support/report';
import * as ui from '../support/workbench';
import { openAnchor } from '../support/workbench';
import { box, execute, setSetting, settle } from '../support/workspace';

const PLAN = '# Cart\n\n- [x] Add the cart model\n- [ ] Add the discount codes\n- [ ] Show the total\n';
const TASK = 'Add a cart to the shop. Never touch the migrations.';
const clipboard = () => vscode.env.clipboard.readText();
const activeFile = () => vscode.window.activeTextEditor?.document.fileName;

async function sessionWithPlan() {
  box.write('PLAN.md', PLAN);
  const session = claudeSession(box).prompt(TASK).read('PLAN.md').reply('Read it.');
  await execute('contextSurf.refresh');
  return session;
}

describe('The Task and Rules view', () => {
  it('offers what the session lacks, and has no row that says none', async () => {
    claudeSession(box).turn('Add a cart');
    const view = await openAnchor();
    const offers = ['Add a rule…', 'Set a goal…', 'Choose a plan…'];
    await eventually(async () =>
      assert.deepEqual(await view.rows(), ['Claude Code session | Add a cart', 'Task | Add a cart', ...offers]),
    );
    const { text } = await ui.readTooltip(view.row('Claude Code'), 'in case the agent forgets');
    assert.doesNotMatch(text, /Entire|anchor/);
    await view.row('Add a rule').click();
    await ui.answer('Add Rule · Claude Code: Add a cart', 'Keep prices in cents');
    await ui.pick('this session only');
    await view.shows('Keep prices in cents | pinned for this session');
    assert.ok(!(await view.rows()).includes('Add a rule…'));
  });

  it("begins a warning sign's row with its check or its words", async () => {
    const session = claudeSession(box).prompt('Add a cart');
    for (let run = 0; run < 4; run++) session.run(`cd ${box.root} && npm test`, 'Error: 1 failing', 1);
    session.reply('Stuck.').prompt('I told you to leave the login alone');
    const view = await openAnchor();
    await view.shows(/^Keeps failing: npm test \| turn 1/);
    await view.shows(/^You wrote: "I told you to leave/);
    await screenshot('warning-signs');
    await view.clickAction('Keeps failing', 'Dismiss Warning Sign');
    await view.shows('Past warning signs | 1');
  });

  it('shows the task that the user sets, until they clear it', async () => {
    const view = await openAnchor();
    await sessionWithPlan();
    await walk('setTask', typing('job in hand', 'Ship the cart'));
    await view.shows('Task | Ship the cart');
    await walk('setTask', typing('job in hand', ''));
    await view.shows(`Task | ${TASK}`);
  });

  it('follows a plan through an edit and its removal', async () => {
    const view = await openAnchor();
    await view.pane.getByText('They appear with the first session').waitFor();
    box.write('CLAUDE.md', '# Rules\n');
    (await sessionWithPlan()).turn('Also support gift cards in the cart');
    await view.shows('Task | Also support gift cards');
    await view.shows('Claude Code session | Also support gift cards');
    await view.shows('Instruction files | 1');
    await view.shows('Plan | 1 of 3 done · PLAN.md, read by this session');

    box.write('PLAN.md', PLAN.replace('[ ]', '[x]'));
    await view.shows('Plan | 2 of 3 done');
    await view.shows('Changed since the agent read it | 1');
    await screenshot('anchor-view');
    await view.row('Show the total').click();
    await eventually(() => assert.equal(vscode.window.activeTextEditor?.selection.start.line, 4));

    rmSync(join(box.root, 'PLAN.md'));
    await view.shows('Plan | The plan PLAN.md was deleted or renamed.');
  });

  it('takes an intent, a chosen plan and a scope note', async () => {
    box.write('docs/plans/tax.md', '- [ ] Add the tax table\n');
    await sessionWithPlan();
    const view = await openAnchor();
    const optional = [3, 4, 5].map((step) => typing(`(${step}/5)`, ''));
    await walk('setIntent', typing('(1/5)', 'A cart that adds up'), typing('(2/5)', 'Small steps'), ...optional);
    assert.match(box.read('.context-surfing/intent.md'), /A cart that adds up[^]*Small steps/);
    await view.shows('Goal | A cart that adds up');
    await walk('choosePlan', 'docs/plans/tax.md');
    await view.shows('Plan | 0 of 1 done · docs/plans/tax.md, chosen by you');
    await walk('choosePlan', 'Read or Wrote');
    await view.shows('Plan | 1 of 3 done');
    await walk('addScopeNote', typing('in scope', 'No $(bug) wish lists'));
    await view.shows(/^No \$.\(bug\) wish lists \| scope/);
    await walk('copyAnchor');
    assert.match(await clipboard(), /^Context Surf: re-anchor[^]*A cart that adds up[^]*wish lists/);
  });

  it('shows the session that is asked for, and the handoff that it resumed', async () => {
    box.write('.context-surfing/handoff-login.md', '# Handoff\n\n## Goal\nMove the login\n');
    const resumed = claudeSession(box).turn('Go on with .context-surfing/handoff-login.md');
    await sessionWithPlan();
    const view = await openAnchor();
    await execute('contextSurf.showAnchor', `claude-code:${resumed.id}`);
    await view.shows('Resumed from | .context-surfing/handoff-login.md');
    await walk('switchAnchor', 'Add a cart');
    await view.shows(`Task | ${TASK}`);
  });
});

describe('Checks against the anchor', () => {
  it('cites file and line, keeps text as text, and leads to recovery when nothing traces back', async () => {
    await sessionWithPlan();
    await walk('checkQuotation', typing('Which words', '<b>Show</b> the <a href="command:x">weather</a>'));
    assert.match(await reportShows('These words are not in your prompts'), /<b>Show<\/b> the <a href="command:x">/);
    await walk('checkAnchor', typing('about to do', 'Rewrite the login page'));
    await reportShows('Nothing in your prompts, plan or rules mentions this');
    assert.deepEqual(await reportButtons(), ['Report a Warning Sign', 'Get Back on Track']);
    await walk('checkAnchor', typing('about to do', 'Implement discount codes'));
    await reportShows('PLAN.md:4: - [ ] Add the discount codes');
    await reportShows(/Rules in force[^]*Never touch the migrations/);
    await screenshot('anchor-check');
    await press('PLAN.md:4');
    await eventually(() => assert.equal(activeFile(), join(box.root, 'PLAN.md')));
  });

  it('finishes with the open items and stale checks, or in one line', async () => {
    const session = (await sessionWithPlan()).prompt('Go on').run('npm test').edit('cart.ts').reply('Done.');
    await execute('contextSurf.refresh');
    await walk('finishSession');
    await reportShows(/Show the total[^]*npm test: in turn 2 it passed, and then the code changed/);
    await screenshot('finish');
    assert.match(await copiedBy('Copy the List for the Agent'), /^Context Surf: [^]*Show the total[^]*npm test/);
    box.write('PLAN.md', PLAN.replaceAll('[ ]', '[x]'));
    session.prompt('Go on').run('npm test').reply('Done.');
    await execute('contextSurf.refresh');
    await walk('finishSession');
    await ui.notification('The work is ready for review');
    assert.ok(!existsSync(join(box.root, '.context-surfing')));
  });
});

describe('Rules in the editor', () => {
  it('pins a rule from its row, and a confirmed tripwire raises a strong signal', async () => {
    const session = await sessionWithPlan();
    const view = await openAnchor();
    await view.shows('Your rules | 1');
    await view.clickAction('you said it in turn 1', 'Pin Rule');
    await ui.pick('For this workspace');
    await ui.clickNotification(/can warn you of edits of migrations.*Claude Code session/, 'Warn Me If Broken');
    await ui.pick('Warn me of edits of migrations');
    await view.shows('Rules that warn if broken | 1');
    session.prompt('Go on').edit('migrations/002.sql').reply('Done.');
    await view.shows(/^Broken: Never touch the migrations\.? \| turn 2 · edited migrations\/002\.sql/);
    await ui.statusShows('ctx thin');
    await screenshot('anchor-tripwire');
    await walk('removeTripwire', 'migrations');
    await view.shows('Your rules | 1');
  });

  it('adds, edits, recites, saves and dismisses a rule', async () => {
    box.write('CLAUDE.md', '# Shop\n');
    await sessionWithPlan();
    const view = await openAnchor();
    await walk('addRule', typing('must not forget', 'Keep prices in euros'), 'this session only');
    await walk('editRule', 'Keep prices', typing('reworded', 'Keep prices in cents'));
    const patterns = [typing('Paths', 'prices/; *.csv'), typing('Commands', '')];
    await walk('setTripwire', 'Keep prices', 'Name the paths', ...patterns);
    await view.shows('Keep prices in cents | pinned for this session · watched for edits of prices/, edits of *.csv');
    await walk('copyRecital');
    assert.match(await clipboard(), /^Active rules: .*Keep prices in cents.*Never touch the migrations/);

    const previewed = () => ui.dialog().getByText('- Keep prices in cents').waitFor();
    await walk('saveRule', 'Keep prices', 'CLAUDE.md', previewed, () => ui.clickDialog('Cancel'));
    assert.equal(box.read('CLAUDE.md'), '# Shop\n');
    await walk('saveRule', 'Keep prices', 'CLAUDE.md', () => ui.clickDialog('Save Rule'));
    assert.match(box.read('CLAUDE.md'), /^# Shop\n[^]*- Keep prices in cents/);
    await walk('dismissRule', 'Keep prices', () => ui.clickDialog('Dismiss'));
    await view.shows('Your rules | 1');
    await eventually(async () => assert.doesNotMatch((await view.rows()).join(), /Keep prices/));
  });
});

describe('What Was Lost?', () => {
  it('reports a dropped rule once, and only for a compaction that dropped one', async () => {
    await setSetting('contextSurf.notifications.thin', false);
    const session = await sessionWithPlan();
    const kept = claudeSession(box).turn('Fix the footer. Never edit the lockfile.');
    await execute('contextSurf.refresh');
    kept.compact('Fixing the footer. Never edit the lockfile.').turn('Go on');
    await execute('contextSurf.refresh');
    session.compact('Adding a cart to the shop.').turn('Go on');
    await ui.notification('A compaction dropped 1 rule');
    session.turn('Go on');
    await ui.statusShows('t3');
    await settle();
    assert.equal((await ui.notifications()).filter((text) => text.includes('dropped')).length, 1);
    await ui.clickNotification('Never touch the migrations', 'What Was Lost?');
    await reportShows(/That summary leaves these out[^]*Never touch the migrations/);
    await screenshot('what-was-lost');
    assert.match(
      await copiedBy('Copy a Reminder for the Agent'),
      /^Context Surf: [^]*Never touch the migrations[^]*Show the total/,
    );
  });
});
