// A session's timeline: its turns, marks, levels and outlook.
import { entriesOf, readJournal, sessionJournal } from '../base/journal';
import { baseName, displayPath, isAbsolutePath } from '../base/paths';
import type { Settings } from '../base/settings';
import { parseShell } from '../base/shell';
import { clip, oneLine, plainText, withThousands } from '../base/text';
import { CHECKPOINT_ENTRY, HANDOFF_ENTRY } from '../handoff/folder';
import { contextLevels, type Context } from '../health/context';
import type { Thresholds } from '../health/health';
import { policyOf, type SessionView } from '../health/session-view';
import type { Signal } from '../health/signal-kinds';
import { statusLine } from '../health/status';
import { LENGTH } from '../record/clean';
import type { Compaction, Session, SessionRecord } from '../record/session';
import { readRecord, recordOf } from '../record/stored-record';
import type { Level, Mark, Outlook, Timeline, Turn } from './messages';

/** `settings` are those that the view was judged by. */
export function sessionTimeline(view: SessionView, settings: Settings): Timeline {
  const [session, health] = [recordOf(view), view.health];
  const journal = readJournal(sessionJournal(view.key));
  const saved = { checkpoints: entriesOf(journal, CHECKPOINT_ENTRY), handoffs: entriesOf(journal, HANDOFF_ENTRY) };
  const turns = turnsOf(session);
  const levels = levelsOf(health.context, policyOf(settings).thresholds);
  // What was read of an unreadable transcript is not its present.
  const tokens = health.state === 'unknown' ? null : health.context.tokens;
  return {
    title: plainText(view.title),
    agentName: view.agentName,
    sessionId: plainText(view.id),
    state: health.contextState,
    statusLine: plainText(statusLine(view)),
    notes: [...health.reasons, ...view.notices].map(plainText),
    nextStep: health.nextStep,
    tokens,
    limit: health.context.scale,
    floor: health.context.floor,
    levels,
    turns,
    marks: marksOf(session, view.signals, saved),
    largestResults: session.largestResults.map(({ tool, target, ...result }) => ({
      ...result,
      tool: plainText(tool),
      target: plainText(isAbsolutePath(target) ? displayPath(session.cwd, target) : withoutFirstCd(target)),
    })),
    outlook: outlookOf({ turns: session.activity === 'working' ? turns.slice(0, -1) : turns, tokens, levels }),
  };
}

/** Agents begin most commands so, and a row has room only for a command's start. */
export function withoutFirstCd(command: string): string {
  const [first, second] = parseShell(command);
  const [name, folder] = first?.words ?? [];
  if (name?.text !== 'cd' || !folder || !second || first?.next === '||') return command;
  return command.slice(command.indexOf(folder.typed, 2) + folder.typed.length).replace(/^[\s&;]+/, '');
}

/** The timeline itself has only the start of a long prompt. */
export function wholePrompt(file: string, turn: number): string | undefined {
  const prompt = readRecord(file)?.userWords.find((said) => said.turn === turn && said.via === 'prompt');
  return prompt && clip(prompt.text, LENGTH.prompt);
}

/** The chart's horizontal lines, lowest first. There are none while the limit is unknown. */
function levelsOf(context: Context, thresholds: Thresholds): Level[] {
  const { scale, compactsAt } = context;
  const reached = contextLevels(context, thresholds);
  if (scale === null || reached === null) return [];
  const levels: Level[] = [
    { kind: 'checkpoint', tokens: Math.round(reached.aging) },
    { kind: 'handoff', tokens: Math.round(reached.full) },
    { kind: 'limit', tokens: scale },
  ];
  if (compactsAt !== null) levels.push({ kind: 'compaction', tokens: compactsAt });
  return levels.sort((first, second) => first.tokens - second.tokens);
}

const LONGEST_PROMPT = 2000;
/** Before these latest turns, one line of a prompt is enough. */
const TURNS_IN_FULL = 40;
const OLDER_PROMPT = 140;

export function turnsOf(session: SessionRecord): Turn[] {
  const { turnLog, userWords } = session;
  const prompts = new Map(userWords.filter(({ via }) => via === 'prompt').map(({ turn, text }) => [turn, text]));
  const breaks = turnsAfterCompactions(session);
  return turnLog.map(({ hasReply, ...record }, index) => {
    const before = record.turn === 1 ? 0 : (turnLog[index - 1]?.tokens ?? null);
    const afterCompaction = breaks.has(record.turn);
    const whole = clip(prompts.get(record.turn) ?? '', LONGEST_PROMPT);
    const prompt = index < turnLog.length - TURNS_IN_FULL ? clip(oneLine(whole), OLDER_PROMPT) : whole;
    return {
      ...record,
      prompt,
      isCut: prompt.endsWith('…'),
      added: record.tokens === null || before === null || afterCompaction ? null : record.tokens - before,
      afterCompaction,
      compactedAt: breaks.get(record.turn) ?? null,
    };
  });
}

/** A compaction after a turn's last request, as `/compact` is, shows only in the next turn's figure. */
function turnsAfterCompactions({ compactions, turnLog }: Session): Map<number, number | null> {
  const tokensIn = new Map(turnLog.map(({ turn, tokens }) => [turn, tokens]));
  return new Map(
    compactions.map(({ turn, tokensBefore }) => {
      const tokens = tokensIn.get(turn) ?? null;
      return [tokens === null || tokens === tokensBefore ? turn + 1 : turn, tokensBefore];
    }),
  );
}

export interface Saved {
  checkpoints: { turn: number }[];
  handoffs: { turn: number; path: string }[];
}

const CANARY_CHANGES = {
  alive: 'Canary alive',
  warning: 'Canary warning',
  tripped: 'Canary tripped',
  absent: 'Canary gone',
};

export function marksOf(session: Session, signals: Signal[], { checkpoints, handoffs }: Saved): Mark[] {
  const checkpointTurns = [...new Set(checkpoints.map(({ turn }) => turn))];
  const marks: Mark[] = [
    ...session.compactions.map(compactionMark),
    ...canaryMarks(session),
    // A trip has its own mark.
    ...signals.filter(({ kind }) => kind !== 'canary').map(signalMark),
    ...checkpointTurns.map((turn): Mark => ({ kind: 'checkpoint', turn, text: 'Checkpoint saved' })),
    ...handoffs.map(({ turn, path }): Mark => ({ kind: 'handoff', turn, text: `Handoff written: ${baseName(path)}` })),
  ];
  // What precedes the first prompt, or was recorded in a turn that the user has taken back, goes to the nearest turn.
  const nearest = (turn: number): number => Math.max(1, Math.min(turn, session.turns));
  const firstKept = session.turnLog[0]?.turn ?? Infinity;
  return marks
    .map((mark) => ({ ...mark, turn: nearest(mark.turn), text: plainText(mark.text) }))
    .filter(({ turn }) => turn >= firstKept)
    .sort((first, second) => first.turn - second.turn);
}

function compactionMark({ turn, trigger, tokensBefore }: Compaction): Mark {
  const how = trigger === null ? '' : trigger === 'auto' ? ' by the agent' : ' on request';
  const when = tokensBefore === null ? '' : ` at ${withThousands(tokensBefore)} tokens`;
  return { kind: 'compaction', turn, text: `Compacted${how}${when}` };
}

function canaryMarks({ turnLog, canary }: Session): Mark[] {
  return turnLog.flatMap(({ turn, canary: state }, index): Mark[] => {
    const before = turn === 1 ? 'absent' : (turnLog[index - 1]?.canary ?? state);
    if (state === before) return [];
    const reason = canary.reason && canary.sinceTurn === turn && canary.state === state ? `: ${canary.reason}` : '';
    return [{ kind: 'canary', turn, text: CANARY_CHANGES[state] + reason, tone: state }];
  });
}

function signalMark({ turn, label, evidence, status }: Signal): Mark {
  const settled = status !== 'open';
  const text = `Signal${settled ? ` (${status})` : ''}: ${label}${evidence ? `: ${evidence}` : ''}`;
  return { kind: 'signal', turn, text, ...(settled && { tone: 'settled' }) };
}

const FEWEST_SAMPLES = 4;
const MOST_SAMPLES = 20;
/** Standard deviations on either side. */
const SPREAD = 1.3;
/** However even the last turns were, the next ones are other work. */
const LEAST_VARIATION = 0.6;
/** A range whose ends are further apart than this factor says nothing. */
const WIDEST = 8;
const FURTHEST = 1000;

interface OutlookInput {
  /** The turns that have ended. */
  turns: Turn[];
  tokens: number | null;
  levels: Level[];
}

/** How many more whole turns fit below the handoff threshold or the agent's own compaction, whichever is lower. */
function outlookOf({ turns, tokens, levels }: OutlookInput): Outlook {
  const until = levels.find(({ kind }) => kind !== 'checkpoint');
  if (tokens === null) return unknown('the context figure is unknown');
  if (!until) return unknown('the limit is unknown');
  if (tokens >= until.tokens) return { kind: 'reached', until };
  const growth = recentGrowth(turns);
  if (growth.length < FEWEST_SAMPLES) return unknown('too few turns to tell the pace');
  const mean = sum(growth) / growth.length;
  if (mean <= 0) return unknown('the context is not growing');
  const variance = sum(growth.map((added) => (added - mean) ** 2)) / (growth.length - 1);
  const deviation = Math.max(Math.sqrt(variance), mean * LEAST_VARIATION);
  // The doubt about n turns: each one's own variation, and that of a mean taken from few samples.
  const doubt = (count: number): number => SPREAD * deviation * Math.sqrt(count + count ** 2 / growth.length);
  const room = until.tokens - tokens;
  const fewest = turnsThatFit(room, (count) => count * mean + doubt(count));
  const most = turnsThatFit(room, (count) => count * mean - doubt(count));
  if (fewest === FURTHEST) return unknown('the context is hardly growing');
  if (most === FURTHEST || most > WIDEST * Math.max(1, fewest)) return unknown('the growth is too uneven');
  return { kind: 'range', fewest, most, until };
}

/** The first turn also loads the agent's instructions, so it says nothing about the others. */
function recentGrowth(turns: Turn[]): number[] {
  return turns.slice(-MOST_SAMPLES).flatMap(({ turn, added }) => (turn === 1 || added === null ? [] : [added]));
}

function turnsThatFit(room: number, costOf: (count: number) => number): number {
  let count = 0;
  while (count < FURTHEST && costOf(count + 1) < room) count += 1;
  return count;
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const unknown = (why: string): Outlook => ({ kind: 'unknown', why });
