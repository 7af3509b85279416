// Judges a session: its state, the reasons and the next step.
import type { AgentSetup, Windows } from '../agents/agent';
import { baseName } from '../base/paths';
import { clip, counted, oneLine, withThousands } from '../base/text';
import { MINUTE } from '../base/time';
import { checksIn, isUpload } from '../commands/classify';
import { stepsOf } from '../commands/steps';
import { lacks, type RunningCall, type Session } from '../record/session';
import { assess, CAUSE_KINDS, causesOf, type Assessment, type Cause, type Gauges } from './assess';
import { contextLevels, measureContext, type Context } from './context';
import { countsAsDrift, type Signal } from './signal-kinds';

export type ContextState = 'ok' | 'aging' | 'thin' | 'unknown';
export type HealthState = ContextState | 'limit';
export type Zone = 'green' | 'yellow' | 'red';

export interface Health {
  state: HealthState;
  /** What the gauges say, which a usage limit does not change. */
  contextState: ContextState;
  /** In the state `limit`: its reset (`at 14:05`) and whether that has passed, and the command that goes on elsewhere. */
  limit?: { resetTime: string | null; hasReset: boolean; command: string };
  /** Why it is not `ok`, the worst first. */
  reasons: string[];
  /** The same by kind, each once at its worse level. A usage limit and an unreadable transcript are none. */
  causes: Cause[];
  nextStep: string;
  context: Context;
  zone: Zone;
  /** With every cause of the state taken in, so that `thin` always means a handoff decision. */
  assessment: Assessment;
}

interface HealthInput {
  session: Session;
  windows: Windows;
  setup?: AgentSetup;
  policy: Policy;
  signals: Signal[];
  /** The window that the agent told a hook. */
  reportedLimit?: number;
  /** Why the transcript cannot be read. */
  problem?: string;
  now: number;
}

export function judgeHealth(input: HealthInput): Health {
  const { session, policy, problem, windows, setup } = input;
  const context = measureContext(session, {
    windows,
    setup,
    setting: policy.contextLimit,
    reported: input.reportedLimit,
  });
  const zone = zoneOf(session.toolCallsSinceCompaction, policy);
  const open = input.signals.filter(countsAsDrift);
  const gauges: Gauges = {
    usedTokens: context.scale === null || context.tokens === null ? null : Math.max(0, context.tokens - context.floor),
    contextWindow: context.scale && context.scale - context.floor,
    compactions: session.compactionCount,
    signals: open.length,
    requested: false,
    standingAuthorization: policy.standingAuthorization,
    unsafe: unsafeReasons(session, input.now),
    otherCauses: otherCauses(input, context, zone, open),
  };
  const assessment = assess(gauges, policy.thresholds);
  const causes = problem ? [] : worstFirst(causesOf(gauges, policy.thresholds));
  const state = problem ? 'unknown' : stateOf(assessment);
  const reasons = problem ? [problem] : [...new Set([...assessment.handoffReasons, ...assessment.checkpointReasons])];
  const nextStep = nextStepFor(state, session, assessment, open);
  return { state, contextState: state, reasons, causes, nextStep, context, zone, assessment };
}

function zoneOf(calls: number, { zones }: Policy): Zone {
  return calls <= zones.greenUpTo ? 'green' : calls <= zones.yellowUpTo ? 'yellow' : 'red';
}

function stateOf({ decision }: Assessment): ContextState {
  return decision === 'continue' ? 'ok' : decision === 'checkpoint' ? 'aging' : 'thin';
}

function otherCauses(
  { session: { canary, toolCallsSinceCompaction }, policy, signals }: HealthInput,
  context: Context,
  zone: Zone,
  open: Signal[],
): Cause[] {
  const causes: Cause[] = [];
  const add = (kind: Cause['kind'], level: Cause['level'], reason: string): void =>
    void causes.push({ kind, level, reason });
  for (const { strength, turn, label } of open)
    if (strength === 'strong') add('strong-signal', 'thin', `strong signal in turn ${turn}: ${label}`);
  const isTripDismissed = signals.some(({ kind, status }) => kind === 'canary' && status === 'dismissed');
  if (canary.state === 'tripped' && !isTripDismissed)
    add('canary', 'thin', `the canary tripped in turn ${canary.sinceTurn}: ${canary.reason}`);
  if (canary.state === 'warning')
    add('canary', 'aging', `canary warning in turn ${canary.sinceTurn}: ${canary.reason}`);
  if (canary.selfCheck === 'thin' || canary.selfCheck === 'aging')
    add('self-check', canary.selfCheck, `the agent says that its context is ${canary.selfCheck}`);
  const { tokens, ratio, compactsAt, stoppedAt } = context;
  const levels = contextLevels(context, policy.thresholds);
  if (levels && stoppedAt !== null && stoppedAt >= levels.aging) {
    const isThin = stoppedAt >= Math.min(levels.full, levels.nearCompaction);
    const held = `the context held ${withThousands(stoppedAt)} tokens when its figure stopped updating`;
    add('figure-stopped', isThin ? 'thin' : 'aging', held);
  }
  if (levels && tokens !== null && ratio !== null && compactsAt !== null) {
    const compacts = `the agent compacts by itself at about ${withThousands(compactsAt)} tokens`;
    if (tokens >= levels.nearCompaction) add('near-compaction', 'thin', compacts);
    if (tokens >= levels.aging && ratio < policy.thresholds.checkpointRatio) add('near-compaction', 'aging', compacts);
  }
  const isStrict = policy.zones.policy === 'strict';
  if (zone !== 'green' && (isStrict || ratio === null)) {
    const calls = `${counted(toolCallsSinceCompaction, 'tool call')} (${zone} zone)`;
    const reason = isStrict ? calls : `${calls}, and the context figure is unknown`;
    add('tool-calls', isStrict && zone === 'red' ? 'thin' : 'aging', reason);
  }
  return causes;
}

function worstFirst(causes: Cause[]): Cause[] {
  const rank = ({ kind, level }: Cause): number =>
    CAUSE_KINDS.indexOf(kind) + (level === 'thin' ? 0 : CAUSE_KINDS.length);
  return causes
    .sort((one, other) => rank(one) - rank(other))
    .filter(({ kind }, index) => causes.findIndex((first) => first.kind === kind) === index);
}

function nextStepFor(state: ContextState, session: Session, assessment: Assessment, open: Signal[]): string {
  if (state === 'unknown') return 'Check that the transcript can be read.';
  if (state === 'ok') return 'Carry on.';
  if (state === 'aging') {
    if (open.length > 0) return 'Run Recover to re-anchor the session.';
    return 'Save a checkpoint, then finish this piece of work or prepare to split it.';
  }
  if (assessment.decision === 'handoff-deferred') return 'Let the running work end, then write a handoff.';
  const reinstall = session.canary.state === 'tripped' ? ', with a new canary' : '';
  return `Write a handoff and resume in a fresh session${reinstall}.`;
}

export interface Thresholds {
  checkpointRatio: number;
  handoffRatio: number;
  checkpointCompactions: number;
  handoffCompactions: number;
  checkpointSignals: number;
  handoffSignals: number;
}

/** The user's settings, as far as health depends on them. */
export interface Policy {
  thresholds: Thresholds;
  zones: { policy: 'balanced' | 'strict'; greenUpTo: number; yellowUpTo: number };
  contextLimit: number | null;
  standingAuthorization: boolean;
}

/** A transcript that has been silent for this long belongs to a session that is over, or has crashed. */
export const LIVE_FOR = 30 * MINUTE;

export function isLive({ activity, lastActivityAt, hasEnded }: Session, now: number): boolean {
  return !hasEnded && activity !== 'closed' && lastActivityAt !== null && now - lastActivityAt < LIVE_FOR;
}

/** What is running that a transfer must not cut across. */
export function unsafeReasons(session: Session, now: number): string[] {
  if (!isLive(session, now)) return [];
  // A command that the agent stopped asking about has most likely ended, and no record will ever say so.
  const followed = session.running.filter(({ polledInTurn = session.turns }) => polledInTurn === session.turns);
  const state = lacks(session, 'results') ? 'may be running' : 'is running';
  return followed.flatMap((call) => describeUnsafe(call, state) ?? []);
}

/** An agent that asks for its own handoff is waiting on that very command. */
export function isOwnCommand(command: string): boolean {
  const steps = stepsOf(command).filter(({ program, isFilter }) => program !== 'cd' && !isFilter);
  return steps[0]?.program === 'surf';
}

export function isOwnCall({ action, name }: RunningCall): boolean {
  return action.type === 'command' ? isOwnCommand(action.command) : /surf/i.test(name);
}

function describeUnsafe({ action, background }: RunningCall, state: string): string | undefined {
  if (action.type === 'edit') return `an edit ${state}: ${action.paths.map(baseName).join(', ')}`;
  if (action.type === 'subagent') return `a subagent ${state}: ${clip(oneLine(action.task), 80)}`;
  if (action.type !== 'command') return undefined;
  if (isOwnCommand(action.command)) return undefined;
  // A server left in the background never ends, and is no reason to wait.
  if (background && checksIn(action.command).length === 0 && !isUpload(action.command)) return undefined;
  return `a command ${state}: ${clip(oneLine(action.command), 80)}`;
}
