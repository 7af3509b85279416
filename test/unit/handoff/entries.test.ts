import assert from 'node:assert/strict';
import fc from 'fast-check';
import { renderPacket } from '../../../src/handoff/render';
import { startFold } from '../../../src/record/fold';
import { titleOf } from '../../../src/record/task';
import { field, parseEntries, pasted, quoted, renderEntries } from '../../../src/rules/handoff-entries';
import { LABELS, SLOTS, TOPICS } from '../../../src/rules/handoff-labels';
import { intentFrameIn } from '../../../src/rules/sentences';
import { draft, edit, prompt, reply, run, turn } from './drafting';

const parse = (text) => parseEntries(text.split('\n'));
const joined = (...pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((some) => some.join(''));
const optional = (arbitrary) => fc.option(arbitrary, { nil: undefined });

describe('handoff entries', () => {
  it('are read with their kind, speaker, turn and status', () => {
    const text = [
      '- User, turn 2, answering (latest request):\n> yes',
      '- UNVERIFIED — Agent, turn 1 (partly revised in turn 2: “I was wrong.”):\n> The cache is stale.',
      '- VERIFIED — check passed in turn 2; evidence: `npm test` → exit 0',
      '- Rule in force, earlier session:\n> Never push.',
      '- User login works: ask Kim',
    ].join('\n');
    assert.deepEqual(
      parse(text).map(({ kind, speaker, turn, status, text }) => [kind, speaker, turn, status, text]),
      [
        ['user', 'user', 2, undefined, 'yes'],
        ['reply', 'agent', 1, 'unverified', 'The cache is stale.'],
        ['verified-check', undefined, 2, 'verified', '`npm test` → exit 0'],
        ['rule', undefined, 'earlier', undefined, 'Never push.'],
        ['text', undefined, undefined, undefined, 'User login works: ask Kim'],
      ],
    );
  });

  it('are read however a person spells the label', () => {
    const spellings = ['* **Task:** Add a cart', '+task:Add a cart', '**Task**: Add a cart', '1. TASK:  Add a cart'];
    for (const line of spellings) {
      assert.deepEqual(parse(line), [{ kind: 'task', form: 'line', text: 'Add a cart', written: line }]);
    }
    const [rule] = parse('- Rule in force since Monday:\n\n> Never push.');
    assert.deepEqual([rule.kind, rule.text], ['rule', 'Never push.']);
    assert.equal(parse('- **Unverified** - the tax')[0].status, 'unverified');
  });

  it('of every kind come back as they were written', () => {
    const turns = fc.integer({ min: 0, max: 9_999_999 });
    const keysOf = (slot) => optional(fc.constantFrom(...Object.keys(SLOTS[slot].wordings)));
    const bySlot = {
      turn: { turn: optional(fc.oneof(turns, fc.constant('earlier'))) },
      inTurn: { turn: optional(fc.oneof(turns, fc.constant('earlier'))) },
      number: { turn: turns },
      via: { via: keysOf('via') },
      request: { request: keysOf('request') },
      rewritten: { rewritten: keysOf('rewritten') },
      revisedIn: {
        revisedIn: fc.oneof(turns, fc.constant('later')),
        correction: joined('No', ': ', ')', '*', '#', '$&', ', turn 3'),
      },
      topic: { topic: fc.constantFrom(...Object.keys(TOPICS)) },
      gist: { gist: fc.constantFrom('', 'it failed: turn 3, so no', '$&') },
      quotes: { quotes: fc.constantFrom('user', 'agent') },
      detail: { detail: fc.constantFrom('`a.md`', '“turn 3”', 'pushed') },
    };
    const line = joined('x', ' ', ': ', '**', '`', '“', 'User, turn 3', 'VERIFIED — ', '$&', '{turn}', '😀').map(
      (text) => `a${text}`,
    );
    const block = joined('x', '\n', '> ', '```', '- Task: y', '## Goal', ':', ' ');
    const entries = Object.entries(LABELS).map(([kind, [label]]) => {
      const slots = [...label.matchAll(/\{(\w+)\}/g)].map(([, name]) => bySlot[name]);
      const status = optional(fc.constantFrom('verified', 'unverified'));
      const fields = fc.record(Object.assign({ status, origin: keysOf('origin') }, ...slots));
      const forms = label.includes('{text}')
        ? [[field, line]]
        : [
            [field, line],
            [quoted, block],
            [pasted, block],
          ];
      return fc.oneof(...forms.map(([make, text]) => fc.tuple(text, fields).map((given) => make(kind, ...given))));
    });
    fc.assert(
      fc.property(fc.tuple(...entries), (all) => assert.deepEqual(parse(renderEntries(all)), all)),
      { seed: 1, numRuns: 150 },
    );
  });

  it('keep any line that a person writes', () => {
    const labels = Object.values(LABELS).flatMap((wordings) => wordings.flatMap((label) => label.split(/\{\w+\}/)));
    const words = joined(
      ...labels,
      ...Array(8).fill([':', ' ', '**', 'x', ', turn 07', 'verified ', 'UNVERIFIED - ']).flat(),
    );
    const entry = fc.tuple(
      fc.constantFrom('- ', '* ', '+x', '3. ', 'So '),
      words,
      fc.constantFrom('', '\nmore', '\n> said', '\n```\nlog\n```', '\n> said\n```\nlog\n```'),
    );
    fc.assert(
      fc.property(entry, (pieces) => assert.equal(renderEntries(parse(pieces.join(''))), pieces.join(''))),
      { seed: 2, numRuns: 3000 },
    );
  });
});

describe("a person's own line in a packet", () => {
  it('is inherited as it was spelled, without its turn number', () => {
    const packet = renderPacket(draft([turn('Add a cart')])).replace(
      /(?<=## Applicable constraints\n).*/,
      '* failed once: see turn 3',
    );
    assert.equal(renderEntries(draft([turn(packet)]).parts.constraints), '* failed once: see earlier session');
  });
});

describe('rewording the labels', () => {
  const FRAME = '## Intent Frame #1\n**Outcome:** A cart.';
  const released = { ...LABELS };
  afterEach(() => Object.assign(LABELS, released));

  const firstPacket = () =>
    renderPacket(
      draft(
        [
          prompt('Add a cart. Never push to main.'),
          edit('cart.ts'),
          run('npm test', '1 failing', 1),
          reply('I tried a cookie, which did not work.'),
          turn('Add the tax'),
        ],
        { intent: { text: FRAME, name: 'turn 1' }, openItems: [{ text: 'Coupons', status: 'pending' }] },
      ),
    );

  /** What a session takes over from a packet, without the wording. */
  function inheritedFrom(packet) {
    const fold = startFold();
    fold.apply(prompt(packet));
    const { parts } = draft([turn(packet), turn('Go on with the coupons')]);
    const entries = Object.values(parts)
      .flat()
      .map(({ written, ...entry }) => entry);
    return { title: titleOf(fold.save().session), frame: intentFrameIn(packet), entries };
  }

  /** Gives each label other words, in front of those of its released wordings that `keep` leaves. */
  function reword(keep) {
    Object.entries(released).forEach(([kind, wordings], index) => {
      LABELS[kind] = [wordings[0].replace(/^[^{:]+/, `Label_${index}_`), ...keep(wordings)];
    });
  }

  it('changes nothing that a session inherits', () => {
    const before = inheritedFrom(firstPacket());
    const textOf = (wanted) => before.entries.find(({ kind }) => kind === wanted)?.text;
    assert.deepEqual(
      [before.title, before.frame, ...['rule', 'todo', 'files-edited'].map(textOf)],
      ['Handoff: Add the tax', FRAME, 'Never push to main.', 'Coupons', '`cart.ts`'],
    );
    reword(() => []);
    const packet = firstPacket();
    assert.doesNotMatch(packet, /Rule in force|- Task:|- User|Agent|To do|Files edited|Intent frame|Failed/);
    assert.deepEqual(inheritedFrom(packet), before);
  });

  it('still reads a packet with the released words', () => {
    const packet = firstPacket();
    const before = inheritedFrom(packet);
    reword((wordings) => wordings);
    assert.deepEqual(inheritedFrom(packet), before);
  });
});
