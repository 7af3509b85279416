import assert from 'node:assert/strict';
import { goalOf } from '../../../src/handoff/model';
import { renderNotes, renderPacket } from '../../../src/handoff/render';
import { canaryContract } from '../../../src/record/canary';
import { packetSection } from '../../../src/rules/sentences';
import { draft, edit, partOf, prompt, remark, reply, run, turn } from './drafting';

describe("a draft's dialogue", () => {
  it('has the last turns in order, each answer with its question', () => {
    const packet = renderPacket(
      draft([
        turn('Add a cart to the shop', 'Added. Shall I keep it in a cookie?'),
        prompt('yes'),
        { kind: 'user-words', via: 'answer', text: 'Postgres', question: 'Which store?' },
        { kind: 'user-words', via: 'rejection', text: 'not on main', question: 'git push' },
        { kind: 'compaction' },
        { kind: 'user-words', via: 'mid-turn', text: 'also cap it at 50 items' },
        reply('It is capped.'),
      ]),
    );
    assert.deepEqual(packetSection(packet, 'Goal').match(/(?<=^> ).*/gm), [
      'Add a cart to the shop',
      'Added. Shall I keep it in a cookie?',
      'yes',
      'Which store?',
      'Postgres',
      'git push',
      'not on main',
      'also cap it at 50 items',
      'It is capped.',
    ]);
    assert.match(packet, /\(the task\):\n> Add a cart/);
  });

  it('leaves out what was rewound, and the canary', () => {
    const contract = canaryContract({ name: 'Ada', form: 'full', generation: 1 });
    const events = [
      turn(contract),
      turn('Add a cart', '**Ada · t2 · ctx ok**\nAdded.'),
      prompt('Drop the tables'),
      run('npm test'),
      reply('Dropped.'),
    ];
    const handoff = draft([events, { kind: 'rewind', keepTurns: 2 }]);
    assert.equal(goalOf(handoff.parts), 'Add a cart');
    assert.doesNotMatch(renderPacket(handoff), /Drop|npm test|canary|ctx ok/i);
  });

  it('records the language, stated before observed, and never infers a locale', () => {
    const preferences = (...prompts) => partOf('communication', ...prompts.map((text) => turn(text)));
    assert.match(
      preferences('Fix the cart and the tests. Please reply in German.'),
      /Reply language: German \(stated\)\n- Locale or time zone: unspecified/,
    );
    assert.match(preferences('カートのバグを直してください'), /Japanese \(observed\)/);
    assert.match(preferences('Bitte repariere die Tests und das Formular'), /German \(observed\)/);
    assert.match(preferences('Make the bot able to answer in French'), /English \(observed\)/);
    assert.match(preferences('fix cart'), /Reply language: unspecified/);
    assert.match(
      preferences('My time zone is Europe/Oslo. Use the term basket.'),
      /zone:\n> My time zone is Europe\/Oslo\.\n- Terminology:\n> Use the term basket/,
    );
    assert.match(
      partOf('communication', { kind: 'model', model: 'opus', chosen: true }, turn('fix')),
      /chosen by the user: opus/,
    );
  });

  it('takes no pasted log for the language', () => {
    const log = 'The builder could not tell how to start this app.\nAdd a start script to the root of the project.';
    const asked = turn('mach bitte die Tests und das Formular fertig', 'Das ist erledigt, und die Tests laufen auch.');
    assert.match(partOf('communication', asked, turn(log)), /German \(observed\)/);
    assert.match(partOf('communication', turn('Parla con me in italiano.'), turn(log)), /Italian \(stated\)/);
  });
});

describe("a draft's account", () => {
  it('sorts out dead ends and what is out of scope', () => {
    const { failures, scope } = draft([
      prompt('Speed up the cart'),
      remark('I tried an index, but it did not help.'),
      run('ls'),
      reply('The button says "Changes reverted".\n\nThe slow search is out of scope.'),
      turn('Try a cache', 'That did not work.'),
    ]).parts;
    assert.deepEqual(
      [failures, scope].map((entries) => entries.map(({ text }) => text)),
      [
        ['I tried an index, but it did not help.', 'Try a cache', 'That did not work.'],
        ['The slow search is out of scope.'],
      ],
    );
  });

  it('renders short notes', () => {
    const notes = renderNotes(
      draft([
        prompt('Add a cart'),
        edit('cart.ts'),
        run('npm test'),
        reply('I chose cookies because there is no login. It is blue.'),
        turn('ok'),
      ]),
    );
    assert.match(
      notes,
      /## Goal[^]*Add a cart[^]*## Decisions and why\n.*\n> I chose cookies because there is no login\.\n\n## Files touched\n.*`cart\.ts`[^]*## Verified\n.*npm test[^]*## In progress[^]*## Next step/,
    );
  });
});
