// What the fold holds while it runs.
import { ownFilesIn } from '../rules/sentences';
import { cleanPath } from './clean';
import type { Todo } from '../agents/events';
import { NO_CANARY, type Canary } from './canary';
import type { History, Session, TurnRecord } from './session';

/** A session, and what the fold must remember besides to carry on. */
export interface FoldState {
  session: Session;
  /** Left out where only the meter is wanted. */
  history?: History;
  /** The history's last reply belongs to a turn that goes on. */
  isReplyOpen: boolean;
  /** The turn went to another participant. */
  aside: boolean;
  /** The agent's last act in this turn was a reply. */
  replied: boolean;
  /** The model has been given a prompt or a result, so that its next word or call is a new request. */
  isAsked: boolean;
  /** How often each test or build has failed in this turn, by the command's fingerprint. */
  failures: Record<string, number>;
  /** The numbers of the latest calls that were edits whose text was not found. */
  editMisses: number[];
  /** What a rewind cannot work out from the lists, as it was before each of the latest turns. */
  undo: { turn: number; canary: Canary; todos: Todo[] }[];
}

export const NOTHING_UNMEASURED = { requests: 0, characters: 0 };

export function emptySession(): Session {
  return {
    sessionId: null,
    cwd: null,
    workedIn: [],
    title: null,
    branch: null,
    forkedFrom: null,
    subagent: false,
    model: null,
    chosenModel: null,
    startedAt: null,
    lastActivityAt: null,
    activity: 'done',
    isEndAssumed: false,
    error: null,
    usageLimit: null,
    turns: 0,
    toolCalls: 0,
    toolCallsSinceCompaction: 0,
    compactionCount: 0,
    tokens: null,
    peakTokens: 0,
    statedLimit: null,
    compactsAt: null,
    unmeasured: NOTHING_UNMEASURED,
    prompts: [],
    filesEdited: [],
    actions: [],
    running: [],
    todos: [],
    resumedHandoffId: null,
    compactions: [],
    canary: NO_CANARY,
    detections: [],
    turnLog: [],
  };
}

export function emptyState(history?: History): FoldState {
  return {
    session: emptySession(),
    ...(history && { history }),
    isReplyOpen: false,
    aside: false,
    replied: false,
    isAsked: false,
    failures: {},
    editMisses: [],
    undo: [],
  };
}

/** A copy whose lists can change without touching the original. Items are replaced, never changed, so they are shared. */
export function copyState(state: FoldState): FoldState {
  const copyLists = <Holder extends object>(holder: Holder): Holder =>
    Object.fromEntries(
      Object.entries(holder).map(([key, value]: [string, unknown]) => [
        key,
        Array.isArray(value) ? value.slice() : value,
      ]),
    ) as Holder;
  const history = state.history && { history: copyLists(state.history) };
  return { ...copyLists(state), session: copyLists(state.session), ...history, failures: { ...state.failures } };
}

export function updateTurn({ turnLog }: Session, change: Partial<Omit<TurnRecord, 'turn' | 'at'>>): void {
  const now = turnLog.at(-1);
  if (!now) return;
  // Written out, as this runs for most events and spreading an object is slow in Node 20.
  const { tokens = now.tokens, toolCalls = now.toolCalls, hasReply = now.hasReply, canary = now.canary } = change;
  turnLog[turnLog.length - 1] = { turn: now.turn, at: now.at, tokens, toolCalls, hasReply, canary };
}

/** Counts a prompt or a result that the next request will carry. */
export function noteInput(state: FoldState, characters: number): void {
  const { requests, characters: before } = state.session.unmeasured;
  state.session.unmeasured = { requests, characters: before + characters };
  state.isAsked = true;
}

/** Counts the request that a reply or a call came from, unless it has been counted. */
export function noteRequest(state: FoldState): void {
  if (!state.isAsked) return;
  const { requests, characters } = state.session.unmeasured;
  state.session.unmeasured = { requests: requests + 1, characters };
  state.isAsked = false;
}

/** An agent may first have to ask which handoff is meant. */
const OPENING_TURNS = 2;
const MOST_OPENED = 8;

/** Notes the files of our folder that a prompt, a path or a command names, while the session is only starting. */
export function noteOpened(session: Session, text: string): void {
  if (session.turns > OPENING_TURNS || session.filesEdited.length > 0) return;
  const known = session.opened ?? [];
  const names = ownFilesIn(text);
  const added = (names.length === 0 && text.includes('.context-surfing') ? [''] : names)
    .map((name) => ({ name: cleanPath(name), turn: session.turns }))
    .filter(({ name }) => known.every((file) => file.name !== name));
  if (added.length > 0) session.opened = [...known, ...added].slice(0, MOST_OPENED);
}
