import { appendFileSync, rmSync } from 'node:fs';
import { sceneOf } from '../inputs/scene';
import { MB, WRITERS, writeTranscript } from '../inputs/transcript';
import { parseLoop, race, REPORT_USAGE, timeColdStatus, timeNode } from '../measure';
import { limitRow, mb, ratioRow } from '../table';

function raceTheLoop(box, file, rounds, others = {}) {
  return race(rounds, {
    ...others,
    loop: () => timeNode(box, [...REPORT_USAGE, ...parseLoop(file)]),
    status: () => timeColdStatus(box, file),
  });
}

const memoryRow = ({ status, loop }, limit) =>
  limitRow('… its peak memory', mb, status.peakMb, ['parse loop', loop.peakMb], limit);

export function cold(box) {
  return WRITERS.flatMap((writer) => {
    const { file } = writeTranscript(box, 100 * MB, { writer });
    const { status, loop, tuned } = raceTheLoop(box, file, 7, { tuned: () => timeNode(box, parseLoop(file, 'tuned')) });
    rmSync(file);
    const work = `Cold \`surf status\`, 100 MB, ${writer.name}`;
    return [
      ratioRow(work, status.ms, ['parse loop', loop.ms], 1),
      ratioRow('… against a tuned loop', status.ms, ['tuned loop', tuned.ms]),
      memoryRow({ status, loop }, 100),
    ];
  });
}

/** A tool's result, which is read and not skipped. It is not ASCII, so that its text takes two bytes a character. */
function longLine(box, size) {
  const piece = `→ ${sceneOf(1, box.root).text('log', 100_000)}`;
  const content = piece.repeat(size / JSON.stringify(piece).length + 1);
  const message = { role: 'user', content: [{ tool_use_id: 'toolu_long', type: 'tool_result', content }] };
  return `${JSON.stringify({ isSidechain: false, type: 'user', message })}\n`;
}

export function huge(box) {
  const ordinary = writeTranscript(box, 100 * MB, { seed: 1 });
  const perMb = race(3, { status: () => timeColdStatus(box, ordinary.file) }).status.ms / 100;
  const giant = raceTheLoop(box, writeTranscript(box, 1000 * MB, { seed: 2 }).file, 1);
  const lumpy = writeTranscript(box, 80 * MB, { seed: 3 });
  appendFileSync(lumpy.file, longLine(box, 20 * MB));
  lumpy.reply();
  const withLine = raceTheLoop(box, lumpy.file, 3);
  return [
    ratioRow('Cold `surf status`, 1 GB', giant.status.ms, ['10 × 100 MB', perMb * 1000], 1.25),
    memoryRow(giant, 150),
    ratioRow('Cold `surf status`, 100 MB with a 20 MB line', withLine.status.ms, ['without', perMb * 100], 1.25),
    memoryRow(withLine, 150),
  ];
}
