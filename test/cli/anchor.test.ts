import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { claudeSession } from '../support/claude-session';
import { sandbox } from '../support/sandbox';

describe('surf anchor, rules, signal, recover and finish', () => {
  let box, session;

  beforeEach(() => {
    box = sandbox();
    box.write('PLAN.md', '# Cart\n- [x] Model\n- [ ] Round the totals\n## Open Questions\n- [ ] Which tax?\n');
    session = claudeSession(box)
      .prompt('Build the cart. Never touch the migrations.')
      .read('PLAN.md')
      .edit('cart.ts')
      .reply('Done.');
  });

  it('walks an episode from a signal to the exit, one process a step', () => {
    assert.equal(box.surf(['signal', 'hedging', 'it', 'said', 'perhaps']).status, 0);
    assert.match(box.surf(['recover']).stdout, /Step 1[^]*Never touch the migrations[^]*restate/);
    assert.match(
      box.surf(['recover', '--next', 'add coupons']).stdout,
      /Step 2[^]*edit cart.ts[^]*next action: add coupons/,
    );
    assert.equal(box.surf(['recover', '--review', '-'], { input: 'Sorry.' }).status, 1);
    assert.match(
      box.surf(['recover', '--review', '-'], { input: 'Strong drift detected\nOff plan' }).stdout,
      /Step 3[^]*PLANNED +\| ACTUAL/,
    );
    const lines = box.surf(['recover', '--failed']).stdout.trim().split('\n');
    const { handoff } = box.surfJson(['recover']);
    assert.deepEqual([lines.length, lines[0]], [2, `The handoff is at ${handoff}`]);
    assert.match(box.read(handoff), /## Drift Notes[^]*it said perhaps[^]*Off plan/);
  });

  it('shows and checks the anchor', () => {
    box.surf(['anchor', 'intent', 'Totals in cents']);
    box.surf(['note', 'decision', 'No', 'floats']);
    assert.match(
      box.surf(['anchor']).stdout,
      /Anchor: full[^]*PLAN.md, read by this session; 1 of 2 done[^]*decision: No floats/,
    );
    assert.match(box.surf(['anchor', 'check', 'rounding']).stdout, /^PLAN.md:3: - \[ \] Round the totals$/m);
    assert.equal(box.surf(['anchor', 'check', 'rewrite the login page']).status, 1);
    assert.equal(box.surf(['anchor', 'quote', 'Round the prices']).status, 1);
  });

  it('shows the rules in force with every check, and names a tripwire that the action would trip', () => {
    const { id } = box.surfJson(['rules']).suggested[0];
    box.surf(['rules', 'tripwire', id, '--path', 'migrations/', '--command', 'git push main']);
    const check = (action) => box.surf(['anchor', 'check', action]);
    assert.match(check('rounding').stdout, /^Rules in force:\n- Never touch the migrations/m);
    const tripping = ['git push origin main', 'push the fix to main', 'I will run `git push origin main` next'];
    for (const action of [
      ...tripping,
      'cd migrations && rm 1.sql',
      'edit migrations/1.sql',
      'add a column in db/migrations/2.sql',
    ]) {
      assert.match(check(action).stdout, /^This action would trip the tripwire on edits of migrations\//, action);
      assert.equal(check(action).status, 1);
    }
    for (const action of ['read migrations/1.sql', 'git push origin tax', 'git commit -m "no git push main"'])
      assert.doesNotMatch(check(action).stdout, /would trip/, action);
  });

  it('saves a rule and arms a tripwire only with consent', () => {
    const [{ id, turn }] = box.surfJson(['rules']).suggested;
    assert.equal(turn, 1);
    assert.match(box.surf(['rules', 'save', id]).stderr, /- Never touch the migrations[^]*--yes/);
    assert.match(box.surf(['rules', 'tripwire', id]).stderr, /edits of migrations\/[^]*--yes/);
    assert.ok(!existsSync(join(box.root, 'CLAUDE.md')));
    box.surf(['rules', 'save', id, '--yes']);
    assert.match(box.read('CLAUDE.md'), /## Standing rules\n\n- Never touch the migrations.\n/);
    assert.deepEqual(box.surfJson(['rules', 'tripwire', id, '--yes']).tripwire.paths, ['migrations/']);
  });

  it('stores and prints no secret', () => {
    const token = ['ghp', 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6'].join('_');
    box.write('PLAN.md', `- [ ] Use ${token}`);
    session.turn(`Never print ${token}`);
    const printed = [['anchor', 'intent', token], ['rules', 'add', `Never log ${token}`], ['anchor']].map(
      (args) => box.surf([...args, '--json']).stdout,
    );
    assert.match(printed[2], /REDACTED/);
    assert.ok(![...printed, box.read('.context-surfing/intent.md')].join().includes(token));
  });

  it('names bad input, and finishes without a handoff', () => {
    assert.match(box.surf(['signal', 'iterating']).stderr, /no kind of drift/);
    assert.equal(box.surf(['note', 'idea', 'x']).status, 2);
    const { status, stdout } = box.surf(['finish']);
    assert.deepEqual([status, /Round the totals/.test(stdout), /Which tax/.test(stdout)], [1, true, false]);
    assert.ok(!existsSync(join(box.root, '.context-surfing')));
  });
});
