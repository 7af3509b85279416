// The one fold of a session's events: into its summary and, where that is asked for, into its history too.
import type { Emit, EventOf, SessionEvent } from '../agents/events';
import { cleanLine, cleanPath, cleanSummary, cleanText, itemsOf, LENGTH } from './clean';
import { foldPrompt, foldReply, foldTurnEnd, foldUserWords } from './fold-dialogue';
import { copyState, emptyState, NOTHING_UNMEASURED, updateTurn, type FoldState } from './fold-state';
import { foldToolEnd, foldToolStart, noteFolder } from './fold-tools';
import { addPlan, cleanOutputs } from './history';
import { isOpen, KEEP, keepLatest, type FileTouch, type Session } from './session';

export interface Fold {
  apply: Emit;
  /** Redacted plain JSON from which `startFold` carries on. Later events do not change it. */
  save(): FoldState;
}

export function startFold(saved = emptyState()): Fold {
  const state = copyState(saved);
  const cleanItems = (): Set<unknown> => new Set([...itemsOf(state.session), ...(state.history?.lastOutputs ?? [])]);
  let alreadyClean = cleanItems();
  return {
    apply: (event) => apply(state, event),
    save() {
      cleanSummary(state.session, alreadyClean);
      if (state.history) cleanOutputs(state.history, alreadyClean);
      alreadyClean = cleanItems();
      return copyState(state);
    },
  };
}

function apply(state: FoldState, event: SessionEvent): void {
  const { session, history } = state;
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
      return foldUsage(state, event);
    case 'compaction':
      return foldCompaction(state, event);
    case 'summary':
      return foldSummary(state, event);
    case 'todos':
      if (history) history.todosChangedIn = session.turns;
      return foldTodos(session, event);
    case 'plan':
      return history && addPlan(history, session.turns, event);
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
  if (facts.unrecorded) session.unrecorded = facts.unrecorded;
}

function foldModel(session: Session, event: EventOf<'model'>): void {
  const model = event.model === session.model ? event.model : cleanLine(event.model);
  if (event.chosen) session.chosenModel = model;
  if (model === session.model) return;
  if (session.model !== null) Object.assign(session, { peakTokens: 0, compactsAt: null });
  session.model = model;
}

function foldUsage({ session, history }: FoldState, { at, tokens, limit, compactsAt }: EventOf<'usage'>): void {
  if (compactsAt !== undefined && compactsAt > 0) session.compactsAt = compactsAt;
  if (limit !== undefined && limit > 0) session.statedLimit = limit;
  if (tokens === undefined || tokens <= 0) return;
  session.tokens = tokens;
  session.usageLimit = null;
  session.unmeasured = NOTHING_UNMEASURED;
  session.peakTokens = Math.max(session.peakTokens, tokens);
  updateTurn(session, { tokens });
  history?.requests.push({ turn: session.turns, at: at ?? null, tokens });
}

function foldCompaction({ session, history }: FoldState, { at, trigger }: EventOf<'compaction'>): void {
  const before = session.compactions.at(-1);
  if (history?.compactionSummary && before)
    history.earlierSummaries.push({ turn: before.turn, at: before.at, text: history.compactionSummary });
  if (history) history.compactionSummary = null;
  if (history) history.openAtCompaction = session.todos.filter(isOpen).map(({ text }) => text);
  history?.requests.push({ turn: session.turns, at: at ?? null, tokens: null });
  const compaction = {
    turn: session.turns,
    at: at ?? null,
    trigger: trigger ?? null,
    tokensBefore: session.tokens,
    toolCallsBefore: session.toolCalls,
    hasSummary: false,
  };
  keepLatest(session.compactions, compaction, KEEP.compactions);
  session.compactionCount += 1;
  session.toolCallsSinceCompaction = 0;
  session.tokens = null;
  session.usageLimit = null;
}

function foldSummary({ session: { compactions }, history }: FoldState, { text }: EventOf<'summary'>): void {
  const latest = compactions.pop();
  if (!latest) return;
  compactions.push({ ...latest, hasSummary: true });
  if (history) history.compactionSummary = cleanText(text, LENGTH.compactionSummary);
}

/** A change to an item that was never seen is dropped, since it has no text. */
function foldTodos(session: Session, { items, merge }: EventOf<'todos'>): void {
  const known = new Set(session.todos.flatMap((todo) => [todo.id, todo.text]));
  const clean = (text: string | undefined): string | undefined =>
    text === undefined || known.has(text) ? text : cleanLine(text, LENGTH.todo);
  const byId = new Map(merge ? session.todos.map((todo) => [todo.id, todo]) : []);
  for (const item of items.slice(-KEEP.todos)) {
    const id = clean(item.id) ?? String(byId.size + 1);
    const earlier = byId.get(id);
    const text = clean(item.text) ?? earlier?.text;
    if (text) byId.set(id, { id, text, status: item.status ?? earlier?.status ?? 'pending' });
  }
  session.todos = [...byId.values()].slice(-KEEP.todos);
}

/** Takes back everything after the first `keep` turns, as far as the bounded lists still hold it. */
function rewind(state: FoldState, keep: number): void {
  const { session, history } = state;
  if (keep >= session.turns) return;
  const kept = <Item extends { turn: number }>(list: Item[]): Item[] => list.filter((item) => item.turn <= keep);
  const touched = (files: FileTouch[]): FileTouch[] =>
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
    prompts: kept(session.prompts),
    filesEdited: touched(session.filesEdited),
    actions: kept(session.actions),
    running: kept(session.running),
    todos: before?.todos ?? [],
    resumedHandoffId: keep > 0 ? session.resumedHandoffId : null,
    ...(session.opened && { opened: kept(session.opened) }),
    compactions,
    // Further back than `undo` reaches, the count is unknown, and any number may come next.
    canary: before?.canary ?? { ...session.canary, counter: null },
    detections: kept(session.detections),
    turnLog,
  };
  if (history)
    state.history = {
      userWords: kept(history.userWords),
      replies: kept(history.replies),
      operations: kept(history.operations),
      plans: kept(history.plans),
      documentsRead: touched(history.documentsRead),
      intentBlocks: kept(history.intentBlocks),
      requests: kept(history.requests),
      compactionSummary: compactions.length === session.compactions.length ? history.compactionSummary : null,
      earlierSummaries: kept(history.earlierSummaries),
      openAtCompaction: compactions.length === session.compactions.length ? history.openAtCompaction : [],
      todosChangedIn: history.todosChangedIn > keep ? 0 : history.todosChangedIn,
      lastOutputs: kept(history.lastOutputs),
      largestResults: kept(history.largestResults),
    };
  Object.assign(state, {
    aside: false,
    replied: false,
    isReplyOpen: false,
    failures: {},
    editMisses: [],
    undo: kept(state.undo),
  });
}
