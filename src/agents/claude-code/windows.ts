import type { Windows } from '../agent';

const STANDARD = 200_000;
const LARGE = 1_000_000;
/** The room that the client keeps free for a reply and the summary. */
const RESERVE = 33_000;
/** These models have the large window, but the client compacts them as if it were 400k. */
const COMPACTS_EARLY = /(?:opus|sonnet)-5-6/;
const EARLY_SCALE = 400_000;

function limitOf(model: string | null): number | undefined {
  if (model === null) return undefined;
  if (/\[1m\]$/i.test(model) || /claude-(?:[a-z]{1,12}-[5-9]|opus-4-[7-9])(?!\d)/.test(model)) return LARGE;
  return model.includes('claude') ? STANDARD : undefined;
}

function compactsAt(limit: number, model: string | null): number | undefined {
  if (COMPACTS_EARLY.test(model ?? '')) return limit > RESERVE ? Math.min(limit, EARLY_SCALE) - RESERVE : undefined;
  // The current client let Sonnet 4.5 pass 200k without compacting.
  return limit === STANDARD && !model?.includes('sonnet-4-5') ? STANDARD - RESERVE : undefined;
}

export const WINDOWS: Windows = { limitOf, known: [STANDARD, LARGE], compactsAt };
