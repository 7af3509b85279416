import assert from 'node:assert/strict';
import { goalOf } from '../../../src/handoff/model';
import { renderNotes, renderPacket } from '../../../src/handoff/render';
import { canaryContract } from '../../../src/record/canary';
import { firstPrompt } from '../../../src/transfer/handshake';
import { draft, edit, FACTS, partOf, prompt, remark, reply, run, turn } from './drafting';

describe("a draft's request", () => {
  it("holds all of the user's words in order, each short answer with its question", () => {
    const text = partOf(
      'request',
      turn('hi'),
      turn('Add a cart to the shop', 'Added. Shall I keep it in a cookie?'),
      prompt('yes'),
      { kind: 'user-words', via: 'answer', text: 'Postgres', question: 'Which store?' },
      { kind: 'user-words', via: 'rejection', text: 'not on main', question: 'git push' },
      { kind: 'compaction' },
      { kind: 'user-words', via: 'mid-turn', text: 'also cap it at 50 items' },
      reply('Done.'),
      turn('continue'),
    );
    assert.deepEqual(
      text
        .split('\n')
        .filter((line) => line.startsWith('>'))
        .map((line) => line.slice(2)),
      [
        'hi',
        'Add a cart to the shop',
        'Shall I keep it in a cookie?',
        'yes',
        'Which store?',
        'Postgres',
        'git push',
        'not on main',
        'also cap it at 50 items',
        'continue',
      ],
    );
    assert.match(text, /\(first request\):\n> Add a cart/);
    assert.match(text, /\(latest request\):\n> also cap it/);
  });

  it('keeps the options of a numbered answer, and gives a new question none', () => {
    const offer = 'Two ways:\n1. Patch it\n2. Rewrite it\nWhich one?';
    assert.match(
      partOf('request', turn('Fix the parser', offer), turn('2')),
      /> 1\. Patch it\n> 2\. Rewrite it\n> Which one\?/,
    );
    assert.doesNotMatch(partOf('request', turn('Fix the parser', offer), turn('is it slow?')), /Agent asked/);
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

  it('carries a pasted packet forward through two sessions, without its handshake', () => {
    const handshake = '\n## Handshake\nSay HANDOFF VERIFIED, then carry on from `Next action`.';
    const first = renderPacket(
      draft([turn('Add a cart. Never touch the migrations.', 'I chose cookies because there is no login.')]),
    );
    const second = renderPacket(draft([turn(`${first}${handshake}\nAnd hurry`), turn('Now add coupons')]));
    const third = draft([turn(second + handshake), turn('Add taxes')]);
    const packet = renderPacket(third);
    assert.match(partOf('request', turn(`${first}\nSkip the tests`)), /turn 1.*\n> Skip the tests$/);
    assert.equal(goalOf(third.parts), 'Add a cart. Never touch the migrations.');
    for (const words of ['And hurry', 'Now add coupons', 'Add taxes', 'because there is no login'])
      assert.ok(packet.includes(words), words);
    assert.match(packet, /- User, earlier session \(first request\):\n> Add a cart/);
    assert.equal(packet.match(/Handoff id:|Destination sentinel|HANDOFF VERIFIED/g).length, 2);
  });

  it("passes on a packet's rules once, unless lifted, with its files, commit, plan and next action", () => {
    const first = renderPacket(
      draft([
        prompt('Add a cart. Never touch the migrations. Always use pnpm.'),
        { kind: 'plan', text: '# Cart\nUse cookies' },
        edit('cart.ts'),
        run('git commit -m Cart', '[main 1a2b3c4] Cart'),
        reply('Added. Should guests have one?'),
      ]),
    );
    const idle = draft([turn(first, 'HANDOFF VERIFIED')]);
    assert.match(idle.parts.next[0].text, /Should guests/);
    const second = renderPacket(draft([turn(first), turn('You can touch the migrations now.')]));
    assert.deepEqual(second.match(/(?<=Rule in force.*\n> ).*/g), ['Always use pnpm.']);
    assert.equal(second.match(/Source session:|\(first request\)/g).length, 2);
    for (const packet of [second, renderPacket(draft([turn(second), turn('Add taxes')]))]) {
      for (const kept of [/Files edited.*cart\.ts/, /UNVERIFIED.*1a2b3c4/, /Use cookies/]) assert.match(packet, kept);
    }
  });

  it('keeps all that the user typed after a packet, and a failure that it reports', () => {
    const packet = renderPacket(draft([prompt('Add a cart'), run('npm test', '1 failing', 1), reply('Added.')]));
    const own = 'Also:\n- skip the docs\n## Mine\nBe quick';
    const guarded = 'On HANDOFF REGRESSION, call me.';
    const first = firstPrompt(packet, FACTS.canary);
    const wordsAfter = (text) => draft([turn(text)]).parts.request.at(-1).text;
    assert.equal(wordsAfter(`${packet}\n${own}`), own);
    assert.equal(wordsAfter(`${first}\n${own}\n${guarded}`), `${own}\n${guarded}`);
    assert.equal(wordsAfter(first), 'Add a cart');
    assert.match(partOf('open', turn(first)), /Failed in an earlier session: `npm test`/);
  });

  it('takes neither a bare command nor "continue" in any language for the goal', () => {
    const events = [
      turn('/init'),
      turn('Add a cart'),
      turn('Add taxes'),
      turn('继续'),
      turn('Sí, continúa'),
      prompt('weiter'),
    ];
    assert.equal(goalOf(draft(events).parts), 'Add a cart');
    assert.match(partOf('request', events), /\(latest request\):\n> Add taxes/);
    assert.match(partOf('next', events), /\n> Add taxes$/);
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
});

describe("a draft's account", () => {
  it('sorts out dead ends from mid-turn and what is out of scope, and drops narration', () => {
    const { failures, scope, open } = draft([
      prompt('Speed up the cart'),
      remark('Let me read the file.'),
      remark('I tried an index, but it did not help.'),
      run('ls'),
      reply('I cached the totals because they rarely change.\n\nThe slow search is out of scope.'),
      turn('Thanks, now the tax'),
    ]).parts;
    assert.deepEqual(
      [failures, scope, open].map((entries) => entries.map(({ text }) => text)),
      [
        ['I tried an index, but it did not help.'],
        ['The slow search is out of scope.'],
        ['I cached the totals because they rarely change.'],
      ],
    );
  });

  it('points from a claim to its correction', () => {
    const text = partOf(
      'open',
      turn('Why is it slow?', 'The cache is stale.'),
      turn('There is no cache', 'I was wrong. It is the query.'),
    );
    assert.match(text, /UNVERIFIED — Agent, turn 1 \(partly revised in turn 2: “I was wrong. It is the query.”\)/);
  });

  it('names one next action', () => {
    const todos = { kind: 'todos', items: [{ id: '1', text: 'Add tests', status: 'pending' }] };
    assert.match(
      partOf('next', prompt('Add a cart'), remark('Let me look.'), run('ls')),
      /Finish the user's latest request/,
    );
    assert.match(
      partOf('next', turn('Add a cart', 'Added. Should guests have one?')),
      /open question.*\n> Should guests have one\?/,
    );
    assert.match(partOf('next', prompt('Add a cart'), run('npm test', '', 1), reply('Added.')), /Run `npm test` again/);
    assert.match(partOf('next', prompt('Add a cart'), todos, reply('Added.')), /open item.*\n> Add tests/);
    assert.match(
      partOf('next', turn('Add a cart', 'Added. The next step is the checkout.')),
      /> The next step is the checkout\./,
    );
    assert.match(partOf('next', turn('Add a cart', 'Added. Coupons are next.')), /> Coupons are next\./);
  });

  it('keeps a plan that a later one replaced', () => {
    const plan = (text) => ({ kind: 'plan', text });
    const text = partOf(
      'plan',
      prompt('Plan a cart'),
      plan('# Cart\nUse cookies'),
      prompt('Plan its tests'),
      plan('# Tests'),
    );
    assert.match(text, /# Tests[^]*Earlier plan, turn 1:\n```\n# Cart\nUse cookies/);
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
