import assert from 'node:assert/strict';
import fc from 'fast-check';
import {
  canaryContract,
  declaresTrip,
  firstLineOf,
  parseCanaryLine,
  requestedName,
  standingContract,
  withoutCanaryLine,
} from '../../../src/record/canary';
import { end, prompt, read, reply, sessionFrom, turn } from '../../support/events';

const line = (counter, check = 'ok') => `**Julius · t${counter} · ctx ${check}**\n\nDone.`;
const good = (...counters) => counters.map((counter) => turn(line(counter)));
const miss = () => turn('Done.');

describe('the canary line', () => {
  const plain = { name: 'Julius', turn: 14, generation: null, selfCheck: 'ok' };
  const forms = {
    '**Julius · t14 · ctx ok**': plain,
    'Julius | t14 | ctx ok': plain,
    'Julius - t14 - ctx ok': plain,
    'Julius・t14・ctx ok': plain,
    '**Julius · t14 · ctx ok** The cart is done.': plain,
    '\n  **Julius** • T14 • CTX OK.\r\nMore': plain,
    'Anne-Zoë · t? · ctx aging': { name: 'Anne-Zoë', turn: null, generation: null, selfCheck: 'aging' },
    '**Julius · t1 (gen 2) · ctx thin**': { name: 'Julius', turn: 1, generation: 2, selfCheck: 'thin' },
    'Julius · t14': undefined,
    'Julius · t14 · ctx fine': undefined,
    'The line is `Julius · t14 · ctx ok` in each reply': undefined,
    'Hello\nJulius · t14 · ctx ok': undefined,
  };
  for (const [text, expected] of Object.entries(forms)) {
    it(`reads ${JSON.stringify(text)}`, () => assert.deepEqual(parseCanaryLine(firstLineOf(text)), expected));
  }

  it('is taken off a reply without the words that follow it', () => {
    assert.equal(withoutCanaryLine('**Julius · t14 · ctx ok** Done.\nMore'), ' Done.\nMore');
    assert.equal(withoutCanaryLine('**The ctx value** is set.'), '**The ctx value** is set.');
  });

  it('tells a declared trip from talk about one', () => {
    for (const text of [
      'CANARY TRIPPED',
      '**CANARY TRIPPED** I only have a summary.',
      'Julius, my canary has tripped.',
      '⚠️ CANARY TRIPPED',
      'CANARY TRIPPED - I am not sure when we agreed on it',
      'Julius · t? · ctx thin — CANARY TRIPPED',
      '🐤 Canary tripped: I know this only from a summary.',
      'I think my canary has tripped.',
      'The canary has tripped, and you should start afresh.',
    ]) {
      assert.ok(declaresTrip(text), text);
    }
    const talk = [
      'I will write "CANARY TRIPPED" as agreed.',
      'If the canary has tripped, I stop.',
      'The canary has not tripped.',
      'The canary tripped the alarm.',
      'The canary is tripped by two misses.',
      'The canary has tripped, so the deploy was rolled back.',
      'CANARY TRIPPED means that I lost the agreement.',
      'Has the canary tripped?',
      '> CANARY TRIPPED',
      '```\nCANARY TRIPPED\n```',
    ];
    for (const text of talk) assert.ok(!declaresTrip(text), text);
  });

  it('survives any text, and megabytes of repeats', () => {
    const parse = (text) => [parseCanaryLine(firstLineOf(text)), declaresTrip(text), requestedName(text)];
    fc.assert(
      fc.property(fc.string({ unit: 'binary' }), (text) => parse(`${text} ctx tripped`).length === 3),
      { seed: 1 },
    );
    for (const unit of ['a - ', '_', ' ', 'begin every reply with my name ']) {
      assert.equal(parseCanaryLine(firstLineOf(`ctx tripped ${unit.repeat(500_000)}`)), undefined);
      parse(unit.repeat(500_000));
    }
  });
});

describe('the canary', () => {
  const nameOnly = canaryContract({ name: 'Julius', form: 'name-only', generation: 1 });
  const cases = {
    'is absent until a well-formed line': ['absent', miss(), miss(), turn('Julius')],
    'starts at any line': ['alive', miss(), good(7, 8)],
    'warns of one miss': ['warning', good(1), miss()],
    'warns of a malformed line': ['warning', good(1), turn('Julius · t2')],
    'warns of t?': ['warning', good(1), good('?')],
    'does not trip on t? twice': ['warning', good(1, '?', '?')],
    'clears when the miss was counted': ['alive', good(1), miss(), good(3)],
    'clears when the miss was not counted': ['alive', good(1), miss(), good(2)],
    'trips on a skip past the miss': ['tripped', good(1), miss(), good(4)],
    'trips on two misses': ['tripped', good(1), miss(), miss()],
    'does not add up misses that are apart': ['warning', good(1), miss(), good(2), miss()],
    'trips on a reset': ['tripped', good(1, 2, 1)],
    'trips on a skip': ['tripped', good(1, 3)],
    'trips on a repeat': ['tripped', good(1, 2, 2)],
    'trips on a declaration': ['tripped', good(1), turn('CANARY TRIPPED')],
    'stays tripped when the line returns': ['tripped', good(1), miss(), miss(), good(4, 5, 1)],
    'is reinstalled by a later generation': ['alive', good(1, 3), good('1 (gen 2)', 2, '3 (gen 2)')],
    'is not reinstalled twice by one generation': ['tripped', good('1 (gen 2)', 3, '1 (gen 2)')],
    'ignores text in mid-turn': ['alive', good(1), prompt(), reply('Looking.'), read('a'), reply(line(2)), end()],
    'needs the line in the final reply': [
      'warning',
      good(1),
      prompt(),
      reply(line(2)),
      read('a'),
      reply('Done.'),
      end(),
    ],
    'lets the counter advance within a turn': [
      'alive',
      prompt(),
      reply(line(1)),
      read('a'),
      reply(line(2)),
      end(),
      good(3),
    ],
    'lets the counter stand within a turn': [
      'alive',
      prompt(),
      reply(line(1)),
      read('a'),
      reply(line(1)),
      end(),
      good(2),
    ],
    'takes a continued reply as one': ['alive', good(1), prompt(), reply(line(2)), reply('and the rest'), end()],
    'does not judge a turn that is still running': ['alive', good(1), prompt(), reply('Looking.')],
    'excuses interrupted and failed turns': [
      'alive',
      good(1),
      prompt(),
      reply('Loo'),
      end('interrupted'),
      prompt(),
      end('failed'),
      good(2),
    ],
    "excuses another participant's turns": [
      'alive',
      good(1),
      [1, 2].map(() => [{ ...prompt(), aside: true }, reply('ok'), end()]),
      good(2),
    ],
    'judges a turn that only the next prompt ends': ['warning', good(1), prompt(), reply('Done.'), prompt()],
    'counts a turn that ends twice as one miss': ['warning', good(1), miss(), reply('The task ended.'), end()],
    'follows the name alone once it was asked for': [
      'alive',
      turn('Julius\n\nAgreed.', nameOnly),
      turn('Julius, done.'),
    ],
    "follows a name that was asked for in the user's own words": [
      'warning',
      turn('Julius\n\nAgreed.', 'Start each response with "Julius".'),
      miss(),
    ],
    'trips when the name alone is gone': ['tripped', turn('Julius\n\nAgreed.', nameOnly), miss(), miss()],
    'forgets a rewound trip': ['alive', good(1), miss(), miss(), { kind: 'rewind', keepTurns: 1 }, good(2)],
  };
  for (const [name, [state, ...events]] of Object.entries(cases)) {
    it(name, () => assert.equal(sessionFrom(events).canary.state, state));
  }

  it('has a contract whose first line reads back, and a standing form that says what it loses', () => {
    const request = { name: 'Julius', form: 'full', generation: 3 };
    const example = canaryContract(request).split('\n\n')[1];
    assert.deepEqual(parseCanaryLine(firstLineOf(example)), {
      name: 'Julius',
      turn: 1,
      generation: 3,
      selfCheck: 'ok',
    });
    assert.match(canaryContract(request), /CANARY TRIPPED/);
    assert.match(standingContract(request), /no longer measures compaction/);
  });
});
