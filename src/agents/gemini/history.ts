import { asArray, asNumber, asObject, asString, type JsonObject } from '../../base/json';
import { parseTime } from '../../base/time';
import { timed } from '../events';
import { markOf, type Entry, type State } from './state';
import { callEvents } from './tools';
import { sentText, spokenText, typedText } from './user-text';

const ACKNOWLEDGEMENT = 'Got it. Thanks for the additional context!';
const SUMMARY = /^(?:```\w*\s*)?<(?:state_snapshot|scratchpad)>/;

export function addMessage(state: State, message: JsonObject): void {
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
  if (isAcknowledgement(entry)) return markSummary(state);
  if (entry.kind === 'model' && state.copying) return;
  if (entry.kind === 'model') state.hasTurns = true;
  state.seen.set(id, 1);
  hold(state, entry);
}

export function hold(state: State, entry: Entry): void {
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
export function addSnapshot(state: State, messages: JsonObject[]): void {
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

function isAcknowledgement(entry: Entry): boolean {
  return entry.kind === 'model' && entry.text === ACKNOWLEDGEMENT && !entry.tokens;
}

function entryOf(message: JsonObject, id: string, copy: boolean): Entry | undefined {
  const at = parseTime(message.timestamp);
  const { type } = message;
  if (type === 'user') {
    const sent = sentText(message);
    if (SUMMARY.test(sent) && !copy) return { kind: 'summary', id, at, text: sent };
    return { kind: 'user', id, at, sent, mark: markOf(sent), typed: typedText(message), copy };
  }
  const text = spokenText(message.content).trim();
  if (type === 'info' || type === 'warning' || type === 'error') return { kind: 'notice', id, at, level: type, text };
  if (type !== 'gemini') return undefined;
  const calls = asArray(message.toolCalls).flatMap((call, index) => {
    const calledAt = parseTime(asObject(call).timestamp) ?? at;
    return callEvents(asObject(call), `${id}:${index}`).map((event) => timed(event, calledAt));
  });
  return {
    kind: 'model',
    id,
    at,
    text,
    model: asString(message.model),
    tokens: asNumber(asObject(message.tokens).input),
    calls,
  };
}
