import type { EventOf, Todo, ToolAction, ToolResult, TurnOutcome } from '../agents/events';
import { clip, oneLine } from '../base/text';
import type { Judgement } from '../commands/verdict';
import { OWN_MESSAGE, taskIn } from '../rules/sentences';
import type { SuggestedRule } from '../rules/suggest';
import type { Canary, CanaryState } from './canary';

/**
 * What is known of one session. It is plain JSON, every text in it is redacted, and every list is bounded
 * (`bounds.ts`) and oldest first. Turns count from 1; what precedes the first prompt has turn 0.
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

  turns: number;
  toolCalls: number;
  toolCallsSinceCompaction: number;
  compactionCount: number;
  /** The last real request; null before the first, and between a compaction and the next. */
  tokens: number | null;
  /** The largest request under the current model, which can disprove an assumed window. */
  peakTokens: number;
  /** The window, where the transcript states one. */
  statedLimit: number | null;
  /** Where the transcript shows that the agent compacts, under the current model. */
  compactsAt: number | null;
  /** What has happened since `tokens` was recorded. */
  unmeasured: { requests: number; characters: number };

  /** The first prompts and the latest, with the user's other words in between. */
  userWords: UserWords[];
  /** The latest turns' final replies. */
  replies: { turn: number; text: string }[];
  filesEdited: FileTouch[];
  /** Markdown and instruction files that the agent read. */
  documentsRead: FileTouch[];
  /** The latest commands and edits, whatever their outcome. */
  actions: Action[];
  /** Calls without a result yet, and commands left running in the background. */
  running: RunningCall[];
  todos: Todo[];
  plan: { turn: number; text: string; path: string | null } | null;
  /** The latest `## Intent Frame`, `Check` and `Resolution` blocks of the chat, and a frame that a packet `handed` on. */
  intentBlocks: { turn: number; text: string; handed?: true }[];
  /** The id in a handoff packet that the first prompt holds. */
  resumedHandoffId: string | null;
  compactions: Compaction[];
  canary: Canary;
  rules: SuggestedRule[];
  detections: Detection[];
  turnLog: TurnRecord[];
  /** The tool results that took the most context, largest first. */
  largestResults: { turn: number; tool: string; target: string; size: number }[];
}

export interface UserWords {
  turn: number;
  at: number | null;
  via: 'prompt' | 'mid-turn' | 'answer' | 'rejection' | 'command';
  text: string;
  question?: string;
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
  /** One line of the output that says why it failed. Until the session is sealed, the whole output. */
  reason?: string;
  /** The verdict on a command. */
  judgement?: Judgement;
  /** The branches that a command pushed to. */
  pushedTo?: string[];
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
}

export interface Compaction {
  turn: number;
  at: number | null;
  trigger: 'auto' | 'manual' | null;
  tokensBefore: number | null;
  toolCallsBefore: number;
  /** Kept for the latest compaction only; null where it is encrypted or not written yet. */
  summary: string | null;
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

/** One turn in a few numbers, for the timeline. */
export interface TurnRecord {
  turn: number;
  at: number | null;
  /** The start of the prompt. */
  prompt: string;
  /** The context at the turn's last request. */
  tokens: number | null;
  toolCalls: number;
  canary: CanaryState;
}

/** How many items each list of a session keeps. A handoff reads the whole transcript, and has no such bounds. */
export const KEEP = {
  firstUserWords: 5,
  userWords: 40,
  replies: 5,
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
  largestResults: 10,
  undo: 10,
};

/** How many characters each text of a session keeps. */
export const LENGTH = {
  latestPrompt: 20_000,
  firstPrompts: 6000,
  earlierWords: 1500,
  question: 400,
  reply: 3000,
  summary: 40_000,
  plan: 30_000,
  intentBlock: 4000,
  command: 1000,
  path: 1000,
  line: 200,
  turnPrompt: 140,
};

/** Appends, and drops the oldest item beyond `limit`. */
export function keepLatest<Item>(list: Item[], item: Item, limit: number): void {
  list.push(item);
  if (list.length > limit) list.shift();
}

export function titleOf(session: Session): string | null {
  const prompts = session.userWords.filter((words) => words.via === 'prompt');
  const first = (prompts.find(({ text }) => !OWN_MESSAGE.test(text.slice(0, 100))) ?? prompts[0])?.text;
  const handedOver = session.resumedHandoffId && taskIn(first ?? '');
  const title = session.title ?? (handedOver ? `Handoff: ${handedOver}` : first);
  return title ? clip(oneLine(title.slice(0, 400)), 80) : null;
}

export function lastPromptOf(session: Session): string | null {
  return session.userWords.findLast((words) => words.via === 'prompt')?.text ?? null;
}

/** The list after a `todos` event. A change to an item that was never seen is dropped, since it has no text. */
export function applyTodos(todos: Todo[], { items, merge }: EventOf<'todos'>): Todo[] {
  const byId = new Map(merge ? todos.map((todo) => [todo.id, todo]) : []);
  for (const item of items) {
    const id = item.id ?? String(byId.size + 1);
    const earlier = byId.get(id);
    const text = item.text ?? earlier?.text;
    if (text) byId.set(id, { id, text, status: item.status ?? earlier?.status ?? 'pending' });
  }
  return [...byId.values()];
}

export function isOpen(todo: Todo): boolean {
  return todo.status === 'pending' || todo.status === 'in-progress';
}
