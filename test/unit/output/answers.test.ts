import assert from 'node:assert/strict';
import { condenseOutput } from '../../../src/output/deliver';
import { sandbox } from '../../support/sandbox';
import { passingTests, times } from './samples';

const NAMES = 'cart tax refund stock user order coupon invoice ship mail audit search'.split(' ');
const name = (index) => NAMES[index % NAMES.length];

describe('output that is the answer', () => {
  function shown(command, output, exitCode = 0) {
    const job = { command, root: sandbox().enter().root, filter: 'blocks', journal: null };
    return condenseOutput(job, output, { exitCode }) ?? output;
  }
  const amongTests = (answer) => `${passingTests(200)}\n${answer}\n200 passed in 0.1s\n`;

  for (const [what, command, answer, exitCode] of [
    ['coverage between bars', 'npm test', times(40, (n) => ` ${name(n)}${n}.ts |   ${n}.50 |  80% | 10-${n}`)],
    ['coverage beside a failure', 'pytest', times(90, (n) => `src/${name(n)}${n}.py      20      3    ${n}%`), 1],
    [
      "each package's coverage",
      'go test -cover ./...',
      times(30, (n) => `ok  \tshop/${name(n)}${n}\t0.1s\tcoverage: ${n}.0% of statements`),
    ],
    ['benchmarks', 'go test -bench .', times(40, (n) => `Benchmark${name(n)}${n}-8   \t 1000\t  ${n}2 ns/op`)],
    ['what a test printed', 'cargo test', times(40, (n) => `DEBUG ${name(n)}: subtotal=${n}`)],
    ["a test's console", 'npx jest', `  console.log\n${times(40, (n) => `    row ${n} of ${name(n)}`)}`],
    ["a Go test's log", 'go test -v', times(20, (n) => `    cart_test.go:12: total is ${n}`)],
    [
      'logs that were asked for',
      'pytest -s',
      times(90, (n) => `2026-01-02 03:04:05 INFO priced ${name(n)} at ${n}`),
      1,
    ],
  ]) {
    it(`keeps ${what}, and cuts the passing tests`, () => {
      const report = shown(command, amongTests(answer), exitCode);
      assert.deepEqual(
        answer.split('\n').filter((line) => !report.includes(line)),
        [],
      );
      assert.doesNotMatch(report, /reports error 100 /);
    });
  }

  for (const [command, output] of [
    ['python3 report.py', times(5000, (n) => `${n},customer${n},${n}.50,paid`)],
    ['make plan', times(90, (n) => `  # data.r${n} will be updated in-place`)],
    ['./audit', times(90, (n) => `✓ invoice ${n} is settled\nChecking invoice ${n}`)],
    ['go build && ./chart', times(90, (n) => `${name(n)} ${'█'.repeat(3 + (n % 9))} ${n}%`)],
  ]) {
    it(`passes what ${command} printed unchanged`, () => assert.equal(shown(command, output), output));
  }

  it('keeps the odd line among many of one shape, in any language and at any length', () => {
    for (const count of [3000, 60_000]) {
      const passing = times(count, (n) => `  Bestanden Shop.Tests.Case${n} [1 ms]`);
      const report = shown('dotnet test | cat', `${passing}\n  Misslungen Shop.Tests.Rounds [4 ms]\n${passing}\n`);
      assert.match(report, /Misslungen Shop/);
      assert.ok(report.length < 5000);
    }
  });

  it('does not call a status that a pipe hid a success', () => {
    const statusOf = (command, output = passingTests(90)) => /^STATUS: +(.*)/m.exec(shown(command, output))[1];
    assert.equal(statusOf('npm test'), 'exit 0 — success');
    for (const command of ['npm test | tail -99', 'npm test; echo done', 'npm test || true'])
      assert.equal(statusOf(command), 'exit 0 — of a pipe or a later command, which hides the real status');
    assert.equal(
      statusOf('pytest -v', `${times(90, (n) => `t.py::test_${n} SKIPPED`)}\n90 skipped in 0.1s`),
      'exit 0 — but no test ran',
    );
  });

  it('never puts a marker in place of shorter lines', () => {
    const report = shown('npm test', `Error: no tax\n✓ a\nError: no cart\n${passingTests(90)}`, 1);
    assert.match(report, /no tax\n {2}✓ a\n {2}Error: no cart/);
  });
});
