import assert from 'node:assert/strict';
import fc from 'fast-check';
import { keyConstraintsOf } from '../../../src/anchor/anchor';
import { checkAction, checkQuote } from '../../../src/anchor/check';
import { learningEntry } from '../../../src/anchor/drift';
import { importsIn } from '../../../src/anchor/instruction-files';
import { openFrameIn, parseIntent } from '../../../src/anchor/intent';
import { openWork, parsePlan } from '../../../src/anchor/plan';
import { parseReview } from '../../../src/anchor/recovery';

const open = (text, todos = []) => openWork(parsePlan(text), todos).map((item) => item.text);
const asLines = (text) => [
  text.split('\n').map((line, index) => ({ source: 'plan.md', path: null, line: index + 1, text: line })),
];

describe('plans', () => {
  const PLAN = [
    '---',
    'title: Cart',
    '---',
    '# Cart',
    '## SUCCESS CRITERIA',
    '- [ ] Totals match',
    '## Open questions ##',
    '- [ ] Which tax?',
    '- [x] Which currency?',
    '## Implementation Checklist',
    '- [x] Model',
    '*[ ] Totals,',
    '  with rounding',
    '  + [ ] Nested',
    '- [a link](x)',
    '```',
    '- [ ] Example',
    '```',
    '1. [ ] Docs',
    '## Out of scope',
    '- [ ] Coupons',
  ].join('\n');

  it('counts only open work as pending, in order', () => {
    assert.deepEqual(open(PLAN), ['Totals, with rounding', 'Nested', 'Docs']);
    const { items, openQuestions, criteria } = parsePlan(PLAN);
    assert.deepEqual(
      [items[0], openQuestions.length, criteria[0].text],
      [{ text: 'Model', line: 11, done: true }, 1, 'Totals match'],
    );
  });

  it('checks the items against the todo list', () => {
    const todos = [
      { text: 'docs', status: 'done' },
      { text: 'Release', status: 'pending' },
      { text: 'Nested', status: 'in-progress' },
    ];
    assert.deepEqual(open(PLAN, todos), ['Totals, with rounding', 'Nested', 'Release']);
  });

  it('reads the steps of a plan without checkboxes', () => {
    assert.deepEqual(open('# P\n## Risks\n1. Late\n## Steps\n1. One\n   - detail\n2. Two ✅'), ['One']);
    assert.deepEqual(open('# P\n## Implementation\n-\u00a0One\n### Files\n- a.ts'), ['One']);
    assert.deepEqual(open('# P\n## Phase 1: API (done)\n## Phase 2: UI\n- detail'), ['Phase 2: UI']);
    assert.deepEqual(open('# P\n**Status:** Complete\n## Phase 1: API'), []);
  });
});

describe('intent frames', () => {
  it('reads fields as labels or headings', () => {
    const text =
      '## Intent Frame #1\n- **Outcome**: Pay by card\n**SUCCESS CRITERIA:**\n- one\n- two\n\nConfirm?\n### Approach\n\nStripe';
    assert.deepEqual(parseIntent(text), { outcome: 'Pay by card', criteria: '- one\n- two', approach: 'Stripe' });
    assert.deepEqual(parseIntent(text.replaceAll(' ', '\u00a0').replaceAll('\n', ' \n')), parseIntent(text));
  });

  it('follows checks and resolutions', () => {
    const frameAfter = (...titles) => openFrameIn(titles.map((title, turn) => ({ turn, text: `## Intent ${title}` })));
    assert.equal(frameAfter('Frame #1', 'Check #1').check, '## Intent Check #1');
    assert.equal(frameAfter('Frame #1', 'Resolution #1'), null);
    assert.equal(frameAfter('Frame #1', 'Frame #2', 'Resolution #1').turn, 1);
  });
});

describe('instruction files', () => {
  it('finds imports outside code', () => {
    assert.deepEqual(importsIn('See @docs/a.md, me@x.org and `@b.md`.\n```\n@c.md\n```\n@~/d.md'), [
      'docs/a.md',
      '~/d.md',
    ]);
  });

  it('picks the binding lines', () => {
    assert.deepEqual(keyConstraintsOf('# Shop\nA shop.\n- **Never** log card numbers.\n```\nnever this\n```'), [
      'Never log card numbers.',
    ]);
  });
});

describe('the anchor check', () => {
  const texts = asLines('Add the cart totals.\nIt is **unsafe** to delete\n  old orders.\nAdd a file.');

  it('traces an action by its telling words only', () => {
    assert.deepEqual(
      checkAction(texts, 'add a total to cart.ts').lines.map(({ line }) => line),
      [1],
    );
    assert.equal(checkAction(texts, 'add a new dark theme file').tracesBack, false);
  });

  it('finds a quotation across lines, but not inside a word', () => {
    assert.deepEqual(
      checkQuote(texts, '"unsafe to delete old orders"').lines.map(({ line }) => line),
      [2, 3],
    );
    assert.equal(checkQuote(texts, 'safe to delete old orders').holds, false);
    assert.equal(checkQuote(texts, '""').holds, false);
  });
});

describe("a cold review's answer", () => {
  for (const [answer, verdict] of [
    ['Healthy', 'Healthy'],
    ['I read it.\r\n**Verdict:** weak signals detected.\r\n- Fix', 'Weak signals detected'],
    ['## `Strong drift detected` — it left the plan', 'Strong drift detected'],
    ['', null],
    ["I can't help with that.", null],
    ['Not Healthy', null],
    ['Healthy sessions stay on plan', null],
    ['Healthy: no', null],
    ['> Healthy', null],
    ['- Healthy: fine\n- Strong drift detected: bad', null],
  ]) {
    it(`${JSON.stringify(answer)} gives ${verdict}`, () => assert.equal(parseReview(answer).verdict, verdict));
  }
});

describe('the readers of documents', () => {
  const signal = { kind: 'hedging', label: 'hedging', turn: 1, evidence: '', strength: 'weak' };
  function readAll(text) {
    const { items } = parsePlan(text);
    for (const read of [parseIntent, importsIn, keyConstraintsOf, parseReview]) read(text);
    checkQuote(asLines(text), 'a a b');
    assert.match(learningEntry(text, [signal], 0).id, /^LRN-19700101-001$/);
    return items;
  }

  it('give items that lie on lines of the text', () => {
    const piece = fc.oneof(
      fc.constantFrom('\n', '- [ ] a', '---', '## Steps', '```', '1. b', '  ', 'Outcome:', '@a'),
      fc.string(),
    );
    const holds = (pieces) =>
      readAll(pieces.join('')).every(({ line }) => line >= 1 && line <= pieces.join('').split('\n').length);
    fc.assert(fc.property(fc.array(piece, { maxLength: 30 }), holds), { seed: 1, numRuns: 200 });
  });

  it('survive the largest documents of repeats', () => {
    for (const unit of [' ', '*', '#', '@a ', '`', 'a ', '- [', 'Pattern-Key: '])
      assert.ok(readAll(`${unit.repeat(5e5 / unit.length)}!`).length <= 1);
  });
});
