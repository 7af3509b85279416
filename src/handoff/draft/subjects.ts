// Measures how much passages have to do with each other, by the rare words that they share. It works in any language.

import { termsOf } from '../../rules/words';

/** A text's terms, each with its weight. The squares of the weights add up to one. */
export type Subject = Map<string, number>;

/** Gives the subject of any text. A term weighs the more, the fewer of `texts` have it. */
export function subjectsAmong(texts: string[]): (text: string) => Subject {
  const known = new Map(texts.map((text) => [text, termsOf(text)]));
  const counts = new Map<string, number>();
  for (const terms of known.values()) for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  // In a short session every word would seem common.
  const total = known.size + 50;
  return (text) => {
    const terms = [...(known.get(text) ?? termsOf(text))];
    const weights = terms.map((term) => Math.log(total / (counts.get(term) ?? 1)));
    const length = Math.sqrt(weights.reduce((sum, weight) => sum + weight * weight, 0));
    return new Map(terms.map((term, index) => [term, (weights[index] ?? 0) / length]));
  };
}

/** How much of `subject` is in `other`, from 0 to 1. */
export function shareIn(subject: Subject, other: Subject): number {
  let share = 0;
  for (const [term, weight] of subject) if (other.has(term)) share += weight * weight;
  return share;
}

/** How much alike two subjects are, from 0 to 1. */
export function likeness(one: Subject, other: Subject): number {
  let sum = 0;
  for (const [term, weight] of one) sum += weight * (other.get(term) ?? 0);
  return sum;
}

/** Items by their subject, to find those that share a term with another subject without looking at the rest. */
export function subjectIndex<Item extends { subject: Subject }>(): {
  add(item: Item): void;
  near(subject: Subject): Set<Item>;
} {
  /** A term that more items have says little about any of them. */
  const MOST = 12;
  const byTerm = new Map<string, Item[]>();
  return {
    add(item) {
      for (const term of item.subject.keys()) byTerm.set(term, [item, ...(byTerm.get(term) ?? [])].slice(0, MOST));
    },
    near: (subject) => new Set([...subject.keys()].flatMap((term) => byTerm.get(term) ?? [])),
  };
}
