import assert from 'node:assert/strict';
import { canaryContract } from '../../../src/canary/contract';
import { goalOf, sentinelCommands } from '../../../src/handoff/labels';
import { renderNotes } from '../../../src/handoff/notes';
import { renderPacket } from '../../../src/handoff/packet';
import { firstPrompt } from '../../../src/transfer/handshake';
import { draft, edit, FACTS, partOf, prompt, remark, reply, run, running, subagent, turn } from './drafting';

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
    assert.match(idle.parts.next[0].quote, /Should guests/);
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
    const wordsAfter = (text) => draft([turn(text)]).parts.request.at(-1).quote;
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

describe("a draft's evidence", () => {
  const work = (...events) => [prompt('Fix the cart'), events, reply('Fixed.')];

  it('verifies a check that ran after the last edit to code', () => {
    const events = work(edit('cart.ts'), run('npm test', '12 passing'), edit('README.md'));
    assert.match(
      partOf('completed', events),
      /- VERIFIED — check passed in turn 1; evidence: `npm test` → exit 0, `12 passing`/,
    );
  });

  const DOUBTFUL = {
    'an edit': [[run('npm test'), edit('cart.ts')], /Passed in turn 1: `npm test`.*stale.*`cart\.ts`/],
    'an edit by the shell': [[run('npm test'), run("sed -i 's/a/b/' cart.ts")], /stale.*`sed -i/],
    "a linter's fixes": [[run('npm test'), run('npx eslint --fix src', '', 1)], /stale.*`eslint/],
    'a removed file': [[run('npm test'), run('rm src/cart.ts')], /stale.*`rm/],
    'a script that writes': [[run('npm test'), run("python3 - <<EOF\nopen('a.py', 'w')\nEOF")], /stale.*`python3/],
    'an edit in a command that failed': [[run('npm test'), run('sed -i s/a/b/ a.ts && false', '', 1)], /stale/],
    'an edit in the same command': [[run('npm test && sed -i s/a/b/ a.ts')], /stale/],
    'a subagent that edits': [[run('npm test'), subagent('Refactor the cart')], /stale.*subagent/],
    'a failure that follows a here-document': [
      [run('npm test'), run("cat <<'EOF' > a.ts\nx\nEOF\nnpm test", '1 failing', 1)],
      /Failed in turn 1/,
    ],
    'a script that swallows a failure': [[run('./test.sh', '2 failed, 3 passed')], /Failed behind/],
    'a grep for the good news': [[run('npm test | grep passing', '10 passing')], /Result unknown/],
    'the head of the output': [[run('go test ./... | head -1', 'ok  cart 0.1s')], /Result unknown/],
    'a run in the background': [[run('npm test > out 2>&1 &')], /Result unknown/],
    'a run of no tests': [[run('jest --passWithNoTests', 'No tests found')], /Result unknown.*No tests found/],
    'commands that check nothing': [[run('make clean'), run('pytest --collect-only')], /^$/],
    'a later failure': [
      [run('npm test'), run('npm test 2>&1', '1 failing', 1)],
      /Failed in turn 1.*exit 1, `1 failing`/,
    ],
    'a failure behind a pipe': [[run('npm test | tail', '11 passing\n2 failing')], /Failed behind a pipe.*`2 failing`/],
    'a failure behind "|| true"': [[run('pytest || true', 'FAILED test_cart.py')], /Failed behind a pipe/],
    'a pipe that shows no result': [[run('npm test | head -1', '> shop test')], /Result unknown.*hides its exit code/],
  };
  for (const [name, [events, expected]] of Object.entries(DOUBTFUL)) {
    it(`verifies nothing after ${name}`, () => {
      assert.doesNotMatch(partOf('completed', work(events)), /VERIFIED/);
      assert.match(partOf('open', work(events)), expected);
    });
  }

  it('keeps a check verified through what changes no code', () => {
    const harmless = ['sed -i s/a/b/ README.md', 'rm /tmp/a.py', 'cargo fmt', 'echo a > notes.txt', 'rm -r dist'];
    const check = run('prettier --write . && pytest | grep passed', '3 passed in 0.1s');
    const events = work(check, subagent('Find the cart'), ...harmless.map((command) => run(command)));
    assert.match(partOf('completed', events), /- VERIFIED.*3 passed/);
  });

  it('does not let a pass in one folder hide a failure in another, in the notes either', () => {
    const failed = run('cd api && npm test', '1 failing', 1);
    assert.match(renderNotes(draft(work(failed, run('cd web && npm test')))), /## In progress\n.*Failed.*cd api/);
    assert.equal(partOf('open', work(failed, run('cd /shop/api && npm test'))), '');
  });

  it('reads megabytes of repeats in a command and its output', () => {
    for (const unit of ['<<', '<<a\n', 'open(', '1 a, ', '-a ', '> ', '\n', '& ']) {
      const text = unit.repeat(1_000_000 / unit.length);
      assert.match(partOf('open', work(run(`npm test; python3 -c ${text}`, text, 1))), /Failed/);
    }
  });

  it('marks "all tests pass" only when no run bears it out', () => {
    const claim = (...events) => partOf('open', prompt('Fix it'), events, reply('All tests pass.'));
    assert.match(claim(edit('a.ts'), run('npm run lint')), /no test run is recorded:\n> All tests pass\./);
    assert.match(claim(run('npm test'), edit('a.ts')), /Claimed in turn 1/);
    assert.doesNotMatch(claim(edit('a.ts'), run('npm test')), /Claimed/);
  });

  it('verifies a commit from its output, unless history was rewritten later', () => {
    const commit = work(run('git commit -m "Add cart"', '[main 1a2b3c4] Add cart'));
    assert.match(partOf('completed', commit), /VERIFIED — committed.*1a2b3c4/);
    assert.doesNotMatch(partOf('completed', commit, work(run('git reset HEAD~1'))), /VERIFIED/);
  });

  it('chooses a small sentinel that passed and changes nothing', () => {
    const sentinel = (...events) => sentinelCommands(draft(work(events)).parts);
    assert.deepEqual(sentinel(run('pytest tests/test_cart.py'), run('ruff check'), run('pytest')), [
      'pytest tests/test_cart.py',
    ]);
    assert.deepEqual(sentinel(run('cd web && npm run format && npm test && git push')), ['cd web && npm test']);
    assert.deepEqual(sentinel(run('eslint --fix .'), run('npm test', '', 1), run('make; rm -rf out', '3 passed')), []);
  });

  it('says what is still running', () => {
    assert.match(partOf('inProgress', prompt('Ship it'), running('npm publish')), /Still running.*`npm publish`/);
    assert.equal(partOf('inProgress', prompt('Hand off'), running('surf handoff write')), '');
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
      [failures, scope, open].map((entries) => entries.map(({ quote }) => quote)),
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
