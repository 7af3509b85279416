import assert from 'node:assert/strict';
import fc from 'fast-check';
import { inForce, recite } from '../../../src/rules/rule';
import { followRules, isInForce, isSameRule } from '../../../src/rules/suggest';

const after = (...prompts) => prompts.reduce((rules, prompt, index) => followRules(rules, prompt, index + 1), []);
const textsIn = (prompt) => after(prompt).map(({ text }) => text);

describe('suggesting rules', () => {
  it('takes each item under a heading for rules, and none under another', () => {
    const brief = '## Constraints\n- snake_case on the wire\n- Never push\n\nSteps:\n- camelCase the model';
    assert.deepEqual(textsIn(brief), ['snake_case on the wire', 'Never push']);
  });

  it('takes the rule out of its sentence, unless it points back into it', () => {
    assert.deepEqual(textsIn('Fix the cart, but never touch the migrations.'), ['never touch the migrations.']);
    assert.deepEqual(textsIn("Draft a migration but don't commit it"), ["Draft a migration but don't commit it"]);
  });

  it('takes from a packet only the rules that it hands on', () => {
    const packet =
      '# Context Handoff\nHandoff id: abcd\n\n## Goal\nShip\n\n## Applicable constraints\n- Rule in force, from turn 2:\n  > Never push\n\n## Recovery\nDo not open the backup.';
    assert.deepEqual(textsIn(packet), ['Never push']);
  });

  for (const [first, second] of [
    [
      'Never run the seed script against the live orders database',
      'Never run the seed script against the test orders database',
    ],
    ['Never edit x.ts', 'Never edit y.ts'],
    ['Never use port 1', 'Never use port 2'],
    ['Never run git branch -d', 'Never run git branch -D'],
    ['Never write C', 'Never write C++'],
    ['Never merge main into develop', 'Never merge develop into main'],
    ['Always lint before you commit', 'Always lint after you commit'],
    ['Always squash', 'Never squash'],
    ['Никогда не трогай тесты', 'Никогда не трогай миграции'],
  ]) {
    it(`keeps "${second}" apart from its twin`, () => {
      assert.deepEqual(
        after(first, second)
          .filter(isInForce)
          .map(({ text }) => text),
        [first, second],
      );
    });
  }

  it('takes a rule that differs in case, punctuation or an article as the same', () => {
    assert.ok(isSameRule("Don't touch the migrations.", 'please do not touch `migrations/`'));
  });

  it('suggests a tentative rule, and does not recite it', () => {
    const suggested = after("don't push yet", 'Never rebase');
    assert.deepEqual(
      suggested.map(({ tentative }) => tentative),
      [true, undefined],
    );
    assert.equal(recite(inForce({ suggested, pinned: [] })), 'Active rules: Never rebase.');
  });

  it('keeps a lifted rule beside its reinstatement, and a repeated rule once', () => {
    const rules = after('Never push', 'you can push now', 'Never push', 'never push!');
    assert.deepEqual(
      rules.map(({ turn, liftedInTurn, repeatedInTurn }) => [turn, liftedInTurn, repeatedInTurn]),
      [
        [1, 2, undefined],
        [3, undefined, 4],
      ],
    );
  });

  it('recites five, the pinned first and the lifted never', () => {
    const prompts = [
      'keep it simple',
      'Never push',
      ...['alpha', 'beta', 'gamma', 'delta'].map((name) => `Never use ${name}`),
      'you can push now',
    ];
    const suggested = after(...prompts).map((rule) => ({ ...rule, lifted: rule.liftedInTurn !== undefined }));
    assert.equal(
      recite(inForce({ suggested, pinned: [{ id: 'p', text: 'Ask first.', turn: null }] })),
      'Active rules: Ask first; Never use delta; Never use gamma; Never use beta; Never use alpha.',
    );
    assert.equal(recite([]), null);
  });

  it('stays bounded, and lets go of the weakest first', () => {
    const rules = after('Never push', ...Array.from({ length: 110 }, (_, index) => `don't use module${index}`));
    assert.deepEqual([rules.length, rules[0].text], [100, 'Never push']);
  });

  it('quotes only what was said, whatever the text', () => {
    const word = fc.oneof(
      fc.constantFrom('never', "don't", 'İ', ',', 'and', '"', '`', 'constructor', 'push'),
      fc.string(),
    );
    const isVerbatim = (words) =>
      textsIn(words.join(' ')).every((text) =>
        words.join(' ').replace(/\s+/g, ' ').replaceAll('**', '').includes(text),
      );
    fc.assert(fc.property(fc.array(word), isVerbatim), { seed: 1, numRuns: 300 });
  });

  it('survives megabytes of repeats', () => {
    for (const unit of [
      'never ',
      ' ',
      '"',
      'please ',
      '?',
      'never use x.\n',
      'a, '.repeat(130) + '\n',
      'no a in ' + 'b'.repeat(380) + ' c d e f\n',
      '```\n',
      'Handoff id:\n## Goal\n',
    ]) {
      assert.ok(after('Never push', unit.repeat(2e6 / unit.length)).length <= 2);
    }
  });
});
