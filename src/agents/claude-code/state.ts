import { asNumber, asObject, asString, isObject, type JsonObject } from '../../base/json';
import { oneLine } from '../../base/text';
import { redactedStart } from '../../secrets/redact';
import type { Emit } from '../events';
import { Recent, withSaved } from '../recent';

export interface OpenCall {
  name: string;
  /** What the call acts on, to name it if the user rejects it. */
  target: string;
}

/** Counters and flags. Most say what was last emitted, so that only changes are. */
interface Marks {
  sessionId: string;
  /** Fingerprints of the session's folder, its shell's folder, the branch and the title. */
  home: string;
  folder: string;
  branch: string;
  title: string;
  homeLength: number;
  /** Who has just asked for another folder: the `shell` by a `cd`, or the `user` by `/cd`. */
  lastMover: string;
  subagent: boolean;
  /** The kind of the best title so far; a lesser kind does not replace it. */
  titleRank: number;
  model: string;
  /** The model that has the 1M window, or `next` for whichever answers next. */
  wideModel: string;
  modelChosen: boolean;
  tokens: number;
  /** The end of the id of the reply that `tokens` came with. */
  request: string;
  turns: number;
  working: boolean;
  /** The client records a queued message's text again when the model receives it. */
  recordsDelivery: boolean;
  latestAt: number;
  /** The records being read repeat earlier ones. */
  repeating: boolean;
}

export interface State {
  emit: Emit;
  marks: Marks;
  /** The `cwd` of the latest record. It is not saved. */
  cwd: string;
  /** The tails of the latest records' uuids. */
  seen: Recent<number>;
  /** The tails of prompts' uuids, which reach further back. */
  seenPrompts: Recent<number>;
  /** The number of turns before each prompt, by the record that the prompt follows. */
  promptParents: Recent<number>;
  /** Fingerprints of mid-turn messages that were emitted and will be recorded again. */
  queued: Recent<number>;
  calls: Recent<OpenCall>;
  /** Results that were written before their calls. */
  earlyResults: Recent<JsonObject>;
  /** The call that started each background task. */
  background: Recent<string>;
}

const NO_MARKS: Marks = {
  sessionId: '',
  home: '',
  folder: '',
  branch: '',
  title: '',
  homeLength: 0,
  lastMover: '',
  subagent: false,
  titleRank: 0,
  model: '',
  wideModel: '',
  modelChosen: false,
  tokens: 0,
  request: '',
  turns: 0,
  working: false,
  recordsDelivery: false,
  latestAt: 0,
  repeating: false,
};

export function openState(emit: Emit, saved: unknown): State {
  const stored = asObject(saved);
  return {
    emit,
    marks: withSaved(NO_MARKS, stored.marks),
    cwd: '',
    seen: new Recent(128, stored.seen, asNumber),
    seenPrompts: new Recent(200, stored.seenPrompts, asNumber),
    promptParents: new Recent(200, stored.promptParents, asNumber),
    queued: new Recent(32, stored.queued, asNumber),
    calls: new Recent(128, stored.calls, (call) => withSaved({ name: '', target: '' }, call)),
    earlyResults: new Recent(32, stored.earlyResults, (result) => (isObject(result) ? result : undefined)),
    background: new Recent(64, stored.background, asString),
  };
}

export function saveState(state: State): JsonObject {
  return {
    marks: { ...state.marks },
    seen: [...state.seen],
    seenPrompts: [...state.seenPrompts],
    promptParents: [...state.promptParents],
    queued: [...state.queued],
    calls: [...state.calls].map(([id, { name, target }]) => [id, { name, target: shortTarget(target) }]),
    earlyResults: [...state.earlyResults],
    background: [...state.background],
  };
}

export function shortTarget(target: string): string {
  return oneLine(redactedStart(target, 120));
}

/** Enough of a uuid to tell it from its neighbours. */
export function uuidKey(uuid: unknown): string {
  return typeof uuid === 'string' ? uuid.slice(-12) : '';
}
