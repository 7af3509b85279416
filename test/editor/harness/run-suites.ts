import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { sandbox } from '../../support/sandbox';
import { buildDriver, copyContextSurf } from './extensions';
import { editorPaths, launchEditor } from './launch';

// These only end a hang: they are far beyond a loaded machine's needs.
const START_DEADLINE = 180_000;
const SILENCE_DEADLINE = 420_000;

class NeverStarted extends Error {}

/**
 * Runs mocha suites in one window of a real editor, and returns `{ passed, failures, flaky }`.
 * `window` is `folder`, `untrusted`, `multi-root` or `linked`. With `vsix`, that package is tested instead of the build.
 */
export async function runSuites(editor, suites, options = {}) {
  const first = await runOnceStarted(editor, suites, options);
  if (first.failures.length === 0 || !process.env.CI) return first;
  // The editor has races of its own, so in CI what failed gets one more try, in a fresh window.
  for (const { title, cause } of first.failures) console.log(`\nTrying again after this failure: ${title}\n${cause}`);
  // A failed hook keeps tests from running, so then all of them run again.
  const titles = first.failures.map(({ title }) => title);
  const only = first.failures.every(({ isTest }) => isTest) ? titles : undefined;
  const second = await runOnceStarted(editor, suites, { ...options, only });
  if (only && second.passed + second.failures.length < only.length) return first;
  const flaky = titles.filter((title) => !second.failures.some((failure) => failure.title === title));
  return { passed: (only ? first.passed : 0) + second.passed, failures: second.failures, flaky };
}

async function runOnceStarted(editor, suites, options) {
  try {
    return await runOnce(editor, suites, options);
  } catch (error) {
    if (!(error instanceof NeverStarted)) throw error;
    // No test has run, so a second start hides no fault of the product.
    console.log(`${error.message}\nStarting it once more.`);
    return runOnce(editor, suites, options);
  }
}

async function runOnce(
  editor,
  suites,
  {
    window = 'folder',
    vsix = undefined,
    manifest = {},
    grep = undefined,
    only = undefined,
    bail = false,
    patience = 90_000,
  },
) {
  const box = sandbox();
  const paths = editorPaths(editor, box);
  const events = join(box.base, 'events.jsonl');
  const removeBox = () => rmSync(box.base, { recursive: true, force: true, maxRetries: 10 });
  let running;
  try {
    const { base, home, root, env } = box;
    const { debugPortFile } = paths;
    await buildDriver(paths.extensions, suites, {
      base,
      home,
      root,
      env,
      events,
      debugPortFile,
      grep,
      only,
      bail,
      patience,
    });
    if (!vsix) copyContextSurf(paths.extensions, manifest);
    const open = { 'multi-root': writeWorkspaceFile, linked: linkToRoot }[window]?.(box) ?? box.root;
    running = launchEditor(editor, box, { open, trusted: window !== 'untrusted', vsix });
    process.on('exit', removeBox);
    return await follow(events, running, paths.log);
  } finally {
    await running?.close();
    process.off('exit', removeBox);
    removeBox();
  }
}

function writeWorkspaceFile(box) {
  mkdirSync(join(box.base, 'docs'));
  return box.write('../both.code-workspace', JSON.stringify({ folders: [{ path: 'shop' }, { path: 'docs' }] }));
}

/** A path that is not the real one, as /tmp is on macOS and `c:\` on Windows. */
function linkToRoot(box) {
  const link = join(box.base, 'linked-shop');
  symlinkSync(box.root, link, 'junction');
  return link;
}

/** Prints the driver's events as they come, until its last. */
async function follow(file, running, log) {
  const result = { passed: 0, failures: [], flaky: [] };
  let seen = 0;
  let deadline = Date.now() + START_DEADLINE;
  for (;;) {
    const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : [];
    for (const event of lines.slice(seen).map((line) => JSON.parse(line))) {
      if (event.type === 'end') return result;
      record(event, result);
      deadline = Date.now() + SILENCE_DEADLINE;
    }
    seen = lines.length;
    if (running.hasEnded() || Date.now() > deadline) {
      const said = readFileSync(log, 'utf8').split('\n').slice(-25).join('\n');
      const cause = `${said}\nThe editor ${running.hasEnded() ? 'ended' : 'fell silent'}`;
      if (seen === 0) throw new NeverStarted(`${cause} before the first test.`);
      result.failures.push({ title: 'the editor', cause: `${cause} before the last test.` });
      return result;
    }
    await sleep(100);
  }
}

function record({ type, title, isTest, cause, duration }, result) {
  if (type === 'suite') console.log(`\n  ${title}`);
  if (type === 'pass') {
    result.passed++;
    console.log(`    ✔ ${title} (${duration}ms)`);
  }
  if (type === 'fail') {
    result.failures.push({ title, isTest, cause });
    console.log(`    ✘ ${title}`);
  }
}

/** Prints the closing counts as mocha does, then each failure, and returns the exit code. */
export function report(results, startedAt) {
  const passed = results.reduce((sum, result) => sum + result.passed, 0);
  const failures = results.flatMap((result) => result.failures);
  console.log(`\n  ${passed} passing (${Math.round((Date.now() - startedAt) / 1000)}s)`);
  for (const title of results.flatMap(({ flaky }) => flaky)) console.log(`  flaky: ${title}`);
  if (failures.length > 0) console.log(`  ${failures.length} failing`);
  failures.forEach(({ title, cause }, index) => console.log(`\n  ${index + 1}) ${title}\n${cause}`));
  return failures.length > 0 || passed === 0 ? 1 : 0;
}
