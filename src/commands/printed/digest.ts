// A failed check's output in a few lines: what failed, and why.
import { clip, endOf, oneLine } from '../../base/text';
import { redact } from '../../secrets/redact';
import { bodyOf, mentionsTrouble } from '../line-kinds';
import { isDifference, type Block } from './blocks';
import { findFailures } from './failures';
import { distinctBy, isFailure, readLines, type Line } from './lines';

const READ_AT_EACH_END = 40_000;
const WIDEST = 200;
const MOST_NAMES = 5;
const MOST_BLOCKS = 20;
const LINES_A_BLOCK = 6;
/** Brackets, carets, and a key whose value stands below it. */
const SAYS_NOTHING = /^(?:[^\p{L}\d]*|\w+:(?: [|>]-?)?)$/u;

function isCause(line: Line): boolean {
  const isFrameOrSource = line.kind === 'frame' || line.kind === 'source';
  return (
    isFailure(line) ||
    line.kind === 'comparison' ||
    isDifference(line) ||
    (!isFrameOrSource && mentionsTrouble(line.body))
  );
}

/** Redacted, and within `limit` characters. Empty where the output reports no failure in a known shape. */
export function failureDigest(output: string, limit: number): string {
  const { allBlocks, shown } = findFailures(readLines([{ line: 0, text: `${bothEnds(output)}\n` }]), true);
  const failures = allBlocks.filter(
    ({ head }) => shown.has(head) && head.kind !== 'warning' && head.kind !== 'epilogue',
  );
  const blocks = distinctBy(failures, ({ head }) => head.body).slice(0, MOST_BLOCKS);
  const kept = new Map<Line, string>();
  let size = 0;
  const keep = (lines: Line[], room: number): void => {
    for (const line of lines.filter((one) => !kept.has(one))) {
      const text = clip(bodyOf(oneLine(redact(line.text))).body.replace(/(━━━)━+/, '$1'), WIDEST);
      if (size + text.length >= room) continue;
      kept.set(line, text);
      size += text.length + 1;
    }
  };
  const leadIns = new Set(allBlocks.flatMap(({ before }) => before));
  const linesOf = ({ before, head, after }: Block): Line[] =>
    distinctBy([...before, head, ...after.filter((line) => !leadIns.has(line))], ({ body }) => body).filter(
      (line) => shown.has(line) && !SAYS_NOTHING.test(line.body),
    );
  // The names of the first failures come first, then their messages and values, and then what else there is room for.
  const names = blocks.map(({ head }) => head).filter(({ kind }) => kind === 'verdict');
  keep(names.slice(0, MOST_NAMES), limit / 2);
  for (const lines of blocks.map(linesOf)) {
    // A bare "Expected values to be equal:" has its values on the next line.
    const causes = lines.filter(
      (line, at) => isCause(line) || (lines[at - 1]?.kind === 'comparison' && line.kind === 'plain'),
    );
    keep(causes.slice(0, LINES_A_BLOCK), limit);
  }
  for (const block of blocks.slice(0, MOST_NAMES)) keep(linesOf(block).slice(0, LINES_A_BLOCK), limit);
  return [...kept]
    .sort(([one], [other]) => one.number - other.number)
    .map(([, text]) => text)
    .join('\n');
}

/** In whole lines. */
function bothEnds(output: string): string {
  if (output.length <= 2 * READ_AT_EACH_END) return output;
  const start = output.slice(0, READ_AT_EACH_END);
  return start.slice(0, start.lastIndexOf('\n') + 1) + endOf(output, READ_AT_EACH_END);
}
