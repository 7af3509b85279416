import { clip, oneLine } from '../text/clip';
import { LENGTH } from './bounds';

const FAILURE = /\b(?:\w*error|fail(?:ed|ure|ing|s)?|exception|fatal|panic|denied|not found|not ok|cannot)\b/i;
const EXIT_NOTICE = /^(?:error: )?(?:exit code|process exited)/i;
const FAILED_CHECK =
  /^(?:--- )?FAIL(?:ED)?\b|^not ok\b|^npm (?:ERR!|error)|^error(?:\[\w+\]| TS\d+)?:|: error\b|^panic:|^Traceback \(|\b[1-9]\d* (?:fail(?:ed|ing|ures?)?|errors?)\b|^\W*fail [1-9]|\bBUILD FAILED\b|\bERROR task failed|^make.{0,12} \*\*\*|^[1-9]\d* issues:/;

/** Whether a trimmed line is a runner's or a compiler's own word that the run failed. */
export function reportsFailure(line: string): boolean {
  return FAILED_CHECK.test(line);
}

/** The line of a failed call's output that best says why: the first that names a failure, else the last. */
export function failureLine(output: string): string {
  const lines = output
    .split('\n')
    .map((line) => oneLine(line.slice(0, 1000).replace(/<\/?tool_use_error>/g, '')))
    .filter((line) => line !== '' && !EXIT_NOTICE.test(line));
  return clip(lines.find((line) => FAILURE.test(line)) ?? lines.at(-1) ?? '', LENGTH.line);
}
