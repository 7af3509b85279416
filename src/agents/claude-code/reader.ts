import { asArray, asObject, asString, type JsonObject } from '../../base/json';
import { fingerprint } from '../../base/text';
import { parseTime } from '../../base/time';
import type { Parser, Parsing } from '../files/parser';
import { timed, type Emit, type SessionFacts } from '../events';
import { endTurn } from '../turn';
import { readLocalCommand, readQueued, readQueueOperation, readUser } from './prompts';
import { readAssistant, readModelAttachment } from './replies';
import { canSkip, READ_ATTACHMENTS, unread } from './skip';
import { openState, saveState, uuidKey, type State } from './state';

export const READER: Omit<Parser, 'recognises'> = { open, canSkip, unread, tail };

function open(emit: Emit, saved?: unknown): Parsing {
  let at: number | undefined;
  const state = openState((event) => emit(timed(event, at)), saved);
  return {
    read(record) {
      at = parseTime(record.timestamp);
      readRecord(state, record, at);
    },
    save: () => saveState(state),
  };
}

function readRecord(state: State, record: JsonObject, at: number | undefined): void {
  switch (record.type) {
    case 'user':
      return admit(state, record, at) ? readUser(state, record) : undefined;
    case 'assistant':
      return admit(state, record, at) ? readAssistant(state, record) : undefined;
    case 'system':
      return admit(state, record, at) ? readSystem(state, record) : undefined;
    case 'attachment': {
      const attachment = asObject(record.attachment);
      if (!READ_ATTACHMENTS.has(asString(attachment.type) ?? '') || !admit(state, record, at)) return;
      return attachment.type === 'model' ? readModelAttachment(state, attachment) : readQueued(state, attachment);
    }
    case 'progress':
      // A Stop hook starts only after a finished reply, so interrupting the hook cuts no work short.
      return asObject(record.data).hookEvent === 'Stop' && admit(state, record, at)
        ? endTurn(state, 'done')
        : undefined;
    case 'queue-operation':
      return readQueueOperation(state, record);
    case 'custom-title':
      return readTitle(state, record.customTitle, 3);
    case 'ai-title':
      return readTitle(state, record.aiTitle, 2);
    case 'summary':
      // Clients also write other sessions' titles here; the leaf tells whose it is.
      return state.seen.has(uuidKey(record.leafUuid)) ? readTitle(state, record.summary, 1) : undefined;
  }
}

/** Whether a chained record is new and the main thread's. Emits what its envelope says of the session. */
function admit(state: State, record: JsonObject, at: number | undefined): boolean {
  if (record.isSidechain !== true) {
    if (isRepeat(state, uuidKey(record.uuid), at)) return false;
    readFacts(state, record, false);
    return true;
  }
  if (state.marks.sessionId === '' && 'agentId' in record) readFacts(state, record, true);
  return false;
}

/** A repeated stretch of history is known by one remembered uuid, and lasts until the time moves on. */
function isRepeat({ marks, seen, seenPrompts }: State, key: string, at: number | undefined): boolean {
  if (key === '') return false;
  if (seen.has(key)) return true;
  marks.repeating = seenPrompts.has(key) || (marks.repeating && at !== undefined && at <= marks.latestAt);
  if (marks.repeating) return true;
  seen.set(key, 1);
  if (at !== undefined && at > marks.latestAt) marks.latestAt = at;
  return false;
}

function readFacts(state: State, record: JsonObject, subagent: boolean): void {
  const { marks, emit } = state;
  let facts: SessionFacts | undefined;
  const { sessionId, cwd, gitBranch } = record;
  if (typeof sessionId === 'string' && sessionId !== marks.sessionId) {
    marks.sessionId = sessionId;
    const forkedFrom = asString(asObject(record.forkedFrom).sessionId);
    facts = forkedFrom ? { sessionId, forkedFrom } : { sessionId };
  }
  if (typeof cwd === 'string' && cwd !== '' && cwd !== state.cwd) {
    state.cwd = cwd;
    const moved = followFolder(state, record, cwd);
    if (moved) facts = { ...facts, ...moved };
  }
  if (record.type === 'user' && typeof gitBranch === 'string' && gitBranch !== '') {
    const branch = fingerprint(gitBranch);
    if (branch !== marks.branch) facts = { ...facts, branch: gitBranch };
    marks.branch = branch;
  }
  if (subagent !== marks.subagent) facts = { ...facts, subagent };
  marks.subagent = subagent;
  if (facts) emit({ kind: 'meta', ...facts });
}

/** The folder follows the shell's `cd` too. The session itself has moved only when no shell explains the change. */
function followFolder({ marks }: State, record: JsonObject, cwd: string): SessionFacts | undefined {
  const folder = fingerprint(cwd);
  if (folder === marks.folder) return undefined;
  const isBelow =
    /[\\/]/.test(cwd[marks.homeLength] ?? '') && fingerprint(cwd.slice(0, marks.homeLength)) === marks.home;
  const isUnexplained = !isBelow && marks.lastMover !== 'shell' && (isUsersOwn(record) || !marks.working);
  const hasMoved = marks.home === '' || marks.lastMover === 'user' || isUnexplained;
  Object.assign(marks, { folder, lastMover: '' }, hasMoved && { home: folder, homeLength: cwd.length });
  return hasMoved ? { cwd } : { visited: cwd };
}

function isUsersOwn({ type, message }: JsonObject): boolean {
  const { content } = asObject(message);
  return type === 'user' && !asArray(content).some((block) => asObject(block).type === 'tool_result');
}

function readTitle({ marks, emit }: State, title: unknown, rank: number): void {
  if (typeof title !== 'string' || title.trim() === '' || rank < marks.titleRank) return;
  const mark = fingerprint(title);
  if (mark !== marks.title) emit({ kind: 'meta', title });
  marks.titleRank = rank;
  marks.title = mark;
}

function readSystem(state: State, record: JsonObject): void {
  switch (record.subtype) {
    case 'compact_boundary': {
      const { trigger, preTokens } = asObject(record.compactMetadata);
      if (trigger === 'auto' && typeof preTokens === 'number') state.emit({ kind: 'usage', compactsAt: preTokens });
      state.marks.tokens = 0;
      return state.emit({ kind: 'compaction', ...((trigger === 'auto' || trigger === 'manual') && { trigger }) });
    }
    case 'turn_duration':
    case 'stop_hook_summary':
      return endTurn(state, 'done');
    case 'local_command':
      return readLocalCommand(state, asString(record.content) ?? '');
  }
}

/** A rewind has no record of its own, so all that follows the last reply must be chained to it. */
function tail(first: JsonObject[], last: JsonObject[]): JsonObject[] | undefined {
  const chained = last.filter(({ uuid, isSidechain }) => typeof uuid === 'string' && isSidechain !== true);
  const reply = chained.findLastIndex(({ message }) => asObject(asObject(message).usage).output_tokens);
  const since = chained.slice(Math.max(0, reply));
  const uuids = new Set(since.map(({ uuid }) => uuid));
  if (since.slice(1).some((record) => isUsersOwn(record) && !uuids.has(record.parentUuid))) return undefined;
  // Only the model's attachment has its `[1m]`.
  return [...first.filter(({ attachment }) => asObject(attachment).type === 'model'), ...last];
}
