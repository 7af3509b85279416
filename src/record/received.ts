// A packet that a session got from the hook or from a file. No prompt holds it, so it is kept in the session's journal.
import * as v from 'valibot';
import { appendEntry, entriesOf, entryKind, readJournal, sessionJournal } from '../base/journal';
import { handoffIdIn, intentFrameIn } from '../rules/sentences';
import type { History, UserWords } from './session';

const RECEIVED = entryKind(
  'handoff-received',
  v.object({
    handoffId: v.string(),
    /** Empty where nothing is to be inherited from it. */
    packet: v.string(),
    /** The prompts up to this turn only asked for it. */
    afterTurn: v.number(),
  }),
);

export type Received = v.InferOutput<typeof RECEIVED.schema>;

export function recordReceived(key: string, received: Received): void {
  appendEntry(sessionJournal(key), RECEIVED, received);
}

export function receivedBy(key: string): (Received & { at: number }) | undefined {
  return entriesOf(readJournal(sessionJournal(key)), RECEIVED)[0];
}

/** The user's words as if they had pasted the packet, which is how the task and the rules are inherited. */
export function withPacket(words: UserWords[], received: ReturnType<typeof receivedBy>): UserWords[] {
  if (!received?.packet) return words;
  const { packet: text, handoffId, afterTurn, at } = received;
  // A prompt of ours that names the packet's file stands for the packet, and holds no words of the user's.
  const own = words.filter((said) => said.turn > afterTurn || handoffIdIn(said.text) !== handoffId);
  const place = own.findLastIndex(({ turn }) => turn <= afterTurn) + 1;
  return own.toSpliced(place, 0, { turn: Math.max(1, afterTurn), at, via: 'prompt', text });
}

/** The same for a whole history, where the packet's intent frame counts too. */
export function withReceived(history: History, received: ReturnType<typeof receivedBy>): History {
  if (!received) return history;
  const frame = intentFrameIn(received.packet);
  return {
    ...history,
    userWords: withPacket(history.userWords, received),
    intentBlocks: [...(frame ? [{ turn: 1, text: frame, handed: true } as const] : []), ...history.intentBlocks],
  };
}
