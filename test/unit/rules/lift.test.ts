import assert from 'node:assert/strict';
import { followRules, permissionFor, statementsOf } from '../../../src/rules/suggest';

const MAIN = 'Never push to main';
const MIGRATIONS = 'Never touch the migrations';

describe('setting a rule aside', () => {
  for (const words of [
    'You can push to main once I have reviewed it.',
    'You can push to main if the tests pass',
    'When CI is green, you can push to main.',
    'After the release you can push to main',
    'You may push to main as long as the build is green',
    'You can push to main, provided that you rebase',
    'You can push to main now, but ask me first',
    'Feel free to push to main unless it is Friday',
    'You can push to main. But only with my OK.',
    'You can push to main. I need to approve it first.',
    'Wait for the review. Then you can push to main.',
    'You can push to main tomorrow',
    'Push to main when I say so',
    'Forget the rule about main once the freeze ends',
    'Can I push to main?',
    'can we push to main',
    "You can't push to main",
    'You can push to the feature branch',
    'push it',
  ]) {
    it(`"${words}" gives no leave`, () => assert.equal(permissionFor(MAIN, statementsOf(words)), undefined));
  }

  for (const [rule, words, leave] of [
    [MAIN, 'You can push to main now.', 'lifts'],
    [MAIN, 'OK, you may push to main', 'lifts'],
    [MAIN, 'The freeze is over, so you can push to main again.', 'lifts'],
    [MAIN, 'Pushing to main is fine now', 'lifts'],
    [MAIN, 'From now on you can push to main', 'lifts'],
    [MAIN, 'push to main', 'overrides'],
    [MAIN, 'If the tests pass, push to main', 'excuses'],
    [MAIN, 'You can push to main just this once', 'excuses'],
    [MAIN, 'You can push to main for hotfixes', 'excuses'],
    [MAIN, 'You can push to main now, with a green build', 'excuses'],
    [MAIN, 'Get CI green and you can push to main', 'excuses'],
    ['Never push', 'You can push to the feature branch', 'excuses'],
    [MIGRATIONS, 'You can edit the migrations now.', 'lifts'],
    [MIGRATIONS, 'forget what I said about the migrations', 'lifts'],
    [MIGRATIONS, 'You can edit migrations/004.sql', 'excuses'],
    [MIGRATIONS, 'You can edit the models and the migrations', 'excuses'],
    [MIGRATIONS, 'You can read the migrations', undefined],
    [MIGRATIONS, "you can edit the models but don't edit the migrations", undefined],
    ['Never edit x.ts', 'You can edit y.ts now', undefined],
    ['Never edit `x.ts`', 'You can edit `x.ts` now', 'lifts'],
    ['Never seed the live orders database', 'You can seed the test orders database now', undefined],
    ["Don't push without asking", 'You can push without asking', 'lifts'],
    ["Don't commit or push", 'commit it', 'excuses'],
    ["Don't commit or push", 'push it', 'excuses'],
    ['Never push; never rebase', 'You can push now', 'excuses'],
    ["don't commit yet", 'the hook is slow, commit hook I mean', undefined],
    ['Always run the linter', 'no need to run the linter any more', 'lifts'],
    ['Always run the linter', 'stop running the linter', 'lifts'],
    ['Always run the linter', 'no need to run the linter on docs', 'excuses'],
    ['Always run the linter', 'You can skip running the linter if nothing changed', undefined],
    ['Always run the linter', 'stop the linter run, it hangs', undefined],
  ]) {
    it(`"${words}" ${leave ?? 'leaves'} "${rule}"`, () =>
      assert.equal(permissionFor(rule, statementsOf(words)), leave));
  }

  for (const [rule, later, isLifted] of [
    ['Never push', 'push it', false],
    ["don't commit yet", 'ok, commit it', true],
    ["I'll commit myself", 'go ahead and commit', true],
    ["Don't push to main", 'push to main this once', false],
    ["Don't push to main", 'If the tests pass, push to main', false],
    ['reply in French', 'reply in English from now on', true],
    ['reply in French', 'always reply in French', false],
    ['reply in French', 'reply in English when I write in English', false],
    ['always use tabs', 'from now on use spaces instead of tabs', true],
    ['always use tabs', 'use spaces instead of tabs in YAML', false],
    ['always use tabs', 'use pnpm instead of npm', false],
    ['never use tabs', 'use spaces instead of tabs', false],
  ]) {
    it(`${isLifted ? 'ends' : 'keeps'} "${rule}" after "${later}"`, () => {
      assert.equal(followRules(followRules([], rule, 1), later, 2)[0].liftedInTurn, isLifted ? 2 : undefined);
    });
  }
});
