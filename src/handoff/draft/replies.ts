// Chooses from the agent's replies, and marks the claims that it later took back.

import { clip } from '../../base/text';
import { withoutCanaryLine } from '../../record/canary';
import type { Reply } from '../../record/session';
import { inQuotes, pasted, quoted, unquoted, type EntryFields } from '../../rules/handoff-entries';
import { renderLine, withoutBullet, type Entry, type EntryKind } from '../../rules/handoff-labels';
import { countShared, termsOf } from '../../rules/words';
import { asExcerpt, joinPassages, splitPassages, withParents, type Passage } from './passages';
import {
  CONCESSION,
  CORRECTION,
  cueScore,
  DEAD_END,
  NARRATION,
  OUT_OF_SCOPE,
  REVERSAL,
  scoreClaims,
  type ClaimContext,
} from './score';

/** What the agent said, sorted by what it is to a successor. */
interface SortedReplies {
  lastReply: Entry[];
  claims: Entry[];
  deadEnds: Entry[];
  outOfScope: Entry[];
  /** Every sentence that is in none of the above. */
  rest: Entry[];
}

/** What a successor is asked to read. More would fill its context, and is kept apart for look-up. */
const REPLIES_BUDGET = 24_000;
const FIRST_READ = 100_000;
const LATEST_READ = 400_000;
const FINDINGS_READ = 100_000;
/** In mid-turn the agent mostly narrates. Only what reads as a finding is kept from there. */
const MID_TURN_CUE = 10;
const REMARKS_AT_WORK = 10;

/** Some agents link each file that they name to its absolute path, which says nothing more. */
const LINK_TO_FILE = /\[([^[\]\n]{1,200})\]\((?:\/|file:|[A-Z]:\\)[^()\s]{1,400}\)/g;

interface SplitReply extends Reply {
  passages: Passage[];
  kind: ClaimContext['kind'];
}

/** A reply in which the agent admits a mistake, or gives way to the user. */
interface Admission {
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

// How an admission is found, and matched with the claims that it takes back.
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

/**
 * The replies to draft from, without canary lines.
 * Of a very long session: the first, the latest, and from between them those that tell of a dead end or a correction.
 */
export function readableReplies(replies: Reply[]): Reply[] {
  const total = replies.reduce((sum, { text }) => sum + text.length, 0);
  let before = 0;
  let findings = 0;
  const isFinding = (text: string): boolean =>
    findings < FINDINGS_READ && (DEAD_END.test(text) || CORRECTION.test(text));
  return replies
    .filter(({ text }) => {
      before += text.length;
      if (before - text.length < FIRST_READ || before > total - LATEST_READ) return true;
      if (!isFinding(text)) return false;
      findings += text.length;
      return true;
    })
    .map((reply) => ({ ...reply, text: withoutCanaryLine(reply.text).replace(LINK_TO_FILE, '$1').trim() }))
    .filter(({ text }) => text !== '');
}

/** What the handoff must say where `readableReplies` leaves some out. */
export function repliesGap(replies: Reply[]): string[] {
  const total = replies.reduce((sum, { text }) => sum + text.length, 0);
  return total > FIRST_READ + LATEST_READ
    ? ['Some replies from the middle of the session are only in its transcript.']
    : [];
}

export function sortReplies(replies: Reply[], lastTurn: number): SortedReplies {
  const last = replies.at(-1);
  const isAtWork = (reply: Reply, index: number): boolean =>
    !last?.isFinal && reply.turn === last?.turn && index >= replies.length - REMARKS_AT_WORK;
  const divided = replies.map((reply, index): SplitReply => ({
    ...reply,
    passages: splitPassages(reply.text),
    kind: reply.isFinal ? 'final' : isAtWork(reply, index) ? 'at-work' : 'mid-turn',
  }));
  const admissions = admissionsIn(divided);
  const earlier = divided.slice(0, -1);
  const kept = choosePassages(earlier, lastTurn);
  const sorted: SortedReplies = { lastReply: [], claims: [], deadEnds: [], outOfScope: [], rest: [] };
  for (const [order, reply] of earlier.entries()) {
    const chosen = kept.get(reply) ?? new Set();
    if (chosen.size < reply.passages.length) {
      const rest = joinPassages(reply.text, reply.passages, (index) => !chosen.has(index));
      append(sorted.rest, pasted('rest-of-replies', rest, { turn: reply.turn }), '\n\n');
    }
    const labelOf = (indexes: Iterable<number>): EntryFields => {
      const claims = [...indexes].map((index) => reply.passages[index]?.text ?? '');
      const via = reply.kind === 'final' ? undefined : reply.kind;
      return { turn: reply.turn, via, ...revisionOf(claims, reply.turn, order, admissions) };
    };
    const move = (pattern: RegExp, entries: Entry[], kind: EntryKind): void => {
      const moved = paragraphsThat(pattern, reply, chosen);
      if (moved.length > 0) entries.push(quoted(kind, excerpt(reply, new Set(moved)), labelOf(moved)));
      for (const index of moved) chosen.delete(index);
    };
    move(DEAD_END, sorted.deadEnds, 'reply');
    move(OUT_OF_SCOPE, sorted.outOfScope, 'off-scope-reply');
    if (chosen.size === 0) continue;
    append(sorted.claims, quoted('reply', excerpt(reply, chosen), { status: 'unverified', ...labelOf(chosen) }), '\n');
  }
  if (last) {
    const via = last.isFinal ? undefined : 'stopped';
    sorted.lastReply.push(quoted('last-reply', last.text, { status: 'unverified', turn: last.turn, via }));
  }
  return sorted;
}

/** Remarks of one turn share an entry. */
function append(entries: Entry[], entry: Entry, separator: string): void {
  const previous = entries.at(-1);
  if (previous && renderLine(previous) === renderLine(entry)) previous.text += separator + entry.text;
  else entries.push(entry);
}

/** The chosen sentences of each paragraph that matches. An item of a list would mislead away from its list, and stays. */
function paragraphsThat(pattern: RegExp, { text, passages }: SplitReply, chosen: Set<number>): number[] {
  const paragraphs = new Map<number, number[]>();
  let first = 0;
  passages.forEach(({ start }, index) => {
    if (text[start - 1] === '\n') first = index;
    if (chosen.has(index)) paragraphs.set(first, (paragraphs.get(first) ?? []).concat(index));
  });
  return [...paragraphs].flatMap(([opening, indexes]) => {
    const sentences = indexes.map((index) => passages[index]?.text ?? '');
    const standsAlone =
      passages[opening]?.kind === 'prose' &&
      !/^\s*(?:[-*+|]|\d+[.)]) /.test(passages[opening].text) &&
      !sentences.at(-1)?.endsWith(':');
    return standsAlone && sentences.some((sentence) => pattern.test(sentence)) ? indexes : [];
  });
}

function excerpt({ text, passages }: SplitReply, chosen: Set<number>): string {
  return asExcerpt(joinPassages(text, passages, (index) => chosen.has(index)));
}

function readsAsFinding(passage: Passage | undefined): boolean {
  if (passage?.kind !== 'prose') return false;
  return cueScore(passage) >= MID_TURN_CUE * (NARRATION.test(passage.text) ? 2 : 1);
}

function choosePassages(replies: SplitReply[], lastTurn: number): Map<SplitReply, Set<number>> {
  const ranked = replies.flatMap((reply) => {
    const { turn, passages, kind } = reply;
    if (kind === 'mid-turn' && !passages.some(readsAsFinding)) return [];
    const setting = { recency: turn / Math.max(1, lastTurn), turnsAgo: lastTurn - turn, kind, isCorrected: false };
    return scoreClaims(passages, setting)
      .map((score, index) => ({ reply, index, score }))
      .filter(({ index }) => kind !== 'mid-turn' || readsAsFinding(passages[index]));
  });
  const kept = new Map<SplitReply, Set<number>>();
  const said = new Set<string>();
  let left = REPLIES_BUDGET;
  for (const { reply, index } of ranked.sort((first, second) => second.score - first.score)) {
    if (left <= 0) break;
    const text = reply.passages[index]?.text ?? '';
    if (text.length > 40 && said.has(text)) continue;
    said.add(text);
    const chosen = kept.get(reply) ?? new Set();
    kept.set(reply, chosen);
    for (const at of withParents(reply.passages, index, chosen)) {
      chosen.add(at);
      left -= reply.passages[at]?.text.length ?? 0;
    }
  }
  return kept;
}

function admissionsIn(replies: SplitReply[]): Admission[] {
  return replies.flatMap(({ turn, text, passages }, order) => {
    if (!CORRECTION.test(text) && !CONCESSION.test(text.slice(0, OPENING))) return [];
    const prose = passages.filter(({ kind }) => kind === 'prose').map((passage) => passage.text);
    const first = prose.findIndex((sentence) => CORRECTION.test(sentence) || CONCESSION.test(sentence));
    if (first === -1) return [];
    const stated = prose
      .slice(first, first + SENTENCES_READ)
      .filter((sentence) => !/^\s*\||\?$/.test(sentence) && !(NARRATION.test(sentence) && LOOKS.test(sentence)))
      .map(withoutBullet);
    const opening = stated.reduce((all, sentence) => (all.length < SHORT_OPENING ? `${all} ${sentence}` : all), '');
    // The other sentences often restate what still holds.
    const sentences = stated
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
function revisionOf(claims: string[], turn: number, order: number, all: Admission[]): EntryFields {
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
