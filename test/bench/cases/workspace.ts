// Finding and watching a workspace's sessions, and condensing a command's output.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, closeSync, mkdirSync, openSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { claudeCode } from '../inputs/claude-code';
import { codex } from '../inputs/other-agents';
import { sceneOf } from '../inputs/scene';
import { MB, writeTranscript } from '../inputs/transcript';
import { againstNode, timeBareNode, limitRow, mb, ms, race, REPORT_USAGE, surf, timeNode } from '../measure';

export const SHOWN = 20;
const PROJECTS = 83;
const SETTLING_MS = 5000;
/** Longer than the pause between two searches of the agents' homes. */
const IDLING_MS = 40_000;
const NOISE_MB = 0.5;

const writerFor = (index) => (index % 2 === 0 ? claudeCode : codex);

export function writeOwnSessions(box) {
  for (let seed = 0; seed < SHOWN; seed++) writeTranscript(box, MB, { writer: writerFor(seed), seed });
}

/** Copies of two short sessions under other ids and folders. Only their starts are ever read. */
function writeOtherSessions(box, count) {
  const model = { home: join(box.base, 'models'), root: '/model-folder' };
  const models = [0, 1].map((index) => writeTranscript(model, 1, { writer: writerFor(index) }));
  const texts = models.map(({ file }) => readFileSync(file, 'utf8').split('\n').slice(0, 8).join('\n'));
  const { uuid, below } = sceneOf(count, '');
  for (let index = 0; index < count; index++) {
    const [id, cwd] = [uuid(), join(box.base, `project-${index % PROJECTS}`)];
    mkdirSync(cwd, { recursive: true });
    const text = texts[index % 2].replaceAll(models[index % 2].id, id).replaceAll(model.root, cwd);
    const day = `/${String(1 + below(12)).padStart(2, '0')}/${10 + below(18)}/`;
    const file = box.write(join(box.home, writerFor(index).path({ id, cwd }).replace('/01/05/', day)), `${text}\n`);
    utimesSync(file, new Date(2026, 0, 1), new Date(2026, 0, 1));
  }
}

export function find(box) {
  writeOwnSessions(box);
  writeOtherSessions(box, 5000 - SHOWN);
  const expect = { test: (stdout) => stdout.match(/^ *t\d+ · ctx (?:ok|aging|thin)/gm)?.length === SHOWN };
  const status = () => timeNode(box, surf('status'), { expect });
  const first = status();
  race(8, { status });
  const { indexed, bare } = race(9, { indexed: status, bare: () => timeBareNode(box) });
  return [
    limitRow(`\`surf status\` finds its ${SHOWN} sessions among 5,000`, ms, indexed.ms, againstNode(bare), 300),
    { work: '… the first time, without the index', measured: ms(first.ms) },
  ];
}

/** The share of a core that a waiting process uses, and how much more memory it holds afterwards. */
export async function watchIdling(box, args, isReady) {
  const options = { cwd: box.root, env: box.env, stdio: ['ignore', 'pipe', 'inherit', 'pipe'] };
  const child = spawn(process.execPath, ['--expose-gc', ...REPORT_USAGE, ...args], options);
  const reports = createInterface(child.stdio[3])[Symbol.asyncIterator]();
  async function usageAfter(pause) {
    await sleep(pause);
    child.kill('SIGUSR2');
    return JSON.parse((await reports.next()).value);
  }
  try {
    const [line] = await once(createInterface(child.stdout), 'line');
    if (!isReady(line)) throw new Error(`node ${args.join(' ')} printed: ${line.slice(0, 1000)}`);
    const [start, end] = [await usageAfter(SETTLING_MS), await usageAfter(IDLING_MS)];
    const percent = (100 * (end.cpuBefore - start.cpuAfter)) / (end.at - start.at);
    return { percent, grownMb: (end.heldBytes - start.heldBytes) / MB };
  } finally {
    child.kill('SIGKILL');
  }
}

export async function idle(box) {
  writeOwnSessions(box);
  const [watch, timer] = await Promise.all([
    watchIdling(box, surf('status', '--watch', '--json'), (line) => JSON.parse(line).sessions.length === SHOWN),
    watchIdling(box, ['-e', 'console.log(); setInterval(() => {}, 1000)'], () => true),
  ]);
  const [percent, mb] = ['% of a core', ' MB'].map((unit) => (value) => `${value.toFixed(2)}${unit}`);
  return [
    limitRow(`Idle, watching ${SHOWN} sessions`, percent, watch.percent, ['a timer', timer.percent], 0.5),
    limitRow('… growth of live memory', mb, watch.grownMb, ['a timer', timer.grownMb], NOISE_MB),
  ];
}

const OUTPUT_SIZE = 200 * MB;
const LEAST_RATE = 50;
const SPLIT_LINES = `let lines = 0;
process.stdin.setEncoding('utf8').on('data', (text) => (lines += text.split('\\n').length)).on('end', () => console.log(lines))`;

/** A test run in colour, with log lines, warnings, and one failure in 500 tests. */
function writeOutput(file) {
  const { below, odds, text, word, words } = sceneOf(1, '');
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
  while (statSync(file).size < OUTPUT_SIZE);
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
    filter: () =>
      timeWithInput(
        surf('filter', '--command', 'npm test', '--exit-code', '1'),
        /lines of output; the first error is "✕ /,
      ),
    split: () => timeWithInput(['-e', SPLIT_LINES], /^\d{7}/),
  });
  const rateOf = ({ ms }) => OUTPUT_SIZE / MB / (ms / 1000);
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
