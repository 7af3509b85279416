// Makes quotations of passages. A record is redacted already, and what is shown of it gets the full scanner too.
import { redactedPart, redactThoroughly } from '../secrets/second-pass';
import type { NamedSession, Turn } from './dialogue';
import type { Found } from './search';
import { timeOf, type Quotation } from './wording';

export async function quotationsOf(passages: Found[]): Promise<Quotation[]> {
  const quotations: Quotation[] = [];
  for (const { turn, message, start, end, rank, isFollowUp } of passages) {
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
      rank,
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
      rank: 1,
      isFollowUp: false,
    })),
  );
}

export async function withSafeTitle(session: NamedSession): Promise<NamedSession> {
  return { ...session, title: await redactThoroughly(session.title) };
}
