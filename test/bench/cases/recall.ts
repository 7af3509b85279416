// Questions to a workspace's whole history and to one long session, and the history at ten times its size.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { sandbox } from '../../support/sandbox';
import { claudeCode } from '../inputs/claude-code';
import { codex } from '../inputs/other-agents';
import { MB, writeTranscript } from '../inputs/transcript';
import {
  againstNode,
  forgetReadings,
  mb,
  race,
  ratioRow,
  REPORT_USAGE,
  surf,
  timeBareNode,
  timeLoop,
  timeNode,
} from '../measure';

const SIZE = 120 * MB;
/** With the turn that goes over this, it makes about 80 sessions. */
const SESSION_SIZE = 1.2 * MB;
/** The generated dialogue has few words, so each of these stands in nearly every turn. */
const QUESTION = 'why does the invoice worker retry after a timeout in src/billing/queue.ts?';

function timeQuestions(box, sessions, options, rounds) {
  const ask = () =>
    timeNode(box, [...REPORT_USAGE, ...surf('recall', ...options, QUESTION)], { expect: /^These are quot[^]*^> /m });
  const cold = race(rounds, { first: () => (forgetReadings(box), ask()), loop: () => timeLoop(box, sessions) });
  race(rounds + 3, { ask });
  return { ...cold, ...race(2 * rounds + 1, { later: ask, bare: () => timeBareNode(box) }) };
}

function timeHistory(box, times, rounds) {
  const sessions = [];
  for (let seed = 0, written = 0; written < SIZE * times; seed++) {
    // The rest of the result holds megabytes of text to draw on.
    const { file, records } = writeTranscript(box, SESSION_SIZE, { writer: seed % 2 === 0 ? claudeCode : codex, seed });
    sessions.push({ file, records });
    written += statSync(file).size;
  }
  return timeQuestions(box, sessions, ['--all'], rounds);
}

export function recall(box) {
  const history = timeHistory(sandbox(join(box.base, 'history')), 1, 5);
  const alone = sandbox(join(box.base, 'alone'));
  const session = timeQuestions(alone, writeTranscript(alone, SIZE), [], 5);
  const tenfold = timeHistory(sandbox(join(box.base, 'tenfold')), 10, 1);
  const rowsOf = (work, { first, loop, later, bare }) => [
    ratioRow(work, first.ms, ['the loop', loop.ms], 5),
    ratioRow('… a later question', later.ms, againstNode(bare), 10),
  ];
  const peakOf = ({ first, later }) => Math.max(first.peakMb, later.peakMb);
  return [
    ...rowsOf('First `surf recall --all`, 120 MB in about 80 sessions', history),
    ...rowsOf('First `surf recall`, 120 MB in one session', session),
    ratioRow('First `surf recall --all`, 1.2 GB', tenfold.first.ms, ['10 × 120 MB', 10 * history.first.ms], 1.25),
    ratioRow('… a later question', tenfold.later.ms, ['10 × 120 MB', 10 * history.later.ms], 1.25),
    {
      work: '… their peak memory',
      measured: mb(peakOf(tenfold)),
      baseline: `120 MB: ${mb(peakOf(history))}`,
      target: '≤ 10×',
      holds: peakOf(tenfold) <= 10 * peakOf(history),
    },
  ];
}
