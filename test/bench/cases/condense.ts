import { appendFileSync, closeSync, openSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { chanceFrom } from '../inputs/chance';
import { MB } from '../inputs/transcript';
import { race, REPORT_USAGE, surf, timeNode } from '../measure';
import { limitRow, mb } from '../table';

const SIZE = 200 * MB;
const LEAST_RATE = 50;
const SPLIT_LINES = `process.stdin.setEncoding('utf8').on('data', (text) => text.split('\\n'))`;

/** A test run in colour, with log lines, warnings, and one failure in 500 tests. */
function writeOutput(file) {
  const { below, odds, text, word, words } = chanceFrom(1);
  const place = () => `src/${word()}/${word()}.test.ts:${below(400)}:${below(60)}`;
  function test() {
    if (odds(0.002)) {
      const stack = Array.from({ length: 6 }, () => `    at ${word()} (${place()})\n`).join('');
      return `\x1b[31m  ✕ ${words(6)}\x1b[0m\n    AssertionError: expected ${below(99)} to equal ${below(99)}\n${stack}`;
    }
    if (odds(0.01)) return `warning: ${words(8)} (${place()})\n`;
    return odds(0.1) ? `${text('log', 150, 300)}\n` : `  \x1b[32m✓\x1b[0m ${words(7)} (${below(90)} ms)\n`;
  }
  const blocks = Array.from({ length: 20 }, () => Buffer.from(Array.from({ length: 10_000 }, test).join('')));
  do appendFileSync(file, blocks[below(blocks.length)]);
  while (statSync(file).size < SIZE);
}

export function condense(box) {
  const file = join(box.base, 'output.txt');
  writeOutput(file);
  function timeWithInput(args, expect) {
    const stdin = openSync(file, 'r');
    const result = timeNode(box, [...REPORT_USAGE, ...args], { stdin, expect });
    closeSync(stdin);
    return result;
  }
  const { filter, split } = race(3, {
    filter: () => timeWithInput(surf('filter', '--command', 'npm test', '--exit-code', '1'), /AssertionError/),
    split: () => timeWithInput(['-e', SPLIT_LINES]),
  });
  const rateOf = ({ ms }) => SIZE / MB / (ms / 1000);
  return [
    {
      work: '`surf filter`, 200 MB of test output',
      measured: `${mb(rateOf(filter))}/s`,
      baseline: `splitting lines: ${mb(rateOf(split))}/s`,
      target: `≥ ${mb(LEAST_RATE)}/s`,
      holds: rateOf(filter) >= LEAST_RATE,
    },
    limitRow('… its peak memory', mb, filter.peakMb, ['splitting lines', split.peakMb], 100),
  ];
}
