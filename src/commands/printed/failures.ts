// Which blocks of a command's output are its failures.
import { claimsFailure, countsFailures, countsPassedTests, isErrorMessage, mentionsTrouble } from '../line-kinds';
import { findBlocks, fit, headWithPlace, type Block } from './blocks';
import { distinctBy, likenessOf, type Line } from './lines';

export interface Failures {
  /** Every error, warning and remark, with the lines that belong to it. */
  allBlocks: Block[];
  /** For the `ERRORS` section. */
  shown: Set<Line>;
  /** The first line that says what went wrong. */
  first?: Line;
  /** A few warnings, errors that passing tests logged, and lines of no known shape that speak of a failure. */
  asides: Line[];
  /** What the output itself tells of, whatever the exit code. */
  reported: 'a failure' | 'errors' | undefined;
  /** Failures for which there was no room. */
  leftOut: number;
  loggedErrors: number;
  warnings: number;
}

const MOST_DOUBTS = 5;
const MOST_ASIDES = 3;

export function findFailures(lines: Line[], hasFailed: boolean): Failures {
  const allBlocks = findBlocks(lines);
  const blocks = withoutPassedTests(allBlocks, lines);
  const totals = lines.filter(({ kind }) => kind === 'totals');
  const hasVerdict = blocks.some(isVerdict) || totals.some(({ body }) => countsFailures(body));
  const excusedUpTo = endOfPassingRun(blocks, totals, hasFailed);
  const isExcused = ({ head }: Block): boolean =>
    head.number < excusedUpTo && head.kind !== 'epilogue' && head.kind !== 'verdict';
  const likeWarnings = blocks.filter(({ head }) => head.kind === 'warning');
  const warnings = likeWarnings.filter(isWarning);
  const logged = blocks.filter((block) => isExcused(block) && block.head.kind === 'error');
  const candidates = blocks.filter((block) => block.head.kind !== 'warning' && !isExcused(block));
  const reported: Failures['reported'] = hasVerdict ? 'a failure' : candidates.some(isError) ? 'errors' : undefined;
  const asides = [...firstOfEach(logged), ...firstOfEach(warnings)];
  const counts = { reported, loggedErrors: logged.length, warnings: warnings.length };
  const inBlocks = new Set(blocks.flatMap(({ after }) => after));
  const strays = lines.filter((line) => line.number > excusedUpTo && line.kind === 'plain' && !inBlocks.has(line));
  if (!hasFailed && !reported) {
    const doubts = distinct(strays.filter(({ body }) => claimsFailure(body))).slice(0, MOST_DOUBTS);
    return { ...counts, allBlocks, shown: new Set(), asides: [...asides, ...doubts], leftOut: 0 };
  }

  // With no cause in sight, the warnings may be it, or something in words that we do not know.
  const hasCause = candidates.some(({ head }) => head.kind === 'verdict' || head.kind === 'error');
  const troubled = distinct(strays.filter(({ body }) => mentionsTrouble(body)));
  const most = hasVerdict ? 4 : 12;
  const extra = [...troubled.slice(-most), ...troubled.slice(0, most)];
  if (!hasCause) extra.push(...distinct(strays.toReversed()).slice(0, 30), ...distinct(strays).slice(0, 10));
  const first = (
    candidates.find(isVerdict) ?? candidates.find((block) => block.head.kind === 'error' && isError(block))
  )?.head;
  // A warning that runs on from a failure is often what that test logged.
  const ends = new Set(candidates.map(({ head, after }) => (after.at(-1) ?? head).number));
  extra.push(...firstOfEach(warnings.filter(({ head }) => ends.has(head.number - 1))));
  const fitted = fit(hasCause ? candidates : [...candidates, ...likeWarnings], extra);
  return { ...counts, ...fitted, allBlocks, first, asides: [] };
}

/** Biome heads a warning like an error, and tells them apart below. */
function isVerdict({ head, after }: Block): boolean {
  return head.kind === 'verdict' && !(head.body.endsWith('━') && /^[!i⚠ℹ] /.test(after[1]?.body ?? ''));
}

function isError({ head }: Block): boolean {
  return head.kind === 'epilogue' || isErrorMessage(head) || (head.kind === 'error' && mentionsTrouble(head.body));
}

/** `go test -v` prints what every test logs, under the name of the test that is running. */
function withoutPassedTests(blocks: Block[], lines: Line[]): Block[] {
  const outcomes = new Map<string, boolean>();
  const owners = new Map<Line, string>();
  let owner: string | undefined;
  for (const line of lines) {
    const [, event, name] = /^(?:===|---) ([A-Z]+):? +(\S+)/.exec(line.body) ?? [];
    if (name) owner = name;
    else if (line.kind === 'totals') owner = undefined;
    else if (owner && line.indent > 0) owners.set(line, owner);
    if (name && event === 'FAIL') outcomes.set(name, false);
    if (name && (event === 'PASS' || event === 'SKIP') && !outcomes.has(name)) outcomes.set(name, true);
  }
  return blocks.filter(({ head }) => head.kind === 'verdict' || !outcomes.get(owners.get(head) ?? ''));
}

/** Tests log errors on purpose. Those above totals without a failure are not the cause, if there is none or another. */
function endOfPassingRun(blocks: Block[], totals: Line[], hasFailed: boolean): number {
  if (totals.some(({ body }) => countsFailures(body) && /fail/i.test(body))) return -1;
  const firstVerdict = blocks.find(({ head }) => head.kind === 'verdict');
  const limit = firstVerdict?.head.number ?? Infinity;
  const end = totals.findLast(({ body, number }) => number < limit && countsPassedTests(body))?.number ?? -1;
  const isClean = !hasFailed && !totals.some(({ body }) => countsFailures(body));
  const hasLaterCause = blocks.some(({ head }) => head.number > end && ['verdict', 'error'].includes(head.kind));
  return isClean || hasLaterCause ? end : -1;
}

function distinct(lines: Line[]): Line[] {
  return distinctBy(lines, likenessOf);
}

/** The heads and places of the first few blocks that are not alike. */
function firstOfEach(blocks: Block[]): Line[] {
  const different = distinctBy(blocks, ({ head }) => likenessOf(head));
  return different.slice(0, MOST_ASIDES).flatMap(headWithPlace);
}

/** A heading over a test's console output or over a list of warnings is read like a warning, but is none. */
function isWarning({ head }: Block): boolean {
  return !/^(?:console\.|● |=)/.test(head.body);
}
