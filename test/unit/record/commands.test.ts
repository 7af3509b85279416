import assert from 'node:assert/strict';
import fc from 'fast-check';
import { parseShell, quoteWord } from '../../../src/base/shell';
import { checksIn } from '../../../src/commands/classify';
import { stepsOf } from '../../../src/commands/steps';
import { judge } from '../../../src/commands/verdict';
import { latestRuns } from '../../../src/record/runs';
import { run, sessionFrom } from '../../support/events';

const ran = (command, output = '12 passing', exitCode = 0) => ({
  turn: 1,
  at: null,
  action: { type: 'command', command },
  outcome: exitCode ? 'failed' : 'ok',
  exitCode,
  output,
});

const runsOf = (...commands) => latestRuns(sessionFrom(commands.map((command) => run(command))).operations, '/shop');

describe('a command line', () => {
  for (const [line, steps] of [
    ['git commit -m "fix; make test" && ls', ['git commit -m fix; make test', 'ls']],
    ['cat > a <<EOF\nmake\nEOF\nls # make', ['cat', 'ls']],
    ['npm \\\n  test 2>&1 | tail', ['npm test', 'tail']],
    ["echo \"$(cat <<'X'\nit's (open\nX\n)\"; ls", ["echo $(cat <<'X'\nit's (open\nX\n)", 'ls']],
    ['if true; then time (make); fi', ['true', 'make']],
    ['.\\gradlew.bat test', ['gradlew test']],
    ['CI=1 timeout -k 5 60 npx -y vitest run', ['vitest run']],
    ['conda run -n ml python -m unittest a', ['unittest a']],
    ['docker compose -f dev.yml exec -T -e A=1 api sh -c "cd x && pytest"', ['cd x', 'pytest']],
    ['kubectl exec api -c main -- uv run pytest', ['pytest']],
    ['ssh -p 22 box "make test"', ['make test']],
    ["bash <<'EOF'\nnpm test\nEOF", ['npm test']],
    ['command -v pytest', ['command -v pytest']],
  ]) {
    it(`reads ${JSON.stringify(line)}`, () =>
      assert.deepEqual(
        stepsOf(line).map(({ text }) => text),
        steps,
      ));
  }

  it('reads back any word that it quoted, and throws on nothing', () => {
    const property = fc.property(fc.string({ unit: 'binary-ascii' }), (word) => {
      assert.deepEqual(
        parseShell(`x ${quoteWord(word)}`)[0].words.map(({ text }) => text),
        ['x', word],
      );
      assert.ok(Array.isArray(stepsOf(word)));
    });
    fc.assert(property, { seed: 3, numRuns: 500 });
  });

  it('survives megabytes of repeats', () => {
    for (const unit of ['env ', 'a/', '"', 'A=b -x ', '(', '$(', 'a|', '<<a\n', 'sh -c ', 'node -a b ', '\\', ' '])
      assert.deepEqual(checksIn(unit.repeat(300_000)), [], unit);
  });
});

describe('a check that may be run again', () => {
  const rerunsOf = (command) => runsOf(command).flatMap(({ checks }) => checks.flatMap(({ rerun }) => rerun ?? []));

  for (const [command, ...reruns] of [
    ['npm test && git push --force origin main', 'npm test'],
    ['node --test 2>&1 | tail -10', 'node --test'],
    ['cd api\nnpm run build\nnpm test > out.log || true', 'cd api && npm run build', 'cd api && npm test'],
    ['(cd "my api" && pytest -k "a or b"); make lint', `cd 'my api' && pytest -k "a or b"`, 'make lint'],
    ['cd /shop && source .venv/bin/activate && pytest', 'source .venv/bin/activate && pytest'],
    ["bash -lc 'cd web && pnpm --filter ui test:unit | tail'", 'cd web && pnpm --filter ui test:unit'],
    ['docker compose exec api sh -c "pytest | tail; ./deploy"', 'docker compose exec api sh -c pytest'],
    ['./gradlew :app:testDebugUnitTest --tests Cart', './gradlew :app:testDebugUnitTest --tests Cart'],
    ['php artisan test', 'php artisan test'],
    ['pytest tests/test_deploy.py -k update', 'pytest tests/test_deploy.py -k update'],
    ['cargo test --release', 'cargo test --release'],
  ]) {
    it(`is cut out of ${JSON.stringify(command)}`, () => assert.deepEqual(rerunsOf(command), reruns));
  }

  for (const command of [
    'make',
    'make destroy ENV=test',
    'make test deploy',
    'make test ENV=prod',
    'just test-db-reset',
    'npm run build:deploy',
    'npm run test:wipe',
    'npm run lint -- --fix',
    'npm ci',
    'npx jest -u',
    'UPDATE_SNAPSHOTS=1 npm test',
    'mvn clean install',
    './gradlew publishToSonatype',
    'php artisan migrate:fresh --env test',
    'rails db:test:prepare',
    'go build -o /usr/local/bin/shop',
    'docker build --push .',
    'docker run --rm shop pytest',
    'ssh live make test',
    'sudo npm test',
    './scripts/test.sh',
    'source ./deploy.sh && pytest',
    'for d in a b; do cd $d; npm test; done',
    'pytest $(cat list)',
    'API_TOKEN=Hx7pQm29vLzHx7pQm29vLz npm test',
    'git commit -m "make test"',
  ]) {
    it(`is not found in ${command}`, () => assert.deepEqual(rerunsOf(command), []));
  }
});

describe('the verdict on a run', () => {
  for (const [verdict, command, output, exitCode] of [
    ['passed', 'pytest', '3 passed, 2 skipped in 0.1s', 0],
    ['passed', 'go test ./...', '?   \tshop/cmd\t[no test files]\nok  \tshop/cart\t0.1s', 0],
    [
      'passed',
      'cargo test',
      'test result: ok. 4 passed; 0 failed\nrunning 0 tests\ntest result: ok. 0 passed; 0 failed',
      0,
    ],
    ['passed', 'mvn test | tail', '[INFO] Tests run: 4, Failures: 0, Errors: 0, Skipped: 0\n[INFO] BUILD SUCCESS', 0],
    ['passed', 'npm test | tail', 'Error: refused on purpose\n4 passed, 0 failed', 0],
    ['passed', 'npm test && git push', '12 passing\n ! [rejected] main -> main', 1],
    ['passed', 'set -o pipefail; tsc | tail', '', 0],
    ['passed', 'set -e\ntsc\necho done', 'done', 0],
    ['failed', 'docker compose exec api pytest', '1 failed, 3 passed in 0.2s', 1],
    ['failed', 'conda run -n ml python -m unittest | tail', 'Ran 3 tests in 0.1s\n\nFAILED (failures=1)', 0],
    ['failed', 'mvn test | tail -20', '[INFO] Results:\nTests run: 4, Failures: 1, Errors: 0, Skipped: 0', 0],
    ['failed', 'rspec; echo done', '3 examples, 1 failure\ndone', 0],
    ['failed', 'dotnet test | tail', 'Failed!  - Failed:     1, Passed:     3, Skipped:     0, Total:     4', 0],
    ['failed', 'phpunit | tail', 'FAILURES!\nTests: 4, Assertions: 9, Failures: 1.', 0],
    ['failed', 'ctest | tail', '75% tests passed, 1 tests failed out of 4', 0],
    ['failed', './gradlew test | tail', '4 tests completed, 1 failed\nBUILD FAILED in 2s', 0],
    ['failed', 'mix test | tail', '4 tests, 1 failure', 0],
    ['failed', 'tsc; npm test', 'a.ts(1,2): error TS2304: no tax\n12 passing', 0],
    ['failed', 'pytest | tail', 'sh: pytest: command not found', 0],
    ['failed', 'npm test', 'Tests: 1 failed, 3 passed, 4 total', 0],
    ['nothing ran', 'go test -run Tax ./cart', 'ok  \tshop/cart\t0.002s [no tests to run]', 0],
    [
      'nothing ran',
      'go test -v -run Tax',
      'testing: warning: no tests to run\nPASS\nok  \tshop\t0.002s [no tests to run]',
      0,
    ],
    ['nothing ran', 'pytest -q', '12 skipped in 0.1s', 0],
    ['nothing ran', 'pytest -k tax', '12 deselected in 0.1s', 5],
    [
      'nothing ran',
      'cargo test tax',
      'running 0 tests\ntest result: ok. 0 passed; 0 failed; 0 ignored; 9 filtered out',
      0,
    ],
    ['nothing ran', 'jest -t tax', 'Test Suites: 1 passed, 1 total\nTests:       3 skipped, 3 total', 0],
    ['nothing ran', 'python -m unittest', 'Ran 3 tests in 0.0s\n\nOK (skipped=3)', 0],
    ['nothing ran', 'python -m unittest', 'Ran 0 tests in 0.0s\n\nOK', 0],
    ['nothing ran', 'node --test', '# tests 0\n# pass 0\n# fail 0', 0],
    ['nothing ran', 'rspec', '0 examples, 0 failures', 0],
    ['nothing ran', 'mvn test', '[INFO] Tests run: 2, Failures: 0, Errors: 0, Skipped: 2\n[INFO] BUILD SUCCESS', 0],
    ['nothing ran', 'mvn verify -DskipTests', '[INFO] BUILD SUCCESS', 0],
    ['nothing ran', './gradlew test', '> Task :test NO-SOURCE\nBUILD SUCCESSFUL in 1s', 0],
    ['nothing ran', 'npm test', 'no tests yet', 0],
    ['unknown', 'npm test | grep FAIL', '', 1],
    ['unknown', 'npm test | grep passing', '10 passing', 0],
    ['unknown', '(tsc && echo fine) | tail', '', 0],
    ['unknown', 'true || tsc', '', 0],
    ['unknown', 'tsc &', '', 0],
  ]) {
    it(`is "${verdict}" for ${JSON.stringify(command)} with ${JSON.stringify(output.slice(-30))}`, () =>
      assert.equal(judge(command, ran(command, output, exitCode)).verdict, verdict));
  }

  it('takes a pass for proof only where it shows what passed', () => {
    const isProof = (command, output) => judge(command, ran(command, output)).isProof;
    assert.deepEqual([isProof('npm test', '> jest'), isProof('./check.sh', 'done')], [false, false]);
    assert.deepEqual([isProof('tsc', ''), isProof('./check.sh', '3 passed')], [true, true]);
  });
});

describe('a check that another command follows', () => {
  const isStale = (command) => runsOf('pytest', command).at(-1).staleBy !== undefined;

  it('is stale unless that command is known to leave the code alone', () => {
    const changing = [
      'gh pr checkout 12',
      'git stash',
      'git switch tax',
      'npm install react',
      'black .',
      'tar xf a.tar',
    ];
    const more = [
      'python tools/gen.py',
      'curl -o src/a.js example.com',
      'cd src && rm -r cart',
      'ruff check --fix',
      'jest -u',
    ];
    assert.deepEqual(
      [...changing, ...more, 'ls | xargs sed -i s/a/b/', 'npm version patch'].filter((command) => !isStale(command)),
      [],
    );
  });

  it('stands after commands that only look, commit or write notes', () => {
    const looking = [
      'git log -1 | cat',
      'git add . && git commit -m "rm a.js" && git push',
      'git checkout -b tax',
      'gh pr create',
    ];
    const more = [
      'curl -s localhost',
      'tracker list',
      'python -c "print(1)"',
      'echo a >> NOTES.md',
      'ruff check > /tmp/a.json',
    ];
    assert.deepEqual([...looking, ...more].filter(isStale), []);
  });
});
