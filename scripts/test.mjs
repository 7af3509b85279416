// Builds, lints, type-checks and runs the unit and command-line tests. With --all, every other suite follows.
// A failure does not stop the later steps, and is repeated last.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';

const CHECKS = ['manifest -- --check', 'lint', 'typecheck'];
const SLOW_SUITES = ['test:stores', 'test:windows', 'test:editor', 'test:agents', 'test:package'];
const LINES_REPEATED = 60;

/** Runs an npm script. One that runs beside another is `quiet`, and is heard only if it fails. */
async function runStep(step, { quiet = false } = {}) {
  if (!quiet) console.log(`\n== npm run ${step}`);
  const started = Date.now();
  const child = spawn(`npm run -s ${step}`, { shell: true, stdio: ['ignore', 'pipe', 'pipe'] });
  let printed = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text) => {
      printed += text;
      if (!quiet) process.stdout.write(text);
    });
  }
  const [code] = await once(child, 'close');
  const seconds = Math.round((Date.now() - started) / 1000);
  return { step, ok: code === 0, seconds, printed: stripVTControlCharacters(printed) };
}

async function runInTurn(steps, options) {
  const results = [];
  for (const step of steps) results.push(await runStep(step, options));
  return results;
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

const results = [await runStep('build')];
if (results[0].ok) {
  results.push(...(await Promise.all([runInTurn(CHECKS, { quiet: true }), runStep('test:unit')])).flat());
  if (process.argv.includes('--all')) results.push(...(await runInTurn(SLOW_SUITES)));
}

console.log();
for (const { step, ok, seconds } of results) {
  console.log(`${ok ? 'ok    ' : 'FAILED'}  ${step.padEnd(20)} ${seconds} s`);
}
const flaky = results.flatMap(({ step, printed }) =>
  [...printed.matchAll(/^ *flaky: (.*)/gm)].map(([, title]) => `FLAKY   ${step.padEnd(20)} ${title}`),
);
for (const line of flaky) console.log(line);
const failures = results.filter((result) => !result.ok);
for (const failure of failures) console.log(failureReport(failure));
const passed = results.reduce((sum, result) => sum + tally(result, 'passing'), 0);
const failed = failures.reduce((sum, failure) => sum + Math.max(1, tally(failure, 'failing')), 0);
const skipped = results.reduce((sum, result) => sum + tally(result, 'pending'), 0);
const others = `${skipped ? `, ${skipped} skipped` : ''}${flaky.length ? `, ${flaky.length} flaky` : ''}`;
console.log(`\n${passed} passed, ${failed} failed${others}`);
process.exitCode = failures.length > 0 ? 1 : 0;
