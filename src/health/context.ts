// How full a session's context is, by the agent's own meter.
import type { AgentSetup, Windows } from '../agents/agent';
import type { Session } from '../record/session';
import type { Thresholds } from './health';

type LimitSource = 'setting' | 'transcript' | 'store' | 'hook' | 'model-table' | 'inferred';

export interface Context {
  tokens: number | null;
  /** The model's window. */
  limit: number | null;
  limitSource: LimitSource | null;
  /** The usage that reads as 100% on the agent's own meter, and the usage that reads as 0%. */
  scale: number | null;
  floor: number;
  ratio: number | null;
  /** The usage at which the agent compacts by itself. */
  compactsAt: number | null;
  /** The last figure, when later requests have recorded none. The context is at least this full. */
  stoppedAt: number | null;
}

interface ContextSources {
  windows: Windows;
  setup?: AgentSetup;
  /** The user's `contextLimit`. */
  setting: number | null;
  /** The window that the agent told a hook. */
  reported?: number;
}

export const LIMIT_SOURCES: Record<LimitSource, string> = {
  setting: 'from your setting',
  transcript: 'from the transcript',
  store: "from the agent's store",
  hook: 'reported by the agent',
  'model-table': 'from the table of models',
  inferred: 'inferred, since usage passed the assumed limit',
};

/** Usage this far past the point shows that the session does not compact there. */
const OUTLIVED = 1.15;
/** "Within 5%" of the point where the agent compacts by itself. */
const COMPACTION_MARGIN = 0.95;
/** `aging` begins at most this far on the way to `thin`, which leaves time for a checkpoint. */
const LATEST_AGING = 0.885;
/** A figure has stopped updating after this many requests without one, or after a few that added this much text. */
const SILENCE = { requests: 20, fewRequests: 3, characters: 80_000 };

export function measureContext(session: Session, { windows, setup = {}, setting, reported }: ContextSources): Context {
  const { model, peakTokens, unmeasured } = session;
  const [tokens, stoppedAt] = hasStopped(unmeasured) ? [null, session.tokens] : [session.tokens, null];
  const stated = session.beside?.statesLimit ? 'store' : 'transcript';
  const sources: [number | null | undefined, LimitSource][] = [
    [setting, 'setting'],
    [session.statedLimit, stated],
    [reported, 'hook'],
    [windows.limitOf(model, setup), 'model-table'],
  ];
  const [assumed, source] = sources.find(([value]) => value) ?? [];
  // A window that the agent states can be overrun, and then the session is full. Only an assumption can be disproved.
  const isDisproved = assumed != null && peakTokens > assumed && source !== stated;
  const limit = (isDisproved ? windows.known.find((window) => window >= peakTokens) : assumed) ?? null;
  const unmetered = {
    tokens,
    limit,
    limitSource: null,
    scale: null,
    floor: 0,
    ratio: null,
    compactsAt: null,
    stoppedAt,
  };
  if (limit === null) return unmetered;

  // What the session shows outranks the agent's settings, and those outrank our table.
  const meters = [
    ...(session.compactsAt === null
      ? []
      : [windows.meter(limit, model, { ...setup, seenToCompactAt: session.compactsAt })]),
    windows.meter(limit, model, setup),
    windows.meter(limit, model, {}),
    windows.meter(limit, null, {}),
  ];
  const holding = meters.find(({ scale, compactsAt = scale }) => peakTokens <= compactsAt * OUTLIVED);
  const { scale, floor = 0, compactsAt = null } = holding ?? { scale: limit, floor: meters[0]?.floor };
  const context = { ...unmetered, limitSource: isDisproved ? 'inferred' : (source ?? null), scale, floor, compactsAt };
  return { ...context, ratio: tokens === null ? null : shareOf(tokens, context) };
}

export function hasStopped({ requests, characters }: Session['unmeasured']): boolean {
  return requests >= SILENCE.requests || (requests >= SILENCE.fewRequests && characters >= SILENCE.characters);
}

/** What the agent's own meter reads at this usage. */
export function shareOf(tokens: number, { scale, floor }: Pick<Context, 'scale' | 'floor'>): number | null {
  return scale === null ? null : Math.max(0, tokens - floor) / (scale - floor);
}

interface ContextLevels {
  aging: number;
  /** By the meter, and by the agent's own compaction. The lower one counts. */
  full: number;
  nearCompaction: number;
}

/** The usage at which a session turns `aging` and `thin`. */
export function contextLevels({ scale, floor, compactsAt }: Context, thresholds: Thresholds): ContextLevels | null {
  if (scale === null) return null;
  const at = (ratio: number): number => floor + ratio * (scale - floor);
  const [aging, full] = [at(thresholds.checkpointRatio), at(thresholds.handoffRatio)];
  if (compactsAt === null) return { aging, full, nearCompaction: Infinity };
  const nearCompaction = compactsAt * COMPACTION_MARGIN;
  // An agent that compacts before its meter gets that far works in a smaller window than the meter shows.
  const early = compactsAt <= aging ? compactsAt * thresholds.checkpointRatio : aging;
  return { aging: Math.min(early, nearCompaction * LATEST_AGING), full, nearCompaction };
}

/** Every usage at which the state, the window or the meter can change. */
export function turningPoints(context: Context, thresholds: Thresholds): number[] {
  const { limit, scale, floor, compactsAt } = context;
  const levels = contextLevels(context, thresholds);
  if (limit === null || scale === null || levels === null) return [];
  const checkpoint = floor + thresholds.checkpointRatio * (scale - floor);
  const points = [
    checkpoint,
    levels.aging,
    levels.full,
    levels.nearCompaction,
    limit,
    (compactsAt ?? scale) * OUTLIVED,
  ];
  // A token's room on either side covers rounding.
  return points.flatMap((point) => [point - 1, point + 1]);
}
