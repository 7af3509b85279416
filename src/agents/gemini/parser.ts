// Turns Gemini CLI's records into events. README.md lists the format's quirks.
import { asObject, type JsonObject } from '../../base/json';
import { timed, type Emit, type SessionEvent } from '../events';
import type { Parser, Parsing, Unread } from '../files/parser';
import { markOf, openState, readRecord, REMEMBERED, saveState, type Emitted, type Entry } from './history';

/** What the terminal showed repeats a call's output, or holds the whole of an edited file. */
const DISPLAYED: Unread = { after: 'resultDisplay":', openings: /resultDisplay":["[{]/g };
/** A call's result is recorded again as a message of the user. */
const RESULT_COPY: Unread = { openings: /"response":\{/g };
const USER_MESSAGE = /^\{"id":"[^"\\]*","timestamp":"[^"\\]*","type":"user"/;
const RETRY = 'Agent execution blocked: ';
const COMPRESSED =
  /^(?:Context|Chat history) compressed from|^IMPORTANT: This conversation approached the input token limit/;

// A message that looks like a final reply is often written again with calls, so the latest one is held back.
export const PARSER: Parser = {
  recognises: (head) => head.some(isOwnRecord),
  open,
  unread: (head) => (USER_MESSAGE.test(head) ? RESULT_COPY : DISPLAYED),
  tail,
};

type EntryOf<Kind extends Entry['kind']> = Extract<Entry, { kind: Kind }>;

function open(emit: Emit, saved?: unknown): Parsing {
  const state = openState(saved);
  const facts = (): SessionEvent => ({ kind: 'meta', at: state.startedAt, ...state.facts });
  return {
    read(record) {
      readRecord(state, record);
      const settled = state.held.findLastIndex(({ kind }) => kind === 'model');
      if (settled <= 0) return;
      if (state.hasNewFacts) emit(facts());
      state.hasNewFacts = false;
      emitEntries(state.held, settled, state.emitted, emit);
      state.held = state.held.slice(settled);
    },
    save: () => saveState(state),
    preview(emitHeld) {
      const { held, emitted } = state;
      if (state.hasNewFacts) emitHeld(facts());
      emitEntries(held, held.length, { ...emitted, turnsBefore: [...emitted.turnsBefore] }, emitHeld);
    },
  };
}

/** A rewind or a snapshot can be understood only with the messages before it. */
function tail(_first: JsonObject[], last: JsonObject[]): JsonObject[] {
  const rewrite = last.findLastIndex(
    (record) => '$rewindTo' in record || 'messages' in asObject(record.$set ?? record),
  );
  return last.slice(rewrite + 1);
}

function isOwnRecord(record: JsonObject): boolean {
  if (record.type === 'gemini') return true;
  return typeof record.sessionId === 'string' && ('projectHash' in record || Array.isArray(record.messages));
}

/** Emits the first `count` entries. Those after them tell whether a reply was final. */
function emitEntries(entries: Entry[], count: number, emitted: Emitted, emitAt: Emit): void {
  entries.slice(0, count).forEach((entry, index) => {
    const emit: Emit = (event) => emitAt(timed(event, entry.at));
    switch (entry.kind) {
      case 'user':
        return emitUser(entry, emitted, emit);
      case 'model':
        emitModel(entry, emitted, emit);
        if (isFinal(entries, index)) emit({ kind: 'turn-end', outcome: 'done' });
        return;
      case 'summary':
        emitted.compacted = true;
        emit({ kind: 'compaction' });
        return emit({ kind: 'summary', text: entry.text });
      case 'notice':
        return emitNotice(entry, emitted, emit);
      case 'rewind':
        return emitRewind(entry, emitted, emit);
    }
  });
}

function emitUser({ id, typed, mark, copy }: EntryOf<'user'>, emitted: Emitted, emit: Emit): void {
  if (!typed) return;
  const before = copy ? turnsBefore(emitted, mark) : emitted.turns;
  if (before !== undefined && emitted.turnsBefore.push([id, before]) > REMEMBERED) emitted.turnsBefore.shift();
  if (copy) return;
  const isRetry = mark === emitted.retryReason;
  emitted.retryReason = undefined;
  if (isRetry) return;
  if (emitted.turnsBefore.push([mark, emitted.turns++]) > REMEMBERED) emitted.turnsBefore.shift();
  emit({ kind: 'prompt', text: typed });
}

function turnsBefore(emitted: Emitted, prompt: string): number | undefined {
  return emitted.turnsBefore.findLast(([key]) => key === prompt)?.[1];
}

function emitModel({ model, tokens, text, calls }: EntryOf<'model'>, emitted: Emitted, emit: Emit): void {
  if (model && model !== emitted.model) emit({ kind: 'model', model });
  emitted.model = model ?? emitted.model;
  emitted.compacted = false;
  if (tokens) emit({ kind: 'usage', tokens });
  if (text) emit({ kind: 'reply', text });
  for (const event of calls) emit(event);
}

/** The format marks no end of a turn: it is a reply without calls, after which the model does not go on by itself. */
function isFinal(entries: Entry[], index: number): boolean {
  const entry = entries[index];
  if (entry?.kind !== 'model' || !entry.text || entry.calls.length > 0) return false;
  for (let later = index + 1; later < entries.length; later++) {
    const next = entries[later];
    if (next?.kind === 'model') return false;
    if (next?.kind === 'notice' && (endsEarly(next) || next.text.startsWith(RETRY))) return false;
    if (next?.kind === 'user' && next.typed && !next.copy) return true;
  }
  return true;
}

function endsEarly({ level, text }: EntryOf<'notice'>): 'interrupted' | 'failed' | undefined {
  if (/^(?:Request cancelled|User cancelled the request)/.test(text)) return 'interrupted';
  return level === 'error' && text.includes('API Error') ? 'failed' : undefined;
}

function emitNotice(notice: EntryOf<'notice'>, emitted: Emitted, emit: Emit): void {
  const { text } = notice;
  const outcome = endsEarly(notice);
  if (outcome) emit({ kind: 'turn-end', outcome, ...(outcome === 'failed' && { error: text }) });
  if (text.startsWith(RETRY)) emitted.retryReason = markOf(text.slice(RETRY.length).trim());
  if (COMPRESSED.test(text) && !emitted.compacted) {
    emitted.compacted = true;
    emit({ kind: 'compaction', trigger: 'auto' });
  }
}

function emitRewind({ id }: EntryOf<'rewind'>, emitted: Emitted, emit: Emit): void {
  const keepTurns = turnsBefore(emitted, id);
  if (keepTurns === undefined || keepTurns >= emitted.turns) return;
  emitted.turns = keepTurns;
  emit({ kind: 'rewind', keepTurns });
}
