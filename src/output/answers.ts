// The output that a command was run for. In doubt it is that, since a cut in it cannot be told from the truth.
import { parseJson } from '../base/json';
import { checkOf, checksIn, filesWritten, isSetupStep, isReader } from '../commands/classify';
import { isLogEntry, isTableRow } from '../commands/line-kinds';
import { gitCall, stepsOf, type Step } from '../commands/steps';
import type { Block } from '../commands/printed/blocks';
import type { Failures } from '../commands/printed/failures';
import type { Line } from '../commands/printed/lines';

const GIT_QUERIES =
  /^(?:diff|show|log|blame|grep|status|branch|tag|reflog|shortlog|ls-\w+|cat-file|stash (?:show|list)|range-diff|format-patch)(?: |$)/;
const QUERIES =
  /^(?:gh (?:api|search|(?:pr|issue|repo|release) (?:view|diff|list))|(?:kubectl|helm) (?:get|describe|explain|template)|docker (?:ps|images|inspect)|(?:npm|pnpm|pip3?) (?:ls|list|freeze|show)|go (?:doc|list)|cargo tree|terraform (?:plan|show)|unzip -[lp]|pdftotext|perl -\w*[pn]e|surf (?!filter)\S+)(?: |$)| --help(?: |$)/;
/** Any program's subcommand for looking something up, or its flag for data. A CI log is output like any other. */
const LOOKUP =
  /^(?!go |dart |flutter )\S+ (?:\S+ ){0,2}(?:list|ls|show|get|search|query|describe|view|cat|diff|inspect|explain|dump|capture(?:-pane)?)(?: |$)| (?:--json|(?:-o|--output|--format)[ =](?:json|yaml|csv))(?: |$)/;
/** Subcommands that report on their own progress, a line for each thing. */
const CHORE =
  /^(?:yarn$|\S+ (?:-\S+ )*(?:(?:pip|mod|pub|compose) )?(?:install|i|ci|add|update|upgrade|sync|restore|pull|fetch|clone|download|tidy|get)(?: |$)|gh run view)/;
const ASKS_FOR_PRINTS =
  /(?<![a-z])(?:no-?capture|show-output|capture=(?:no|tee)|log[-_]cli|cov(?:er(?:age)?)?|bench\w*|durations|profile|debug|trace)(?![a-z])|^(?:pytest|py\.test).* -(?:[a-z]{0,3}s[a-z]{0,3}|rP|rA)(?: |$)/i;

/** What is known of a command line, which decides what can be noise in its output. */
export interface Purpose {
  /** It tests, builds, lints or installs, so its passing tests and its chatter say nothing. */
  isRoutine: boolean;
  /** It asks a test runner for prints, logs, coverage or timings. */
  asksForPrints: boolean;
}

export interface Answers {
  shown: Line[];
  /** Those for which there was no room. */
  leftOut: Line[];
}

/** Agents cut a tool's result at about 30,000 characters. */
const ROOM = 26_000;
/** Beside a failure, which is the answer, a suite's own chatter gets this much. */
const ROOM_BESIDE_FAILURE = 2000;
/** Where a suite's chatter does not fit, so many lines stand for all that are worded alike. */
const MOST_ALIKE = 10;
export const WIDEST_ANSWER = 1200;
/** A bar can be a chart. These marks show that it moves. */
const MOVES = /\bETA\b|\/s\b|\d\/\d|^[⠀-⣿]|\[=*> *\]/;

/** What Jest puts above a test's prints. */
const CONSOLE = /^(?:console\.|● Console)/;

/**
 * Whether a command line prints files, diffs, matches or listings, and runs no test or build. It `perhaps` does when
 * it also runs something else, or when only the name of an unknown program's subcommand says so.
 */
export function asksForContent(command: string): 'surely' | 'perhaps' | 'no' {
  const steps = stepsOf(command);
  const prints = steps.some((step) => !step.isFilter && [step, ...step.filters].every(printsContent));
  if (!prints || checksIn(command).length > 0) return 'no';
  return steps.every(isKnown) ? 'surely' : 'perhaps';
}

export function purposeOf(command: string): Purpose {
  // In `go build && ./report`, the report is what counts.
  const last = stepsOf(command).findLast((step) => !isKnown(step) && !step.isFilter && step.program !== 'git');
  const isChore = stepsOf(command).some(({ text }) => CHORE.test(text));
  return {
    isRoutine: last ? checkOf(last) !== undefined || CHORE.test(last.text) : isChore,
    asksForPrints: checksIn(command).some(
      ({ kind, step }) => kind === 'test' && ASKS_FOR_PRINTS.test(step.text.replace(/ [^-]\S*[/.]\S*/g, '')),
    ),
  };
}

function isQuery(step: Step): boolean {
  const { verb, args } = gitCall(step);
  return isReader(step) || QUERIES.test(withoutPhrases(step)) || GIT_QUERIES.test(`${verb} ${args[0] ?? ''}`);
}

function isKnown(step: Step): boolean {
  return isQuery(step) || isSetupStep(step);
}

function printsContent(step: Step): boolean {
  const text = withoutPhrases(step);
  const isLookup = LOOKUP.test(text) && !text.includes(' --log') && !isSetupStep(step);
  const isRedirected = step.outputs.some(({ isErrorsOnly }) => !isErrorsOnly);
  const writes = step.program !== 'tee' && filesWritten({ ...step, outputs: [] }, null).length > 0;
  return !isRedirected && !writes && (isLookup || isQuery(step) || (step.isFilter && isSetupStep(step)));
}

/** A quoted phrase, such as a commit message, may hold any word. */
function withoutPhrases({ program, args }: Step): string {
  return [program, ...args.map((arg) => (/\s/.test(arg) ? '…' : arg))].join(' ');
}

/** Whether output is JSON, JSON lines or a diff. Of output that is still running, only the start can be judged. */
export function looksLikeContent(output: string, isWhole: boolean): boolean {
  const text = output.trim();
  if (/^(?:diff --git |commit [\da-f]{40}\b)/.test(text)) return true;
  if (!/^[[{]/.test(text)) return false;
  if (parseJson(text) !== undefined) return true;
  const lines = text.split('\n').filter((line) => line.trim());
  if (!isWhole && /^(?:\[\s*)*(?:\{\s*)?(?:"|-?[\d.]+,)/.test(text) && parseJson(lines[0] ?? '') === undefined)
    return true;
  return (isWhole ? lines : lines.slice(0, -1)).every((line) => parseJson(line) !== undefined) && lines.length > 1;
}

/** What is neither a failure nor known noise is what the command was run for: a table, a plan, what a test printed. */
export function findAnswers(lines: Line[], failures: Failures, purpose: Purpose, hasFailed: boolean): Answers {
  const { isRoutine, asksForPrints } = purpose;
  const details = hasFailed || (isRoutine && !asksForPrints) ? detailLines(lines, failures.allBlocks) : new Set<Line>();
  const isAnswer = (line: Line): boolean => {
    const { kind, body } = line;
    if (kind === 'blank' || kind === 'binary') return false;
    if (isTableRow(body) || (kind === 'totals' && body.includes('coverage'))) return true;
    if (kind === 'progress') return !isRoutine && !hasFailed && !MOVES.test(body);
    if (!isRoutine && !hasFailed) return true;
    if (details.has(line)) return false;
    if (kind === 'chatter') return asksForPrints || (isLogEntry(body) && !isRoutine);
    if (kind === 'source') return asksForPrints && !hasFailed;
    if (kind === 'remark') return asksForPrints || !hasFailed;
    if (CONSOLE.test(body)) return true;
    if (kind === 'error' || kind === 'warning') return asksForPrints || !isRoutine;
    return kind === 'plain' || kind === 'comparison';
  };
  const candidates = lines.filter((line) => !failures.shown.has(line) && isAnswer(line));
  const wanted = (isRoutine || hasFailed) && !asksForPrints ? withoutRepeats(candidates, failures.shown) : candidates;
  let room = ROOM - sizeOf([...failures.shown]);
  let roomForChatter = isRoutine && hasFailed && !asksForPrints ? ROOM_BESIDE_FAILURE : room;
  if (sizeOf(wanted) <= Math.min(room, roomForChatter)) return { shown: wanted, leftOut: [] };
  const answers: Answers = { shown: [], leftOut: [] };
  const timesShown = new Map<string, number>();
  for (const { line, wording } of oddOnesFirst(wanted)) {
    const alike = timesShown.get(wording) ?? 0;
    timesShown.set(wording, alike + 1);
    const size = sizeOf([line]) + (line.number === (answers.shown.at(-1)?.number ?? 0) + 1 ? 0 : 40);
    const isChatter = !isTableRow(line.body);
    const isEnough = isRoutine && !asksForPrints && alike >= MOST_ALIKE;
    const fits = size <= room && (!isChatter || (size <= roomForChatter && !isEnough));
    (fits ? answers.shown : answers.leftOut).push(line);
    if (fits) room -= size;
    if (fits && isChatter) roomForChatter -= size;
  }
  return answers;
}

function sizeOf(lines: Line[]): number {
  return lines.reduce((sum, { text }) => sum + Math.min(text.length, WIDEST_ANSWER) + 3, 0);
}

/** The lines that only explain an error or a warning. Whoever chooses the errors has chosen among these. */
function detailLines(lines: Line[], allBlocks: Block[]): Set<Line> {
  const blocks = allBlocks.filter(
    ({ head }) => /^(?:verdict|error|warning)$/.test(head.kind) && !CONSOLE.test(head.body),
  );
  const headings = lines.filter(({ body }) => /^\S+: In (?:\w+ )?function /.test(body));
  const details = blocks.flatMap(({ after }) =>
    after.filter(({ indent, body }) => indent > 0 || /^[-+=\d]/.test(body)),
  );
  return new Set([...headings, ...details]);
}

function withoutRepeats(lines: Line[], shown: Set<Line>): Line[] {
  const seen = new Set([...shown].map(({ body }) => body));
  return lines.filter(({ body }) => seen.size < seen.add(body).size || isTableRow(body));
}

/** A line without its names and numbers, which leaves its wording, in whatever language. */
function wordingOf({ body }: Line): string[] {
  return body.split(/[\s,;|]+/).map((word) => (/[\d_/\\]|\w\.\w|[a-z][A-Z]/.test(word) ? '*' : word));
}

/** Lines that break a pattern come first: an opening or closing word unlike nearly all others, or a rare wording. */
function oddOnesFirst(lines: Line[]): { line: Line; wording: string }[] {
  const wordings = lines.map(wordingOf);
  const joined = wordings.map((words) => words.join(' '));
  const countsOf = (keys: string[]): number[] => {
    const counts = new Map<string, number>();
    for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
    return keys.map((key) => counts.get(key) ?? 0);
  };
  const alike = countsOf(joined);
  const ends = [0, -1]
    .map((end) => countsOf(wordings.map((words) => words.at(end) ?? '')))
    .filter((counts) => counts.some((count) => count > lines.length * 0.8));
  const rankOf = (index: number): number =>
    ends.some((counts) => (counts[index] ?? 0) < lines.length * 0.1) ? 0 : (alike[index] ?? 0);
  return lines
    .map((line, index) => ({ line, wording: joined[index] ?? '', rank: rankOf(index) }))
    .sort((one, other) => one.rank - other.rank);
}
