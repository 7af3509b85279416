import assert from 'node:assert/strict';
import { sentinelCommands } from '../../../src/handoff/model';
import { renderNotes } from '../../../src/handoff/render';
import { draft, edit, partOf, prompt, reply, run, running, subagent } from './drafting';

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
    'a run in the background': [[run('npm test > out 2>&1 &', '')], /Result unknown/],
    'a run of no tests': [[run('jest --passWithNoTests', 'No tests found')], /Ran no test.*No tests found/],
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
    const harmless = [
      'sed -i s/a/b/ README.md',
      'rm /tmp/a.py',
      'git commit -am tax',
      'echo a > notes.txt',
      'rm -r dist',
    ];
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
      assert.match(partOf('open', work(run(`npm test; python3 -c ${text}`, `${text}\n1 failing`, 1))), /Failed/);
    }
  });

  it('marks "all tests pass" only when no run bears it out', () => {
    const claim = (...events) => partOf('open', prompt('Fix it'), events, reply('All tests pass.'));
    assert.match(claim(edit('a.ts'), run('npm run lint', '')), /no test run is recorded:\n> All tests pass\./);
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
