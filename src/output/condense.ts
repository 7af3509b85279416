// Chooses the lines of a command's output that matter, and renders the report.
import { encodingOf } from '../base/files';
import { clip, counted, oneLine, plainText } from '../base/text';
import { countsFailures, countsPassedTests, isProgress, isTableRow } from '../commands/line-kinds';
import { judge } from '../commands/verdict';
import { findSecrets, replaceSecrets } from '../secrets/redact';
import { findAnswers, purposeOf, WIDEST_ANSWER, type Answers, type Purpose } from './answers';
import { excerpter, type Excerpts, type Interest } from '../commands/printed/excerpts';
import { findFailures } from '../commands/printed/failures';
import { distinctBy, isFailure, isNoise, readLine, readLines, WIDEST_LINE, type Line } from '../commands/printed/lines';

export const FILTERS = ['blocks', 'keywords'] as const;
export type Filter = (typeof FILTERS)[number];

interface Condenser {
  write(bytes: Uint8Array): void;
  end(command: string, ending: ExitStatus): Condensed;
}

interface Condensed {
  /** Without the line that names the raw log. */
  report: string;
  /** Nothing failed, and the report lacks a part of what the command was run for. */
  losesAnswers: boolean;
  /** Mostly passing tests, progress, chatter and library frames. */
  looksLikeLog: boolean;
}

const TAIL = 10;
const MOST_TOTALS = 12;
const KEYWORD = /error|warn|fail|exception|traceback|fatal/i;

const INTERESTS: Record<Filter, Interest> = {
  blocks: {
    // The bytes are those of ✕ ✖ ✗ ✘ ❌ ● ━ and ×.
    hint: /rror|RROR|ERR|[Ff]ail|FAIL|[Ff]atal|FATAL|xception|Traceback|panic|not ok|\[E\]|Invalid [rwf]|CRITICAL|\xe2(?:\x9c[\x95-\x98]|\x9d\x8c|\x97\x8f|\x94\x81)|\xc3\x97|\.[a-z]{1,4}:\d+:\d+: |undefined ref|fault|denied|not found|No such|\*\*\* /g,
    holds: (raw) => readLine(raw, 0).some(isFailure),
    before: 600,
    after: 3000,
    mostAlike: 20,
    keepsOddLines: true,
  },
  keywords: {
    hint: new RegExp(KEYWORD, 'gi'),
    holds: (raw) => readLine(raw, 0).some(hasKeyword),
    before: 0,
    after: 0,
    mostAlike: Infinity,
    keepsOddLines: false,
  },
};

/** How a command ended. The code is null where that is not known. */
export interface ExitStatus {
  exitCode: number | null;
  signal?: string | null;
}

/** What a filter makes of the lines. */
interface Choice extends Pick<Condensed, 'losesAnswers'> {
  errors: Set<Line>;
  others: Set<Line>;
  summary: string;
  /** The output holds error messages, whatever the verdict. */
  hasErrors: boolean;
}

/** Where so few lines tell of the failure, its cause may lie in the middle of a long one. */
const FEW_ERROR_LINES = 5;

export function condenser(filter: Filter): Condenser {
  const reader = excerpter(INTERESTS[filter]);
  let toUtf8: ((bytes: Uint8Array) => Buffer) | undefined;
  return {
    write(bytes) {
      toUtf8 ??= converterFor(bytes);
      reader.write(toUtf8(bytes));
    },
    end(command, ending) {
      const read = reader.end();
      const lines = readLines(read.excerpts);
      const choice =
        filter === 'keywords' ? byKeywords(lines, read) : byBlocks(lines, read, ending, purposeIn(command, lines));
      const report = renderReport(command, ending, lines, read.lineCount, choice);
      return { report, losesAnswers: choice.losesAnswers, looksLikeLog: isMostlyNoise(lines) };
    },
  };
}

/** PowerShell redirects output as UTF-16. */
function converterFor(head: Uint8Array): (bytes: Uint8Array) => Buffer {
  const encoding = encodingOf(head);
  if (encoding === 'utf-8') return (bytes) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const decoder = new TextDecoder(encoding);
  return (bytes) => Buffer.from(decoder.decode(bytes, { stream: true }));
}

/** A runner's totals show a test run behind any command, such as a commit with a hook. */
function purposeIn(command: string, lines: Line[]): Purpose {
  const purpose = purposeOf(command);
  const hasTotals = lines.some(
    ({ kind, body }) => kind === 'totals' && /\d/.test(body) && (countsPassedTests(body) || countsFailures(body)),
  );
  return { ...purpose, isRoutine: purpose.isRoutine || hasTotals || (command.trim() === '' && isMostlyNoise(lines)) };
}

function isMostlyNoise(lines: Line[]): boolean {
  const filled = lines.filter(({ kind }) => kind !== 'blank');
  // Python prints a line of source below each frame.
  const noise = filled.filter((line, at) => isNoise(line) || [line, filled[at - 1]].some(isLibraryFrame));
  return noise.length > filled.length / 2;
}

const isLibraryFrame = (line?: Line): boolean => line?.kind === 'library frame';

function byBlocks(lines: Line[], read: Excerpts, { exitCode }: ExitStatus, purpose: Purpose): Choice {
  const failures = findFailures(lines, Boolean(exitCode));
  const hasFailed = Boolean(exitCode) || (purpose.isRoutine && failures.reported === 'a failure');
  const answers = findAnswers(lines, failures, purpose, hasFailed);
  const filled = lines.filter(({ kind }) => kind !== 'blank');
  const dropped = ['progress', 'library frame', 'binary', ...(failures.shown.size > 0 ? ['source', 'chatter'] : [])];
  const tail = filled
    .slice(-TAIL)
    .filter((line) => !dropped.includes(line.kind) && (line.kind !== 'pass' || line === filled.at(-1)));
  const totals = totalsOf(lines);
  // Totals without a failure would mislead on their own.
  const isCounted = totals.some(({ body }) => countsFailures(body) && /\d/.test(body));
  const first = isCounted ? undefined : failures.first;
  const notes = [
    first !== undefined && `the first error is ${quoted(first)}`,
    lines.some(({ kind }) => kind === 'binary') && 'binary data left out',
    failures.loggedErrors > 0 && `${counted(failures.loggedErrors, 'error message')} logged above passing totals`,
    failures.warnings > 0 && counted(failures.warnings, 'warning'),
    failures.leftOut + read.passedOver > 0 &&
      `about ${counted(failures.leftOut + read.passedOver, 'more error line')} only in the full log`,
    answers.leftOut.length > 0 && `${counted(answers.leftOut.length, 'other line')} only in the full log`,
  ];
  return {
    errors: failures.shown,
    others: new Set([...failures.asides, ...answers.shown, ...totals, ...withoutRepeats(tail, failures.shown)]),
    summary: summaryOf(totals, read, notes),
    hasErrors: failures.reported !== undefined,
    losesAnswers: !exitCode && isShortOf(answers, purpose, lines.length < read.lineCount),
  };
}

/** Of a suite's own chatter, the odd lines are enough. */
function isShortOf({ shown, leftOut }: Answers, purpose: Purpose, hasUnreadLines: boolean): boolean {
  if (purpose.isRoutine) return leftOut.some(({ body }) => purpose.asksForPrints || isTableRow(body));
  if (hasUnreadLines) return shown.length > TAIL;
  return leftOut.length > 0 || shown.some(({ text }) => text.length > WIDEST_ANSWER);
}

function isText(line: Line): boolean {
  return line.text !== '' && (isFailure(line) || !isProgress(line.body));
}

function hasKeyword(line: Line): boolean {
  return KEYWORD.test(line.text) && isText(line);
}

function byKeywords(lines: Line[], read: Excerpts): Choice {
  const errors = new Set(withoutRepeats(lines.filter(hasKeyword)));
  const tail = lines.filter(isText).slice(-TAIL);
  const notes = [
    `${counted(errors.size, 'line')} with a keyword`,
    read.passedOver > 0 && `${counted(read.passedOver, 'more line')} with one only in the full log`,
  ];
  return {
    errors,
    others: new Set(withoutRepeats(tail, errors)),
    summary: summaryOf(totalsOf(lines), read, notes),
    hasErrors: findFailures(lines, false).reported !== undefined,
    losesAnswers: false,
  };
}

function withoutRepeats(lines: Line[], shown?: Set<Line>): Line[] {
  return distinctBy(lines, ({ text }) => text.trim(), shown);
}

/** The last ones, where there are many, but those that count a failure first. */
function totalsOf(lines: Line[]): Line[] {
  const all = withoutRepeats(lines.filter(({ kind }) => kind === 'totals').reverse());
  const failing = all.filter(({ body }) => countsFailures(body));
  return [...new Set([...failing, ...all])].slice(0, MOST_TOTALS);
}

/** It quotes the output's own totals, and never adds them up or draws a conclusion. */
function summaryOf(totals: Line[], { lineCount }: Excerpts, notes: (string | false)[]): string {
  const counting = totals.filter(({ body }) => /\d/.test(body) && !/^ok\s|^Finished/.test(body));
  const results = totals.filter(({ body }) => /^(?:Result: |BUILD )/.test(body));
  const quotable = counting.length > 0 ? [...new Set([...results, ...counting])] : totals.slice(0, 1);
  const quotes = quotable
    .slice(0, 3)
    .sort((one, other) => one.number - other.number)
    .map(quoted);
  const rest = (counting.length > 0 ? quotable : totals).length > quotes.length ? ', among other totals' : '';
  const size = counted(lineCount, 'line');
  const start = quotes.length > 0 ? `${size}, reporting ${quotes.join(', ')}${rest}` : `${size} of output`;
  return `${[start, ...notes.filter(Boolean)].join('; ')}.`;
}

function quoted({ text, body }: Line): string {
  return `"${shownText(oneLine(text.slice(text.indexOf(body))).replace(/^=+ | [=━]+$/g, ''), 120)}"`;
}

const cutMark = (count: number): string => `[... ${count} lines of output truncated ...]`;

/** Redacted, and then cut in the middle: a long line has its place at the start and often its cause at the end. */
function shownText(text: string, width = WIDEST_LINE): string {
  // It goes back to the agent that ran the command, and a mark in place of an address would hide what a test compared.
  const secrets = findSecrets(text).filter(({ kind }) => kind !== 'email');
  const clean = replaceSecrets(text, secrets);
  if (clean.length <= width + 40) return clean;
  const end = clean.slice(-width / 4).replace(/^[\uDC00-\uDFFF]/, '');
  return `${clip(clean, (width * 3) / 4)} [... line truncated ...] ${end}`;
}

function statusOf(
  command: string,
  { exitCode, signal }: ExitStatus,
  lines: Line[],
  { hasErrors, errors }: Choice,
): string {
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
function rowsOf(lines: Line[], lineCount: number, { errors, others }: Choice): { rows: string[]; errorRows: number } {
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
function renderReport(command: string, ending: ExitStatus, lines: Line[], lineCount: number, choice: Choice): string {
  const { rows, errorRows } = rowsOf(lines, lineCount, choice);
  const indented = rows.map((row) => row && `  ${row}`);
  return [
    `COMMAND: ${shownText(oneLine(plainText(command.slice(0, 8000))), 160) || 'unknown'}`,
    `STATUS:  ${statusOf(command, ending, lines, choice)}`,
    `SUMMARY: ${choice.summary}`,
    errorRows > 0 ? 'ERRORS:' : 'ERRORS:  none',
    ...indented.slice(0, errorRows),
    'TAIL:',
    ...indented.slice(errorRows),
    '',
  ].join('\n');
}
