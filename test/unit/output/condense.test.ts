import assert from 'node:assert/strict';
import fc from 'fast-check';
import { condenser } from '../../../src/output/condense';
import { keyLines, noise, privateKey } from '../secrets/samples';
import { FAILURES, passingTests, times } from './samples';

function condense(output, exitCode = 1, filter = 'blocks', size = 65_536) {
  const reader = condenser(filter);
  const bytes = Buffer.from(output);
  for (let at = 0; at < bytes.length; at += size) reader.write(bytes.subarray(at, at + size));
  return reader.end('npm test', { exitCode }).report;
}

/** The lines that a report shows, and those that it says it cut. */
function linesAccountedFor(report) {
  const rows = report.split('\n').slice(4, -1);
  return rows.reduce((sum, row) => sum + Number(/^ {2}\[\.\.\. (\d+) lines of/.exec(row)?.[1] ?? 1), -1);
}

describe('condensing', () => {
  it('writes the format, with a mark for each cut', () => {
    const output = `${passingTests(30)}\n\u001b[31mError: no tax\u001b[0m\n    at total (src/cart.js:2:1)\n${passingTests(5)}\n35 passed, 1 failed\n`;
    assert.equal(
      condense(output),
      `COMMAND: npm test
STATUS:  exit 1 — failed
SUMMARY: 38 lines, reporting "35 passed, 1 failed".
ERRORS:
  [... 30 lines of output truncated ...]
  Error: no tax
      at total (src/cart.js:2:1)
TAIL:
  [... 5 lines of output truncated ...]
  35 passed, 1 failed
`,
    );
  });

  it("quotes Maven's count of the whole run, and none of a passing class", () => {
    const count = (tests) => `[INFO] Tests run: ${tests}, Failures: 0, Errors: 0, Skipped: 0`;
    const report = condense(`${count(1)}, Time elapsed: 0.1 s -- in shop.CartTest\n${count(12)}\n`, 0);
    assert.match(report, /reporting "Tests run: 12,/);
    assert.doesNotMatch(report, /CartTest/);
  });

  it('keeps the middle of a long line that is the only error', () => {
    const line = `[ERROR] Failed to execute goal ${'a:b '.repeat(90)}could not be resolved ${'c:d '.repeat(60)}`;
    assert.match(condense(`${passingTests(40)}\n${line}\n`), /could not be resolved/);
  });

  it('keeps a warning that a failing test logged, and a finding whose heading looks like a frame', () => {
    const logged =
      '_____ test_tax _____\nE   assert 1 == 2\n--- Captured log call ---\nWARNING  root:a.py:8 table is stale';
    const finding = ' at src/cart.tsx:60:2 lint/correctness/noUnused ━━━━━━━━━━\n\n  ! This import is unused.';
    assert.match(condense(`${logged}\n${passingTests(40)}\n`), /table is stale/);
    assert.match(condense(`${finding}\n${passingTests(40)}\nError: lint\n`), /noUnused[^]*import is unused/);
  });

  for (const [name, sample] of Object.entries(FAILURES)) {
    it(`keeps what matters of ${name}, also deep inside a long run`, () => {
      const lines = sample.split('\n');
      const marked = (mark) => lines.filter((line) => line[0] === mark).map((line) => line.slice(1).split('\r')[0]);
      for (const noise of [passingTests(40), passingTests(15_000)]) {
        const report = condense(`${noise}\n${lines.map((line) => line.slice(1)).join('\n')}\n${noise}\n`);
        assert.deepEqual(
          marked('!').filter((line) => !report.includes(line)),
          [],
        );
        assert.deepEqual(
          marked('~').filter((line) => report.includes(line)),
          [],
        );
      }
    });
  }

  it('keeps the text of a failure whose lines end in carriage returns alone', () => {
    assert.match(
      condense('5%|#  |\rError: no tax\r  on row 7\r9%|## |\rdone'),
      /ERRORS:\n {2}Error: no tax\n {4}on row 7\n {2}done\n/,
    );
  });

  it('shows a failure that exits 0, and does not call it a success', () => {
    const report = condense(`not ok 3 - adds tax\n${passingTests(40)}`, 0);
    assert.match(report, /^STATUS: {2}exit 0 — but the output reports a failure\n.*\nERRORS:\n {2}not ok 3/m);
    assert.match(condense(passingTests(40), null), /^STATUS: {2}exit unknown\nSUMMARY: 40 lines of output\.$/m);
  });

  it('raises no alarm for what passing tests log, or for headings and lists', () => {
    const logged = condense(`Error: refused on purpose\n${passingTests(40)}\n40 passed, 0 failed`, 0);
    assert.match(logged, /exit 0 — success\n.*1 error message logged.*\nERRORS: {2}none\nTAIL:\n {2}Error: refused/);
    const headings =
      '1) Open the page\n● web.service - Web\n____ coverage: linux ____\n---- Setup ----\nindexed, 0 errors';
    assert.match(condense(`${headings}\n${passingTests(40)}`, 0), /exit 0 — success/);
  });

  it('does not excuse an error above passing totals when nothing else explains the exit code', () => {
    assert.match(condense(`Error: port is taken\n${passingTests(40)}\n40 passed`), /ERRORS:\n {2}Error: port is taken/);
  });

  it('shows warnings when they are all that could have failed the run', () => {
    assert.match(condense(`a.c:1:2: warning: spare\n${passingTests(40)}`), /ERRORS:\n {2}a\.c:1:2: warning/);
  });

  it('stays small under a flood of errors, keeps the first and the last, and says so', () => {
    const report = condense(times(30_000, (index) => `src/f${index}.c:1:2: error: no ${noise(5 + (index % 90))}`));
    assert.ok(report.length < 30_000);
    assert.match(report, /more error lines only in the full log[^]*src\/f0\.c[^]*src\/f29999\.c/);
    assert.equal(linesAccountedFor(report), 30_000);
  });

  it('redacts what it shows, but not the addresses that tests compare', () => {
    const token = `ghp_${noise(36)}`;
    const report = condense(
      `Error: ${'x'.repeat(280)} ${token} ${'y'.repeat(300)}\nExpected: a@example.com, not b@shop.org\n${privateKey(30)}`,
    );
    assert.ok(!report.includes('ghp_') && !keyLines(30).some((line) => report.includes(line)));
    assert.match(report, /Expected: a@example\.com, not b@shop\.org/);
  });

  it('follows the plain rule in the keywords mode', () => {
    const output = [
      'a WARNing',
      'a WARNing',
      'errors 10%|#    |',
      'a quiet line of some length',
      'Fatal end',
      times(19, (n) => `step ${n}`),
    ];
    const [, shown] = condense(output.join('\n'), 0, 'keywords').split('ERRORS:\n');
    const cut = (count) => `  [... ${count} lines of output truncated ...]`;
    assert.equal(
      shown,
      `  a WARNing\n${cut(3)}\n  Fatal end\nTAIL:\n${cut(9)}\n${times(10, (n) => `  step ${n + 9}`)}\n`,
    );
    const filler = times(60_000, (n) => `step ${n}`);
    assert.match(
      condense(`${filler}\nan exception\n${filler}`, 0, 'keywords'),
      /60000 lines of .*\n {2}an exception\n/,
    );
  });

  it('gives the same for CRLF, a byte order mark, UTF-16 and any size of chunk', () => {
    const output = `Error: größer\n${passingTests(30)}\n1 failed\n`;
    const forms = [output.replaceAll('\n', '\r\n'), `\uFEFF${output}`, Buffer.from(`\uFEFF${output}`, 'utf16le')];
    for (const form of forms) assert.equal(condense(form, 1, 'blocks', 7), condense(output));
  });

  it('accounts for every line of any output, and prints no control character', () => {
    const known = Object.values(FAILURES).flatMap((sample) => sample.split('\n').map((line) => line.slice(1)));
    const line = fc.oneof(fc.constantFrom(...known), fc.string({ unit: 'binary-ascii' }));
    const lines = fc.array(
      line.map((text) => text.replace(/[\r\n]/g, '')),
      { minLength: 1, maxLength: 60, size: 'max' },
    );
    const property = fc.property(
      lines,
      fc.constantFrom(0, 1),
      fc.constantFrom('blocks', 'keywords'),
      (all, code, filter) => {
        const report = condense(`${all.join('\n')}\n`, code, filter);
        assert.equal(linesAccountedFor(report), all.length);
        assert.doesNotMatch(report, /[^\P{Cc}\n\t]/u);
      },
    );
    fc.assert(property, { seed: 7, numRuns: 200 });
  });

  it('reads megabytes of repeats, with or without line ends', () => {
    for (const repeat of [
      'a',
      ' ',
      '1',
      '.',
      '_',
      '\r',
      '\u001b[',
      '\u001b]',
      'a.b:',
      'Error: x\r',
      'at ',
      '\0',
      '|\n',
      'E  x\n',
      'Error: x\n',
    ]) {
      const report = condense(`${repeat.repeat(1_000_000 / repeat.length)}\nfatal: the end\n`);
      assert.ok(report.includes('fatal: the end') && report.length < 30_000, repeat);
    }
  });
});
