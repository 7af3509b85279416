import type { Emit, EventOf, SessionEvent } from '../agents/events';
import { foldPrompt, foldReply, foldTurnEnd, foldUserWords } from './fold-dialogue';
import {
  cleanLine,
  cleanPath,
  cleanText,
  copyState,
  emptyState,
  NOTHING_UNMEASURED,
  seal,
  sealedItems,
  updateTurn,
  type FoldState,
} from './fold-state';
import { foldToolEnd, foldToolStart, noteFolder } from './fold-tools';
import { applyTodos, KEEP, keepLatest, LENGTH, type Session } from './session';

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

export { emptySession, type FoldState } from './fold-state';

export interface Fold {
  apply: Emit;
  /** The session so far. Later events do not change what was returned. */
  session(): Session;
  /** Redacted plain JSON from which `startFold` carries on. */
  save(): FoldState;
}

export function startFold(saved?: FoldState): Fold {
  const state = saved ? copyState(saved) : emptyState();
  let sealed = sealedItems(state.session);
  const save = (): FoldState => {
    seal(state.session, sealed);
    sealed = sealedItems(state.session);
    return copyState(state);
  };
  return { apply: (event) => apply(state, event), session: () => save().session, save };
}

function apply(state: FoldState, event: SessionEvent): void {
  const { session } = state;
  noteTime(session, event);
  switch (event.kind) {
    case 'meta':
      return foldMeta(session, event);
    case 'model':
      return foldModel(session, event);
    case 'prompt':
      return foldPrompt(state, event);
    case 'user-words':
      return foldUserWords(state, event);
    case 'reply':
      return foldReply(state, event);
    case 'turn-end':
      return foldTurnEnd(state, event);
    case 'tool-start':
      return foldToolStart(state, event);
    case 'tool-end':
      return foldToolEnd(state, event);
    case 'usage':
      return foldUsage(session, event);
    case 'compaction':
      return foldCompaction(session, event);
    case 'summary':
      return setSummary(session, event.text);
    case 'todos':
      return foldTodos(session, event);
    case 'plan':
      session.plan = {
        turn: session.turns,
        text: cleanText(event.text, LENGTH.plan),
        path: event.path ? cleanPath(event.path) : null,
      };
      return;
    case 'rewind':
      return rewind(state, Math.max(0, event.keepTurns));
    case 'closed':
      Object.assign(session, { activity: 'closed', isEndAssumed: false, running: [] });
  }
}

function noteTime(session: Session, { at, kind }: SessionEvent): void {
  if (at === undefined) return;
  session.startedAt = Math.min(session.startedAt ?? at, at);
  // Renaming an old session does not make it live.
  if (kind !== 'meta' || session.lastActivityAt === null)
    session.lastActivityAt = Math.max(session.lastActivityAt ?? at, at);
}

function foldMeta(session: Session, facts: EventOf<'meta'>): void {
  if (facts.sessionId) session.sessionId = cleanLine(facts.sessionId);
  if (facts.cwd) session.cwd = cleanPath(facts.cwd);
  const entered = facts.visited ?? facts.cwd;
  if (entered) noteFolder(session, entered);
  if (facts.title) session.title = cleanLine(facts.title);
  if (facts.branch) session.branch = cleanLine(facts.branch);
  if (facts.forkedFrom) session.forkedFrom = cleanLine(facts.forkedFrom);
  if (facts.subagent !== undefined) session.subagent = facts.subagent;
}

function foldModel(session: Session, event: EventOf<'model'>): void {
  const model = cleanLine(event.model);
  if (event.chosen) session.chosenModel = model;
  if (model === session.model) return;
  if (session.model !== null) Object.assign(session, { peakTokens: 0, compactsAt: null });
  session.model = model;
}

function foldUsage(session: Session, { tokens, limit, compactsAt }: EventOf<'usage'>): void {
  if (compactsAt !== undefined && compactsAt > 0) session.compactsAt = compactsAt;
  if (limit !== undefined && limit > 0) session.statedLimit = limit;
  if (tokens === undefined || tokens <= 0) return;
  session.tokens = tokens;
  session.unmeasured = NOTHING_UNMEASURED;
  session.peakTokens = Math.max(session.peakTokens, tokens);
  updateTurn(session, { tokens });
}

function foldCompaction(session: Session, { at, trigger }: EventOf<'compaction'>): void {
  setSummary(session, null);
  const compaction = {
    turn: session.turns,
    at: at ?? null,
    trigger: trigger ?? null,
    tokensBefore: session.tokens,
    toolCallsBefore: session.toolCalls,
    summary: null,
  };
  keepLatest(session.compactions, compaction, KEEP.compactions);
  session.compactionCount += 1;
  session.toolCallsSinceCompaction = 0;
  session.tokens = null;
}

function setSummary({ compactions }: Session, summary: string | null): void {
  const latest = compactions.pop();
  if (latest) compactions.push({ ...latest, summary });
}

function foldTodos(session: Session, event: EventOf<'todos'>): void {
  const known = new Set(session.todos.flatMap((todo) => [todo.id, todo.text]));
  const clean = (text: string | undefined): string | undefined =>
    text === undefined || known.has(text) ? text : cleanLine(text, LENGTH.question);
  const items = event.items.slice(-KEEP.todos).map((item) => ({ ...item, id: clean(item.id), text: clean(item.text) }));
  session.todos = applyTodos(session.todos, { ...event, items }).slice(-KEEP.todos);
}
