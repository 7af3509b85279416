// Sums up a workspace's sessions: what filled their contexts, how often they compacted, and how they ended.
import * as v from 'valibot';
import type { HealthState } from '../health/health';
import { DETECTED_KINDS, REPORTED_KINDS } from '../health/signal-kinds';
import type { Session } from '../record/session';

const TALLY = v.array(v.object({ name: v.string(), count: v.number() }));

const KIND = v.picklist([
  'reads',
  'commands',
  'searches',
  'web',
  'subagents',
  'mcp',
  'edits',
  'other',
  'dialogue',
  'summaries',
]);
/** The largest first. Sizes are in characters: no agent records the tokens of one result. */
const KINDS = v.array(v.object({ kind: KIND, characters: v.number() }));
const RESULT = v.object({ turn: v.number(), kind: KIND, tool: v.string(), target: v.string(), characters: v.number() });

const SESSION = v.object({
  key: v.string(),
  title: v.string(),
  agentName: v.string(),
  lastActiveAt: v.number(),
  ending: v.picklist(['finishedCleanly', 'handedOff', 'endedThin', 'stoppedMidTurn', 'live', 'unreadable']),
  compactions: v.number(),
  kinds: KINDS,
  /** The names in the handoffs' tallies that come from this session. */
  behindHandoffs: v.array(v.string()),
});

export const MOST_RESULTS = 5;

/** As `surf insights --json` prints it. These keys are public. */
export const INSIGHTS = v.object({
  sessions: v.object({
    total: v.number(),
    finishedCleanly: v.number(),
    handedOff: v.number(),
    endedThin: v.number(),
    stoppedMidTurn: v.number(),
    live: v.number(),
    unreadable: v.number(),
  }),
  handoffs: v.object({
    total: v.number(),
    /** Those of which we know the circumstances. The tallies cover only these, and count handoffs. */
    recorded: v.number(),
    exitReasons: TALLY,
    signals: TALLY,
    missingAnchorFiles: TALLY,
  }),
  transfers: v.object({ started: v.number(), verified: v.number() }),
  output: v.object({ bytesSaved: v.number() }),
  problems: v.array(v.string()),
  contexts: v.object({
    characters: v.number(),
    kinds: KINDS,
    largestResults: v.array(v.object({ ...RESULT.entries, session: v.string() })),
  }),
  /** `sessions` compacted at least once, and `repeatedly` of them more than once. */
  compactions: v.object({ total: v.number(), sessions: v.number(), repeatedly: v.number() }),
  /** The last active first. */
  bySession: v.array(SESSION),
});

export type Insights = v.InferOutput<typeof INSIGHTS>;
export type Tally = v.InferOutput<typeof TALLY>;
export type Kind = v.InferOutput<typeof KIND>;
export type SessionRow = v.InferOutput<typeof SESSION>;
export type Ending = SessionRow['ending'];

/** What came into one session's context. */
export interface Fill {
  kinds: SessionRow['kinds'];
  largestResults: v.InferOutput<typeof RESULT>[];
}

export interface SessionFacts extends Pick<SessionRow, 'key' | 'title' | 'agentName' | 'lastActiveAt' | 'compactions'> {
  fill: Fill;
  handoffs: HandoffRecord[];
  state: HealthState;
  activity: Session['activity'];
  live: boolean;
  handedOff: boolean;
}

interface HandoffRecord {
  exitReason: string;
  signals: string[];
  missingAnchorFiles: string[];
}

export interface History {
  sessions: SessionFacts[];
  recordedHandoffs: HandoffRecord[];
  /** Files that another tool or another machine wrote. */
  otherHandoffs: number;
  transfers: Insights['transfers'];
  bytesSaved: number;
  problems: string[];
}

const SIGNAL_LABELS = new Map(
  Object.entries({ ...REPORTED_KINDS, ...DETECTED_KINDS }).map(([kind, { label }]) => [kind, label]),
);

export function sumUp(history: History): Insights {
  const { recordedHandoffs: handoffs } = history;
  const counts = { finishedCleanly: 0, handedOff: 0, endedThin: 0, stoppedMidTurn: 0, live: 0, unreadable: 0 };
  const bySession = history.sessions.map(rowOf);
  for (const { ending } of bySession) counts[ending] += 1;
  const kinds = sumByKind(bySession.flatMap((session) => session.kinds));
  const compactions = bySession.map((session) => session.compactions).filter((count) => count > 0);
  return {
    sessions: { total: history.sessions.length, ...counts },
    handoffs: {
      total: handoffs.length + history.otherHandoffs,
      recorded: handoffs.length,
      exitReasons: tally(handoffs.map(({ exitReason }) => (exitReason ? [exitReason] : []))),
      signals: tally(handoffs.map(({ signals }) => signals.map(labelOf))),
      missingAnchorFiles: tally(handoffs.map(({ missingAnchorFiles }) => missingAnchorFiles)),
    },
    transfers: history.transfers,
    output: { bytesSaved: history.bytesSaved },
    problems: [...new Set(history.problems)],
    contexts: {
      characters: kinds.reduce((sum, { characters }) => sum + characters, 0),
      kinds,
      largestResults: history.sessions
        .flatMap(({ key, fill }) => fill.largestResults.map((result) => ({ ...result, session: key })))
        .sort(largestFirst)
        .slice(0, MOST_RESULTS),
    },
    compactions: {
      total: compactions.reduce((sum, count) => sum + count, 0),
      sessions: compactions.length,
      repeatedly: compactions.filter((count) => count > 1).length,
    },
    bySession,
  };
}

export function sumByKind(pieces: Fill['kinds']): Fill['kinds'] {
  const sums = new Map<Kind, number>();
  for (const { kind, characters } of pieces) if (characters > 0) sums.set(kind, (sums.get(kind) ?? 0) + characters);
  return [...sums].map(([kind, characters]) => ({ kind, characters })).sort(largestFirst);
}

export function largestFirst(first: { characters: number }, second: { characters: number }): number {
  return second.characters - first.characters;
}

function labelOf(signal: string): string {
  return SIGNAL_LABELS.get(signal) ?? signal;
}

function rowOf(facts: SessionFacts): SessionRow {
  const { key, title, agentName, lastActiveAt, compactions, fill, handoffs } = facts;
  const names = handoffs.flatMap(({ exitReason, signals, missingAnchorFiles }) => [
    exitReason,
    ...signals.map(labelOf),
    ...missingAnchorFiles,
  ]);
  const behindHandoffs = [...new Set(names)].filter(Boolean);
  return {
    key,
    title,
    agentName,
    lastActiveAt,
    ending: endingOf(facts),
    compactions,
    kinds: fill.kinds,
    behindHandoffs,
  };
}

function endingOf({ state, activity, live, handedOff }: SessionFacts): Ending {
  if (handedOff) return 'handedOff';
  if (state === 'unknown') return 'unreadable';
  if (live) return 'live';
  if (state === 'thin') return 'endedThin';
  return activity === 'done' || activity === 'closed' ? 'finishedCleanly' : 'stoppedMidTurn';
}

/** In how many of the lists each name stands, the commonest first. */
function tally(lists: string[][]): Tally {
  const counts = new Map<string, number>();
  for (const name of lists.flatMap((list) => [...new Set(list)])) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts]
    .map(([name, count]) => ({ name, count }))
    .sort((first, second) => second.count - first.count || (first.name < second.name ? -1 : 1));
}
