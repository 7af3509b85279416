// The events that every agent's records are turned into.
import type { ShellName } from '../base/shell';

/** What every agent's loader turns its records into. Events describe the main thread only, and are not yet redacted. */
export type SessionEvent = { at?: number } & (
  | ({ kind: 'meta' } & SessionFacts)
  /** The model in use. `chosen` when the user picked it, by a command or a flag. */
  | { kind: 'model'; model: string; chosen?: boolean }
  /**
   * Something that a person typed to start a turn. `aside` marks a turn that the agent's own model does not answer
   * (a chat participant's), which is no canary miss.
   */
  | { kind: 'prompt'; text: string; aside?: boolean }
  /** The user's words outside a prompt. `question` is what they answer, or the call that they reject. */
  | { kind: 'user-words'; via: 'mid-turn' | 'answer' | 'rejection' | 'command'; text: string; question?: string }
  /**
   * One message of the agent to the user. Never thinking, and never a compaction's summary.
   * `mayBeLast` where the client does not say whether it stopped: the turn has ended unless more follows.
   * `isInterim` where the client says that the agent is going on, and `isClosing` where the call after it ends the turn.
   */
  | { kind: 'reply'; text: string; mayBeLast?: boolean; isInterim?: boolean; isClosing?: boolean }
  /** The agent stopped. A turn can end twice, when a notification wakes it. A new prompt ends an open turn too. */
  | ({ kind: 'turn-end'; outcome: TurnOutcome } & Failure)
  /** `uncounted` marks a wrapper or a poll, which shows that something runs but is no operation of its own. */
  | { kind: 'tool-start'; id: string; name: string; action: ToolAction; uncounted?: boolean }
  /** Follows its `tool-start`. A command left running ends in `background`, also at each poll, then in its real outcome. */
  | ({ kind: 'tool-end'; id: string } & ToolResult)
  /** The size of a real request. The window, and the point at which the agent compacts, where the transcript shows them. */
  | { kind: 'usage'; tokens?: number; limit?: number; compactsAt?: number }
  | { kind: 'compaction'; trigger?: 'auto' | 'manual' }
  /** The readable summary of the latest compaction. An encrypted one has no such event. */
  | { kind: 'summary'; text: string }
  /** The whole todo list, or with `merge` only the items that changed, matched by id. */
  | { kind: 'todos'; items: Partial<Todo>[]; merge?: boolean }
  /** A plan from the agent's plan mode. */
  | { kind: 'plan'; text: string; path?: string }
  /** The user took back every turn after the first `keepTurns`. */
  | { kind: 'rewind'; keepTurns: number }
  /** The client exited in good order. Any later activity opens the session again. */
  | { kind: 'closed' }
);

export type EventOf<Kind extends SessionEvent['kind']> = Extract<SessionEvent, { kind: Kind }>;
export type Emit = (event: SessionEvent) => void;

export interface SessionFacts {
  sessionId?: string;
  /** The session's folder. A later one means that the session has moved. */
  cwd?: string;
  /** Where its shell stands now, or the worktree that it has entered. */
  visited?: string;
  title?: string;
  branch?: string;
  /** The id of the session that this one was forked from. */
  forkedFrom?: string;
  /** The file is a subagent's, and so no session. */
  subagent?: boolean;
  unrecorded?: Unrecorded[];
}

/** What a format leaves out, so that its absence means nothing: calls' results, compactions, or some ends of turns. */
export type Unrecorded = 'results' | 'compactions' | 'ends';

export type TurnOutcome = 'done' | 'interrupted' | 'failed';

/** Why a turn failed. */
export interface Failure {
  error?: string;
  /** Whether the plan's allowance or the credit is used up, where the record's fields say. Else its words decide. */
  isLimit?: boolean;
  resetsAt?: number;
}

export type ToolAction =
  /** `folder` is where the line began, where that is not the session's own. `shell` is set where the agent has several. */
  | { type: 'command'; command: string; folder?: string; shell?: ShellName }
  | { type: 'edit'; paths: string[]; change?: 'create' | 'update' | 'delete' }
  | { type: 'read'; path: string }
  | { type: 'subagent'; task: string }
  | { type: 'other'; target?: string };

export interface ToolResult {
  /**
   * `denied`: a rule or the user stopped it, so it never ran. A command that exits with an error has `failed`.
   * `unknown`: it is over, and nothing says how it went, or even that it ran.
   */
  outcome: 'ok' | 'failed' | 'denied' | 'interrupted' | 'background' | 'unknown';
  /** Only where the transcript shows it, or where the agent's format makes success mean 0. */
  exitCode?: number;
  /** What a command or a subagent printed, or why a call failed. Other results, such as a file's text, are left out. */
  output?: string;
  /** Characters of the result that the model received. */
  size?: number;
  /** A command in the background, whose end is recorded only if the agent asks again. */
  needsPoll?: boolean;
  /** An edit failed because the text to replace was not in the file. */
  textNotFound?: boolean;
  /** The files that an edit changed, where the result knows better than the call. */
  paths?: string[];
}

/** Whether a call did what it was to do, or may have. */
export function mayHaveWorked(outcome: ToolResult['outcome']): boolean {
  return outcome === 'ok' || outcome === 'unknown';
}

export function outcomeWords(outcome: ToolResult['outcome']): string {
  return outcome === 'unknown' ? 'result unknown' : outcome;
}

export interface Todo {
  id: string;
  text: string;
  status: 'pending' | 'in-progress' | 'done' | 'dropped';
}

// A long transcript has a hundred thousand events, and spreading one object into another is slow in Node 20.

/** Gives the event this time, unless it has its own. */
export function timed(event: SessionEvent, at: number | undefined): SessionEvent {
  if (at !== undefined) event.at ??= at;
  return event;
}

export function toolEnd(id: string, result: ToolResult, size = result.size): EventOf<'tool-end'> {
  const { outcome, exitCode, output, textNotFound, paths, needsPoll } = result;
  return { kind: 'tool-end', at: undefined, id, outcome, exitCode, output, size, textNotFound, paths, needsPoll };
}
