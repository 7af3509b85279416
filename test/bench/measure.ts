import { spawnSync } from 'node:child_process';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { CLI } from '../support/sandbox';
import { MB } from './inputs/transcript';

export const REPORT_USAGE = ['--require', join(__dirname, 'usage.cjs')];
export const BARE_NODE = ['-e', '0'];
export const parseLoop = (file, kind = 'plain') => [join(__dirname, 'parse-loop.cjs'), file, kind];
export const surf = (...args) => [CLI, ...args];

export const median = (values) => values.toSorted((one, other) => one - other)[values.length >> 1];

/** Times Node with these arguments in a sandbox, from start to exit. A failure or a wrong answer throws. */
export function timeNode(box, args, { input = undefined, stdin = 'pipe', expect = /^/, before = [] } = {}) {
  const [program, ...rest] = [...before, process.execPath, ...args];
  const options = { cwd: box.root, env: box.env, encoding: 'utf8', maxBuffer: 2 ** 28 };
  const startedAt = performance.now();
  const { status, output } = spawnSync(program, rest, { ...options, input, stdio: [stdin, 'pipe', 'pipe', 'pipe'] });
  const ms = performance.now() - startedAt;
  const [, stdout, stderr, usage] = output;
  if (status !== 0 || !expect.test(stdout)) {
    throw new Error(`node ${args.join(' ')} ended with ${status}, and printed:\n${stderr}${stdout.slice(0, 1000)}`);
  }
  return { ms, peakMb: usage ? JSON.parse(usage).peakBytes / MB : undefined };
}

/** Runs the contenders in turn, so that a busy moment hits them alike. Gives each one's median time and highest peak. */
export function race(rounds, contenders) {
  const entries = Object.entries(contenders);
  const results = Array.from({ length: rounds }, () => entries.map(([, run]) => run()));
  const summary = (runs) => ({
    ms: median(runs.map(({ ms }) => ms)),
    peakMb: Math.max(...runs.map(({ peakMb }) => peakMb)),
  });
  return Object.fromEntries(entries.map(([name], index) => [name, summary(results.map((round) => round[index]))]));
}

/** Makes the next read a cold one. The compiled code stays, as it does for a user with a new session. */
export function forgetReadings(box) {
  const cache = join(box.home, '.context-surf/cache');
  const folders = readdirSync(box.home).includes('.context-surf') ? readdirSync(cache) : [];
  for (const name of folders.filter((folder) => folder.startsWith('read-'))) {
    rmSync(join(cache, name), { recursive: true });
  }
}

/** `surf status`, checked to have read the session to its end. */
export function timeStatus(box, file, nodeFlags = []) {
  return timeNode(box, [...nodeFlags, ...surf('status', '--transcript', file)], { expect: /ctx (?:ok|aging|thin)/ });
}

export function timeColdStatus(box, file) {
  forgetReadings(box);
  return timeStatus(box, file, REPORT_USAGE);
}
