// Keeps Gemini CLI's latest messages, which it writes again as they change.
import { asArray, asNumber, asObject, asString, type JsonObject } from '../../base/json';
import { fingerprint } from '../../base/text';
import { parseTime } from '../../base/time';
import { redactedStart } from '../../secrets/redact';
import { timed, type SessionEvent, type SessionFacts } from '../events';
import { objectsIn, Recent } from '../parsing';
import { callEvents } from './tools';

/** How many ids and marks are kept. */
export const REMEMBERED = 400;
const MARKED_END = 300;
const LONGEST_TEXT = 80_000;
const ACKNOWLEDGEMENT = 'Got it. Thanks for the additional context!';
const SUMMARY = /^(?:```\w*\s*)?<(?:state_snapshot|scratchpad)>/;
const INJECTED = new RegExp(
  `^(?:${[
    '<session_context>',
    'System: (?:Please continue|Potential loop detected)',
    '\\[Function Response: ',
    'This is the Gemini CLI\\. We are setting up the context',
    "Here is (?:a summary of changes in )?the user's editor context",
    'I ran the following shell command:\\n',
  ].join('|')})`,
);
const REFERENCED_FILES = '--- Content from referenced files ---';
const [HOOK_START, HOOK_END] = ['<hook_context>', '</hook_context>'];

/** What is kept of one message or rewind. `mark` is `markOf` the text that was sent. */
export type Entry = { id: string; at?: number } &
  /** `typed` is empty where the client wrote the message. A `copy` repeats an earlier one after a compaction. */
  (
    | { kind: 'user'; typed: string; sent: string; mark: string; copy: boolean }
    | { kind: 'model'; text: string; model?: string; tokens?: number; calls: SessionEvent[] }
    | { kind: 'summary'; text: string }
    | { kind: 'notice'; level: string; text: string }
    | { kind: 'rewind' }
  );

/** What the entries that were emitted leave behind. */
export interface Emitted {
  turns: number;
  /** The turns that precede the latest prompts, by their ids and marks, for a rewind to one or to its copy. */
  turnsBefore: [string, number][];
  model?: string;
  /** The mark of a hook's reason for making the model try again, which comes back as if the user had typed it. */
  retryReason?: string;
  /** A compaction was counted since the last request, so a notice of it is not another. */
  compacted: boolean;
}

export interface State {
  facts: SessionFacts;
  startedAt?: number;
  hasNewFacts: boolean;
  /** The latest message of the model and all after it, which are not emitted yet. */
  held: Entry[];
  entryCount: number;
  /** The ids of the latest messages. */
  seen: Recent<number>;
  hasTurns: boolean;
  copying: boolean;
  /** The mark of the latest summary. */
  summary?: string;
  emitted: Emitted;
}

type SavedState = Omit<State, 'seen'> & { seen: [string, number][] };

/** Stands for a text when it is compared with another. Of a long one, the length and the ends are enough. */
export function markOf(text: string): string {
  return fingerprint(`${text.length} ${text.slice(0, MARKED_END)} ${text.slice(MARKED_END).slice(-MARKED_END)}`);
}

export function openState(saved: unknown): State {
  // Only this code writes what is saved, and the cache vouches for the bytes.
  const stored = structuredClone(saved) as SavedState | undefined;
  const seen = new Recent(REMEMBERED, stored?.seen, asNumber);
  if (stored) return { ...stored, seen };
  const emitted = { turns: 0, turnsBefore: [], compacted: false };
  return { facts: {}, hasNewFacts: true, held: [], entryCount: 0, seen, hasTurns: false, copying: false, emitted };
}

/** The held texts are cut to what a session keeps of them. */
export function saveState(state: State): SavedState {
  return { ...state, seen: [...state.seen], held: state.held.map(shortened) };
}

function shortened(entry: Entry): Entry {
  const cut = (text: string): string => (text.length > LONGEST_TEXT ? redactedStart(text, LONGEST_TEXT) : text);
  if (entry.kind === 'rewind') return entry;
  if (entry.kind === 'user') return { ...entry, typed: cut(entry.typed), sent: cut(entry.sent) };
  if (entry.kind !== 'model') return { ...entry, text: cut(entry.text) };
  const calls = entry.calls.map((event) =>
    event.kind === 'tool-end' && event.output ? { ...event, output: cut(event.output) } : event,
  );
  return { ...entry, text: cut(entry.text), calls };
}

export function readRecord(state: State, record: JsonObject): void {
  if (record.type !== undefined) {
    if (state.entryCount === 0) state.facts.cwd ??= folderIn(record);
    return addMessage(state, record);
  }
  const rewindTo = asString(record.$rewindTo);
  if (rewindTo) hold(state, { kind: 'rewind', id: rewindTo });
  // `$patch` only says what the model still sees; what happened stays as it was.
  readHeader(state, asObject(record.$set ?? record));
  // A record that is no message ends a compaction's copies.
  state.copying = false;
}

function readHeader(state: State, header: JsonObject): void {
  const { facts } = state;
  state.hasNewFacts ||= ['sessionId', 'summary', 'kind', 'startTime', 'messages'].some((field) => field in header);
  facts.sessionId = asString(header.sessionId) ?? facts.sessionId;
  facts.title = asString(header.summary) ?? facts.title;
  if (header.kind === 'subagent') facts.subagent = true;
  state.startedAt ??= parseTime(header.startTime);
  const messages = objectsIn(header.messages);
  if (messages.length === 0) return;
  facts.cwd ??= folderIn(messages[0] ?? {});
  addSnapshot(state, messages);
}

function addMessage(state: State, message: JsonObject): void {
  const id = asString(message.id) ?? `#${state.entryCount}`;
  if (message.tokens) state.copying = false;
  const entry = entryOf(message, id, state.copying);
  if (!entry) return;
  if (state.seen.has(id)) {
    // The model's latest message is written again as its calls progress.
    const position = state.held.findIndex((held) => held.id === id && held.kind === 'model');
    if (entry.kind === 'model' && position !== -1) state.held[position] = entry;
    return;
  }
  if (entry.kind === 'model' && entry.text === ACKNOWLEDGEMENT && !entry.tokens) return markSummary(state);
  if (entry.kind === 'model' && state.copying) return;
  if (entry.kind === 'model') state.hasTurns = true;
  state.seen.set(id, 1);
  hold(state, entry);
}

function hold(state: State, entry: Entry): void {
  if (entry.kind === 'summary') state.summary = markOf(entry.text);
  state.held.push(entry);
  state.entryCount++;
}

// The summary's wording is the model's own; only the canned answer proves what it was.
function markSummary(state: State): void {
  const last = state.held.at(-1);
  if (last?.kind === 'user') {
    state.held[state.held.length - 1] = { kind: 'summary', id: last.id, at: last.at, text: last.sent };
    state.summary = last.mark;
  }
  // Where the file has lost the originals, the copies are the only record.
  state.copying = state.hasTurns;
}

/** The client's whole history at one moment. */
function addSnapshot(state: State, messages: JsonObject[]): void {
  if (!state.hasTurns) return messages.forEach((message) => addMessage(state, message));
  const summary = messages[messages.findIndex(({ content }) => spokenText(content) === ACKNOWLEDGEMENT) - 1];
  const text = summary && sentText(summary);
  if (summary && text && markOf(text) !== state.summary) {
    hold(state, { kind: 'summary', id: '', at: parseTime(summary.timestamp), text });
  }
  state.copying = true;
  for (const message of messages) {
    if (message.type === 'user' && message !== summary && !message.tokens) addMessage(state, message);
  }
}

function entryOf(message: JsonObject, id: string, copy: boolean): Entry | undefined {
  const at = parseTime(message.timestamp);
  const { type } = message;
  if (type === 'user') {
    const sent = sentText(message);
    if (SUMMARY.test(sent) && !copy) return { kind: 'summary', id, at, text: sent };
    return { kind: 'user', id, at, sent, mark: markOf(sent), typed: typedText(message, sent), copy };
  }
  const text = spokenText(message.content).trim();
  if (type === 'info' || type === 'warning' || type === 'error') return { kind: 'notice', id, at, level: type, text };
  if (type !== 'gemini') return undefined;
  const calls = objectsIn(message.toolCalls).flatMap((call, index) => {
    const calledAt = parseTime(call.timestamp) ?? at;
    return callEvents(call, `${id}:${index}`).map((event) => timed(event, calledAt));
  });
  const tokens = asNumber(asObject(message.tokens).input);
  return { kind: 'model', id, at, text, model: asString(message.model), tokens, calls };
}

/** The text of a string or a list of parts, without thoughts. */
function spokenText(content: unknown): string {
  if (typeof content === 'string') return content;
  const parts = Array.isArray(content) ? asArray(content) : [content];
  return parts
    .map((part) => asString(part) ?? (asObject(part).thought ? '' : (asString(asObject(part).text) ?? '')))
    .join('');
}

/** What was sent to the model, without what hooks and `@` references added. */
function sentText(message: JsonObject): string {
  const [text = ''] = spokenText(message.content).split(REFERENCED_FILES, 1);
  const [first = '', ...hooked] = text.split(HOOK_START);
  const afterHook = (piece: string): string => {
    const end = piece.indexOf(HOOK_END);
    return end === -1 ? HOOK_START + piece : piece.slice(end + HOOK_END.length);
  };
  return (first + hooked.map(afterHook).join('')).trim();
}

/** What a person typed, or `''` for a record that the client wrote in the user's name. */
function typedText(message: JsonObject, sent: string): string {
  const { content, displayContent } = message;
  const answersCall = [...asArray(content), ...asArray(displayContent)].some((part) => asObject(part).functionResponse);
  if (answersCall || INJECTED.test(sent)) return '';
  // A slash command's expansion is sent, and what was typed is displayed.
  return (displayContent !== undefined && sentText({ content: displayContent })) || sent;
}

/** The folder that the client's opening message names. */
function folderIn(message: JsonObject): string | undefined {
  const text = spokenText(message.content).slice(0, 2000);
  if (!text.startsWith('<session_context>')) return undefined;
  return /(?:working in the directory: |Workspace Directories:\*\*\n *- )(.+)/.exec(text)?.[1]?.trim();
}
