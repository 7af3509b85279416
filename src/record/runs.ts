// The latest run of each check, and whether a later change has made it stale.
import { mayHaveWorked } from '../agents/events';
import { displayPath, isAbsolutePath, isCode, isInside, pathWithin, resolvePath, samePath } from '../base/paths';
import type { ShellName } from '../base/shell';
import { clip, oneLine } from '../base/text';
import { SECOND } from '../base/time';
import { checksIn, covers, filesWritten, mayChangeOtherFiles, type Check } from '../commands/classify';
import { aloneFrom, folderOf, startOf, stepsOf, type Step } from '../commands/steps';
import type { Judgement } from '../commands/verdict';
import { cleanPath } from './clean';
import type { History, Operation } from './session';

/** When a file of the workspace was last written, or removed. The path is absolute. */
export interface FileTime {
  path: string;
  at: number;
  isGone?: boolean;
}

/** The latest run of a check. Its texts are redacted. */
export interface Run extends Judgement {
  /** The call's id. */
  id: string;
  turn: number;
  at: number | null;
  exitCode: number | null;
  wasInterrupted: boolean;
  command: string;
  /** The folder in which the command began, unless the session works there. */
  startedIn?: string;
  shell?: ShellName;
  checks: RunCheck[];
  staleBy?: Change;
}

export interface RunCheck extends Pick<Check, 'kind'> {
  text: string;
  folder: string | null;
  /** A line that runs only this check, from where the session works. Null unless that is known to be harmless. */
  rerun: string | null;
}

/** Why a check may no longer hold. */
export interface Change {
  /** Null when only the file on disk shows it. */
  turn: number | null;
  /** A path, or the command, tool or subagent. */
  what: string;
  isCertain: boolean;
}

const OPERATIONS_SEARCHED = 3000;
const MOST_RUNS = 40;
const LONGEST_RERUN = 300;
/** Some agents and file systems record whole seconds. */
const CLOCK_SLACK = SECOND;
const SCRATCH =
  /^(?:\/(?:private\/)?(?:tmp|var\/folders)\/|~\/\.|\$\{?(?:te?mp|scratch)\w*)|[\\/]AppData[\\/]Local[\\/]Temp[\\/]|[\\/]\.claude[\\/](?!worktrees)/i;
const BUILD_OUTPUT =
  /(?:^|\/)(?:dist|build|out|target|coverage|tmp|bin|obj|logs)(?:\/?$|\/\*$)|\.txt$(?<!(?:requirements|constraints|CMakeLists)[\w-]*\.txt)/;
const ONLY_LOOKS =
  /\b(?:explor|find|search|review|research|investigat|analy[sz]|audit|inspect|check|verif|look|read|plan|locat|summari[sz]|understand|trac)\w*/i;
const EDITS = /\b(?:fix|implement|refactor|edit|rename|rewrite|migrate|apply|add|update|remove|write)\b/i;

/** The latest operations that may have had an effect: not those that were denied, or edits that failed. */
export function effectiveOperations({ operations }: History): Operation[] {
  return operations
    .slice(-OPERATIONS_SEARCHED)
    .filter(({ action, outcome }) => mayHaveWorked(outcome) || (outcome !== 'denied' && action.type !== 'edit'));
}

/** The latest run of each check, the newest first. Commands began in `cwd`, and are to be run again from `home`. */
export function latestRuns(operations: Operation[], cwd: string | null, home = cwd): Run[] {
  const runs: Run[] = [];
  const seen = new Set<string>();
  let staleBy: Change | undefined;
  for (const operation of operations.toReversed()) {
    if (runs.length === MOST_RUNS) break;
    const { action, turn, at, exitCode, outcome, judgement } = operation;
    const checks = action.type === 'command' ? checksIn(action.command) : [];
    if (action.type === 'command' && judgement && checks.length > 0) {
      const start = startOf(action, cwd);
      // The same check in another folder is another check.
      const keys = checks.map(({ step }) => `${folderOf(step, start)?.replace(/[\\/]$/, '')} ${step.text}`);
      if (keys.some((key) => !seen.has(key))) {
        const steps = stepsOf(action.command);
        const later = steps.slice(steps.findLastIndex((step) => step === checks.at(-1)?.step) + 1);
        runs.push({
          ...judgement,
          id: operation.id,
          quote: clip(judgement.quote, 160),
          turn,
          at,
          exitCode,
          wasInterrupted: outcome === 'interrupted',
          command: action.command,
          ...(start !== null &&
            cwd !== null &&
            !samePath(cwd, start) &&
            !samePath(home ?? cwd, start) && { startedIn: displayPath(home, start) }),
          ...(action.shell && { shell: action.shell }),
          checks: checks.map((check) => runCheckOf(check, start, cwd, home)),
          staleBy: changeBySteps(later, operation, cwd) ?? staleBy,
        });
      }
      for (const key of keys) seen.add(key);
    }
    staleBy = changeBy(operation, cwd) ?? staleBy;
  }
  return runs;
}

function runCheckOf(
  { step, kind, certainty }: Check,
  start: string | null,
  cwd: string | null,
  home: string | null,
): RunCheck {
  const folder = folderOf(step, start);
  // A container's folder is its own affair, but the line must still start where it did.
  const from = folder ?? start;
  const isHere = from === null || samePath(home ?? '.', from);
  // A check that ran before the session entered a worktree says nothing about that worktree.
  const isLeftBehind = home !== cwd && home !== null && from !== null && !isInside(home, from);
  const line = certainty === 'safe' && !isLeftBehind ? aloneFrom(step, isHere ? '.' : displayPath(home, from)) : null;
  const isWhole = line !== null && line.length <= LONGEST_RERUN && !/…|\[REDACTED/.test(line);
  return { kind, text: step.text, folder, rerun: isWhole ? line : null };
}

/** The first of the operations that changed code, or may have. */
export function firstChange(operations: Operation[], cwd: string | null): Change | undefined {
  for (const operation of operations) {
    const change = changeBy(operation, cwd);
    if (change) return change;
  }
  return undefined;
}

function changeBy(operation: Operation, cwd: string | null): Change | undefined {
  const { action, turn } = operation;
  const isCertain = operation.outcome !== 'unknown';
  // A command that failed may have changed files first.
  if (action.type === 'command') return changeBySteps(stepsOf(action.command), operation, cwd);
  if (action.type === 'subagent') {
    if (ONLY_LOOKS.test(action.task.slice(0, 200)) && !EDITS.test(action.task.slice(0, 200))) return undefined;
    return { turn, what: `subagent: ${clip(oneLine(action.task), 60)}`, isCertain: false };
  }
  if (action.paths.length === 0) return { turn, what: "a tool's edit", isCertain };
  const path = action.paths.find((edited) => matters(resolvePath(cwd, edited), cwd));
  return path === undefined ? undefined : { turn, what: displayPath(cwd, path), isCertain };
}

function changeBySteps(steps: Step[], { action, turn, outcome }: Operation, cwd: string | null): Change | undefined {
  if (action.type !== 'command') return undefined;
  const start = startOf(action, cwd);
  const writes = (step: Step): boolean =>
    filesWritten(step, start).some((path) => matters(path, cwd) && !BUILD_OUTPUT.test(path));
  const step = steps.find((one) => writes(one) || mayChangeOtherFiles(one));
  return step && { turn, what: clip(oneLine(step.text), 60), isCertain: writes(step) && outcome !== 'unknown' };
}

function matters(path: string, cwd: string | null): boolean {
  const inside = cwd === null || !isAbsolutePath(path) ? undefined : pathWithin(cwd, path);
  if (inside === undefined) return !SCRATCH.test(path) && isCode(path.replace(/.*[\\/](?=.)/, ''));
  return isCode(inside.replace(/^(?:\.\w+\/|\.)worktrees\//, ''));
}

/** The runs, with those marked stale that came before a change on disk, whoever made it. */
export function withFileTimes(runs: Run[], files: FileTime[], operations: Operation[], cwd: string | null): Run[] {
  // All that dates a removal is its folder's time, so one that the session made itself goes by the transcript.
  const removedBySession = ({ path }: FileTime): boolean =>
    operations.some(({ action }) => {
      if (action.type === 'subagent') return false;
      if (action.type === 'edit')
        return action.change === 'delete' && action.paths.some((one) => samePath(resolvePath(cwd, one), path));
      if (!/\b(?:rm|mv|unlink)\b|-Item/.test(action.command)) return false;
      const removals = stepsOf(action.command).filter(({ text }) =>
        /^(?:git )?(?:rm|mv|unlink)\b|^\w+-Item/.test(text),
      );
      return removals.some((step) =>
        filesWritten(step, startOf(action, cwd)).some(
          (one) => pathWithin(one.replace(/[^\\/]*\*.*/, ''), path) !== undefined,
        ),
      );
    });
  const latest = files
    .toSorted((one, other) => other.at - one.at)
    .slice(0, 500)
    .find((file) => !file.isGone || !removedBySession(file));
  if (!latest) return runs;
  const staleBy = { turn: null, what: cleanPath(displayPath(cwd, latest.path)), isCertain: true };
  return runs.map((run) =>
    !run.staleBy && run.at !== null && latest.at > run.at + CLOCK_SLACK ? { ...run, staleBy } : run,
  );
}

/** Files written after this time make a run stale. Undefined when the transcript leaves no run standing. */
export function freshSince(runs: Run[]): number | undefined {
  const times = runs.flatMap(({ at, staleBy }) => (at === null || staleBy ? [] : [at]));
  return times.length > 0 ? Math.min(...times) : undefined;
}

/** It passed, on the code as it is now. */
export function isSound({ verdict, staleBy }: Run): boolean {
  return verdict === 'passed' && !staleBy;
}

/** It is not sound, and nor is any later run that checked as much. `runs` are the newest first. */
export function isUnsettled(run: Run, runs: Run[]): boolean {
  return !isSound(run) && !runs.slice(0, runs.indexOf(run)).some((later) => isSound(later) && coversRun(later, run));
}

/** Whether one run checked all that another did, as a whole suite does for a part of it. */
export function coversRun(whole: Run, part: Run): boolean {
  return part.checks.every(({ text, folder }) =>
    whole.checks.some((check) => check.folder === folder && covers(check.text, text)),
  );
}

/** How a run ended, to follow its subject: "it failed". */
export function outcomeOf({ verdict, isExitHidden, exitCode }: Run): string {
  if (verdict === 'failed' && (isExitHidden || exitCode === 0)) return 'failed behind a pipe or a later command';
  return { passed: 'passed', failed: 'failed', 'nothing ran': 'ran no test', unknown: 'has no known result' }[verdict];
}

/** Why a run is stale, as a clause. `show` marks up a path or a command. */
export function describeChange({ turn, what, isCertain }: Change, show = (text: string): string => text): string {
  return `the code ${isCertain ? 'changed' : 'may have changed'} (${show(what)}, ${turn === null ? 'on disk' : `turn ${turn}`})`;
}
