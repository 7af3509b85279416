import { isHandoffPacket, packetSection } from '../rules/packet-prompt';
import { OWN_MESSAGE } from '../rules/sentences';
import { termsOf } from '../rules/terms';
import type { Session, UserWords } from '../session/session';

/** Something that the user said, word for word. */
export interface Said {
  turn: number;
  text: string;
}

export const NOTE_KINDS = ['decision', 'dead-end', 'scope', 'next-action'] as const;

export interface Note extends Said {
  kind: (typeof NOTE_KINDS)[number];
  at: number;
}

const ASSENT =
  'continue proceed keep carry ahead thanks thank great good looks sounds fine perfect nice yeah yep lgtm hi hello hey done next try right';
const POLITE_REQUEST = /\b(?:(?:can|could|would) (?:you|we)|please|let's)\b/i;

/** What the user asked for, oldest first: not assent, a bare command, or a message of ours that they passed on. */
export function requestsOf({ userWords }: Session): Said[] {
  const assent = termsOf(ASSENT);
  const hasSubstance = ({ text, via }: UserWords): boolean => {
    const start = text.slice(0, 300);
    if (via === 'answer' || OWN_MESSAGE.test(start) || /^\/\S+\s*$/.test(start)) return false;
    return [...termsOf(start)].some((term) => !assent.has(term));
  };
  return userWords
    .filter(hasSubstance)
    .map(({ turn, text }) => ({ turn, text: isHandoffPacket(text) ? requestIn(text) : text }));
}

/** The user's words that a packet's goal quotes, without its labels. */
function requestIn(packet: string): string {
  const goal = packetSection(packet, 'Goal');
  const quoted = goal
    .split(/^(?=- )/m)
    .filter((entry) => entry.startsWith('- User'))
    .flatMap((entry) => entry.split('\n').filter((line) => line.startsWith('>')))
    .map((line) => line.replace(/^> ?/, ''));
  return quoted.length > 0 ? quoted.join('\n') : goal;
}

export function taskOf(session: Session): Said | null {
  return requestsOf(session)[0] ?? null;
}

/** A request for work, as opposed to a question or a word or two. */
export function asksForWork({ text }: Said): boolean {
  const isQuestion = text.length < 300 && text.trimEnd().endsWith('?') && !POLITE_REQUEST.test(text);
  return !isQuestion && termsOf(text.slice(0, 300)).size >= 3;
}

/** The latest request for work after the task. */
export function scopeChangeOf(session: Session): Said | null {
  return requestsOf(session).slice(1).findLast(asksForWork) ?? null;
}
