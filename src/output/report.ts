import { clip, oneLine, plainText } from '../base/text';
import { judge } from '../commands/verdict';
import { findSecrets, replaceSecrets } from '../secrets/redact';
import { WIDEST_ANSWER } from './answers';
import { detailsOf, headWithPlace, type Block } from './blocks';
import { likenessOf, type Line } from './lines';

/** How a command ended. The code is null where that is not known. */
export interface Ending {
  exitCode: number | null;
  signal?: string | null;
}

export interface Report {
  command: string;
  ending: Ending;
  summary: string;
  /** The output holds error messages, whatever the verdict. */
  hasErrors: boolean;
  lines: Line[];
  lineCount: number;
  errors: Set<Line>;
  others: Set<Line>;
}

/** Where so few lines tell of the failure, its cause may lie in the middle of a long one. */
const FEW_ERROR_LINES = 5;
const cutMark = (count: number): string => `[... ${count} lines of output truncated ...]`;

/** Redacted, and then cut in the middle: a long line has its place at the start and often its cause at the end. */
export function shownText(text: string, width = WIDEST_LINE): string {
  // It goes back to the agent that ran the command, and a mark in place of an address would hide what a test compared.
  const secrets = findSecrets(text).filter(({ kind }) => kind !== 'email');
  const clean = replaceSecrets(text, secrets);
  if (clean.length <= width + 40) return clean;
  const end = clean.slice(-width / 4).replace(/^[\uDC00-\uDFFF]/, '');
  return `${clip(clean, (width * 3) / 4)} [... line truncated ...] ${end}`;
}

function statusOf({ command, ending: { exitCode, signal }, hasErrors, lines, errors }: Report): string {
  if (signal) return `exit ${exitCode} — stopped by ${signal}`;
  // The verdict reads the end of the output, so it is given what matters of the rest.
  const telling = lines.filter(
    (line, index) => errors.has(line) || line.kind === 'totals' || index >= lines.length - 50,
  );
  const output = telling.map(({ text }) => text.slice(0, WIDEST_LINE)).join('\n');
  const { verdict, isExitHidden } = judge(command, { outcome: exitCode ? 'failed' : 'ok', exitCode, output });
  const hidden = 'of a pipe or a later command, which hides the real status';
  if (exitCode) return `exit ${exitCode} — ${isExitHidden && verdict !== 'failed' ? hidden : 'failed'}`;
  const lead = exitCode === null ? 'exit unknown — ' : 'exit 0 — but ';
  if (verdict === 'failed') return `${lead}the output reports a failure`;
  if (verdict === 'nothing ran') return `${lead}no test ran`;
  if (hasErrors) return `${lead}the output reports errors`;
  return exitCode === null ? 'exit unknown' : `exit 0 — ${isExitHidden ? hidden : 'success'}`;
}

/** The chosen lines in their order, with a mark for each cut. A cut that is shorter than its mark is not made. */
function rowsOf({ lines, lineCount, errors, others }: Report): { rows: string[]; errorRows: number } {
  const rows: string[] = [];
  const errorWidth = errors.size <= FEW_ERROR_LINES ? WIDEST_LINE * 3 : WIDEST_LINE;
  let [next, errorRows] = [0, 0];
  let skipped: Line[] = [];
  const bridge = (number: number): void => {
    // Of the states that were drawn over each other on one line, the last stands for it.
    const gap = skipped.filter(
      (line, at) => line.number >= next && line.number < number && skipped[at + 1]?.number !== line.number,
    );
    const isShort =
      gap.reduce((sum, { text }) => sum + (text ? text.length + 3 : 1), 0) <= cutMark(gap.length).length + 3;
    const isWhole = gap.length === number - next && gap.every(({ kind }) => kind !== 'binary');
    if (isWhole && isShort) rows.push(...gap.map(({ text }) => shownText(text)));
    else if (number > next) rows.push(cutMark(number - next));
    skipped = [];
  };
  for (const line of lines) {
    if (!errors.has(line) && !others.has(line)) {
      skipped.push(line);
      continue;
    }
    bridge(line.number);
    rows.push(shownText(line.text, errors.has(line) ? errorWidth : WIDEST_ANSWER));
    next = line.number + 1;
    if (errors.has(line)) errorRows = rows.length;
  }
  bridge(lineCount);
  return { rows, errorRows };
}

/** Everything but the last line, which names the raw log. */
export function renderReport(report: Report): string {
  const { rows, errorRows } = rowsOf(report);
  const indented = rows.map((row) => row && `  ${row}`);
  return [
    `COMMAND: ${shownText(oneLine(plainText(report.command.slice(0, 8000))), 160) || 'unknown'}`,
    `STATUS:  ${statusOf(report)}`,
    `SUMMARY: ${report.summary}`,
    errorRows > 0 ? 'ERRORS:' : 'ERRORS:  none',
    ...indented.slice(0, errorRows),
    'TAIL:',
    ...indented.slice(errorRows),
    '',
  ].join('\n');
}

export function fullLine(path: string): string {
  return `FULL:    ${path}\n`;
}

// Agents cut a tool's result at about 30,000 characters, and would cut ours in the wrong place.
const ROOM_FOR_HEADS = 15_000;
const ROOM_FOR_DETAILS = 22_000;
const ROOM = 24_000;
export const WIDEST_LINE = 400;
const MOST_ALIKE = { verdicts: 60, others: 5, inDetail: 5 };

/** Every failure gets its first line before any gets its details, and the last few go before the middle ones. */
export function fit(blocks: Block[], strays: Line[]): { shown: Set<Line>; leftOut: number } {
  const shown = new Set<Line>();
  let size = 0;
  const show = (lines: Line[], room: number): boolean => {
    const fresh = [...new Set(lines)].filter((line) => !shown.has(line));
    const cost = fresh.reduce((sum, { text }) => sum + Math.min(text.length, WIDEST_LINE) + 3, 45);
    if (size + cost > room) return false;
    size += cost;
    for (const line of fresh) shown.add(line);
    return true;
  };

  const unique = withoutRepeatedBlocks(blocks);
  const timesAlike = new Map<string, number>();
  const ranked = unique.map((block, index) => {
    const key = likenessOf(block.head) + block.after.slice(0, 2).map(likenessOf).join();
    const alike = index === unique.length - 1 ? 0 : (timesAlike.get(key) ?? 0);
    timesAlike.set(key, alike + 1);
    const isAtAnEnd = index < 10 || index >= unique.length - 3;
    const isVerdict = block.head.kind === 'verdict' || block.head.kind === 'remark';
    return { block, alike, isVerdict, rank: isAtAnEnd ? 0 : (isVerdict ? 1 : 2) + (alike > 0 ? 2 : 0) };
  });
  const headed = ranked
    .filter(({ alike, isVerdict }) => alike < (isVerdict ? MOST_ALIKE.verdicts : MOST_ALIKE.others))
    .sort((one, other) => one.rank - other.rank)
    .filter(({ block }) => show(headWithPlace(block), ROOM_FOR_HEADS));
  for (const { block, alike } of headed.sort((one, other) => one.block.head.number - other.block.head.number)) {
    if (alike < MOST_ALIKE.inDetail) show(detailsOf(block), ROOM_FOR_DETAILS);
  }
  for (const line of strays) show([line], ROOM);
  return { shown, leftOut: unique.length - headed.length };
}

function withoutRepeatedBlocks(blocks: Block[]): Block[] {
  const seen = new Set<string>();
  return blocks.filter((block) => {
    // What follows the last frame may already belong to the next failure.
    const end = block.after.findLastIndex(({ kind }) => kind.endsWith('frame')) + 1 || undefined;
    const explained = block.after
      .slice(0, end)
      .filter(({ kind }) => kind !== 'blank' && kind !== 'pass' && kind !== 'chatter');
    const key = [...headWithPlace(block), ...explained].map(({ text }) => text.trim()).join('\n');
    return seen.size < seen.add(key).size;
  });
}
