// Turns Codex's records into events. README.md lists the format's quirks.
import { asArray, asNumber, asObject, asString, isObject, type JsonObject } from '../../base/json';
import { fingerprint } from '../../base/text';
import { parseTime } from '../../base/time';
import { timed, type Emit } from '../events';
import type { ParentHistory, Parser, Parsing, Unread } from '../files/parser';
import { endTurn, Recent, savedState, withSaved } from '../parsing';
import { failureOf, resetOf } from './failure';
import { readBareMessage, readFolder, readGoal, readPrompt, readReply, readRollback, startReview } from './messages';
import { readCommandEnd, readOutput, readPatchEnd } from './results';
import { readCall } from './tools';

const CALL_KINDS = ['command', 'edit', 'poll', 'script', 'wait', 'question', 'subagent', 'other'] as const;
// The pieces of a line's start: its envelope up to its type, then the way to its payload and to that one's item.
const ENVELOPE = String.raw`^\{"timestamp":"[^"\\]*",(?:"ordinal":\d+,)?"type":"`;
const PAYLOAD = String.raw`","payload":\{`;
const ITEM = String.raw`",(?:"\w+":"[^"\\]*",)*"item":\{"type":"`;
const KIND = new RegExp(String.raw`${ENVELOPE}(\w+)${PAYLOAD}(?:"type":"(\w+)(?:${ITEM}(\w+))?")?`);
const UNREAD_TYPES = String.raw`world_state|token_usage_record|retained_context|security_risk_score|realtime_item|inter_agent_communication(?:_metadata)?`;
/** Messages are read from events; as response items they are mixed with injected text. */
const UNREAD_RESPONSES = 'message|agent_message|reasoning|additional_tools|ghost_snapshot|compaction';
const UNREAD_EVENTS = String.raw`agent_reasoning\w*|mcp_tool_call_end|web_search_end|thread_settings_applied|turn_diff`;
const UNREAD_ITEMS = 'Reasoning|McpToolCall|HookPrompt|ImageGeneration';
const SKIPPED = new RegExp(
  `${ENVELOPE}(?:(?:${UNREAD_TYPES})${PAYLOAD}|response_item${PAYLOAD}"type":"(?:${UNREAD_RESPONSES})"|` +
    `event_msg${PAYLOAD}"type":"(?:${UNREAD_EVENTS}|item_completed${ITEM}(?:${UNREAD_ITEMS}))")`,
);
const OWN_TYPES = new Set<unknown>(['session_meta', 'turn_context', 'response_item', 'event_msg', 'compacted']);
const COMMAND_COPIES: Unread = { openings: /"(?:stdout|stderr|formatted_output)":"/g };
const PATCH_TEXTS: Unread = { openings: /"(?:unified_diff|content)":"/g };
/** By the type of the record, of its payload or of its item. */
const UNREAD = new Map<string | undefined, Unread>([
  ['session_meta', { openings: /"(?:base_)?instructions":["{]/g }],
  ['turn_context', { openings: /"(?:user_|developer_)?instructions":"/g }],
  ['compacted', { openings: /"replacement_history":\[/g }],
  ['task_complete', { openings: /"last_agent_message":"/g }],
  ['exec_command_end', COMMAND_COPIES],
  ['CommandExecution', COMMAND_COPIES],
  ['patch_apply_end', PATCH_TEXTS],
  ['FileChange', PATCH_TEXTS],
]);
const SUMMARY_PREAMBLE = /^Another language model started to solve this problem[^\n]*\n/;
const REVIEW_EDGE = /^(?:entered|exited)_?review_?mode$/i;
const MODEL_LENGTH = 200;

export interface OpenCall {
  kind: (typeof CALL_KINDS)[number];
  /**
   * For a poll its process, and for a wait its script's cell. For a script, each step that prints a result: a call's
   * id, or a poll. For a question, ids and redacted texts in turn.
   */
  parts: string[];
}

/** Counters and flags. Most say what was last emitted, so that only changes are. */
const NO_MARKS = {
  hasHeader: false,
  /** A fingerprint of the thread's folder. */
  folder: '',
  /** Completed operations are recorded as items, those of scripts too. */
  paginated: false,
  /** Records below this ordinal are a subagent's copy of its parent. */
  firstOrdinal: 0,
  model: '',
  tokens: 0,
  spentTokens: 0,
  limit: 0,
  compactsAt: 0,
  /** When the allowance that is used up comes back. */
  resetsAt: 0,
  turns: 0,
  working: false,
  reviewing: false,
  /** The client records the start and the end of each turn. */
  hasTurnEvents: false,
  /** A fingerprint of the goal's objective. */
  goal: '',
  /** For calls that have no id. */
  unnamedCalls: 0,
};

export type State = ReturnType<typeof openState>;

function openState(emit: Emit, stored: JsonObject) {
  return {
    emit,
    marks: withSaved(NO_MARKS, stored.marks),
    calls: new Recent(128, stored.calls, reviveCall),
    /** Calls that have ended, as an end is recorded twice in either order. */
    ended: new Recent(128, stored.ended, asNumber),
    /** The call that started each process that still runs. */
    processes: new Recent(64, stored.processes, asString),
    /** The call of each script that yielded before its end, by its cell. */
    cells: new Recent(32, stored.cells, asString),
    /** A fingerprint of each script step's command, until the step's own record arrives. */
    awaited: new Recent(64, stored.awaited, asString),
    /** How many documents each running command prints. */
    reads: new Recent(64, stored.reads, asNumber),
  };
}

export const PARSER: Parser = {
  recognises: (head) => head.some(isOwnRecord),
  open,
  canSkip: (head) => SKIPPED.test(head),
  unread,
  parentOf,
  tail,
};

function open(emit: Emit, saved?: unknown): Parsing {
  let timestamp: unknown;
  const state = openState((event) => emit(timed(event, parseTime(timestamp))), asObject(saved));
  return {
    read(record) {
      timestamp = record.timestamp;
      if ((asNumber(record.ordinal) ?? Infinity) >= state.marks.firstOrdinal) readRecord(state, record);
    },
    save: () => savedState(state),
  };
}

function readRecord(state: State, record: JsonObject): void {
  const { payload } = record;
  if (!isObject(payload)) {
    if (isBareHeader(record)) return readHeader(state, record);
    return record.type === 'message' ? readBareMessage(state, record) : readResponse(state, record);
  }
  switch (record.type) {
    case 'response_item':
      return readResponse(state, payload);
    case 'event_msg':
      return readEvent(state, payload);
    case 'session_meta':
      return readHeader(state, payload);
    case 'turn_context':
      readFolder(state, asString(payload.cwd));
      readModel(state, asString(payload.model)?.slice(0, MODEL_LENGTH));
      return readLimit(state, payload);
    case 'compacted': {
      state.emit({ kind: 'compaction' });
      const text = asString(payload.message)?.replace(SUMMARY_PREAMBLE, '').trim();
      return text ? state.emit({ kind: 'summary', text }) : undefined;
    }
  }
}

/** The first line of the oldest format, whose records have no envelope. */
function isBareHeader(record: JsonObject): boolean {
  return typeof record.id === 'string' && typeof record.timestamp === 'string' && !('type' in record);
}

function parentOf(first: JsonObject): ParentHistory | undefined {
  const base = asObject(asObject(first.payload).history_base);
  const fileId = asString(base.thread_id);
  const end = asNumber(base.end_ordinal_exclusive);
  if (!fileId || end === undefined) return undefined;
  return { fileId, includes: (record) => (asNumber(record.ordinal) ?? end) < end };
}

/** The requests of a review are not the thread's, and one that ends here may have begun earlier. */
function tail([header]: JsonObject[], last: JsonObject[]): JsonObject[] | undefined {
  const typeOf = ({ payload }: JsonObject): unknown => asObject(asObject(payload).item).type ?? asObject(payload).type;
  const edge = last.findIndex((record) => REVIEW_EDGE.test(asString(typeOf(record)) ?? ''));
  const endsReview = /^exited/i.test(asString(typeOf(last[edge] ?? {})) ?? '');
  return header && [header, ...last.slice(endsReview ? edge : 0)];
}

/** Only the first header is the thread's own: later ones repeat it, or are a parent's. */
function readHeader({ marks, emit }: State, header: JsonObject): void {
  if (marks.hasHeader) return;
  const sessionId = asString(header.id) || undefined;
  const cwd = asString(header.cwd) || undefined;
  const branch = asString(asObject(header.git).branch);
  const source = asObject(header.source);
  const subagent = 'subagent' in source || 'internal' in source || header.thread_source === 'subagent';
  marks.hasHeader = true;
  marks.folder = cwd ? fingerprint(cwd) : '';
  marks.paginated = header.history_mode === 'paginated';
  marks.firstOrdinal = asNumber(header.subagent_history_start_ordinal) ?? 0;
  const forkedFrom = asString(header.forked_from_id);
  emit({ kind: 'meta', sessionId, cwd, branch, forkedFrom, subagent: subagent || undefined });
}

/** Nothing says where the first model came from, but a change within a thread is the user's. */
function readModel({ marks, emit }: State, model: string | undefined): void {
  if (!model || model === marks.model || marks.reviewing) return;
  emit({ kind: 'model', model, ...(marks.model !== '' && { chosen: true }) });
  marks.model = model;
  marks.compactsAt = 0;
}

function readResponse(state: State, item: JsonObject): void {
  const type = asString(item.type) ?? '';
  if (type.endsWith('_output')) readOutput(state, item);
  else if (type.endsWith('_call')) readCall(state, type, item);
}

function readEvent(state: State, event: JsonObject): void {
  switch (event.type) {
    case 'token_count':
      state.marks.resetsAt = resetOf(asObject(event.rate_limits));
      return readUsage(state, asObject(event.info));
    case 'item_completed':
      return readItem(state, asObject(event.item));
    case 'user_message':
      return readPrompt(state, event.message, [event.images, event.local_images].flat().some(Boolean));
    case 'agent_message':
      return readReply(state, event.message, event.phase);
    case 'task_started':
    case 'turn_started':
      state.marks.hasTurnEvents = true;
      return readLimit(state, event);
    case 'task_complete':
    case 'turn_complete':
      state.marks.reviewing = false;
      if (!isObject(event.error)) return endTurn(state, 'done');
      state.marks.working = true;
      return endTurn(state, 'failed', failureOf(event.error, state.marks.resetsAt));
    case 'turn_aborted':
      state.marks.reviewing = false;
      return endTurn(state, 'interrupted');
    case 'error':
      return endTurn(state, 'failed', failureOf(event, state.marks.resetsAt));
    case 'exec_command_end':
      return readCommandEnd(state, asString(event.call_id), event);
    case 'patch_apply_end':
      return readPatchEnd(state, asString(event.call_id), event);
    case 'entered_review_mode':
      return startReview(state, event);
    case 'exited_review_mode':
      state.marks.reviewing = false;
      return;
    case 'thread_rolled_back':
      return readRollback(state, asNumber(event.num_turns) ?? 0);
    case 'thread_goal_updated':
      return readGoal(state, asString(asObject(event.goal).objective));
    case 'thread_name_updated':
      return typeof event.thread_name === 'string' ? state.emit({ kind: 'meta', title: event.thread_name }) : undefined;
  }
}

function readItem(state: State, item: JsonObject): void {
  switch (item.type) {
    case 'UserMessage':
      return readPrompt(state, item.content, Array.isArray(item.content) && item.content.length > 0);
    case 'AgentMessage':
      return readReply(state, item.content, item.phase);
    case 'CommandExecution':
      return readCommandEnd(state, asString(item.id), item);
    case 'FileChange':
      return readPatchEnd(state, asString(item.id), item);
    case 'Plan':
      return typeof item.text === 'string' ? state.emit({ kind: 'plan', text: item.text }) : undefined;
    case 'EnteredReviewMode':
      return startReview(state, item);
    case 'ExitedReviewMode':
      state.marks.reviewing = false;
  }
}

function readLimit({ marks, emit }: State, facts: JsonObject): void {
  const limit = asNumber(facts.model_context_window);
  const compactsAt = asNumber(facts.auto_compact_token_limit ?? facts.model_auto_compact_token_limit);
  if (compactsAt && compactsAt !== marks.compactsAt && !marks.reviewing)
    emit({ kind: 'usage', compactsAt: (marks.compactsAt = compactsAt) });
  if (!limit || limit < 0 || limit === marks.limit || marks.reviewing) return;
  marks.limit = limit;
  emit({ kind: 'usage', limit });
}

function readUsage(state: State, info: JsonObject): void {
  const { marks } = state;
  readLimit(state, info);
  const tokens = asNumber(asObject(info.last_token_usage).input_tokens) ?? 0;
  const spentTokens = asNumber(asObject(info.total_token_usage).total_tokens) ?? 0;
  // Without input it was no request: an estimate after a compaction, or an overflow.
  if (tokens <= 0 || marks.reviewing) return;
  if (tokens === marks.tokens && spentTokens === marks.spentTokens) return;
  marks.tokens = tokens;
  marks.spentTokens = spentTokens;
  state.emit({ kind: 'usage', tokens });
}

function isOwnRecord(record: JsonObject): boolean {
  if (OWN_TYPES.has(record.type) && isObject(record.payload)) return true;
  return record.record_type === 'state' || (isBareHeader(record) && 'instructions' in record);
}

function reviveCall(saved: unknown): OpenCall | undefined {
  const stored = asObject(saved);
  const kind = CALL_KINDS.find((known) => known === stored.kind);
  return kind && { kind, parts: asArray(stored.parts).map(String) };
}

function unread(head: string): Unread | undefined {
  const kind = KIND.exec(head);
  return UNREAD.get(kind?.[3] ?? kind?.[2] ?? kind?.[1]);
}
