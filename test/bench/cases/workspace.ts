import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { claudeCode } from '../inputs/claude-code';
import { codex } from '../inputs/codex';
import { sceneOf } from '../inputs/scene';
import { MB, writeTranscript } from '../inputs/transcript';
import { BARE_NODE, race, REPORT_USAGE, surf, timeNode } from '../measure';
import { limitRow, ms } from '../table';

const SHOWN = 20;
const PROJECTS = 83;
const SETTLING_MS = 5000;
/** Longer than the pause between two searches of the agents' homes. */
const IDLING_MS = 40_000;
const NOISE_MB = 0.5;

const writerFor = (index) => (index % 2 === 0 ? claudeCode : codex);

function writeOwnSessions(box) {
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
  const status = () => timeNode(box, surf('status'), { expect: /Claude Code[^]*Codex|Codex[^]*Claude Code/ });
  const first = status();
  race(8, { status });
  const { indexed, bare } = race(9, { indexed: status, bare: () => timeNode(box, BARE_NODE) });
  return [
    limitRow(`\`surf status\` finds its ${SHOWN} sessions among 5,000`, ms, indexed.ms, ['`node -e 0`', bare.ms], 300),
    { work: '… the first time, without the index', measured: ms(first.ms) },
  ];
}

/** The share of a core that a waiting process uses, and how much more memory it holds afterwards. */
async function watchIdling(box, args, isReady) {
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
