import { checkSteps, commandSteps } from '../../session/command-kinds';
import { clip } from '../../text/clip';
import { displayPath } from '../../text/paths';
import { HEDGE, PASS_CLAIM } from '../cues';
import { bullet, quoted } from '../entries';
import { code } from '../labels';
import type { Entry } from '../model';
import { proseSentences } from '../passages';
import { cleaned, type Reply, type Step } from '../story';
import { outputLines, type Run } from './runs';

const SHOWN = 4;
const COMMAND_LENGTH = 180;

const showCommand = (command: string): string =>
  code(
    clip(command, COMMAND_LENGTH)
      .trim()
      .replace(/(?<![\\&|])\n+/g, ' ⏎ '),
  );
const showResult = ({ command, status, shown }: Run): string =>
  `${showCommand(command)} → ${status}${shown && `, ${code(shown)}`}`;

export function verifiedChecks(runs: Run[]): Entry[] {
  return runs
    .filter(({ verdict, staleBy }) => verdict === 'passed' && !staleBy)
    .slice(0, SHOWN)
    .map((run) => bullet(`VERIFIED — check passed in turn ${run.turn}; evidence: ${showResult(run)}`));
}

/** Checks whose last run failed, proves nothing, or came before a change to code. */
export function doubtfulChecks(runs: Run[], cwd: string | null): Entry[] {
  const fresh = runs.filter(({ verdict, staleBy }) => !staleBy && verdict !== 'passed');
  const isRechecked = runs.some(({ verdict, staleBy }) => verdict === 'passed' && !staleBy);
  const stale = runs.filter(({ staleBy }) => staleBy).slice(0, isRechecked ? 1 : 3);
  return [...fresh.slice(0, SHOWN), ...stale].map((run) => {
    const { verdict, staleBy, turn } = run;
    const what = {
      passed: 'Passed',
      failed: 'Failed',
      hidden: 'Failed behind a pipe or another command',
      unknown: 'Result unknown',
    }[verdict];
    const why = staleBy
      ? `; stale, as code changed afterwards (${code(displayPath(cwd, staleBy.what))}, turn ${staleBy.turn})`
      : '';
    const later = verdict === 'passed' ? undefined : passedLater(run, runs);
    const since = later ? `; a later run with other arguments passed (turn ${later.turn})` : '';
    return bullet(`UNVERIFIED — ${what} in turn ${turn}: ${showResult(run)}${why}${since}`);
  });
}

/** A failure is often a wrong argument, or what the next edit fixed. */
function passedLater(run: Run, runs: Run[]): Run | undefined {
  const toolOf = (check: string): string => check.replace(/ (?:-|[^ /.]{0,80}[/.]).*/, '');
  const tools = new Set(run.checks.map(toolOf));
  return runs
    .slice(0, runs.indexOf(run))
    .find(({ verdict, checks }) => verdict === 'passed' && checks.some((check) => tools.has(toolOf(check))));
}

const MILESTONES: { fact: string; command: RegExp; proof: RegExp }[] = [
  { fact: 'pull request opened', command: /^(?:gh pr|glab mr) create\b/, proof: /^https?:\/\/\S+$/ },
  {
    fact: 'pushed',
    command: /^git (?:-C \S+ )?push\b/,
    proof: /^(?!!)(?:\* \[new \w+\]|\+? ?[\da-f]{7,}\.{2,3}[\da-f]{7,}) .* -> /,
  },
  { fact: 'committed', command: /^git (?:-C \S+ )?commit\b/, proof: /^\[[^\]]{1,150} [\da-f]{7,}\] / },
];

const REWRITES_HISTORY = /\bgit (?:-C \S+ )?(?:reset|revert|rebase|commit)\b/;

/** The latest commit, push and pull request, where the command's own output shows it. */
export function milestones(steps: Step[]): Entry[] {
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
      const step = commandSteps(command)
        .map((one) => pattern.exec(one)?.[0])
        .find(Boolean);
      const line = step && outputLines(output).findLast((printed) => proof.test(printed));
      if (line)
        return [
          bullet(
            `VERIFIED — ${fact} in turn ${turn}; evidence: ${code(cleaned(step))} → ${code(clip(line.replace(/ +/g, ' '), 160))}`,
          ),
        ];
    }
    return [];
  });
}

const isTest = (check: string): boolean =>
  /test|spec|jest|mocha|tox|nox|ava\b|pest|prove|e2e|check$|verify|^make$| t$/.test(check);

/** The agent's latest "the tests pass", unless a recorded run bears it out. */
export function unbackedClaim(replies: Reply[], runs: Run[]): Entry[] {
  for (const { turn, text } of replies
    .filter(({ isFinal }) => isFinal)
    .slice(-3)
    .toReversed()) {
    const claim = proseSentences(text).find((sentence) => PASS_CLAIM.test(sentence) && !HEDGE.test(sentence));
    if (claim === undefined) continue;
    const tests = runs.filter(({ checks }) => checks.some(isTest) || !/\btests?\b/i.test(claim));
    if (tests.some(({ verdict, staleBy }) => verdict === 'passed' && (!staleBy || staleBy.turn > turn))) return [];
    const why =
      tests.length === 0 ? 'no test run is recorded' : 'no recorded run on the code as it then stood shows it';
    return [quoted(`UNVERIFIED — Claimed in turn ${turn}, but ${why}`, claim)];
  }
  return [];
}

const HARMLESS = /^(?:cd|tail|head|grep|rg|cat|echo|set|export|source|\.) /;
const HAS_EFFECTS =
  /\b(?:fix|write|update\w*|fmt|format|deploy|publish|release|install|clean|docker)\b| -u\b|\$\(|`|REDACTED/;

/** One focused check that the session really ran, and that changes nothing. */
export function sentinelRun(runs: Run[]): Run | undefined {
  const isRepeatable = ({ command }: Run): boolean =>
    command.length <= 300 &&
    !command.includes('\n') &&
    !HAS_EFFECTS.test(command) &&
    !/(?<![2&])>(?!&| ?\/dev\/null)/.test(command) &&
    commandSteps(command).every((step) => HARMLESS.test(`${step} `) || checkSteps(step).length > 0);
  const merit = ({ verdict, staleBy, checks }: Run): number =>
    (staleBy ? 0 : 8) +
    (checks.some(isTest) ? 2 : 0) +
    (checks.length === 1 ? 1 : 0) +
    (verdict === 'passed' && checks.some(isFocused) ? 1 : 0);
  return runs
    .map(narrowed)
    .filter((run) => run.verdict === 'passed' && isRepeatable(run))
    .sort((first, second) => merit(second) - merit(first))[0];
}

/** Of `format && lint && test`, the last check, with the steps that set it up. */
function narrowed(run: Run): Run {
  const links = run.command.split(' && ');
  const last = links.findLastIndex((link) => checkSteps(link).length > 0);
  const isBalanced = (link: string): boolean =>
    ['"', "'"].every((mark) => link.split(mark).length % 2 === 1) && !/[;\n(]|\|\|/.test(link);
  if (last === -1 || !links.every(isBalanced)) return run;
  const command = links
    .filter((link, index) => index === last || (index < last && /^(?:cd|export|source|\.) /.test(link)))
    .join(' && ');
  return { ...run, command, checks: checkSteps(command) };
}

function isFocused(check: string): boolean {
  return / (?:-run|-k|-t|-g|--grep|--filter)[ =]|\w\.\w{1,4}(?:::\S+)?(?: |$)|\w\/\w/.test(check);
}
