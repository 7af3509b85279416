// Sums up how a workspace's sessions ended.
import * as v from 'valibot';
import type { HealthState } from '../health/health';
import { DETECTED_KINDS, REPORTED_KINDS } from '../health/signal-kinds';
import type { Session } from '../record/session';

const TALLY = v.array(v.object({ name: v.string(), count: v.number() }));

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
});

export type Insights = v.InferOutput<typeof INSIGHTS>;
export type Tally = v.InferOutput<typeof TALLY>;
export type Ending = Exclude<keyof Insights['sessions'], 'total'>;

export interface SessionFacts {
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
  for (const session of history.sessions) counts[endingOf(session)] += 1;
  return {
    sessions: { total: history.sessions.length, ...counts },
    handoffs: {
      total: handoffs.length + history.otherHandoffs,
      recorded: handoffs.length,
      exitReasons: tally(handoffs.map(({ exitReason }) => (exitReason ? [exitReason] : []))),
      signals: tally(handoffs.map(({ signals }) => signals.map((kind) => SIGNAL_LABELS.get(kind) ?? kind))),
      missingAnchorFiles: tally(handoffs.map(({ missingAnchorFiles }) => missingAnchorFiles)),
    },
    transfers: history.transfers,
    output: { bytesSaved: history.bytesSaved },
    problems: [...new Set(history.problems)],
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
