// Writing and listing handoffs, where the session, the folder or the repository is large.
import assert from 'node:assert/strict';
import { appendFileSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { claudeSession } from '../../support/claude-session';
import { afterPrompt, fakeProgram } from '../../support/fake-clients';
import { sceneOf } from '../inputs/scene';
import { MB, writeTranscript } from '../inputs/transcript';
import {
  againstNode,
  forgetReadings,
  limitRow,
  mb,
  ms,
  race,
  ratioRow,
  REPORT_USAGE,
  surf,
  timeBareNode,
  timeLoop,
  timeNode,
  timeProgram,
  timeStatus,
  withMcpServer,
} from '../measure';

const HANDOFFS = 500;
const UNTRACKED = 100_000;
/** Two runs of the same work differ by this much. */
const NO_SLOWER = 1.1;
/** Into a pipe, progress is written only every three seconds. */
const LONGEST_SILENCE = 4000;

/** Times `handoff write`, and checks that the file has the session's latest prompt. */
function timeWrite(box, { file }, prompt) {
  const result = timeNode(box, surf('handoff', 'write', '--transcript', file), { expect: /^Wrote / });
  const path = /^Wrote (.*)/.exec(result.stdout)[1];
  assert.ok(readFileSync(path, 'utf8').includes(prompt), `${path} lacks the latest prompt.`);
  return { ...result, path };
}

export function write(box) {
  box.initRepository();
  const session = writeTranscript(box, 100 * MB);
  const timed = () => timeWrite(box, session, session.lastPrompt.split('.')[0]);
  const { loop, cold, afterStatus, afterHandoff } = race(5, {
    loop: () => timeLoop(box, session),
    cold: () => (forgetReadings(box), timed()),
    afterStatus: () => (forgetReadings(box), timeStatus(box, session), timed()),
    afterHandoff: () => (session.prompt(), session.call(), session.reply(), timed()),
  });
  const baseline = ['the loop', loop.ms];
  return [
    ratioRow('`handoff write`, 100 MB, read before by `surf status` only', afterStatus.ms, baseline, 1),
    ratioRow('… by an earlier handoff, one turn ago', afterHandoff.ms, baseline, 1),
    ratioRow('… never read before', cold.ms, baseline),
  ];
}

/** Our own share of a review: the agent is a stand-in that at once quotes the record's last prompt. */
export function review(box) {
  box.initRepository();
  const answer = `const [, turn, quote] = [...prompt.matchAll(/^\\[turn (\\d+), user\\]\\n(.{20})/gm)].at(-1);
    console.log(JSON.stringify({ entries: [{ type: 'job', turn, speaker: 'user', quote, says: 'The job' }] }));`;
  box.surf(['config', 'set', 'agents.programs.claude-code', fakeProgram(box, 'claude', afterPrompt(answer)).path]);
  return [1, 100].map((size) => {
    const { file } = writeTranscript(box, size * MB);
    const writing = (...flags) => surf('handoff', 'write', '--transcript', file, ...flags);
    const { plain, reviewed } = race(5, {
      plain: () => timeNode(box, writing(), { expect: /^Wrote / }),
      reviewed: () => timeNode(box, writing('--review'), { expect: /chose 1 entry/ }),
    });
    return ratioRow(`\`handoff write --review\`, ${size} MB, without the model's time`, reviewed.ms, [
      'no review',
      plain.ms,
    ]);
  });
}

export async function many(box) {
  box.initRepository();
  const session = writeTranscript(box, MB);
  await withMcpServer(box, session, async (timeTool) => {
    for (let count = 0; count < HANDOFFS; count++)
      await timeTool('surf_write_handoff', { note: `Part ${count}.` }, /^Wrote /m);
  });
  // Each has replaced the one before.
  const folder = join(box.root, '.context-surfing');
  for (const name of readdirSync(folder)) if (name.endsWith('.consumed')) rmSync(join(folder, name));
  const everyHandoff = new RegExp(`^(?:.*\\.md\\n.*\\n.* · valid\\n){${HANDOFFS}}$`);
  const contenders = {
    list: () => timeNode(box, surf('handoff', 'list'), { expect: everyHandoff }),
    transfers: () => timeNode(box, surf('handoff', 'transfers'), { expect: /^No transfers/ }),
    bare: () => timeBareNode(box),
  };
  const first = race(1, contenders);
  const { list, transfers, bare } = race(7, contenders);
  return [
    limitRow(`\`handoff list\` with ${HANDOFFS} handoffs`, ms, list.ms, againstNode(bare), 320),
    { work: '… the first time', measured: ms(first.list.ms) },
    limitRow(`\`handoff transfers\` with ${HANDOFFS} handoffs`, ms, transfers.ms, againstNode(bare), 170),
  ];
}

export function large(box) {
  const [small, big] = ['small', 'big'].map((name) => {
    const place = { ...box, root: join(box.base, name) };
    box.write(join(place.root, 'README.md'), '# Shop\n');
    return { ...place, ...timeWrite(place, claudeSession(place).turn('Add the totals.'), 'Add the totals.') };
  });
  const { words } = sceneOf(1, box.root);
  const notes = Buffer.from(Array.from({ length: 1000 }, () => `- ${words(12)}\n`).join(''));
  appendFileSync(big.path, Buffer.concat(Array(Math.ceil((15 * MB) / notes.length)).fill(notes)));
  const list = (place) => () =>
    timeNode(place, [...REPORT_USAGE, ...surf('handoff', 'list')], {
      expect: /^.*\.md\n.*Add the totals.*\n.* · valid\n$/,
    });
  const contenders = { small: list(small), big: list(big) };
  const first = race(1, contenders);
  const seen = race(7, contenders);
  return [
    ratioRow(
      '`handoff list` with one 15 MB handoff, once seen',
      seen.big.ms,
      ['a small one', seen.small.ms],
      NO_SLOWER,
    ),
    { work: '… the first time', measured: `${ms(first.big.ms)}, ${mb(first.big.peakMb)}` },
  ];
}

export function untracked(box) {
  box.initRepository();
  const session = claudeSession(box).turn('Add the totals.');
  const { text } = sceneOf(1, box.root);
  const paths = Array.from({ length: UNTRACKED }, (_, index) => `data/${index % 500}/${index}.txt`);
  for (const path of paths) box.write(path, text('log', 300, 600));
  const aLineForEach = { test: (stdout) => stdout.split('\n').length === UNTRACKED + 1 };
  const timeGit = (args, input) => timeProgram(box, ['git', ...args], { input, expect: aLineForEach }).ms;
  let progress;
  const { git, handoff } = race(3, {
    git: () => ({
      ms: timeGit(['status', '--porcelain', '-uall']) + timeGit(['hash-object', '--stdin-paths'], paths.join('\n')),
    }),
    handoff() {
      forgetReadings(box);
      const written = timeWrite(box, session, 'Add the totals.');
      rmSync(written.path);
      progress = written.stderr.split(/[\r\n]+/).filter((line) => /\d/.test(line));
      return written;
    },
  });
  return [
    ratioRow(
      '`handoff write` with 100,000 untracked files',
      handoff.ms,
      ['`git status` and `git hash-object`', git.ms],
      3,
    ),
    {
      work: '… its progress',
      measured: `${progress.length} lines`,
      target: `shown within ${ms(LONGEST_SILENCE)}`,
      holds: progress.length > 0 || handoff.ms < LONGEST_SILENCE,
    },
  ];
}
