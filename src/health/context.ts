import type { Windows } from '../agents/agent';
import type { Session } from '../session/session';

export type LimitSource = 'setting' | 'transcript' | 'hook' | 'model-table' | 'inferred';

export interface Context {
  tokens: number | null;
  limit: number | null;
  limitSource: LimitSource | null;
  ratio: number | null;
  /** The usage at which the agent compacts by itself. */
  compactsAt: number | null;
}

export const LIMIT_SOURCES: Record<LimitSource, string> = {
  setting: 'from your setting',
  transcript: 'from the transcript',
  hook: 'reported by the agent',
  'model-table': 'from the table of models',
  inferred: 'inferred, since usage passed the assumed limit',
};

export function measureContext(session: Session, windows: Windows, setting: number | null, reported?: number): Context {
  const { tokens, model, peakTokens } = session;
  const sources: [number | null | undefined, LimitSource][] = [
    [setting, 'setting'],
    [session.statedLimit, 'transcript'],
    [reported, 'hook'],
    [windows.limitOf(model), 'model-table'],
  ];
  const [assumed, source] = sources.find(([value]) => value) ?? [];
  // A window that the agent states can be overrun, and then the session is full. Only an assumption can be disproved.
  const isDisproved = assumed != null && peakTokens > assumed && source !== 'transcript';
  const limit = (isDisproved ? windows.known.find((window) => window >= peakTokens) : assumed) ?? null;
  if (limit === null) return { tokens, limit, limitSource: null, ratio: null, compactsAt: null };
  const compactsAt = windows.compactsAt(limit, model) ?? null;
  return {
    tokens,
    limit,
    limitSource: isDisproved ? 'inferred' : (source ?? null),
    ratio: tokens === null ? null : tokens / limit,
    compactsAt: compactsAt !== null && outlived(session, compactsAt) ? null : compactsAt,
  };
}

/** Usage well past the point shows that this session does not compact there, as when the user has turned it off. */
function outlived({ peakTokens }: Session, compactsAt: number): boolean {
  return peakTokens > compactsAt * 1.15;
}
