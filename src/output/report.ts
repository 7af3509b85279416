import { findSecrets, replaceSecrets } from '../secrets/redact';
import { clip, oneLine } from '../text/clip';
import { plainText } from '../text/plain';
import type { Failures } from './failures';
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
  reported: Failures['reported'];
  lines: Line[];
  lineCount: number;
  errors: Set<Line>;
  others: Set<Line>;
}

/** Where so few lines tell of the failure, its cause may lie in the middle of a long one. */
const FEW_ERROR_LINES = 5;
const cutMark = (count: number): string => `[... ${count} lines of output truncated ...]`;
/** Addresses that belong to nobody. Tests compare them, and a mark on both sides would hide the difference. */
const RESERVED_ADDRESS = /[@.](?:example(?:\.(?:com|org|net))?|test|invalid|localhost)$/i;

/** Redacted, and then cut in the middle: a long line has its place at the start and often its cause at the end. */
export function shownText(text: string, width = WIDEST_LINE): string {
  const isReserved = (start: number, end: number): boolean => RESERVED_ADDRESS.test(text.slice(start, end));
  const secrets = findSecrets(text).filter(({ kind, start, end }) => kind !== 'email' || !isReserved(start, end));
  const clean = replaceSecrets(text, secrets);
  if (clean.length <= width + 40) return clean;
  const end = clean.slice(-width / 4).replace(/^[\uDC00-\uDFFF]/, '');
  return `${clip(clean, (width * 3) / 4)} [... line truncated ...] ${end}`;
}

function statusOf({ ending: { exitCode, signal }, reported }: Report): string {
  if (signal) return `exit ${exitCode} — stopped by ${signal}`;
  if (exitCode) return `exit ${exitCode} — failed`;
  if (reported) return `exit ${exitCode ?? 'unknown'} — ${exitCode === 0 ? 'but ' : ''}the output reports ${reported}`;
  return exitCode === 0 ? 'exit 0 — success' : 'exit unknown';
}

/** The chosen lines in their order, with a mark for each cut. A cut that is shorter than its mark is not made. */
function rowsOf({ lines, lineCount, errors, others }: Report): { rows: string[]; errorRows: number } {
  const rows: string[] = [];
  const errorWidth = errors.size <= FEW_ERROR_LINES ? WIDEST_LINE * 3 : WIDEST_LINE;
  let [next, errorRows] = [0, 0];
  let skipped: Line[] = [];
  const bridge = (number: number): void => {
    const gap = skipped.filter((line) => line.number >= next && line.number < number);
    const isBlank = gap.every(({ kind }) => kind === 'blank');
    const isSmall = gap.reduce((sum, { text }) => sum + text.length + 3, 0) <= 40;
    const isHarmless =
      isBlank ||
      (errorRows > 0 &&
        gap.every(({ kind, body }) => kind === 'source' || (body.length < 4 && /blank|plain/.test(kind))));
    if (gap.length === number - next && isSmall && isHarmless) rows.push(...gap.map(({ text }) => shownText(text)));
    else if (number > next) rows.push(cutMark(number - next));
    skipped = [];
  };
  for (const line of lines) {
    if (!errors.has(line) && !others.has(line)) {
      skipped.push(line);
      continue;
    }
    bridge(line.number);
    rows.push(shownText(line.text, errors.has(line) ? errorWidth : 200));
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
