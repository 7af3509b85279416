import { type FoldState, NOTHING_UNMEASURED } from './state';

/** Takes back everything after the first `keep` turns, as far as the bounded lists still hold it. */
export function rewind(state: FoldState, keep: number): void {
  const { session } = state;
  if (keep >= session.turns) return;
  const kept = <Item extends { turn: number }>(list: Item[]): Item[] => list.filter((item) => item.turn <= keep);
  const touched = (files: typeof session.filesEdited): typeof files =>
    files.filter((file) => file.firstTurn <= keep).map((file) => ({ ...file, turn: Math.min(file.turn, keep) }));
  const compactions = kept(session.compactions);
  const turnLog = kept(session.turnLog);
  const lostCalls = session.turnLog.slice(turnLog.length).reduce((sum, turn) => sum + turn.toolCalls, 0);
  const toolCalls = session.toolCalls - lostCalls;
  const before = state.undo.find((entry) => entry.turn === keep + 1);
  state.session = {
    ...session,
    turns: keep,
    activity: 'done',
    isEndAssumed: false,
    unmeasured: NOTHING_UNMEASURED,
    error: null,
    toolCalls,
    toolCallsSinceCompaction: Math.max(0, toolCalls - (compactions.at(-1)?.toolCallsBefore ?? 0)),
    compactionCount: session.compactionCount - (session.compactions.length - compactions.length),
    tokens: compactions.at(-1)?.turn === keep ? null : (turnLog.at(-1)?.tokens ?? null),
    userWords: kept(session.userWords),
    replies: kept(session.replies),
    filesEdited: touched(session.filesEdited),
    documentsRead: touched(session.documentsRead),
    actions: kept(session.actions),
    running: kept(session.running),
    todos: before?.todos ?? [],
    plan: session.plan && session.plan.turn <= keep ? session.plan : null,
    intentBlocks: kept(session.intentBlocks),
    resumedHandoffId: keep > 0 ? session.resumedHandoffId : null,
    compactions,
    // Further back than `undo` reaches, the count is unknown, and any number may come next.
    canary: before?.canary ?? { ...session.canary, counter: null },
    rules: kept(session.rules).map(({ liftedInTurn, ...rule }) =>
      liftedInTurn !== undefined && liftedInTurn <= keep ? { ...rule, liftedInTurn } : rule,
    ),
    detections: kept(session.detections),
    turnLog,
    largestResults: kept(session.largestResults),
  };
  Object.assign(state, { aside: false, replied: false, failures: {}, editMisses: [], undo: kept(state.undo) });
}
