import { asNumber, asObject, asString, isObject, type JsonObject } from '../../base/json';
import { fingerprint } from '../../base/text';
import { parseTime } from '../../base/time';
import type { ParentHistory, Parser, Parsing } from '../files/parser';
import { timed, type Emit } from '../events';
import { endTurn } from '../turn';
import { readCall } from './calls';
import { readCommandEnd, readPatchEnd } from './ends';
import { readBareMessage, readFolder, readGoal, readPrompt, readReply, readRollback, startReview } from './messages';
import { readOutput } from './outputs';
import { canSkip } from './skip';
import { openState, saveState, type State } from './state';

export const READER: Omit<Parser, 'recognises'> = { open, canSkip, parentOf, tail };

const SUMMARY_PREAMBLE = /^Another language model started to solve this problem[^\n]*\n/;
const REVIEW_EDGE = /^(?:entered|exited)_?review_?mode$/i;
const MODEL_LENGTH = 200;

/** The first line of the oldest format, whose records have no envelope. */
export function isBareHeader(record: JsonObject): boolean {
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

function open(emit: Emit, saved?: unknown): Parsing {
  let timestamp: unknown;
  const state = openState((event) => emit(timed(event, parseTime(timestamp))), saved);
  return {
    read(record) {
      timestamp = record.timestamp;
      if ((asNumber(record.ordinal) ?? Infinity) >= state.marks.firstOrdinal) readRecord(state, record);
    },
    save: () => saveState(state),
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

/** Only the first header is the thread's own: later ones repeat it, or are a parent's. */
function readHeader({ marks, emit }: State, header: JsonObject): void {
  if (marks.hasHeader) return;
  const sessionId = asString(header.id);
  const cwd = asString(header.cwd);
  const branch = asString(asObject(header.git).branch);
  const forkedFrom = asString(header.forked_from_id);
  const source = asObject(header.source);
  const subagent = 'subagent' in source || 'internal' in source || header.thread_source === 'subagent';
  marks.hasHeader = true;
  marks.folder = cwd ? fingerprint(cwd) : '';
  marks.paginated = header.history_mode === 'paginated';
  marks.firstOrdinal = asNumber(header.subagent_history_start_ordinal) ?? 0;
  emit({
    kind: 'meta',
    ...(sessionId && { sessionId }),
    ...(cwd && { cwd }),
    ...(branch && { branch }),
    ...(forkedFrom && { forkedFrom }),
    ...(subagent && { subagent }),
  });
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
      return readUsage(state, asObject(event.info));
    case 'item_completed':
      return readItem(state, asObject(event.item));
    case 'user_message':
      return readPrompt(state, event.message, [event.images, event.local_images].flat().some(Boolean));
    case 'agent_message':
      return readReply(state, event.message);
    case 'task_started':
    case 'turn_started':
      state.marks.hasTurnEvents = true;
      return readLimit(state, event);
    case 'task_complete':
    case 'turn_complete':
      state.marks.reviewing = false;
      if (!isObject(event.error)) return endTurn(state, 'done');
      state.marks.working = true;
      return endTurn(state, 'failed', asString(event.error.message));
    case 'turn_aborted':
      state.marks.reviewing = false;
      return endTurn(state, 'interrupted');
    case 'error':
      return endTurn(state, 'failed', asString(event.message));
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
      return readReply(state, item.content);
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
