import { clip } from '../base/text';
import { isInForce, type SuggestedRule } from './suggest';
import type { Tripwire } from './tripwire';
import { forbiddenBy, isEmphatic } from './wording';

export interface PinnedRule {
  id: string;
  text: string;
  /** A workspace's rule holds in every session there. */
  scope: 'workspace' | 'session';
  /** The turn of this session in which the user said it, if they did. */
  turn: number | null;
  /** The turn in which the user took it back, for this session only. */
  liftedInTurn?: number;
  tripwire: (Tripwire & { confirmedAt: number }) | null;
}

export interface Rules {
  /** Those that were neither pinned nor dismissed. Lifted and tentative ones stay, marked. */
  suggested: (SuggestedRule & { lifted: boolean })[];
  pinned: PinnedRule[];
}

export interface RuleInForce {
  id: string;
  text: string;
  turn: number | null;
  pinned: boolean;
}

const RECITED = 5;
const RECITED_LENGTH = 240;

function weightOf({ text, repeatedInTurn }: SuggestedRule): number {
  return (repeatedInTurn ? 4 : 0) + (isEmphatic(text) ? 2 : 0) + (forbiddenBy(text) === undefined ? 0 : 1);
}

/** What matters most comes first: pinned, then repeated, emphatic, forbidding and recent. */
export function inForce({ pinned, suggested }: Rules): RuleInForce[] {
  const ranked = suggested
    .filter(isInForce)
    .sort((one, other) => weightOf(other) - weightOf(one) || other.turn - one.turn);
  const standing = pinned.filter((rule) => rule.liftedInTurn === undefined);
  return [
    ...standing.map(({ id, text, turn }) => ({ id, text, turn, pinned: true })),
    ...ranked.map(({ id, text, turn }) => ({ id, text, turn, pinned: false })),
  ];
}

/** Null when there is no rule to recite. */
export function recite(rules: RuleInForce[]): string | null {
  const texts = rules.slice(0, RECITED).map(({ text }) => clip(text.replace(/[.!;,]$/, ''), RECITED_LENGTH));
  return texts.length > 0 ? `Active rules: ${texts.join('; ')}.` : null;
}
