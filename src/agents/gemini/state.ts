import { asNumber } from '../../base/json';
import { fingerprint } from '../../base/text';
import { checksIn } from '../../commands/classify';
import { redactedStart } from '../../secrets/redact';
import type { SessionEvent, SessionFacts } from '../events';
import { Recent } from '../recent';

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
export interface Told {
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
  told: Told;
}

type SavedState = Omit<State, 'seen'> & { seen: [string, number][] };

/** How many ids and marks are kept. */
export const REMEMBERED = 400;
const MARKED_END = 300;
const LONGEST_TEXT = 80_000;

/** Stands for a text when it is compared with another. Of a long one, the length and the ends are enough. */
export function markOf(text: string): string {
  return fingerprint(`${text.length} ${text.slice(0, MARKED_END)} ${text.slice(MARKED_END).slice(-MARKED_END)}`);
}

export function openState(saved: unknown): State {
  // Only this code writes what is saved, and the cache vouches for the bytes.
  const stored = saved as SavedState | undefined;
  const seen = new Recent(REMEMBERED, stored?.seen, asNumber);
  if (stored) {
    const { facts, held, told } = stored;
    return {
      ...stored,
      seen,
      facts: { ...facts },
      held: [...held],
      told: { ...told, turnsBefore: [...told.turnsBefore] },
    };
  }
  const told = { turns: 0, turnsBefore: [], compacted: false };
  return { facts: {}, hasNewFacts: true, held: [], entryCount: 0, seen, hasTurns: false, copying: false, told };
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
  const calls = entry.calls.map((event, index) => {
    if (event.kind !== 'tool-end' || !event.output) return event;
    const isJudged = event.outcome !== 'ok' || startsCheckOrPush(entry.calls[index - 1]);
    return { ...event, output: isJudged ? cut(event.output) : undefined };
  });
  return { ...entry, text: cut(entry.text), calls };
}

function startsCheckOrPush(event: SessionEvent | undefined): boolean {
  if (event?.kind !== 'tool-start' || event.action.type !== 'command') return false;
  return event.action.command.includes('push') || checksIn(event.action.command).length > 0;
}
