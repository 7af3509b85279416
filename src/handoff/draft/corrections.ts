import { clip } from '../../base/text';
import { inQuotes, unquoted, type EntryFields } from '../../rules/handoff-entries';
import { withoutBullet } from '../../rules/handoff-labels';
import { countShared, termsOf } from '../../rules/words';
import { CONCESSION, CORRECTION, NARRATION, REVERSAL } from '../cues';
import type { Passage } from '../passages';

/** A reply in which the agent admits a mistake, or gives way to the user. */
export interface Admission {
  /** Its place among the replies. */
  order: number;
  turn: number;
  /** It comes early in its turn and shares no words with an older claim, so it concerns the turn before. */
  concernsLastTurn: boolean;
  /** The admission, with what follows it where it says too little alone. */
  opening: string;
  /** Those that take something back. */
  sentences: { text: string; terms: Set<string> }[];
}

const OPENING = 200;
const SHORT_OPENING = 60;
const LOOKS = /\b(?:check|look|see|verify|read)\b/;
const SENTENCES_READ = 6;
const EARLY_REPLIES = 3;
const TURNS_REACHED = 3;
const REPLIES_REACHED = 50;
const LEAST_SHARED = 3;
const LEAST_SHARE = 0.3;
const QUOTED_LENGTH = 180;

export function admissionsIn(replies: { turn: number; text: string; passages: Passage[] }[]): Admission[] {
  return replies.flatMap(({ turn, text, passages }, order) => {
    if (!CORRECTION.test(text) && !CONCESSION.test(text.slice(0, OPENING))) return [];
    const prose = passages.filter(({ kind }) => kind === 'prose').map((passage) => passage.text);
    const first = prose.findIndex((sentence) => CORRECTION.test(sentence) || CONCESSION.test(sentence));
    if (first === -1) return [];
    const telling = prose
      .slice(first, first + SENTENCES_READ)
      .filter((sentence) => !/^\s*\||\?$/.test(sentence) && !(NARRATION.test(sentence) && LOOKS.test(sentence)))
      .map(withoutBullet);
    const opening = telling.reduce((all, sentence) => (all.length < SHORT_OPENING ? `${all} ${sentence}` : all), '');
    // The other sentences often restate what still holds.
    const sentences = telling
      .filter((sentence) => REVERSAL.test(sentence) || CORRECTION.test(sentence))
      .map((sentence) => ({ text: sentence, terms: termsOf(sentence) }));
    const concernsOlder = (): boolean =>
      replies
        .slice(Math.max(0, order - REPLIES_REACHED), order)
        .filter((reply) => reply.turn < turn - 1 && reply.turn >= turn - TURNS_REACHED)
        .flatMap((reply) => reply.passages.map((passage) => termsOf(passage.text)))
        .some((claim) => sentences.some(({ terms }) => shareOf(claim, terms) >= LEAST_SHARE));
    const concernsLastTurn =
      replies[order - EARLY_REPLIES]?.turn !== turn && !(sentences.length > 0 && concernsOlder());
    return [{ order, turn, concernsLastTurn, opening, sentences }];
  });
}

/**
 * What a label says of claims that a later reply took back. It quotes the correction, so that no cut can part the
 * two: the sentence that shares their words, or else how the next turn gave way.
 */
export function revisionOf(
  claims: string[],
  { turn, order }: { turn: number; order: number },
  all: Admission[],
): EntryFields {
  const later = all.filter((admission) => admission.order > order && admission.turn <= turn + TURNS_REACHED);
  if (later.length === 0) return {};
  const claimed = claims.filter((claim) => !CORRECTION.test(claim)).map(termsOf);
  const matches = later.flatMap((admission) =>
    admission.sentences.map(({ text, terms }) => ({
      turn: admission.turn,
      text,
      share: claimed.reduce((best, claim) => Math.max(best, shareOf(claim, terms)), 0),
    })),
  );
  const [best] = matches.filter(({ share }) => share >= LEAST_SHARE).sort((one, other) => other.share - one.share);
  const next = later.find((admission) => admission.turn === turn + 1 && admission.concernsLastTurn);
  const revision = best ?? (next && { turn: next.turn, text: next.opening });
  if (!revision?.text) return {};
  return { revisedIn: revision.turn, correction: unquoted(inQuotes(clip(revision.text, QUOTED_LENGTH))) };
}

function shareOf(one: Set<string>, other: Set<string>): number {
  const shared = countShared(one, other);
  return shared < LEAST_SHARED ? 0 : shared / Math.sqrt(one.size * other.size);
}
