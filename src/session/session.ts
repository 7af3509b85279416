import type { Canary, CanaryState } from '../canary/track';
import type { SuggestedRule } from '../rules/suggest';
import type { Judgement } from '../record/verdict';
import type { Todo, ToolAction, ToolResult, TurnOutcome } from '../record/events';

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
