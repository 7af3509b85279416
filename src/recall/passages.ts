// Cuts messages into passages of a sentence or two.
import type { Message, Turn } from './dialogue';

export interface Passage {
  turn: Turn;
  message: Message;
  /** Its place in the message's text. */
  start: number;
  end: number;
}

export const PASSAGE_LENGTH = { shortest: 70, usual: 130, longest: 280 };

const TO_FIRST_SENTENCE_END = /^[^]*?(?:\n|[.!?] |[。！？])/;
const TO_LAST_WORD_END = /^[^]*[\s，、]/;

export function passagesOf(turn: Turn, message: Message): Passage[] {
  const passages: Passage[] = [];
  for (let start = 0, end; start < message.text.length; start = end) {
    end = endOfPassage(message.text, start);
    passages.push({ turn, message, start, end });
  }
  return passages;
}

export function textOf({ message, start, end }: Passage): string {
  return message.text.slice(start, end);
}

function endOfPassage(text: string, start: number): number {
  const { shortest, usual, longest } = PASSAGE_LENGTH;
  if (text.length - start <= usual) return text.length;
  const reach = text.slice(start + shortest, start + longest);
  const isLast = text.length - start <= longest;
  const taken = TO_FIRST_SENTENCE_END.exec(reach)?.[0] ?? (isLast ? reach : TO_LAST_WORD_END.exec(reach)?.[0]);
  return start + shortest + (taken ?? reach.replace(/[\uD800-\uDBFF]$/, '')).length;
}
