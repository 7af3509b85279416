// The shapes of a session's summary and record, with the simplest queries on them.
import type { Todo, ToolAction, ToolResult, TurnOutcome, Unrecorded } from '../agents/events';
import type { Judgement } from '../commands/verdict';
import type { SuggestedRule } from '../rules/suggest';
import type { Canary, CanaryState } from './canary';

/**
 * The summary of one session: what the meter shows, and no more. It is plain JSON, every text in it is redacted, and
 * every list is bounded and oldest first. Turns count from 1; what precedes the first prompt has turn 0.
 */
export interface Session {
  sessionId: string | null;
  cwd: string | null;
  /** The latest folders that it entered, edited in or ran a check in. */
  workedIn: string[];
  /** The agent's own title. `titleOf` falls back to the first prompt. */
  title: string | null;
  branch: string | null;
  forkedFrom: string | null;
  subagent: boolean;
  /** What its transcript's format leaves out. Ask `lacks`. */
  unrecorded?: Unrecorded[];
  model: string | null;
  chosenModel: string | null;
  startedAt: number | null;
  lastActivityAt: number | null;
  /** `working` from a prompt or a call until the turn's end. */
  activity: 'working' | TurnOutcome | 'closed';
  /** It is `done` only in that nothing has followed a reply. */
  isEndAssumed: boolean;
  /** Its program is known to have ended, which the transcript may not show. */
  hasEnded?: boolean;
  /** The error that ended the last turn. */
  error: string | null;
  /** It holds until the model answers again. A record of release 0.1.0 has none. */
  usageLimit?: UsageLimit | null;

  turns: number;
  toolCalls: number;
  toolCallsSinceCompaction: number;
  compactionCount: number;
  /** The last real request; null before the first, and between a compaction and the next. */
  tokens: number | null;
  /** The transcript has no figure, and the agent has a store that may. */
  beside?: { statesLimit: boolean };
  /** The largest request under the current model, which can disprove an assumed window. */
  peakTokens: number;
  /** The window, where the transcript states one. */
  statedLimit: number | null;
  /** Where the transcript shows that the agent compacts, under the current model. */
  compactsAt: number | null;
  /** What has happened since `tokens` was recorded. */
  unmeasured: { requests: number; characters: number };

  /** The user's first words of any kind, then the latest prompts, cut short. */
  prompts: UserWords[];
  filesEdited: FileTouch[];
  /** The latest commands and edits, whatever their outcome. */
  actions: Action[];
  /** Calls without a result yet, and commands left running in the background. */
  running: RunningCall[];
  todos: Todo[];
  /** The id in a handoff packet that the first prompt holds. A view adds one that came by another way. */
  resumedHandoffId: string | null;
  /** The files of our folder that its first turns named or opened, before it edited anything. No name means the folder. */
  opened?: { name: string; turn: number }[];
  compactions: Compaction[];
  canary: Canary;
  detections: Detection[];
  turnLog: TurnRecord[];
}

/** What a session said and did, from its first turn. Every text in it is redacted, and every list is oldest first. */
export interface History {
  userWords: UserWords[];
  replies: Reply[];
  /** Every command, edit and subagent that ended. A check that ran in the background stands where it began. */
  operations: Operation[];
  /** From the agent's plan mode, the last of each turn. */
  plans: { turn: number; text: string; path: string | null }[];
  /** The latest Markdown and instruction files that the agent read. */
  documentsRead: FileTouch[];
  /** The latest `## Intent Frame`, `Check` and `Resolution` blocks of the chat, and a frame that a packet `handed` on. */
  intentBlocks: { turn: number; text: string; handed?: true }[];
  /** The context at each request. An entry without a figure is a compaction between two of them. */
  requests: { turn: number; at: number | null; tokens: number | null }[];
  /** Of the latest compaction; null where it is encrypted or not written yet. */
  compactionSummary: string | null;
  /** Those of the compactions before it. */
  earlierSummaries: { turn: number; at: number | null; text: string }[];
  /** The todo items that were open at the latest compaction. */
  openAtCompaction: string[];
  /** The turn in which the todo list last changed. */
  todosChangedIn: number;
  /** What the latest commands printed, by the id of the call. Of a long output, the end. */
  lastOutputs: { id: string; turn: number; text: string }[];
  /** The tool results that took the most context, largest first. */
  largestResults: { turn: number; tool: string; target: string; size: number }[];
}

/** The one record of a session, of which everything but the meter is a query. `recordOf` gives it. */
export interface SessionRecord extends Session, History {
  rules: SuggestedRule[];
}

export interface UsageLimit {
  /** The latest turn that it stopped. */
  turn: number;
  resetsAt: number | null;
}

/** Its place among all that the history holds as said or run. Times do not tell that: they can be equal or missing. */
export interface Placed {
  /** A record of release 0.1.0 has none, nor has a packet that came by a hook. */
  place?: number;
}

export interface UserWords extends Placed {
  turn: number;
  at: number | null;
  via: 'prompt' | 'mid-turn' | 'answer' | 'rejection' | 'command';
  text: string;
  question?: string;
  /** Said to another participant of the chat, and not to the agent. */
  isAside?: true;
}

export interface Reply extends Placed {
  turn: number;
  /** A record of release 0.1.0 has none. */
  at?: number;
  text: string;
  /** The agent stopped after it, rather than going on to a call. */
  isFinal: boolean;
}

export interface FileTouch {
  /** Absolute where the session's folder is known. */
  path: string;
  firstTurn: number;
  /** Of the latest touch. */
  turn: number;
  at: number | null;
  change?: 'create' | 'update' | 'delete';
}

export interface Action {
  /** The call's id, which stays the same on every read. */
  id: string;
  turn: number;
  at: number | null;
  action: Extract<ToolAction, { type: 'command' | 'edit' }>;
  outcome: ToolResult['outcome'];
  exitCode: number | null;
  /** Its place among the session's calls, where it has no time. */
  number?: number;
  /** The branches that a command pushed to. */
  pushedTo?: string[];
}

/** An action or a subagent, with what its output showed. */
export interface Operation extends Omit<Action, 'action'>, Placed {
  action: Extract<ToolAction, { type: 'command' | 'edit' | 'subagent' }>;
  /** The verdict on a command. */
  judgement?: Judgement;
  /** One line of the output that says why it failed. */
  reason?: string;
  /** What a failed command printed, or of a long output the lines that report errors. */
  errors?: string;
  /** Of a check that failed: the names of its first failures, with their messages and values. */
  failure?: string;
  /** The end of what a commit, a push or the opening of a pull request printed. */
  output?: string;
}

export interface RunningCall {
  id: string;
  turn: number;
  at: number | null;
  name: string;
  action: ToolAction;
  background: boolean;
  /** The turn in which it was last seen running, where its end is recorded only if the agent asks again. */
  polledInTurn?: number;
  number?: Action['number'];
  /** How many operations the history held when it began. */
  position?: number;
}

export interface Compaction {
  turn: number;
  at: number | null;
  trigger: 'auto' | 'manual' | null;
  tokensBefore: number | null;
  toolCallsBefore: number;
  /** A summary that can be read has been written for it. */
  hasSummary: boolean;
}

/** A sign of drift that the transcript itself shows. */
export interface Detection {
  /** The same on every read, so that a dismissal holds. */
  id: string;
  kind: 'failing-command' | 'edit-misses' | 'frustration';
  turn: number;
  at: number | null;
  evidence: string;
  /** The failing checks that have not passed since. */
  awaits?: string[];
}

/** One turn in a few numbers. */
export interface TurnRecord {
  turn: number;
  at: number | null;
  /** The context at the turn's last request. */
  tokens: number | null;
  toolCalls: number;
  hasReply: boolean;
  canary: CanaryState;
}

/** How many items each bounded list keeps. */
export const KEEP = {
  firstPrompts: 5,
  prompts: 25,
  filesEdited: 500,
  documentsRead: 100,
  workedIn: 8,
  actions: 60,
  running: 200,
  todos: 100,
  intentBlocks: 6,
  compactions: 200,
  detections: 50,
  turnLog: 6000,
  lastOutputs: 6,
  largestResults: 10,
  undo: 10,
};

/** Appends, and drops the oldest item beyond `limit`. */
export function keepLatest<Item>(list: Item[], item: Item, limit: number): void {
  list.push(item);
  if (list.length > limit) list.shift();
}

/** For a plan or a summary, which follows all that was said and run in its turn. */
export const LAST_PLACE = Number.MAX_SAFE_INTEGER;

export function byPlace(one: Placed, other: Placed): number {
  return (one.place ?? 0) - (other.place ?? 0);
}

export function lacks({ unrecorded = [] }: Pick<Session, 'unrecorded'>, what: Unrecorded): boolean {
  return unrecorded.includes(what);
}

/** The last thing in its transcript is a reply, and its format need not say whether the turn has ended. */
export function isEndUnknown(session: Session): boolean {
  return session.isEndAssumed && lacks(session, 'ends');
}

export function lastPromptOf(session: Session): string | null {
  return session.prompts.findLast(({ via }) => via === 'prompt')?.text ?? null;
}

/** The turns in which a file was first or last edited. */
export function turnsWithEdits({ filesEdited }: Session): Set<number> {
  return new Set(filesEdited.flatMap(({ firstTurn, turn }) => [firstTurn, turn]));
}

/** The start of an id, for a command line. Some agents' ids start with the time, so a shorter one can fit two. */
export function shortId(id: string): string | undefined {
  return /^\w[\w-]{0,12}/.exec(id)?.[0];
}

/** The command that searches a session. */
export function recallCommand(id: string): string {
  const start = shortId(id);
  return `surf recall${start ? ` --session ${start}` : ''} "your question"`;
}

export function isOpen(todo: Todo): boolean {
  return todo.status === 'pending' || todo.status === 'in-progress';
}

/**
 * Why the session's last turn is unfinished, if it is. Of a session that is no longer running, this tells a crash.
 * Old formats record no end of turn, so one that stopped after a reply has finished.
 */
export function cutOffIn(session: Session): 'limit' | 'error' | 'mid-turn' | undefined {
  if (session.usageLimit) return 'limit';
  const { activity, actions, running, turnLog, lastActivityAt } = session;
  if (activity !== 'working') return activity === 'failed' ? 'error' : undefined;
  const endedOnAction = (actions.at(-1)?.at ?? -1) >= (lastActivityAt ?? 0);
  const isOver = !endedOnAction && running.every(({ background }) => background) && turnLog.at(-1)?.hasReply;
  return isOver ? undefined : 'mid-turn';
}
