// Turns OpenCode's messages into events. A message is given again while it is being written, and says each thing once.
import { asNumber, asObject, asString, type JsonObject } from '../../base/json';
import { fingerprint } from '../../base/text';
import { timed, type Emit } from '../events';
import { endTurn } from '../parsing';
import { endEvents, startEvent, stopsTheTurn, userCommand } from './tools';

export interface Part {
  id: string;
  data: JsonObject;
}

interface Message {
  id: string;
  at: number;
  data: JsonObject;
  parts: Part[];
  /** It can change no more. */
  isSettled: boolean;
}

export interface Marks {
  working: boolean;
  /** The message that is being written, and what has been said of it. */
  open: string;
  said: string[];
  /** The last prompt's fingerprint, and whether a compaction is about to send that prompt again. */
  prompt: string;
  mayRepeat: boolean;
  isAutomatic: boolean;
  /** The next message holds a command that the user ran with `!`. */
  isUsersCommand: boolean;
  isUnderstood: boolean;
}

interface State {
  marks: Marks;
  emit: Emit;
  /** True the first time that it is asked about something in this message. */
  isNew(key: string): boolean;
}

export function startMarks(): Marks {
  const flags = { working: false, mayRepeat: false, isAutomatic: false, isUsersCommand: false, isUnderstood: false };
  return { ...flags, open: '', said: [], prompt: '' };
}

export function readMessage(message: Message, marks: Marks, emitAt: Emit): void {
  const said = new Set(marks.open === message.id ? marks.said : []);
  const state: State = {
    marks,
    emit: (event) => emitAt(timed(event, message.at)),
    isNew: (key) => !said.has(key) && Boolean(said.add(key)),
  };
  if (message.data.role === 'user') readUser(message, state);
  else if (message.data.summary === true) readSummary(message, state);
  else if (message.data.role === 'assistant') readAssistant(message, state);
  Object.assign(marks, message.isSettled ? { open: '', said: [] } : { open: message.id, said: [...said] });
}

function readUser({ parts }: Message, { marks, emit, isNew }: State): void {
  const texts: string[] = [];
  for (const { data } of parts.filter(({ id }) => isNew(id))) {
    if (data.type === 'compaction')
      Object.assign(marks, { isAutomatic: data.auto === true, mayRepeat: data.overflow === true });
    if (data.text === 'The following tool was executed by the user') marks.isUsersCommand = data.synthetic === true;
    if (asObject(data.metadata).compaction_continue) marks.mayRepeat = false;
    texts.push(typedIn(data));
  }
  const text = texts.filter(Boolean).join('\n');
  if (text.trim() === '') return;
  const isRepeat = marks.mayRepeat && marks.prompt === fingerprint(text.slice(0, 200));
  Object.assign(marks, { working: true, isUnderstood: true, mayRepeat: false, isUsersCommand: false });
  if (!isNew('prompt')) return emit({ kind: 'user-words', via: 'mid-turn', text });
  marks.prompt = fingerprint(text.slice(0, 200));
  if (!isRepeat) emit({ kind: 'prompt', text });
}

/** A slash command is stored expanded. Our plugin notes beside it what was typed. */
function typedIn(part: JsonObject): string {
  if (part.type === 'subtask') return typeof part.command === 'string' ? `/${part.command}` : '';
  if (part.type !== 'text' || part.synthetic === true || part.ignored === true) return '';
  return asString(asObject(part.metadata).typed) ?? asString(part.text) ?? '';
}

/** Its tokens are those of the summarising call, and say nothing of the session. */
function readSummary({ data, parts, isSettled }: Message, state: State): void {
  if (!isSettled) return;
  if (data.error) return endInError(asObject(data.error), state);
  if (!data.finish) return;
  state.emit({ kind: 'compaction', trigger: state.marks.isAutomatic ? 'auto' : 'manual' });
  const text = parts.flatMap(({ data }) => (data.type === 'text' && asString(data.text)) || []).join('\n');
  if (text) state.emit({ kind: 'summary', text });
}

function readAssistant({ data, parts, isSettled }: Message, state: State): void {
  const { marks, emit, isNew } = state;
  const calls = parts.filter((part) => part.data.type === 'tool');
  if (marks.isUsersCommand) {
    for (const call of calls) if (isNew(call.id)) emit(userCommand(call.data));
    Object.assign(marks, { isUsersCommand: !isSettled, isUnderstood: true });
    return;
  }
  marks.working = true;
  const [provider, model] = [asString(data.providerID), asString(data.modelID)];
  if (provider && model && isNew('model')) emit({ kind: 'model', model: `${provider}/${model}` });
  for (const part of parts) readPart(part, isSettled, state);
  if (!isSettled) return;

  const at = asNumber(asObject(data.time).completed);
  const end: State = { ...state, emit: (event) => emit(timed(event, at)) };
  const { input, cache } = asObject(data.tokens);
  const tokens = [input, asObject(cache).read, asObject(cache).write].reduce<number>(
    (sum, count) => sum + (asNumber(count) ?? 0),
    0,
  );
  if (data.finish && tokens > 0) end.emit({ kind: 'usage', tokens });
  // The client goes on after any call of its own, whatever reason the model gave for stopping.
  const goesOn = calls.some((call) => !asObject(call.data.metadata).providerExecuted);
  if (data.error) endInError(asObject(data.error), end);
  else if (calls.some((call) => stopsTheTurn(call.data))) endTurn(end, 'interrupted');
  else if (data.finish && data.finish !== 'tool-calls' && data.finish !== 'unknown' && !goesOn) endTurn(end, 'done');
}

function readPart({ id, data }: Part, isSettled: boolean, { emit, isNew }: State): void {
  if (data.type === 'text' && data.synthetic !== true) {
    const at = asNumber(asObject(data.time).end);
    if ((isSettled || at !== undefined) && isNew(id)) emit({ kind: 'reply', at, text: asString(data.text) ?? '' });
  }
  // A pending call has no input yet.
  if (data.type !== 'tool' || asObject(data.state).status === 'pending') return;
  if (isNew(id)) emit(startEvent(id, data));
  const ends = endEvents(id, data);
  if (ends.length > 0 && isNew(`${id} end`)) ends.forEach(emit);
}

function endInError({ name, data }: JsonObject, state: State): void {
  if (name === 'MessageAbortedError') return endTurn(state, 'interrupted');
  const { message, responseBody } = asObject(data);
  const isLimit = /UsageLimitError|usage_limit_reached/.test(asString(responseBody) ?? '');
  endTurn(state, 'failed', { error: asString(message) ?? asString(name), ...(isLimit && { isLimit }) });
}
