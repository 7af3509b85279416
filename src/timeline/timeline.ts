// A session's timeline: its requests, turns, marks, levels and outlook.
import { entriesOf, readJournal, sessionJournal } from '../base/journal';
import { displayPath, isAbsolutePath } from '../base/paths';
import type { Settings } from '../base/settings';
import { parseShell } from '../base/shell';
import { plainText, withThousands } from '../base/text';
import { CHECKPOINT_ENTRY, HANDOFF_ENTRY } from '../handoff/folder';
import { contextLevels, type Context } from '../health/context';
import type { Thresholds } from '../health/health';
import { policyOf, type SessionView } from '../health/session-view';
import type { Signal } from '../health/signal-kinds';
import type { Compaction, Session, SessionRecord } from '../record/session';
import { recordOf } from '../record/stored-record';
import type { Level, Mark, Outlook, Point, Timeline, Turn } from './messages';

export interface Plot extends Pick<Timeline, 'turns' | 'points'> {
  /** For each compaction in these turns, the place of the point that follows it. */
  drops: number[];
}

/** `settings` are those that the view was judged by. */
export function sessionTimeline(view: SessionView, settings: Settings): Timeline {
  const [session, health] = [recordOf(view), view.health];
  const journal = readJournal(sessionJournal(view.key));
  const saved = { checkpoints: entriesOf(journal, CHECKPOINT_ENTRY), handoffs: entriesOf(journal, HANDOFF_ENTRY) };
  const plot = plotOf(session);
  const { turns, points } = plot;
  const levels = levelsOf(health.context, policyOf(settings).thresholds);
  // What was read of an unreadable transcript is not its present.
  const tokens = health.state === 'unknown' ? null : health.context.tokens;
  return {
    tokens,
    limit: health.context.scale,
    floor: health.context.floor,
    levels,
    turns,
    points,
    marks: marksOf(session, plot, view.signals, saved),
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

/** The chart's horizontal lines, lowest first. There are none while the limit is unknown. */
function levelsOf(context: Context, thresholds: Thresholds): Level[] {
  const { scale, compactsAt } = context;
  const reached = contextLevels(context, thresholds);
  if (scale === null || reached === null) return [];
  const levels: Level[] = [
    { kind: 'aging', tokens: Math.round(reached.aging) },
    { kind: 'thin', tokens: Math.round(Math.min(reached.full, reached.nearCompaction)) },
    { kind: 'limit', tokens: scale },
  ];
  if (compactsAt !== null) levels.push({ kind: 'compaction', tokens: compactsAt });
  return levels.sort((first, second) => first.tokens - second.tokens);
}

/** A point for each request, and at least one for each turn. */
function plotOf({ turnLog, requests }: SessionRecord): Plot {
  const points: Point[] = [];
  const drops: number[] = [];
  let next = 0;
  const isAtDrop = (): boolean => drops.at(-1) === points.length;
  const add = (turn: number, at: number | null, tokens: number | null): unknown =>
    points.push({ turn, at, tokens, afterCompaction: isAtDrop() });
  const turns = turnLog.map(({ turn, at, tokens, toolCalls, canary }, index): Turn => {
    const first = points.length;
    for (let request; (request = requests[next]) && request.turn <= turn; next++) {
      // What precedes the first prompt goes to the first turn, but the turns that the log has dropped are gone.
      if (request.turn < turn && turn > 1) continue;
      if (request.tokens === null) drops.push(points.length);
      else add(turn, request.at, request.tokens);
    }
    if (points.length === first || (isAtDrop() && index === turnLog.length - 1)) add(turn, at, null);
    const before = turn === 1 ? 0 : (turnLog[index - 1]?.tokens ?? null);
    const isCompacted = points.slice(first).some((point) => point.afterCompaction && point.tokens !== null);
    const added = tokens === null || before === null || isCompacted ? null : tokens - before;
    return { turn, at, added, toolCalls, canary, first, last: points.length - 1 };
  });
  return { turns, points, drops };
}

export interface Saved {
  checkpoints: { turn: number }[];
  handoffs: { turn: number }[];
}

/** A mark before it has its point. */
type Event = Omit<Mark, 'point'> & { at?: number | null };

const CANARY_CHANGES = {
  alive: 'Canary alive',
  warning: 'Canary missed',
  tripped: 'Canary tripped',
  absent: 'Canary gone',
};

export function marksOf(session: Session, plot: Plot, signals: Signal[], { checkpoints, handoffs }: Saved): Mark[] {
  const events: Event[] = [
    ...canaryEvents(session),
    // A trip has its own mark.
    ...signals.filter(({ kind }) => kind !== 'canary').map(signalEvent),
    // There is one checkpoint, which each later one replaces.
    ...checkpoints.slice(-1).map(({ turn }): Event => ({ kind: 'checkpoint', turn, text: 'Checkpoint saved' })),
    ...handoffs.map(({ turn }): Event => ({ kind: 'handoff', turn, text: 'Handoff written' })),
  ];
  const marks = events.flatMap(({ at, ...event }) => {
    // What precedes the first prompt, or was recorded in a turn that the user has taken back, goes to the nearest turn.
    const turn = plot.turns[Math.max(1, Math.min(event.turn, session.turns)) - (plot.turns[0]?.turn ?? 1)];
    return turn ? { ...event, turn: turn.turn, point: pointAt(at, turn, plot.points) } : [];
  });
  return [...compactionMarks(session.compactions, plot), ...marks]
    .map((mark) => ({ ...mark, text: plainText(mark.text) }))
    .sort((first, second) => first.point - second.point);
}

/** The turn's last point up to that time. */
function pointAt(at: number | null | undefined, { first, last }: Turn, points: Point[]): number {
  let place = last;
  while (at && place > first && (points[place]?.at ?? 0) > at) place--;
  return place;
}

/** Both lists may have lost their oldest, so they are paired from the end. */
function compactionMarks(compactions: Compaction[], { drops }: Plot): Mark[] {
  return compactions.flatMap(({ turn, trigger, tokensBefore }, index): Mark[] => {
    const point = drops[drops.length - compactions.length + index];
    const how = trigger === null ? '' : trigger === 'auto' ? ' by the agent' : ' on request';
    const when = tokensBefore === null ? '' : ` at ${withThousands(tokensBefore)} tokens`;
    const text = `Compacted${how}${when}`;
    return point === undefined ? [] : [{ kind: 'compaction', turn: Math.max(1, turn), point, text }];
  });
}

function canaryEvents({ turnLog, canary }: Session): Event[] {
  return turnLog.flatMap(({ turn, canary: state }, index): Event[] => {
    const before = turn === 1 ? 'absent' : (turnLog[index - 1]?.canary ?? state);
    if (state === before) return [];
    const reason = canary.reason && canary.sinceTurn === turn && canary.state === state ? `: ${canary.reason}` : '';
    return [{ kind: 'canary', turn, text: CANARY_CHANGES[state] + reason, tone: state }];
  });
}

function signalEvent({ turn, at, label, evidence, status }: Signal): Event {
  const settled = status !== 'open';
  const text = `Warning sign${settled ? ` (${status})` : ''}: ${label}${evidence ? `: ${evidence}` : ''}`;
  return { kind: 'signal', turn, at, text, ...(settled && { tone: 'settled' }) };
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

/** How many more whole turns fit before the context makes the session thin. */
function outlookOf({ turns, tokens, levels }: OutlookInput): Outlook {
  const until = levels.find(({ kind }) => kind === 'thin');
  if (tokens === null) return unknown('the context figure is unknown');
  if (!until) return unknown('the limit is unknown');
  if (tokens >= until.tokens) return { kind: 'reached' };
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
  return { kind: 'range', fewest, most };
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
