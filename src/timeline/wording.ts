// The words of the timeline page.
import { withThousands } from '../base/text';
import { percent } from '../health/assess';
import { shareOf } from '../health/context';
import type { Level, Outlook, Timeline, Turn } from './messages';

export const LEVEL_NAMES: Record<Level['kind'], string> = {
  checkpoint: 'Checkpoint',
  handoff: 'Handoff',
  compaction: 'Agent compacts',
  limit: 'Limit',
};

const LEVEL_PHRASES: Record<Level['kind'], string> = {
  checkpoint: 'the checkpoint threshold',
  handoff: 'the handoff threshold',
  compaction: "the agent's compaction",
  limit: 'the limit',
};

/** `950`, `12.5k`, `167k`, `1.2M`. */
export function shortCount(count: number): string {
  if (count < 1000) return String(Math.round(count));
  const [scaled, unit] = count < 999_500 ? [count / 1000, 'k'] : [count / 1_000_000, 'M'];
  return `${Number(scaled.toPrecision(3))}${unit}`;
}

export function describeOutlook(outlook: Outlook): { figure: string; detail: string } {
  if (outlook.kind === 'unknown') return { figure: 'No estimate', detail: outlook.why };
  const until = LEVEL_PHRASES[outlook.until.kind];
  if (outlook.kind === 'reached') return { figure: 'None', detail: `the context is past ${until}` };
  const { fewest, most } = outlook;
  return {
    figure: fewest === most ? `About ${most}` : `${fewest} to ${most}`,
    detail: `before ${until}, at this pace`,
  };
}

export function describeUse(tokens: number | null, { limit, floor }: Pick<Timeline, 'limit' | 'floor'>): string {
  if (tokens === null) return 'not recorded';
  const share = shareOf(tokens, { scale: limit, floor });
  return `${withThousands(tokens)} tokens${share === null ? '' : ` (${percent(share)})`}`;
}

export function describeCost({ turn, added, afterCompaction }: Turn): string {
  if (added === null) return afterCompaction ? 'unknown, as the context was compacted' : 'not recorded';
  const change = `${added < 0 ? '−' : '+'}${withThousands(Math.abs(added))} tokens`;
  return turn === 1 ? `${change}, with the agent's instructions` : change;
}
