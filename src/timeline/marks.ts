import type { Signal } from '../health/signal';
import type { Compaction, Session } from '../session/session';
import { withThousands } from '../text/clip';
import { baseName } from '../text/paths';
import { plainText } from '../text/plain';
import type { Mark } from './timeline';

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
