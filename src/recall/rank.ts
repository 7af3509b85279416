// Scores passages with BM25. A term also counts where it stands near a passage, or in the request that led to it.
// A search library is too slow to start: for 120 MB of transcripts, MiniSearch 7.2 took over 300 ms to load its index,
// which is more than a whole question takes here.
import { isProse, type Message, type Speaker, type Turn } from './dialogue';
import { PASSAGE_LENGTH, passagesOf, type Passage } from './passages';
import type { Shortlist } from './shortlist';
import type { Query } from './terms';

export interface Ranked extends Passage {
  score: number;
  /** By term: how often it stands in the passage itself. */
  counts: number[];
  /** By term: how much of it stands around the passage. */
  around: number[];
}

const RANKING = {
  /** BM25's k1 and b. */
  saturation: 1.2,
  lengthPenalty: 0.75,
  /** What a term counts in the next passage. That fades over `reach` characters. */
  nearby: 0.25,
  reach: 800,
  /** What it counts in the start of the turn's request. */
  inRequest: 0.3,
  /** A remark in mid-turn is often a guess. */
  interim: 0.85,
  /** A very long message is more often pasted than said. */
  longMessagePenalty: 0.1,
};

/** A summary and a packet only retell, so the words that were really said come first. */
const SPEAKER_WEIGHTS: Record<Speaker, number> = {
  user: 1.5,
  agent: 1,
  plan: 0.9,
  summary: 0.6,
  command: 0.7,
  subagent: 0.5,
  edit: 0.4,
  handoff: 0.25,
};

const REQUEST_START = 1000;
const ORDINARY_MESSAGE = 2000;

/** The best first. Those on which no term bears are left out. */
export function rankPassages(query: Query, { turns, weights }: Shortlist): Ranked[] {
  const byTurn = turns.map((turn) => turn.messages.flatMap((message) => countedPassages(turn, message, query)));
  const spoken = byTurn.flat().filter(({ message }) => isProse(message));
  addNearby(spoken);
  addNearby(spoken.toReversed());
  byTurn.forEach(addRequest);
  const passages = byTurn.flat();
  for (const passage of passages) passage.score = bm25(passage, weights) * weightOf(passage.message);
  // Of equals, the later one comes first.
  return passages
    .filter(({ score }) => score > 0)
    .reverse()
    .sort((one, other) => other.score - one.score);
}

function countedPassages(turn: Turn, message: Message, { terms, hitsIn }: Query): Ranked[] {
  const hits = hitsIn(message.text);
  if (hits.length === 0 && !isProse(message)) return [];
  let next = 0;
  return passagesOf(turn, message).map(({ start, end }) => {
    const counts = terms.map(() => 0);
    for (let hit; (hit = hits[next]) && hit.at < end; next++) counts[hit.term] = (counts[hit.term] ?? 0) + hit.fit;
    return { turn, message, start, end, score: 0, counts, around: terms.map(() => 0) };
  });
}

/** Carries each term on to the passages that follow it in this order. */
function addNearby(passages: Ranked[]): void {
  let carried: number[] = [];
  let before: Turn | undefined;
  for (const { turn, message, start, end, counts, around } of passages) {
    if (before?.session !== turn.session || Math.abs(before.number - turn.number) > 1) carried = counts.map(() => 0);
    before = turn;
    const fading = Math.exp((start - end) / RANKING.reach);
    counts.forEach((count, term) => {
      around[term] = (around[term] ?? 0) + RANKING.nearby * (carried[term] ?? 0);
      // A packet speaks of everything, which says nothing of what follows it.
      carried[term] = Math.max((carried[term] ?? 0) * fading, message.speaker === 'handoff' ? 0 : Math.min(1, count));
    });
  }
}

function addRequest(turn: Ranked[]): void {
  const request = turn.filter(({ message, start }) => message.speaker === 'user' && start < REQUEST_START);
  const asked = request[0]?.counts.map((_, term) => request.reduce((sum, { counts }) => sum + (counts[term] ?? 0), 0));
  for (const { around } of turn.filter(({ message }) => isProse(message))) {
    asked?.forEach((count, term) => (around[term] = (around[term] ?? 0) + RANKING.inRequest * Math.min(1, count)));
  }
}

function bm25({ start, end, counts, around }: Ranked, weights: number[]): number {
  const { saturation, lengthPenalty } = RANKING;
  const length = Math.max(PASSAGE_LENGTH.shortest, end - start) / PASSAGE_LENGTH.usual;
  return weights.reduce((sum, weight, term) => {
    const frequency = (counts[term] ?? 0) / (1 - lengthPenalty + lengthPenalty * length) + (around[term] ?? 0);
    return sum + (weight * frequency) / (frequency + saturation);
  }, 0);
}

function weightOf({ speaker, isInterim, text }: Message): number {
  const forLength = Math.max(1, text.length / ORDINARY_MESSAGE) ** -RANKING.longMessagePenalty;
  return SPEAKER_WEIGHTS[speaker] * (isInterim ? RANKING.interim : 1) * forLength;
}
