// Turns Claude Code's records into events. README.md lists the format's quirks.
import { asNumber, asObject, asString, isObject, type JsonObject } from '../../base/json';
import { fingerprint } from '../../base/text';
import { parseTime } from '../../base/time';
import { timed, type Emit, type SessionFacts } from '../events';
import type { Parser, Parsing, Unread } from '../files/parser';
import { endTurn, objectsIn, Recent, savedState, textOf, withSaved } from '../parsing';
import { failureOf } from './failure';
import { isUsersOwn, readLocalCommand, readQueued, readQueueOperation, readUser, uuidKey } from './prompts';
import { readCall, shortTarget } from './tools';

// Only plain top-level fields may precede the type, so that a `type` nested in a message is never taken for it.
const FIELDS = String.raw`^\{(?:"\w+":(?:"[^"\\]*(?:\\.[^"\\]*)*"|\w+),)*?`;
const KIND = new RegExp(String.raw`${FIELDS}(?:"attachment":\{"type":"(\w+)"|"type":"([\w-]+)")`);
const READ_ATTACHMENTS = new Set(['queued_command', 'model']);
const READ_TYPES = /^(?:user|assistant|system|attachment|queue-operation|custom-title|ai-title|summary)$/;
/** A result's details repeat its text, and add the whole of an edited file. */
const RESULT = /"message":\{"role":"user","content":\[\{"(?:tool_use_id"|type":"tool_result")/;
const RESULT_DETAILS: Unread = {
  after: ',"toolUseResult":',
  openings:
    /"(?:content|originalFile|oldString|newString)":"|"(?:toolUseResult|content|structuredPatch|oldTodos|newTodos)":\[|"file":\{/g,
};
const REPLY_DETAILS: Unread = { openings: /"(?:thinking|signature|old_string|new_string)":"/g };
const OWN_TYPES = /^(?:queue-operation|file-history-snapshot|permission-mode|last-prompt|custom-title|ai-title)$/;
export const WIDE = /\[1m\]$/i;
const MODEL_LENGTH = 200;
const FINAL_STOPS = new Set<unknown>(['end_turn', 'stop_sequence', 'refusal']);

export interface OpenCall {
  name: string;
  /** What the call acts on, to name it if the user rejects it. */
  target: string;
}

/** Counters and flags. Most say what was last emitted, so that only changes are. */
const NO_MARKS = {
  sessionId: '',
  /** Fingerprints of the session's folder, its shell's folder, the branch and the title. */
  home: '',
  folder: '',
  branch: '',
  title: '',
  homeLength: 0,
  /** Who has just asked for another folder: the `shell` by a `cd`, or the `user` by `/cd`. */
  lastMover: '',
  subagent: false,
  /** The kind of the best title so far; a lesser kind does not replace it. */
  titleRank: 0,
  model: '',
  /** The model that has the 1M window, or `next` for whichever answers next. */
  wideModel: '',
  modelChosen: false,
  tokens: 0,
  /** The end of the id of the reply that `tokens` came with. */
  request: '',
  turns: 0,
  working: false,
  /** The client records a queued message's text again when the model receives it. */
  recordsDelivery: false,
  latestAt: 0,
  /** The records being read repeat earlier ones. */
  repeating: false,
};

export type State = ReturnType<typeof openState>;

function openState(emit: Emit, stored: JsonObject) {
  return {
    emit,
    marks: withSaved(NO_MARKS, stored.marks),
    /** The `cwd` of the latest record. It is not saved. */
    cwd: '',
    /** The tails of the latest records' uuids. */
    seen: new Recent(128, stored.seen, asNumber),
    /** The tails of prompts' uuids, which reach further back. */
    seenPrompts: new Recent(200, stored.seenPrompts, asNumber),
    /** The number of turns before each prompt, by the record that the prompt follows. */
    promptParents: new Recent(200, stored.promptParents, asNumber),
    /** Fingerprints of mid-turn messages that were emitted and will be recorded again. */
    queued: new Recent(32, stored.queued, asNumber),
    calls: new Recent<OpenCall>(128, stored.calls, (call) => withSaved({ name: '', target: '' }, call)),
    /** Results that were written before their calls. */
    earlyResults: new Recent(32, stored.earlyResults, (result) => (isObject(result) ? result : undefined)),
    /** The call that started each background task. */
    background: new Recent(64, stored.background, asString),
  };
}

export const PARSER: Parser = { recognises: (head) => head.some(isOwnRecord), open, canSkip, unread, tail };

function open(emit: Emit, saved?: unknown): Parsing {
  let at: number | undefined;
  const state = openState((event) => emit(timed(event, at)), asObject(saved));
  return {
    read(record) {
      at = parseTime(record.timestamp);
      readRecord(state, record, at);
    },
    save: () => ({
      ...savedState(state),
      calls: [...state.calls].map(([id, { name, target }]) => [id, { name, target: shortTarget(target) }]),
    }),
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
      if (asObject(record.data).hookEvent === 'Stop' && admit(state, record, at)) endTurn(state, 'done');
      return;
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
    facts = { sessionId, forkedFrom: asString(asObject(record.forkedFrom).sessionId) };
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

function isOwnRecord(record: JsonObject): boolean {
  if (typeof record.type !== 'string') return false;
  if (record.type === 'summary') return 'leafUuid' in record;
  return OWN_TYPES.test(record.type) || ('sessionId' in record && ('parentUuid' in record || 'uuid' in record));
}

function readAssistant(state: State, record: JsonObject): void {
  const message = asObject(record.message);
  if (record.isApiErrorMessage === true) {
    state.marks.working = true;
    return endTurn(state, 'failed', failureOf(record));
  }
  if (message.model === '<synthetic>') return;
  readModel(state, asString(message.model)?.slice(0, MODEL_LENGTH));
  readUsage(state, asObject(message.usage), uuidKey(message.id));
  for (const block of objectsIn(message.content)) if (block.type === 'tool_use') readCall(state, block);
  const text = textOf(message.content).trim();
  // Every line of a reply repeats the stop reason, so the thinking that precedes the text must not end the turn.
  if (text === '' || text === '(no content)') return;
  state.marks.working = true;
  // Older clients write no stop reason. A text that ends in a colon announces a call.
  const mayBeLast = !message.stop_reason && !/[:：]$/.test(text);
  state.emit(mayBeLast ? { kind: 'reply', text, mayBeLast } : { kind: 'reply', text });
  if (FINAL_STOPS.has(message.stop_reason)) endTurn(state, 'done');
}

/** The only record that keeps a model's `[1m]`. */
function readModelAttachment(state: State, attachment: JsonObject): void {
  const model = asString(asObject(attachment.identity).modelId)?.slice(0, MODEL_LENGTH);
  if (!model) return;
  const plain = model.replace(WIDE, '');
  state.marks.wideModel = plain === model ? '' : plain;
  readModel(state, plain);
}

function readModel({ marks, emit }: State, plain: string | undefined): void {
  if (!plain) return;
  if (marks.wideModel === 'next') marks.wideModel = plain;
  const model = marks.wideModel !== '' && plain.startsWith(marks.wideModel) ? `${plain}[1m]` : plain;
  if (marks.modelChosen) emit({ kind: 'model', model, chosen: true });
  else if (model !== marks.model) emit({ kind: 'model', model });
  marks.model = model;
  marks.modelChosen = false;
}

function readUsage({ marks, emit }: State, usage: JsonObject, request: string): void {
  // The top level is the sum of the iterations, where one reply took several requests.
  const last = objectsIn(usage.iterations).findLast(({ type }) => type === 'message') ?? usage;
  const tokens =
    (asNumber(last.input_tokens) ?? 0) +
    (asNumber(last.cache_creation_input_tokens) ?? 0) +
    (asNumber(last.cache_read_input_tokens) ?? 0);
  if (tokens <= 0 || (tokens === marks.tokens && request === marks.request)) return;
  marks.request = request;
  marks.tokens = tokens;
  emit({ kind: 'usage', tokens });
}

function canSkip(head: string): boolean {
  const kind = KIND.exec(head);
  if (!kind) return false;
  if (kind[2] === 'progress') return !head.includes('"hookEvent":"Stop"');
  return kind[1] ? !READ_ATTACHMENTS.has(kind[1]) : !READ_TYPES.test(kind[2] ?? '');
}

function unread(head: string): Unread | undefined {
  if (RESULT.test(head)) return RESULT_DETAILS;
  return head.includes('"role":"assistant"') ? REPLY_DETAILS : undefined;
}
