// Cuts a handoff's parts to a size, the passages with the lowest score first.

import { countCodePoints } from '../../base/text';
import { isReply, renderEntry } from '../../rules/handoff-entries';
import type { Entry } from '../../rules/handoff-labels';
import { mapParts, type Parts } from '../model';
import { asExcerpt, GAP, joinPassages, withParents } from './passages';
import { rankParts, type Ranked } from './rank';
import { LEFT_OUT } from './rank-dialogue';

export interface Limit {
  /** In code points. */
  size: number;
  sizeOf(parts: Parts): number;
  /** Passages that score less are left out, whatever room there is. */
  leastScore?: number;
  /** What is spared counts toward the size in full, and not only with its share. */
  countsSpared?: true;
}

interface Candidate {
  item: Ranked;
  index: number;
  score: number;
}

type Kept = Map<Ranked, Set<number>>;

const GAP_COST = GAP.length + 1;
const ROUNDS = 4;

/** As much of the parts as is worth its room, and fits. An entry that `isSpared` takes its share, but comes back whole. */
export function fitted(parts: Parts, limit: Limit, isSpared?: (entry: Entry) => boolean): Parts {
  const ranked = rankParts(parts);
  const counted = limit.countsSpared && isSpared;
  const candidates = ranked
    .filter(({ entry }) => !counted?.(entry))
    .flatMap((item) => item.scores.map((score, index) => ({ item, index, score })))
    // Outside a plan, a heading comes only with something that stands under it.
    .filter(({ item, index }) => item.passages[index]?.kind !== 'heading' || index === 0 || item.entry.kind === 'plan')
    .filter(({ score }) => score > (limit.leastScore ?? -Infinity))
    .sort((first, second) => second.score - first.score);
  const partsOf = (kept: Kept, spares?: typeof isSpared): Parts =>
    mapParts((name) =>
      ranked
        .filter(({ part }) => part === name)
        .flatMap((item) => (spares?.(item.entry) ? item.entry : rebuild(item, kept))),
    );
  // Costs are estimates, so close in on the budget whose rendering comes nearest to the limit.
  let best: { kept: Kept; room: number } | undefined;
  let budget = limit.size - 800;
  for (let round = 0; budget > 0 && (round < ROUNDS || !best); round++) {
    const { kept, left } = choose(candidates, budget);
    const room = limit.size - limit.sizeOf(partsOf(kept, counted));
    if (room >= 0 && room < (best?.room ?? Infinity)) best = { kept, room };
    if (room >= 0 && (room < 60 || left > 600)) break;
    budget += room - (room < 0 ? left : 0) - 15 * (round + 1);
  }
  return partsOf(best?.kept ?? (new Map() as Kept), isSpared);
}

function choose(candidates: Candidate[], budget: number): { kept: Kept; left: number } {
  const kept: Kept = new Map();
  let left = budget;
  for (const { item, index } of candidates) {
    if (left < 20) break;
    const needed = neededFor(item, index, kept);
    const cost = needed.reduce((sum, [one, indexes]) => sum + costOf(one, indexes, kept.get(one)), 0);
    if (cost > left) continue;
    left -= cost;
    for (const [one, indexes] of needed)
      kept.set(
        one,
        indexes.reduce((all, at) => all.add(at), kept.get(one) ?? new Set<number>()),
      );
  }
  return { kept, left };
}

/** A passage and all that must come with it, as far as it is not kept yet. A claim that was taken back never does. */
function neededFor(item: Ranked, index: number, kept: Kept): [Ranked, number[]][] {
  const own = withParents(item.passages, index, kept.get(item) ?? new Set()).filter(
    (at) => at === index || item.scores[at] !== LEFT_OUT,
  );
  const { needs } = item;
  return [[item, own], ...(needs && !kept.has(needs) ? neededFor(needs, 0, kept) : [])];
}

function costOf({ entry, passages }: Ranked, indexes: number[], chosen: Set<number> | undefined): number {
  return indexes.reduce(
    (sum, index) => {
      const text = passages[index]?.text ?? '';
      const opensGap = passages.length > 1 && !chosen?.has(index - 1) && !chosen?.has(index + 1);
      return sum + countCodePoints(text) + 3 * text.split('\n').length + (opensGap ? GAP_COST : 0);
    },
    chosen ? 0 : countCodePoints(renderEntry(withText(entry, ''))),
  );
}

function rebuild(item: Ranked, kept: Kept): Entry[] {
  const { entry, passages } = item;
  const chosen = kept.get(item);
  if (!chosen) return [];
  const text = chosen.size === passages.length ? item.text : joinPassages(item.text, passages, (at) => chosen.has(at));
  const tight = isReply(entry) && entry.kind !== 'last-reply' ? asExcerpt(text) : text;
  return [tight === item.text ? entry : withText(entry, tight)];
}

/** A line is cut as a whole, label and all. */
function withText(entry: Entry, text: string): Entry {
  return entry.form === 'line' ? { ...entry, written: text } : { ...entry, text };
}
