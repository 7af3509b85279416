import { parseJson } from '../base/json';
import { checkOf, checksIn } from '../commands/checks';
import { filesWritten, isBystander, isReader } from '../commands/effects';
import { gitCall, stepsOf, type Step } from '../commands/steps';
import type { Purpose } from './answers';

// Output that is itself what was asked for. When in doubt it is, since a cut in it cannot be told from the truth.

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
  return isQuery(step) || isBystander(step);
}

function printsContent(step: Step): boolean {
  const text = withoutPhrases(step);
  const isLookup = LOOKUP.test(text) && !text.includes(' --log') && !isBystander(step);
  const isRedirected = step.outputs.some(({ isErrorsOnly }) => !isErrorsOnly);
  const writes = step.program !== 'tee' && filesWritten({ ...step, outputs: [] }, null).length > 0;
  return !isRedirected && !writes && (isLookup || isQuery(step) || (step.isFilter && isBystander(step)));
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
