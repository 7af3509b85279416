import { judge } from '../record/verdict';
import { findSecrets, replaceSecrets } from '../secrets/redact';
import { clip, oneLine } from '../text/clip';
import { plainText } from '../text/plain';
import { WIDEST_ANSWER } from './answers';
import { WIDEST_LINE } from './fit';
import type { Line } from './lines';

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
