import { redactedStart } from '../secrets/redact';
import { checkSteps, commandSteps } from '../session/command-kinds';
import type { Emit, ToolResult } from '../session/events';
import { oneLine } from '../text/clip';
import type { SentinelRun } from './transfer';
import { type Verdict, verdictIn } from './verdict';

/** A later mention of the words is no longer the handshake. */
export const HANDSHAKE_TURNS = 5;

/** What a destination's own record shows of the handshake. */
export interface Arrival {
  verdict?: Verdict;
  /** By the commands that ran before the verdict. */
  sentinelRun: SentinelRun;
  editedBeforeVerdict: boolean;
  /** It has edited or run something since, so the workspace may rightly differ by now. */
  hasMovedOn: boolean;
}

type Step =
  | { kind: 'verdict'; turn: number; verdict: Verdict }
  | { kind: 'edit' | 'command'; turn: number; command: string; outcome?: ToolResult['outcome'] };

/** Feed it a destination's events. */
export function followArrival(sentinel: string[]): { apply: Emit; arrival: () => Arrival } {
  let steps: Step[] = [];
  const calls = new Map<string, Step>();
  let turn = 0;
  const apply: Emit = (event) => {
    if (event.kind === 'prompt') turn += 1;
    if (event.kind === 'rewind') {
      turn = Math.min(turn, event.keepTurns);
      steps = steps.filter((step) => step.turn <= turn);
    }
    if (turn > HANDSHAKE_TURNS) return;
    if (event.kind === 'reply') {
      const verdict = verdictIn(event.text);
      if (verdict) steps.push({ kind: 'verdict', turn, verdict });
    } else if (event.kind === 'tool-start' && (event.action.type === 'command' || event.action.type === 'edit')) {
      const step = { kind: event.action.type, turn, command: 'command' in event.action ? event.action.command : '' };
      steps.push(step);
      calls.set(event.id, step);
    } else if (event.kind === 'tool-end') {
      Object.assign(calls.get(event.id) ?? {}, { outcome: event.outcome });
    }
  };
  return { apply, arrival: () => arrivalOf(steps, sentinel) };
}

function arrivalOf(steps: Step[], sentinel: string[]): Arrival {
  const verdicts = steps.filter((step) => step.kind === 'verdict');
  // A verdict can be taken back within its turn, and a regression can be put right in a later one.
  const lastOfTurn = verdicts.filter((step, index) => verdicts[index + 1]?.turn !== step.turn);
  const given = lastOfTurn.find((step) => step.verdict.verified) ?? lastOfTurn.at(-1);
  // A closing summary may repeat a verdict that was given before the work began.
  const first = verdicts.find(({ verdict }) => verdict.verified === given?.verdict.verified);
  const position = first ? steps.indexOf(first) : steps.length;
  const before = steps.slice(0, position).filter((step) => step.kind !== 'verdict');
  return {
    verdict: given && { ...given.verdict, detail: oneLine(redactedStart(given.verdict.detail, 300)) },
    sentinelRun: sentinelRunOf(sentinel, before),
    editedBeforeVerdict: before.some(({ kind, outcome }) => kind === 'edit' && outcome === 'ok'),
    hasMovedOn: steps.slice(position).some(({ kind }) => kind !== 'verdict'),
  };
}

function sentinelRunOf(sentinel: string[], calls: { command: string; outcome?: string }[]): SentinelRun {
  if (sentinel.length === 0) return 'none';
  const finished = calls.filter(({ outcome }) => outcome === 'ok' || outcome === 'failed');
  const outcomes = sentinel.map((check) => finished.findLast(({ command }) => runs(command, check))?.outcome);
  return outcomes.includes('failed') ? 'failed' : outcomes.includes(undefined) ? 'not-run' : 'ran';
}

/** Whether a command line runs `check`, however it is wrapped or redirected. Printing or searching for it does not. */
function runs(command: string, check: string): boolean {
  const bare = (step: string): string => step.replace(/ [\d&]?>>? ?\S+|\)+$/g, '').trim();
  const ran = new Set(commandSteps(command).map(bare));
  const checks = checkSteps(check);
  return (checks.length > 0 ? checks : commandSteps(check)).every((step) => ran.has(bare(step)));
}
