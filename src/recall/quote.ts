// Makes quotations of passages. A record is redacted already, and what is shown of it gets the full scanner too.
import { redactedPart } from '../secrets/second-pass';
import type { Turn } from './dialogue';
import type { Found } from './search';
import { timeOf, type Quotation } from './wording';

export async function quotationsOf(passages: Found[]): Promise<Quotation[]> {
  const quotations: Quotation[] = [];
  for (const { turn, message, start, end, isFollowUp } of passages) {
    const { id, shortId, agent } = turn.session;
    quotations.push({
      session: id,
      shortId,
      agent,
      turn: turn.number,
      message: turn.messages.indexOf(message),
      speaker: message.speaker,
      at: timeOf(message.at ?? turn.at),
      text: await redactedPart(message.text, start, end),
      start,
      end,
      isCut: end < message.text.length,
      isFollowUp,
    });
  }
  return quotations;
}

/** Every message of a turn, each up to `longest` characters. */
export function quoteTurn(turn: Turn, longest = Infinity): Promise<Quotation[]> {
  return quotationsOf(
    turn.messages.map((message) => ({
      turn,
      message,
      start: 0,
      end: Math.min(message.text.length, longest),
      isFollowUp: false,
    })),
  );
}
