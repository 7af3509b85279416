// The terms in which every agent's hook calls are read and answered.
import { asString, type JsonObject } from '../base/json';
import { isAbsolutePath } from '../base/paths';

/** What a hook prints at `before-compaction` goes to the summariser, as plain text. */
type HookEvent = 'session-start' | 'before-compaction' | 'compaction' | 'prompt' | 'tool' | 'turn-end' | 'session-end';

export type StartCause = 'clear' | 'resume' | 'other';

/** One call of a hook, in the same terms for every agent. Nothing in it is redacted yet. */
export interface HookCall {
  event: HookEvent;
  /** The agent's own name for the event. */
  eventName: string;
  sessionId: string;
  cwd: string | null;
  /** It need not exist yet. */
  transcript: string | null;
  /** Why a session starts or ends. */
  cause: StartCause;
  /** The prompt, at a session's start only where the agent knows it by then. */
  prompt: string | null;
  promptId: string | null;
  /** A subagent fired it, under its parent's id or its own. */
  subagent: boolean;
  /** Whether context given in answer to this call reaches the main session's model, and only that. */
  heard: boolean;
  /** The context window in tokens. */
  window?: number;
  /** Present only where the output can be replaced without changing its meaning. */
  command?: FinishedCommand;
}

export interface FinishedCommand {
  /** The same when two installs fire for one call. */
  id: string;
  command: string;
  exitCode: number;
  output: string;
  /** The agent's own file with the whole output, when `output` is only its start. */
  savedTo?: string;
}

interface HookAnswer {
  context?: string;
  /** Replaces the output of `HookCall.command`. */
  output?: string;
}

/** How one agent talks to hooks. */
export interface Hooks {
  /** The events that we register for, by the agent's names. Never one that precedes a tool call. */
  events: Record<string, HookEvent>;
  /** Whether the payload can only be this agent's. Some agents also run the hooks of others. */
  recognises(payload: JsonObject): boolean;
  /** The payload in the fields that all agents share, where it has others. Undefined for a call to pass over. */
  translate?(payload: JsonObject): JsonObject | undefined;
  /** Corrects and completes what `readHookCall` took from the fields that all agents share. */
  refine(call: HookCall, payload: JsonObject, homes: () => string[]): HookCall;
  answer(answer: HookAnswer, call: HookCall, payload: JsonObject): JsonObject;
  /** The UTF-8 bytes of context that arrive uncut. */
  sizeCap: number;
  /** The agent reports a compaction before its transcript shows it. */
  compactionLags: boolean;
  replacesOutput: 'always' | 'on-success' | 'never';
  /** It shows an answer's `systemMessage` to the user. */
  showsMessages: boolean;
  /** The call that greets a session whose start is not heard, where that is not its first prompt. */
  greetsAt?: HookEvent;
  /** A session's start does not say that it follows a clear. */
  clearsUnmarked?: true;
  /** Neither a hook nor the transcript marks an orderly end, so a process that has gone is no sign of a crash. */
  endsUnmarked?: true;
}

/** An agent's hooks, with its id. */
export type HookDialect = Hooks & { agent: string };

/** The call, what is wrong with the payload, or undefined for a call that is none of our business. */
export function readHookCall(
  dialect: HookDialect,
  given: JsonObject,
  homes: () => string[],
): HookCall | string | undefined {
  const payload = dialect.translate ? dialect.translate(given) : given;
  if (!payload) return undefined;
  const eventName = asString(payload.hook_event_name);
  if (!eventName) return 'the input names no event';
  const event = Object.hasOwn(dialect.events, eventName) ? dialect.events[eventName] : undefined;
  if (!event) return `the event "${eventName}" is not one that Context Surf handles for ${dialect.agent}`;
  const sessionId = asString(payload.session_id);
  if (!sessionId) return `the ${eventName} input names no session`;
  const cause = payload.source ?? payload.reason;
  const call: HookCall = {
    event: event === 'session-start' && cause === 'compact' ? 'compaction' : event,
    eventName,
    sessionId,
    cwd: absolute(payload.cwd),
    transcript: absolute(payload.transcript_path),
    cause: cause === 'clear' ? cause : cause === 'resume' || cause === 'fork' ? 'resume' : 'other',
    prompt: asString(payload.prompt ?? payload.initial_prompt) ?? null,
    promptId: asString(payload.prompt_id ?? payload.turn_id) ?? null,
    subagent: Boolean(payload.agent_id ?? payload.agentId),
    // At the end of a turn, context forces another reply or fails the hook.
    heard: event === 'session-start' || event === 'prompt' || event === 'tool',
  };
  return dialect.refine(call, given, homes);
}

function absolute(value: unknown): string | null {
  return typeof value === 'string' && isAbsolutePath(value) && !value.includes('\0') ? value : null;
}

/** The answer's shape for every agent but the Copilot runtime. */
export function nestedAnswer(call: HookCall, fields: JsonObject): JsonObject {
  return { hookSpecificOutput: { hookEventName: call.eventName, ...fields } };
}
