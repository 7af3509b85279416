import type { Todo, ToolAction } from '../agents/events';
import { oneLine, plainText } from '../base/text';
import { failureLine, judge } from '../commands/verdict';
import { redactedStart } from '../secrets/redact';
import { NO_CANARY, type Canary } from './canary';
import { LENGTH, type Action, type Session, type TurnRecord } from './session';

/** A session, and what the fold must remember besides to carry on. */
export interface FoldState {
  session: Session;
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
    turns: 0,
    toolCalls: 0,
    toolCallsSinceCompaction: 0,
    compactionCount: 0,
    tokens: null,
    peakTokens: 0,
    statedLimit: null,
    compactsAt: null,
    unmeasured: NOTHING_UNMEASURED,
    userWords: [],
    replies: [],
    filesEdited: [],
    documentsRead: [],
    actions: [],
    running: [],
    todos: [],
    plan: null,
    intentBlocks: [],
    resumedHandoffId: null,
    compactions: [],
    canary: NO_CANARY,
    rules: [],
    detections: [],
    turnLog: [],
    largestResults: [],
  };
}

export function emptyState(): FoldState {
  return {
    session: emptySession(),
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
  return { ...copyLists(state), session: copyLists(state.session), failures: { ...state.failures } };
}

export function updateTurn(
  { turnLog }: Session,
  change: Partial<Pick<TurnRecord, 'tokens' | 'toolCalls' | 'canary'>>,
): void {
  const current = turnLog.at(-1);
  if (!current) return;
  const { turn, at, prompt } = current;
  const { tokens = current.tokens, toolCalls = current.toolCalls, canary = current.canary } = change;
  turnLog[turnLog.length - 1] = { turn, at, prompt, tokens, toolCalls, canary };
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

// Most calls and replies of a long transcript leave the bounded lists before anyone looks. So they enter
// as they are, and only the survivors are redacted, when the session is asked for.

/** Redacted and cut. Escapes go first, since one inside a secret would hide it. */
export function cleanText(text: string, limit: number): string {
  const start = text.slice(0, limit * 2 + 20_000).replaceAll('\r\n', '\n');
  return redactedStart(plainText(start), limit);
}

export function cleanLine(text: string, limit = LENGTH.line): string {
  return oneLine(cleanText(text, limit));
}

function cleanAction<Kind extends ToolAction>(action: Kind): Kind {
  switch (action.type) {
    case 'command':
      return {
        ...action,
        command: cleanText(action.command, LENGTH.command),
        ...(action.folder && { folder: cleanPath(action.folder) }),
      };
    case 'edit':
      return { ...action, paths: action.paths.slice(0, 100).map(cleanPath) };
    case 'read':
      return { ...action, path: cleanPath(action.path) };
    case 'subagent':
      return { ...action, task: cleanLine(action.task) };
    default:
      return action.target === undefined ? action : { ...action, target: cleanLine(action.target) };
  }
}

function sealAction({ reason: output = '', ...done }: Action): Action {
  const sealed: Action = { ...done, action: cleanAction(done.action) };
  if (done.outcome !== 'ok' && output) sealed.reason = cleanLine(failureLine(cleanText(output, 20_000)));
  if (done.action.type === 'command') {
    const judgement = judge(done.action.command, { ...done, output });
    sealed.judgement = { ...judgement, quote: cleanLine(judgement.quote) };
  }
  if (done.pushedTo) sealed.pushedTo = done.pushedTo.slice(0, 20).map((branch) => cleanLine(branch));
  return sealed;
}

export const cleanPath = (path: string): string => cleanText(path, LENGTH.path);

/** The items of a session that has just been sealed. Any other still holds a transcript's own text. */
export function sealedItems({ replies, running, actions, largestResults, compactions }: Session): Set<object> {
  return new Set([...replies, ...running, ...actions, ...largestResults, ...compactions]);
}

export function seal(session: Session, sealed: Set<object>): void {
  const each = <Item extends object>(list: Item[], clean: (item: Item) => Item): Item[] =>
    list.map((item) => (sealed.has(item) ? item : clean(item)));
  session.replies = each(session.replies, (reply) => ({ ...reply, text: cleanText(reply.text, LENGTH.reply) }));
  session.running = each(session.running, (call) => ({
    ...call,
    name: cleanLine(call.name),
    action: cleanAction(call.action),
  }));
  session.actions = each(session.actions, sealAction);
  session.largestResults = each(session.largestResults, (result) => ({
    ...result,
    tool: cleanLine(result.tool),
    target: cleanLine(result.target),
  }));
  session.compactions = each(session.compactions, (compaction) => ({
    ...compaction,
    summary: compaction.summary === null ? null : cleanText(compaction.summary, LENGTH.summary),
  }));
}
