import { checkSteps, commandSteps, shellOf } from '../../session/command-kinds';
import { failureLine, reportsFailure } from '../../session/failure-line';
import { clip, oneLine } from '../../text/clip';
import { resolvePath } from '../../text/paths';
import { cleaned, type Step } from '../story';
import { type Change, changeAfterCheck, changeIn } from './changes';

/** `hidden`: it exited 0, but its output shows a failure. `unknown`: nothing recorded shows how it went. */
export type Verdict = 'passed' | 'failed' | 'hidden' | 'unknown';

/** The latest run of a check. */
export interface Run {
  turn: number;
  command: string;
  checks: string[];
  verdict: Verdict;
  /** Its exit status, with the line of output that says most. */
  status: string;
  shown: string;
  /** A later change to code. */
  staleBy?: Change;
}

const SUCCESS =
  /\b\d+ (?:tests? )?pass(?:ed|ing)?\b|\bpass \d+|^ok\b|^PASS\b|^OK\b|\b0 (?:issues|errors|problems|failures)\b|\ball (?:checks|tests) passed\b|\bbuil[dt] (?:succe|complete|in )|\bcompiled successfully\b|^Finished\b|\bno (?:issues|errors) found\b/i;
const TOTALS = /\b\d+ (?:tests?|pass\w*|fail\w*|issues?|errors?|problems?|examples?)\b|^\W*(?:pass|fail) \d+/i;
/** A runner's own count, which outweighs the exit code of a script around it. */
const FAILED_TOTAL = /^\W*(?:Tests?:? +)?(?:\d+ \w+, )*[1-9]\d* fail(?:ed|ing)(?:$|[,;]| [(|]| in \d)/;
/** A line that would name the failures too, had there been any. */
const WHOLE_RESULT = /\b0 (?:fail|issues|errors|problems)|\d passed(?:, \d+ \w+)* in \d|\d total\b|\ball \w+ passed/i;
const RAN_NOTHING = /^\W*(?:no tests? (?:files )?(?:found|ran)|0 passing|Ran 0 tests)\b/i;

/** The latest run of each check, the newest first. */
export function latestRuns(steps: Step[], cwd: string | null): Run[] {
  const runs: Run[] = [];
  const seen = new Set<string>();
  let staleBy: Change | undefined;
  for (const step of steps.toReversed()) {
    const checks = step.action.type === 'command' ? checkSteps(step.action.command).map(withoutRedirection) : [];
    const keys = step.action.type === 'command' ? keysOf(step.action.command, checks, cwd) : [];
    if (step.action.type === 'command' && keys.some((key) => !seen.has(key)) && runs.length < 40) {
      const { command } = step.action;
      runs.push({
        turn: step.turn,
        command: cleaned(command),
        checks,
        ...judge(step, command),
        staleBy: changeAfterCheck(command, step.turn) ?? staleBy,
      });
      for (const key of keys) seen.add(key);
    }
    staleBy = changeIn(step, cwd) ?? staleBy;
  }
  return runs;
}

function withoutRedirection(step: string): string {
  return step.replace(/ (?:\d?>|&>).*/, '');
}

/** The same check in another folder is another check. */
function keysOf(command: string, checks: string[], cwd: string | null): string[] {
  if (checks.length === 0) return [];
  const entered = commandSteps(command).find((step) => step.startsWith('cd '));
  const folder = resolvePath(cwd ?? '/', entered?.slice(3).replace(/["']/g, '') ?? '.');
  return checks.map((check) => `${folder} ${check}`);
}

/** Whether the exit status can be another command's: a check that is followed by anything but `&&`. */
function hidesStatus(command: string): boolean {
  const pieces = shellOf(command)
    .replace(/"[^"]*"|'[^']*'/g, '""')
    .trim()
    .split(/\|\|?|;|\n|(?<![&>])&(?![&>])/);
  const hiding = /\bpipefail\b/.test(command) ? /\|\||;|\n/.test(command.replace(/^.*pipefail\s*(?:;|\n)?/, '')) : true;
  return hiding && pieces.slice(0, -1).some((piece) => checkSteps(piece).length > 0);
}

/** Whether `head`, or a `grep` that does not look for failures, may have left one out. */
function dropsFailures(command: string): boolean {
  return commandSteps(command).some(
    (step) => /^head\b/.test(step) || (/^(?:e?grep|rg) (?!-\w*v)/.test(step) && !/fail|error/i.test(step)),
  );
}

function judge({ outcome, exitCode, output }: Step, command: string): Pick<Run, 'verdict' | 'status' | 'shown'> {
  const lines = outputLines(output);
  const status = exitCode === null ? 'no exit code recorded' : `exit ${exitCode}`;
  const failure = lines.findLast(reportsFailure);
  const totals = lines
    .filter((line) => TOTALS.test(line))
    .slice(-3)
    .join('; ');
  const success = lines.findLast((line) => SUCCESS.test(line));
  const result = (verdict: Verdict, shown = ''): ReturnType<typeof judge> => ({
    verdict,
    status,
    shown: clip(oneLine(shown), 160),
  });
  if (outcome === 'interrupted') return { verdict: 'unknown', status: 'interrupted', shown: '' };
  if (outcome === 'failed' || exitCode) return result('failed', failure ?? failureLine(lines.join('\n')));
  const isTrusted = exitCode === 0 && !hidesStatus(command);
  const failedTotal = lines.slice(-8).find((line) => FAILED_TOTAL.test(line));
  const ranNothing = !success || /^0 /.test(success) ? lines.find((line) => RAN_NOTHING.test(line)) : undefined;
  if (failedTotal) return result('hidden', failedTotal);
  if (ranNothing) return result('unknown', ranNothing);
  if (isTrusted) return result('passed', totals || success);
  if (failure) return result('hidden', failure);
  // With the exit code hidden, only the end of the output speaks for the last check of a chain.
  const isConclusive =
    success && lines.slice(-8).includes(success) && (!dropsFailures(command) || WHOLE_RESULT.test(success));
  if (isConclusive) return result('passed', TOTALS.test(success) ? totals : success);
  return {
    verdict: 'unknown',
    status: exitCode === null ? status : 'a pipe or a later command hides its exit code',
    shown: '',
  };
}

export function outputLines(output = ''): string[] {
  return cleaned(output)
    .split('\n')
    .map((line) => line.slice(0, 300).trim())
    .filter(Boolean);
}
