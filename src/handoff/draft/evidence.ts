// What the session's commands prove, what they leave in doubt, and the check that a successor can repeat.

import { outcomeWords } from '../../agents/events';
import { clip } from '../../base/text';
import { gitCall, stepsOf } from '../../commands/steps';
import { isOwnCommand } from '../../health/health';
import { coversRun, describeChange, isSound, isUnsettled, type Run, type RunCheck } from '../../record/runs';
import type { Operation, Reply, SessionRecord } from '../../record/session';
import { code, field, quoted } from '../../rules/handoff-entries';
import type { Entry, EntryKind } from '../../rules/handoff-labels';
import { GAP, proseSentences } from './passages';

const SHOWN = 4;
const COMMAND_LENGTH = 180;
const LAST_COMMANDS = 3;
const FAILURES_QUOTED = 2;
const OUTPUT_LENGTH = 500;

const PASS_CLAIM =
  /\b(?:tests?|specs?|suite|checks)\b[^.!?\n]{0,30}\b(?:pass(?:es|ed|ing)?|green|succeed(?:ed)?)\b|\b(?:pass(?:es|ed)|passing) all\b[^.!?\n]{0,20}\btests\b/i;
/** A sentence with one of these speaks of passing without claiming it. */
const NO_CLAIM =
  /\b(?:not|n['’]t|no|never|if|until|once|should|would|whether|ensure|make sure|fail\w*|verify|check)\b/i;

const MILESTONES: { fact: string; command: RegExp; proof: RegExp }[] = [
  { fact: 'pull request opened', command: /^(?:gh pr|glab mr) create\b/, proof: /^https?:\/\/\S+$/ },
  {
    fact: 'pushed',
    command: /^git push\b/,
    proof: /^(?!!)(?:\* \[new \w+\]|\+? ?[\da-f]{7,}\.{2,3}[\da-f]{7,}) .* -> /,
  },
  { fact: 'committed', command: /^git commit\b/, proof: /^\[[^\]]{1,150} [\da-f]{7,}\] / },
];

const REWRITES_HISTORY = /\bgit (?:-C \S+ )?(?:reset|revert|rebase|commit)\b/;

const STALE = '; stale, as afterwards ';
const VERDICTS: Partial<Record<EntryKind, Run['verdict']>> = {
  'verified-check': 'passed',
  'passed-check': 'passed',
  'failed-check': 'failed',
  'hidden-failure': 'failed',
  'empty-check': 'nothing ran',
  'unknown-check': 'unknown',
};

/** A check as a handoff lists it. */
export interface ListedCheck extends Pick<Run, 'command' | 'verdict' | 'isProof'> {
  folder: string | undefined;
  isStale: boolean;
}

export interface SentinelCheck {
  command: string;
  run: Run;
}

function showResult({ command, startedIn, exitCode, isExitHidden, wasInterrupted, verdict, quote }: Run): string {
  const exit = exitCode === null ? 'no exit code recorded' : `exit ${exitCode}`;
  const isAnothers = exitCode !== null && (isExitHidden || (verdict === 'passed' && exitCode !== 0));
  const status = wasInterrupted ? 'interrupted' : isAnothers ? 'a pipe or a later command hides its exit code' : exit;
  return `${showCommand(command)}${startedIn ? ` in ${code(startedIn)}` : ''} → ${status}${quote && `, ${code(quote)}`}`;
}

export const isCheck = ({ kind }: Entry): boolean => kind in VERDICTS;

/** Reads back what `showResult` and `doubtfulChecks` wrote. Undefined for any other entry. */
export function checkIn({ kind, text, origin }: Entry): ListedCheck | undefined {
  const verdict = VERDICTS[kind];
  const [, , command, , folder] = /^(`+) ?(.+?) ?\1(?: in (`+) ?(.+?) ?\3)? → /.exec(text) ?? [];
  if (!verdict || command === undefined) return undefined;
  const isStale = origin === 'earlier-code' || text.includes(STALE);
  return { command: command.replaceAll(' ⏎ ', '\n'), folder, verdict, isProof: kind === 'verified-check', isStale };
}

function showCommand(command: string): string {
  return code(
    clip(command, COMMAND_LENGTH)
      .trim()
      .replace(/(?<![\\&|])\n+/g, ' ⏎ '),
  );
}

/**
 * The last commands with what they printed, after the checks that still fail. Of a failure that is its cause, and of
 * anything else the end. Checks that passed are listed as such, and of a repeated command only the last run counts.
 */
export function lastCommands({ lastOutputs }: SessionRecord, operations: Operation[], runs: Run[]): Entry[] {
  const failing = runs.filter((run) => run.verdict === 'failed' && isUnsettled(run, runs)).slice(0, FAILURES_QUOTED);
  const commands: (Operation & { command: string })[] = [];
  let looked = 0;
  for (const operation of operations.toReversed()) {
    const { id, action, failure } = operation;
    if (action.type !== 'command') continue;
    // Telling our own calls takes the tokenizer, so only as many commands are looked at as are needed.
    const isLast = looked < LAST_COMMANDS && !isOwnCommand(action.command);
    if (isLast) looked++;
    const isWanted = isLast || (failure && failing.some((run) => run.id === id));
    if (isWanted && commands.every(({ command }) => command !== action.command))
      commands.unshift({ ...operation, command: action.command });
  }
  return commands.flatMap(({ id, turn, command, outcome, exitCode, failure }) => {
    if (runs.some((run) => run.command === command && run.verdict === 'passed')) return [];
    const ending = exitCode ? ` (exit ${exitCode})` : outcome === 'ok' ? '' : ` (${outcomeWords(outcome)})`;
    const shown = `${showCommand(command)}${ending}`;
    const printed = lastOutputs.find((output) => output.id === id)?.text.trim() ?? '';
    const end = failure || printed.slice(-OUTPUT_LENGTH).replace(/^.*\n|^[\uDC00-\uDFFF]/, '');
    const text = printed.length <= OUTPUT_LENGTH && (printed || !failure) ? printed : `${GAP}\n${end}`;
    const fields = { status: 'unverified', turn } as const;
    return text ? quoted('output', text, { ...fields, detail: shown }) : field('command', shown, fields);
  });
}

const isProven = (run: Run): boolean => isSound(run) && run.isProof;

export function verifiedChecks(runs: Run[]): Entry[] {
  return runs
    .filter((run) => isProven(run) && !failedLater(run, runs))
    .slice(0, SHOWN)
    .map((run) => field('verified-check', showResult(run), { status: 'verified', turn: run.turn }));
}

/** A part of the same suite failed since, so the earlier pass no longer stands for the whole. */
function failedLater(run: Run, runs: Run[]): boolean {
  return runs.slice(0, runs.indexOf(run)).some((later) => later.verdict === 'failed' && coversRun(run, later));
}

/** Checks whose last run failed, proves nothing, or came before a change to code. */
export function doubtfulChecks(runs: Run[]): Entry[] {
  const fresh = runs.filter((run) => !run.staleBy && !isProven(run));
  // What no later run has settled goes first, since the successor knows only of what is listed.
  const urgency = (run: Run): number => (isUnsettled(run, runs) ? 1 + Number(run.verdict === 'failed') : 0);
  const stale = runs
    .filter(({ staleBy }) => staleBy)
    .sort((one, other) => urgency(other) - urgency(one))
    .slice(0, runs.some(isProven) ? 1 : 3);
  const failuresFirst = fresh.toSorted((one, other) => Number(isSound(one)) - Number(isSound(other)));
  return [...failuresFirst.slice(0, SHOWN), ...stale].map((run) => {
    const { verdict, staleBy, turn } = run;
    const unproven = isSound(run) ? '; its output shows no test that ran' : '';
    const why = staleBy ? `${STALE}${describeChange(staleBy, code)}` : unproven;
    const later = verdict === 'passed' ? undefined : passedLater(run, runs);
    const since = later ? `; a later run with other arguments passed (turn ${later.turn})` : '';
    return field(kindOfRun(run), `${showResult(run)}${why}${since}`, { status: 'unverified', turn });
  });
}

function kindOfRun({ verdict, isExitHidden, exitCode }: Run): EntryKind {
  if (verdict === 'failed') return isExitHidden || exitCode === 0 ? 'hidden-failure' : 'failed-check';
  return ({ passed: 'passed-check', 'nothing ran': 'empty-check', unknown: 'unknown-check' } as const)[verdict];
}

/** A failure is often a wrong argument, or what the next edit fixed. */
function passedLater(run: Run, runs: Run[]): Run | undefined {
  const toolOf = ({ text }: RunCheck): string => text.replace(/ (?:-|[^ /.]{0,80}[/.]).*/, '');
  const tools = new Set(run.checks.map(toolOf));
  const isVariant = (check: RunCheck): boolean =>
    tools.has(toolOf(check)) && run.checks.every(({ text }) => text !== check.text);
  return runs.slice(0, runs.indexOf(run)).find(({ verdict, checks }) => verdict === 'passed' && checks.some(isVariant));
}

/** The latest commit, push and pull request, where the command's own output shows it. */
export function milestones(steps: Operation[]): Entry[] {
  const candidates = steps.flatMap(({ turn, action, output }) =>
    action.type === 'command' && output && /\b(?:commit|push|create)\b/.test(action.command)
      ? [{ turn, command: action.command, output }]
      : [],
  );
  const lastRewrite =
    steps.findLast(({ action }) => action.type === 'command' && REWRITES_HISTORY.test(action.command))?.turn ?? 0;
  return MILESTONES.flatMap(({ fact, command: pattern, proof }) => {
    for (const { turn, command, output } of candidates.toReversed()) {
      if (fact === 'committed' && turn < lastRewrite) break;
      const step = stepsOf(command)
        .filter(({ args }) => !args.includes('--dry-run'))
        .map((one) => pattern.exec(one.program === 'git' ? `git ${gitCall(one).verb}` : one.text)?.[0])
        .find(Boolean);
      const line =
        step &&
        output
          .split('\n')
          .map((printed) => printed.slice(0, 300).trim())
          .findLast((printed) => proof.test(printed));
      if (!line) continue;
      const evidence = `${code(step)} → ${code(clip(line.replace(/ +/g, ' '), 160))}`;
      return [field('fact', evidence, { status: 'verified', turn, detail: fact })];
    }
    return [];
  });
}

/** The agent's latest "the tests pass", unless a recorded run bears it out. */
export function unbackedClaim(replies: Reply[], runs: Run[]): Entry[] {
  const finals = replies.filter(({ isFinal }) => isFinal);
  for (const { turn, text } of finals.slice(-3).toReversed()) {
    const claim = proseSentences(text).find((sentence) => PASS_CLAIM.test(sentence) && !NO_CLAIM.test(sentence));
    if (claim === undefined) continue;
    const tests = runs.filter(
      ({ checks, quote }) =>
        checks.some(({ kind }) => kind === 'test') || /\d pass/.test(quote) || !/\btests?\b/i.test(claim),
    );
    const heldThen = ({ isProof, staleBy }: Run): boolean => isProof && (!staleBy || (staleBy.turn ?? Infinity) > turn);
    if (tests.some((run) => heldThen(run) && !failedLater(run, runs))) return [];
    const why =
      tests.length === 0 ? 'no test run is recorded' : 'no recorded run on the code as it then stood shows it';
    return [quoted('unbacked-claim', claim, { status: 'unverified', turn, detail: why })];
  }
  return [];
}

/** One focused check that passed in the session, and that is known to do nothing else. */
export function sentinelCheck(runs: Run[]): SentinelCheck | undefined {
  const candidates = runs.flatMap((run, index) => {
    if (run.verdict !== 'passed' || failedLater(run, runs)) return [];
    // Of `lint && test`, only one may have run again since, and then its later run counts.
    const isLatest = ({ text, folder }: RunCheck): boolean =>
      runs
        .slice(0, index)
        .every(({ checks }) => checks.every((later) => later.text !== text || later.folder !== folder));
    // With a hidden exit code, the end of the output speaks only for the last check.
    const passed = run.isExitHidden ? run.checks.slice(-1) : run.checks;
    return passed.filter(isLatest).flatMap((check) => {
      const merit =
        (run.staleBy ? 0 : 8) + { test: 4, lint: 2, build: 0 }[check.kind] + (isFocused(check.text) ? 1 : 0);
      return check.rerun === null ? [] : [{ command: check.rerun, run, merit }];
    });
  });
  return candidates.sort((first, second) => second.merit - first.merit)[0];
}

function isFocused(check: string): boolean {
  return / (?:-run|-k|-t|-g|--grep|--filter)[ =]|\w\.\w{1,4}(?:::\S+)?(?: |$)|\w\/\w/.test(check);
}
