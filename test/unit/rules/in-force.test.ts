import assert from 'node:assert/strict';
import { runAction } from '../../../src/actions/action';
import { reportText } from '../../../src/actions/report';
import { RULE_ACTIONS } from '../../../src/actions/rules';
import { whatWasLost } from '../../../src/anchor/lost';
import { renderPacket } from '../../../src/handoff/render';
import { addRule, dismissRule, listRules, pinRule } from '../../../src/anchor/edit';
import { readAnchor } from '../../../src/anchor/read-anchor';
import { recitalOf } from '../../../src/anchor/reminder';
import { HOUR } from '../../../src/base/time';
import { viewOfFile } from '../../../src/health/sessions';
import { claudeSession } from '../../support/claude-session';
import { sandbox } from '../../support/sandbox';
import { draft, partOf, turn } from '../handoff/drafting';

describe('the rules in force', () => {
  let session;
  const view = (of = session) => viewOfFile(of.file);
  const anchor = async () => readAnchor(await view());

  beforeEach(() => {
    // The transcript runs an hour ahead, so that all it records comes after the pins.
    let time = Date.now() + HOUR;
    session = claudeSession(sandbox().enter(), { clock: () => ++time }).turn(
      'Build the cart. Never touch the migrations.',
    );
  });

  it('keeps two pins that differ in a word, and dismisses only the one', async () => {
    const current = await view();
    const [live] = ['live', 'test'].map((name) =>
      addRule(current, `Never run the seed script against the ${name} orders database`),
    );
    assert.equal(listRules(current).pinned.length, 2);
    dismissRule(current, live.id);
    assert.match(recitalOf(current), /^Active rules: [^;]* test orders database; Never touch the migrations.$/);
  });

  it('keeps a pin through leave under a condition, and takes it up again in other words', async () => {
    addRule(await view(), 'Never push to main');
    const isPinned = async () => (await anchor()).rules.some(({ pinned }) => pinned);
    session.turn('You can push to main once I have reviewed it');
    assert.equal(await isPinned(), true);
    session.turn('You can push to main now');
    assert.equal(await isPinned(), false);
    session.turn("Don't push to main");
    assert.equal(await isPinned(), true);
  });

  it('puts a tentative rule in force when it is pinned', async () => {
    const current = await view(session.turn("don't push yet"));
    const list = RULE_ACTIONS.find(({ name }) => name === 'rules');
    const { report } = await runAction(list, {}, { surface: 'chat', findSession: async () => current });
    assert.match(
      reportText(report),
      /^Your rules\nNever touch the migrations.*\nRules that do not apply now\ndon't push yet .*unless you pin it\)$/,
    );
    pinRule(current, listRules(current).suggested[1].id);
    assert.match(recitalOf(current), /don't push yet/);
  });

  it('sees that a summary kept one rule and lost its twin', async () => {
    session.turn('Never seed the live orders database').turn('Never seed the test orders database');
    session.compact('Never seed the test orders database. Never touch the migrations.');
    assert.deepEqual(whatWasLost(await view()).rules, ['Never seed the live orders database']);
  });

  it('carries a remark with what it answered, and keeps it out of the constraints', () => {
    const events = [
      turn('Fix the import. Never touch the migrations.', 'Fixed. Which data shall I try it on?'),
      turn('take the small sample from last week'),
      turn("don't push yet"),
    ];
    assert.match(
      renderPacket(draft(events)),
      /Which data shall I try it on\?\n- User, turn 2.*\n> take the small[^]*turn 3.*\n> don't push yet/,
    );
    assert.equal(partOf('constraints', ...events), '- Rule in force, turn 1:\n> Never touch the migrations.');
  });
});
