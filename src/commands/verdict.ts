import type { ToolResult } from '../agents/events';
import { clip, oneLine, plainText } from '../base/text';
import { checksIn, isSetupStep, type Check } from './classify';
import { bodyOf, countsFailures, countsPassedTests, isErrorMessage, kindOf, type LineKind } from './line-kinds';
import { stepsOf, type Step } from './steps';

// The one verdict on a run. The packet, signals, `finish`, transfers, the session log and condensing all ask here.

export type Verdict = 'passed' | 'failed' | 'nothing ran' | 'unknown';

export interface Judgement {
  verdict: Verdict;
  /** The exit code is not the check's own, but that of a pipe or a later command. */
  isExitHidden: boolean;
  /** A pass that shows what passed: tests that ran, or a known linter or build. Only this is `VERIFIED`. */
  isProof: boolean;
  /** The output's own words for the verdict. Not redacted, and not yet cut short. */
  quote: string;
}

export interface RunResult {
  outcome: ToolResult['outcome'];
  exitCode?: number | null;
  output?: string;
}

interface Line {
  body: string;
  kind: LineKind;
}

/** Runners report at the end, and this bounds the cost of a long transcript. */
const END_READ = 12_000;
const LAST_LINES = 12;
/** Only lines with one of these are worth a closer look. */
const TELLING =
  /pass|fail|error|err!|\bok\b|test|spec|example|success|succeeded|issue|problem|offense|skip|deselect|pending|built|compiled|finished|panic|traceback|exception|not found|no such|denied|fatal|exit|killed|\bruns\b|scenario|\*\*\*|[✓✔✗✘✕✖×❌●]|:\d+:\d+|no-source/i;
const SUCCEEDED =
  /^ok\b|^OK\b|^PASS$|\b(?:0|no) (?:issues|errors|problems|offenses)\b|\ball (?:\w+ ){1,2}passed\b|\bbuil[dt] (?:succe|complete|in )|\bcompiled successfully\b|^Finished\b|^Success\b|\bTEST SUCCEEDED\b/i;
/** A line that would name the failures too, had there been any. */
const WHOLE_RESULT =
  /\b0 (?:fail|issues|errors|problems)|\bfail(?:ed|ures)?:? +0|\d passed(?:, \d+ \w+)* in \d|\d total\b|passed \(\d+\)|\ball \w+ passed|^BUILD SUCCESS/i;
const RAN_NOTHING =
  /\bno (?:\w+ )?(?:tests?|specs?|examples)\b(?! fail)|(?<![\d.])0 (?:tests?|specs?|examples?|runs|scenarios|pass(?:ed|ing)?)\b(?! fail)|\b(?:tests?(?: run)?|pass(?:ed)?|total):? +0\b|\bcollected 0\b|\btests? (?:are|were) skipped|:\w*test\w* (?:NO-SOURCE|SKIPPED)|\b[1-9]\d* (?:skipped|deselected|ignored|pending|todo)\b/i;
const SKIPS_TESTS =
  / (?:-DskipTests|-Dmaven\.test\.skip|--no-run|-x test)(?:=true)?(?: |$)|^go test(?: \S+)* -c(?: |$)/;

/** The verdict on the checks of a command line. A line without one is judged as a whole. */
export function judge(command: string, { outcome, exitCode = null, output = '' }: RunResult): Judgement {
  const checks = checksIn(command);
  const steps =
    checks.length > 0
      ? checks.map(({ step }) => step)
      : stepsOf(command)
          .filter((step) => !step.isFilter && !isSetupStep(step))
          .slice(-1);
  const isExitHidden = !steps.every(({ decidesExit }) => decidesExit);
  const is = (verdict: Verdict, quote = '', isProof = false): Judgement => ({ verdict, isExitHidden, isProof, quote });
  if (outcome !== 'ok' && outcome !== 'failed') return is(outcome === 'denied' ? 'nothing ran' : 'unknown');
  const end = endOf(output);
  const lines = tellingLines(end);
  const said = readReport(lines, checks);
  const passed = (): Judgement => {
    if (said.nothingRan !== undefined) return is('nothing ran', said.nothingRan);
    const isKnown = checks.some(({ kind, certainty }) => kind !== 'test' && certainty !== 'guessed');
    const needsTests = checks.some(({ kind }) => kind === 'test') || !isKnown;
    return is('passed', said.totals || said.success?.body, !needsTests || said.success !== undefined);
  };
  const isLoneTest = checks.length === 1 && checks[0]?.kind === 'test';
  const isClean = said.success !== undefined && !said.failure && !said.lastError;

  if (outcome === 'failed' || exitCode) {
    const last = stepsOf(command).findLast(({ isFilter }) => !isFilter);
    // In `npm test && git push` the push may be what failed.
    const mayBeLater = isLoneTest && last !== steps.at(-1);
    if (mayBeLater && !isExitHidden && said.totals && said.success && !said.failure) return passed();
    if (said.nothingRan !== undefined && !said.failure && !said.lastError) return is('nothing ran', said.nothingRan);
    if (steps.some(({ decidesExit }) => decidesExit) || checks.length === 0)
      return is('failed', said.failure?.body ?? failureLine(end));
  } else if (exitCode === 0 && !isExitHidden) {
    // A script may swallow its runner's exit code.
    const swallowed = said.closingFailure ?? (isLoneTest && said.isFailureUncounted && said.failure);
    return swallowed ? is('failed', swallowed.body) : passed();
  }

  // The exit code says nothing, so only the output can.
  const isWhole = said.success !== undefined && lines.slice(-LAST_LINES).some(({ body }) => WHOLE_RESULT.test(body));
  // A suite that passes may print failures that it provoked.
  if (said.failure && !(isWhole && checks.length === 1 && said.isFailureEarlier))
    return is('failed', said.failure.body);
  if (said.lastError && !said.success) return is('failed', said.lastError.body);
  if (said.nothingRan !== undefined) return is('nothing ran', said.nothingRan);
  const isAtEnd = said.success !== undefined && lastLinesOf(end).includes(said.success.body);
  const isComplete = isWhole || steps.every(({ filters }) => filters.every((filter) => keepsFailures(filter, output)));
  return isClean && isAtEnd && isComplete && checks.length > 0 ? passed() : is('unknown');
}

interface Report {
  /** A runner's or a compiler's own word that the run failed; its totals where it has them. */
  failure?: Line;
  /** No totals count a failure, and a line of success follows the last failure. */
  isFailureEarlier: boolean;
  /** No totals say how the run ended, so the failure has the last word. */
  isFailureUncounted: boolean;
  /** Totals that count a failed test, among the last lines. */
  closingFailure?: Line;
  /** An error message that no success follows. */
  lastError?: Line;
  success?: Line;
  totals: string;
  nothingRan?: string;
}

function readReport(lines: Line[], checks: Check[]): Report {
  const failedTotals = lines.filter(({ kind, body }) => kind === 'totals' && countsFailures(body));
  const lastVerdict = lines.findLastIndex(({ kind }) => kind === 'verdict' || kind === 'epilogue');
  const passes = new Set(lines.filter(showsTestsRan));
  const hasTests = checks.some(({ kind, step }) => kind === 'test' || /^(?:make|gradlew?) .*check/.test(step.text));
  const skipping = checks.find(({ kind, step }) => kind === 'test' && SKIPS_TESTS.test(step.text));
  const none = hasTests && passes.size === 0 ? lines.findLast(({ body }) => RAN_NOTHING.test(body)) : undefined;
  const nothingRan = skipping ? '' : (allSkipped(lines) ?? none)?.body;
  const lastSuccess = lines.findLastIndex(
    (line) => passes.has(line) || (SUCCEEDED.test(line.body) && !/verdict|error/.test(line.kind)),
  );
  const counting = lines.filter(({ kind, body }) => kind === 'totals' && /\d/.test(body));
  return {
    failure:
      failedTotals.findLast(({ body }) => /\d/.test(body)) ??
      lines.find(({ kind }) => kind === 'verdict') ??
      failedTotals[0] ??
      lines[lastVerdict],
    isFailureEarlier: failedTotals.length === 0 && lastVerdict < lastSuccess,
    isFailureUncounted: !lines
      .slice(lastVerdict + 1)
      .some((line) => line.kind === 'totals' && !countsFailures(line.body)),
    closingFailure: failedTotals.findLast((line) => /fail/i.test(line.body) && lines.slice(-LAST_LINES).includes(line)),
    lastError: lines.slice(lastSuccess + 1).find(isErrorMessage),
    success: lines[lastSuccess],
    totals: counting
      .slice(-3)
      .map(({ body }) => body)
      .join('; '),
    nothingRan,
  };
}

function showsTestsRan({ kind, body }: Line): boolean {
  if (kind === 'pass')
    return (
      /^(?:[✓✔√]|\(pass\)|--- PASS|ok \d)|\bPASS(?:ED)?\b|\.\.\. ok$/.test(body) &&
      !/# SKIP|built in|Compiled/i.test(body)
    );
  if (kind === 'verdict' || kind === 'error' || /^(?:OK|PASS)$|^Test (?:Files|Suites)/.test(body)) return false;
  return countsPassedTests(body) && !countsFailures(body);
}

/** Some runners count a skipped test as one that ran. */
function allSkipped(lines: Line[]): Line | undefined {
  const totals = lines
    .filter(({ kind }) => kind === 'totals')
    .map(({ body }) => body)
    .slice(-2)
    .join(' ');
  const ran = /\b(?:Ran|Executed|Tests run:|Tests:) (\d+)|(\d+) (?:examples?|runs|tests?),/.exec(totals);
  const skipped = /\b[sS]kipped[=:] ?(\d+)|(\d+) (?:pending|skips|(?:tests? )?skipped|excluded)/.exec(totals);
  const count = (match: RegExpExecArray | null): number => Number(match?.[1] ?? match?.[2] ?? -1);
  const isAll = count(ran) > 0 && count(ran) === count(skipped) && !/[1-9]\d* pass/.test(totals);
  return isAll ? lines.findLast(({ kind }) => kind === 'totals') : undefined;
}

/** Whether a filter is known to let the end of the output, or every failure, through. */
function keepsFailures({ program, text }: Step, output: string): boolean {
  if (program === 'head')
    return output.trimEnd().split('\n').length < Number(/\d+/.exec(text)?.[0] ?? 10) && !/ -c/.test(text);
  if (/^(?:e?grep|rg)$/.test(program)) return / -\w*v/.test(text) !== /fail|error/i.test(text);
  return /^(?:tail|tee|cat|cut|tr|uniq|less|more|Tee-Object|Select-Object -Last)(?: |$)/i.test(text);
}

function endOf(output: string): string {
  const end =
    output.length > END_READ
      ? output.slice(output.indexOf('\n', output.length - END_READ) + 1).slice(-END_READ)
      : output;
  return plainText(end.replace(/\r\n?/g, '\n'));
}

function lastLinesOf(text: string): string[] {
  return text
    .split('\n')
    .filter((line) => line.trim())
    .slice(-LAST_LINES)
    .map((line) => bodyOf(line).body);
}

function tellingLines(text: string): Line[] {
  return text
    .split('\n')
    .filter((line) => TELLING.test(line))
    .map((line) => {
      const { body, indent } = bodyOf(line);
      return { body, kind: kindOf(body, indent) };
    });
}

/** A failed command's output within `limit` characters: all of it, else its reports of errors, else its last lines. */
export function errorLines(output: string, limit: number): string {
  if (output.length <= limit) return output;
  const reported = tellingLines(output).filter((line) => line.kind === 'verdict' || isErrorMessage(line));
  const lines = reported.length > 0 ? reported.map(({ body }) => body) : lastLinesOf(output);
  return clip([...new Set(lines)].map((line) => clip(line, limit / 4)).join('\n'), limit);
}

/** The line of a failed call's output that best says why: the first that reports a failure, else the last. */
export function failureLine(output: string): string {
  const text = output.replace(/<\/?tool_use_error>|^(?:error: )?(?:exit code|process exited).*/gim, '');
  const reported = tellingLines(text).find((line) => line.kind === 'verdict' || isErrorMessage(line));
  return clip(oneLine(reported?.body ?? lastLinesOf(text).at(-1) ?? ''), 400);
}
