// Sets a model's checked entries into a draft, and takes the claims that it found withdrawn out of it.

import { counted, fingerprint } from '../../base/text';
import { LAST_PLACE, type Placed, type SessionRecord, type UserWords } from '../../record/session';
import { field, isKind } from '../../rules/handoff-entries';
import { renderLine, type Entry, type Topic } from '../../rules/handoff-labels';
import {
  givenTaskIn,
  isNextSetByUser,
  mapParts,
  PACKET_LIMIT,
  type HandoffFacts,
  type PartName,
  type Parts,
} from '../model';
import { packetSize, renderFileBody } from '../render';
import { plainReply, withinReach } from './dialogue';
import { fitted, type Limit } from './fit';
import { withNext } from './opening';
import { GAP, joinPassages, splitPassages } from './passages';
import { lettersOf, locate } from './quotation';

/** What is left of a model's answer after our checks. */
export interface Review extends NonNullable<HandoffFacts['review']> {
  /** Each is of the kind `reviewed`. */
  entries: Entry[];
}

/** Something that can be quoted. */
export interface Message extends Placed {
  turn: number;
  speaker: 'user' | 'agent';
  /** How it was said, where it is neither a prompt nor a turn's final reply. */
  manner?: string;
  text: string;
}

const PART_OF: Record<Topic, PartName> = {
  job: 'request',
  rule: 'constraints',
  state: 'inProgress',
  open: 'pending',
  decision: 'open',
  'dead-end': 'failures',
  next: 'next',
};
const MANNERS = {
  prompt: undefined,
  'mid-turn': 'in mid-turn',
  answer: 'answering',
  rejection: 'rejecting a call',
  command: 'by a command',
};

const SHARE = 0.95;
const LEAST_SIZE = 7000;
const LEAST_SCORE = 50;
/** A long plan must not take the dialogue's room. It is cut when the packet is made. */
const LEAST_DIALOGUE = 3500;

export const isReviewed = isKind('reviewed');

/** All that was said, by turn. `words` are the user's own, without a packet that they pasted. */
export function messagesOf({ replies, plans }: SessionRecord, words: UserWords[]): Message[] {
  return [
    ...words.flatMap(({ turn, place, via, text, question }): Message[] => [
      ...(question ? [{ turn, place, speaker: 'agent', manner: 'asking', text: withinReach(question) } as const] : []),
      { turn, place, speaker: 'user', manner: MANNERS[via], text },
    ]),
    ...plans.map(({ turn, text }): Message => {
      return { turn, place: LAST_PLACE, speaker: 'agent', manner: 'a plan', text: withinReach(text) };
    }),
    ...replies.map(({ turn, place, isFinal, text }): Message => {
      return { turn, place, speaker: 'agent', manner: isFinal ? undefined : 'while at work', text: plainReply(text) };
    }),
  ].filter(({ text }) => text !== '');
}

/** Names a withdrawn sentence in the front matter, which must not repeat it. */
export function sentenceMark(turn: number, sentence: string): string {
  return `${turn}/${fingerprint(lettersOf(sentence)).slice(-8)}`;
}

/** The session as if the agent had never said what was withdrawn, so that no part of a draft repeats it. */
export function withoutWithdrawn(session: SessionRecord, review: Review): SessionRecord {
  const strike = strikerOf(review);
  const replies = session.replies.flatMap((reply) => {
    const text = strike(reply.turn, reply.text, plainReply);
    return text === '' ? [] : { ...reply, text };
  });
  return { ...session, replies };
}

/** Gives a message without its withdrawn sentences, which are those of its text `asRead` by the model. */
function strikerOf({ withdrawn }: Review): (turn: number, text: string, asRead?: (text: string) => string) => string {
  const marks = new Set(withdrawn.split(','));
  const turns = new Set([...marks].map((mark) => parseInt(mark)));
  return (turn, given, asRead = String) => {
    if (!turns.has(turn)) return given;
    const text = asRead(given);
    const sentences = splitPassages(text, true);
    const stands = sentences.map((sentence) => !marks.has(sentenceMark(turn, sentence.text)));
    if (!stands.includes(false)) return given;
    return stands.includes(true) ? joinPassages(text, sentences, (at) => !!stands[at]) : '';
  };
}

/** The entries whose words are still in their turn, which a rewind can change. */
export function stillSaid(entries: Entry[], messages: Message[]): Entry[] {
  return entries.filter(({ turn, quotes, text }) =>
    text
      .split(GAP)
      .every(
        (piece) =>
          lettersOf(piece) === '' ||
          messages.some(
            (message) => message.turn === turn && message.speaker === quotes && locate(piece, message.text),
          ),
      ),
  );
}

/**
 * The model has read only the dialogue, so only the dialogue before the last reply gives way to its entries. Evidence,
 * rules and whatever the user set stay as they are in the plain draft.
 */
export function withReview(plain: Parts, review: Review, limit: Limit): Parts {
  const lastTurn = Number(plain.inProgress.find(isKind('last-reply'))?.turn ?? review.turn);
  const givesWay = (entry: Entry): boolean =>
    isReviewed(entry)
      ? !['rule', 'job', 'next'].includes(entry.topic ?? '')
      : entry.speaker !== undefined &&
        entry.via !== 'note' &&
        entry.turn !== 'earlier' &&
        entry.request !== 'task' &&
        Number(entry.turn) < lastTurn;
  const staying = (parts: Parts): Parts => mapParts((name) => parts[name].filter((entry) => !givesWay(entry)));
  const there = lettersOf(renderFileBody(staying(plain)));
  const isRepeat = ({ topic, gist, text }: Entry): boolean =>
    !gist && (topic === 'job' || topic === 'state') && there.includes(lettersOf(text));
  const all = merged(plain, { ...review, entries: joined(review.entries.filter((entry) => !isRepeat(entry))) });
  const size = Math.max(limit.size, packetSize(staying(all)) + LEAST_DIALOGUE);
  return fitted(all, { ...limit, size, countsSpared: true }, (entry) => !givesWay(entry));
}

function merged(parts: Parts, review: Review): Parts {
  const { entries, by, turn, dropped } = review;
  const isSettled = parts.next.some(isNextSetByUser);
  const hasTask = givenTaskIn(parts) !== undefined;
  const listed = new Set(parts.constraints.map(({ text }) => lettersOf(text)));
  const isNews = ({ topic, text }: Entry): boolean =>
    topic === 'job' ? !hasTask : topic === 'next' ? !isSettled : topic !== 'rule' || !listed.has(lettersOf(text));
  const added = (name: PartName): Entry[] =>
    entries.filter((entry) => entry.topic && PART_OF[entry.topic] === name && isNews(entry));
  // These were picked out by their wording alone.
  const isGuess = (name: PartName, entry: Entry): boolean =>
    name === 'failures' && entry.speaker !== undefined && Number(entry.turn) <= turn;
  // Of the user's words, only an earlier remark can be out of date. The task and the last request stand.
  const strike = strikerOf(review);
  const withoutOutdated = (entry: Entry): Entry[] => {
    const isRemark = entry.kind === 'user' && entry.request !== 'task' && Number(entry.turn) < turn;
    const text = isRemark ? strike(Number(entry.turn), entry.text) : entry.text;
    return text === entry.text ? [entry] : text === '' ? [] : [{ ...entry, text }];
  };
  const both = mapParts((name) => {
    const drafted = parts[name].filter((entry) => !isGuess(name, entry)).flatMap(withoutOutdated);
    return name === 'constraints' ? [...drafted, ...added(name)] : [...added(name), ...drafted];
  });
  const note = `${by} read up to turn ${turn}. Its words are claims, and each quotation was found in its turn.${dropped > 0 ? ` ${counted(dropped, 'entry', 'entries')} failed our checks.` : ''}`;
  const next = added('next').length > 0 ? added('next') : parts.next;
  return withNext(
    { ...both, request: [...parts.request, ...added('request')], info: [...parts.info, field('review', note)] },
    next,
  );
}

/** Quotations of one type from one speaker and turn share a label, where the model has no words of its own on them. */
function joined(entries: Entry[]): Entry[] {
  const byLabel = new Map<unknown, Entry>();
  for (const entry of entries) {
    const key = entry.gist || entry.topic === 'rule' ? entry : renderLine(entry);
    const first = byLabel.get(key);
    byLabel.set(key, first ? { ...first, text: `${first.text} ${GAP}\n${entry.text}` } : entry);
  }
  return [...byLabel.values()];
}

/** Beside a model's entries less of the dialogue is needed, so the packet of a long session is shorter than the plain one. */
export function reviewedLimit(plain: Parts): Limit {
  return {
    sizeOf: packetSize,
    size: Math.max(LEAST_SIZE, Math.min(PACKET_LIMIT, packetSize(plain)) * SHARE),
    leastScore: LEAST_SCORE,
  };
}
