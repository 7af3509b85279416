import { asArray, asObject, asString, type JsonObject } from '../../base/json';
import { parseTime } from '../../base/time';
import type { Parser, Parsing } from '../files/parser';
import type { Emit, SessionEvent } from '../events';
import { addMessage, addSnapshot, hold } from './history';
import { openState, saveState, type State } from './state';
import { tell } from './tell';
import { folderIn } from './user-text';

// A message that looks like a final reply is often written again with calls, so the latest one is held back.
export const READER: Omit<Parser, 'recognises'> = { open, tail };

/** A rewind or a snapshot can be understood only with the messages before it. */
function tail(_first: JsonObject[], last: JsonObject[]): JsonObject[] {
  const rewrite = last.findLastIndex(
    (record) => '$rewindTo' in record || 'messages' in asObject(record.$set ?? record),
  );
  return last.slice(rewrite + 1);
}

function open(emit: Emit, saved?: unknown): Parsing {
  const state = openState(saved);
  return {
    read(record) {
      readRecord(state, record);
      const settled = state.held.findLastIndex(({ kind }) => kind === 'model');
      if (settled <= 0) return;
      if (state.hasNewFacts) emit(factsOf(state));
      state.hasNewFacts = false;
      tell(state.held, settled, state.told, emit);
      state.held = state.held.slice(settled);
    },
    save: () => saveState(state),
    preview(emitHeld) {
      const { held, told } = state;
      if (state.hasNewFacts) emitHeld(factsOf(state));
      tell(held, held.length, { ...told, turnsBefore: [...told.turnsBefore] }, emitHeld);
    },
  };
}

function factsOf({ startedAt, facts }: State): SessionEvent {
  return { kind: 'meta', at: startedAt, ...facts };
}

function readRecord(state: State, record: JsonObject): void {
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
  const messages = asArray(header.messages).map(asObject);
  if (messages.length === 0) return;
  facts.cwd ??= folderIn(messages[0] ?? {});
  addSnapshot(state, messages);
}
