// Builds, lints, type-checks and runs every suite. A failure does not stop the later steps, and is repeated last.
import { spawn } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';

const STEPS = [
  'build',
  'manifest -- --check',
  'lint',
  'typecheck',
  'test:unit',
  'test:editor',
  'test:agents',
  'test:package',
];
const LINES_REPEATED = 60;

function runStep(step) {
  console.log(`\n== npm run ${step}`);
  const started = Date.now();
  const child = spawn(`npm run -s ${step}`, { shell: true, stdio: ['ignore', 'pipe', 'pipe'] });
  let printed = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (chunk) => {
      printed += chunk;
      process.stdout.write(chunk);
    });
  }
  return new Promise((resolve) => {
    child.on('close', (code) => {
      const seconds = Math.round((Date.now() - started) / 1000);
      resolve({ step, ok: code === 0, seconds, printed: stripVTControlCharacters(printed) });
    });
  });
}

/** The sum of mocha's closing counts, such as `12 passing`. */
function tally({ printed }, word) {
  return [...printed.matchAll(new RegExp(`^\\s*(\\d+) ${word}\\b`, 'gm'))].reduce(
    (sum, match) => sum + Number(match[1]),
    0,
  );
}

function failureReport({ step, printed }) {
  const start = printed.search(/^\s*\d+ failing/m);
  const lines = printed.slice(Math.max(start, 0)).trimEnd().split('\n');
  return `\n== ${step} failed\n${(start === -1 ? lines.slice(-LINES_REPEATED) : lines.slice(0, LINES_REPEATED)).join('\n')}`;
}

const results = [];
for (const step of STEPS) {
  results.push(await runStep(step));
  if (!results[0].ok) break;
}

console.log();
for (const { step, ok, seconds } of results)
  console.log(`${ok ? 'ok    ' : 'FAILED'}  ${step.padEnd(20)} ${seconds} s`);
const failures = results.filter((result) => !result.ok);
for (const failure of failures) console.log(failureReport(failure));
const passed = results.reduce((sum, result) => sum + tally(result, 'passing'), 0);
const failed = failures.reduce((sum, failure) => sum + Math.max(1, tally(failure, 'failing')), 0);
const skipped = results.reduce((sum, result) => sum + tally(result, 'pending'), 0);
console.log(`\n${passed} passed, ${failed} failed${skipped ? `, ${skipped} skipped` : ''}`);
process.exitCode = failures.length > 0 ? 1 : 0;
