// Some turns of a dialogue as the editor's page shows them, with one passage marked.
import { redactedPart } from '../secrets/second-pass';
import { isProse, type Message, type Turn } from './dialogue';
import type { Excerpt, ShownMessage } from './page-message';
import { withSafeTitle } from './quote';
import { SPEAKER_NAMES, type Quotation } from './wording';

export type Mark = Pick<Quotation, 'turn' | 'message' | 'start' | 'end'>;

/** How many turns are shown on each side of the mark. */
export interface Span {
  before: number;
  after: number;
}

/** Of a pasted log, the page shows this many characters on each side of the mark. */
const MOST_SHOWN = 20_000;

/** Undefined when the marked turn is no longer among `turns`. */
export async function excerptOf(turns: Turn[], mark: Mark, span: Span): Promise<Excerpt | undefined> {
  const index = turns.findIndex(({ number }) => number === mark.turn);
  const marked = turns[index];
  if (!marked) return undefined;
  const [from, to] = [Math.max(0, index - span.before), index + span.after + 1];
  const shown: Excerpt['turns'] = [];
  for (const { number, at, messages } of turns.slice(from, to)) {
    const parts: ShownMessage[] = [];
    for (const message of messages)
      parts.push(await shownMessage(message, message === marked.messages[mark.message] ? mark : undefined));
    shown.push({ number, at, messages: parts });
  }
  const { id, title } = await withSafeTitle(marked.session);
  return { sessionId: id, title, turns: shown, hasEarlier: from > 0, hasLater: to < turns.length };
}

async function shownMessage(message: Message, { start, end } = { start: 0, end: 0 }): Promise<ShownMessage> {
  const { speaker, at, text } = message;
  const [from, to] = [Math.max(0, start - MOST_SHOWN), Math.min(text.length, end + MOST_SHOWN)];
  const part = async (first: number, last: number): Promise<string> =>
    first < last ? redactedPart(text, first, last) : '';
  return {
    speaker: SPEAKER_NAMES[speaker],
    at,
    kind: speaker === 'user' ? 'request' : isProse(message) ? 'prose' : 'operation',
    before: (from > 0 ? '…' : '') + (await part(from, start)),
    marked: await part(start, end),
    after: (await part(end, to)) + (to < text.length ? '…' : ''),
  };
}
