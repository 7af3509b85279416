// Times programs and tools, checks what they print, and turns the figures into rows of a table.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { withThousands } from '../../src/base/text';
import { CLI, PROJECT } from '../support/sandbox';
import { MB } from './inputs/transcript';

export const REPORT_USAGE = ['--require', join(__dirname, 'usage.cjs')];
export const surf = (...args) => [CLI, ...args];

export const median = (values) => values.toSorted((one, other) => one - other)[values.length >> 1];

/** Times a program in a sandbox, from start to exit. It must end with `status`, and print what `expect` accepts. */
export function timeProgram(box, [program, ...args], { expect, status = 0, input = undefined, stdin = 'pipe' }) {
  const options = { cwd: box.root, env: box.env, encoding: 'utf8', maxBuffer: 2 ** 28 };
  const startedAt = performance.now();
  const ended = spawnSync(program, args, { ...options, input, stdio: [stdin, 'pipe', 'pipe', 'pipe'] });
  const ms = performance.now() - startedAt;
  const [, stdout, stderr, usage] = ended.output;
  if (ended.status !== status || !expect.test(stdout)) {
    const printed = `${stderr}${stdout.slice(0, 1000)}`;
    throw new Error(`${args.join(' ')} ended with ${ended.status}. Expected ${expect}, and it printed:\n${printed}`);
  }
  return { ms, stdout, stderr, peakMb: usage ? JSON.parse(usage).peakBytes / MB : undefined };
}

export const timeNode = (box, args, options) => timeProgram(box, [process.execPath, ...args], options);
export const timeBareNode = (box) => timeNode(box, ['-e', '0'], { expect: /^$/ });
export const againstNode = (bare) => ['`node -e 0`', bare.ms];

/** Over one session, or a list of them. */
export function timeLoop(box, sessions, nodeFlags = []) {
  const files = [sessions].flat().map(({ file }) => file);
  const records = [sessions].flat().reduce((sum, session) => sum + session.records, 0);
  return timeNode(box, [...nodeFlags, join(__dirname, 'parse-loop.cjs'), ...files], {
    expect: new RegExp(`^${records}\n$`),
  });
}

/** `surf status`, checked to have counted every turn. */
export function timeStatus(box, { file, turns }, nodeFlags = []) {
  const expect = new RegExp(`^t${turns} · ctx (?:ok|aging|thin)`);
  return timeNode(box, [...nodeFlags, ...surf('status', '--transcript', file)], { expect });
}

/** Starts `surf mcp` as this Claude Code session would, and calls `use(timeTool, toolNames)`. */
export async function withMcpServer(box, session, use) {
  // The server would wait seconds for a session at rest to show the call.
  session.promptNow();
  const server = box.startSurf(['mcp'], {
    env: { CLAUDE_CODE_SESSION_ID: session.id },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const closed = once(server, 'close');
  const lines = createInterface(server.stdout)[Symbol.asyncIterator]();
  let id = 0;
  async function request(method, params) {
    server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: ++id, method, params })}\n`);
    for (;;) {
      const message = JSON.parse((await lines.next()).value);
      if (message.id === id) return message.result ?? assert.fail(message.error.message);
    }
  }
  async function timeTool(name, input, expect) {
    const startedAt = performance.now();
    const { content, isError } = await request('tools/call', { name, arguments: input });
    const ms = performance.now() - startedAt;
    assert.ok(!isError && expect.test(content[0].text), `${name} answered:\n${content[0].text.slice(0, 1000)}`);
    return { ms };
  }
  try {
    const clientInfo = { name: 'claude-code', version: '1' };
    await request('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
    await use(
      timeTool,
      (await request('tools/list')).tools.map(({ name }) => name),
    );
  } finally {
    server.stdin.end();
    await closed;
  }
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

/** Makes the next read a cold one. The code that V8 compiled goes too, unless `keepsCode`. */
export function forgetReadings(box, { keepsCode = false } = {}) {
  const cache = join(box.home, '.context-surf', 'cache');
  const readings = keepsCode ? readdirSync(cache).filter((name) => !name.startsWith('code-')) : [''];
  for (const path of [...readings.map((name) => join(cache, name)), join(cache, '..', 'records')])
    rmSync(path, { recursive: true, force: true });
}

const HEADINGS = ['Work', 'Measured', 'Baseline', 'Target', 'Holds'];

export const ms = (value) => `${withThousands(Math.round(value))} ms`;
export const mb = (value) => `${withThousands(Math.round(value))} MB`;

/** A row for a time that may be at most `most` times its baseline. */
export function ratioRow(work, time, [baselineName, baseline], most) {
  return {
    work,
    measured: `${ms(time)} (${(time / baseline).toFixed(2)}×)`,
    baseline: `${baselineName}: ${ms(baseline)}`,
    target: most && `≤ ${most}×`,
    holds: most && time <= most * baseline,
  };
}

/** A row for a figure that must stay under `limit`. `unit` is `ms` or `mb`. */
export function limitRow(work, unit, value, [baselineName, baseline], limit) {
  return {
    work,
    measured: unit(value),
    baseline: `${baselineName}: ${unit(baseline)}`,
    target: `< ${unit(limit)}`,
    holds: value < limit,
  };
}

export function markdownTable(rows) {
  const cellsOf = ({ work, measured, baseline = '', target = 'none', holds }) => {
    return [work, measured, baseline, target, { true: 'yes', false: '**no**' }[holds] ?? ''];
  };
  const lines = [HEADINGS, ...rows.map(cellsOf)];
  const widths = HEADINGS.map((_, column) => Math.max(...lines.map((cells) => cells[column].length)));
  const rule = widths.map((width) => '-'.repeat(width));
  return lines
    .toSpliced(1, 0, rule)
    .map((cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`)
    .join('\n');
}

/** Where a suite in the editor leaves its figures for the benchmark. */
const FIGURES_FILE = join(PROJECT, 'out/bench-editor.json');

export function leaveFigures(figures) {
  mkdirSync(dirname(FIGURES_FILE), { recursive: true });
  writeFileSync(FIGURES_FILE, JSON.stringify(figures));
}

export function takeFigures() {
  const figures = JSON.parse(readFileSync(FIGURES_FILE, 'utf8'));
  rmSync(FIGURES_FILE);
  return figures;
}
