// A session's status line and gauges, in words.
import { withThousands } from '../base/text';
import { lacks } from '../record/session';
import { percent } from './assess';
import { LIMIT_SOURCES } from './context';
import type { SessionView } from './session-view';

export const WEAK_EVIDENCE = 'A live canary is weak evidence of health: it shows only that one instruction survives.';

export interface LineFacts extends Pick<SessionView, 'isTailOnly'> {
  session: Pick<SessionView['session'], 'canary' | 'turns' | 'unrecorded'>;
  health: Pick<SessionView['health'], 'state' | 'context' | 'limit' | 'causes'>;
}

/** `Julius · t14 · ctx ok · 42%`, and then any remarks. */
export function statusLine(facts: LineFacts, ...remarks: (string | undefined)[]): string {
  const { state, context, limit } = facts.health;
  // With neither a figure nor compactions to go by, the state alone would claim too much.
  const noShare = lacks(facts.session, 'compactions') ? '?%' : undefined;
  const share = context.ratio === null ? noShare : percent(context.ratio);
  const atLimit = limit?.hasReset ? 'usage limit has reset' : 'usage limit';
  const parts =
    state !== 'unknown'
      ? [canaryWords(facts), turnWord(facts), state === 'limit' ? atLimit : `ctx ${state}`, share]
      : facts.isTailOnly && share
        ? ['t?', 'ctx ?', share]
        : ['ctx ?'];
  return [...parts, ...remarks].filter(Boolean).join(' · ');
}

/** The canary's name while it lives, and then what became of it. A trip that was dismissed counts as no canary. */
export function canaryWords({ session: { canary }, health }: LineFacts): string | undefined {
  if (canary.state === 'alive') return canary.name ?? undefined;
  if (!health.causes.some(({ kind }) => kind === 'canary')) return undefined;
  return canary.state === 'tripped' ? 'canary tripped' : canary.misses > 0 ? 'canary missed' : 'canary unsure';
}

/** Beside a canary stands its own counter or none, so that the number never changes its meaning. Otherwise it is our count. */
export function turnWord(facts: LineFacts): string | undefined {
  const { canary, turns } = facts.session;
  if (canaryWords(facts) === undefined) return `t${turns}`;
  return canary.state === 'alive' && canary.form === 'full' ? `t${canary.counter ?? '?'}` : undefined;
}

/** Each gauge as a label and its reading, in plain text. */
export function gauges(view: SessionView): [string, string][] {
  const { session, health, signals } = view;
  if (view.isTailOnly)
    return [
      ['Context', describeContext(view)],
      ['Compactions', 'unknown'],
      ['Tool calls', 'unknown'],
    ];
  if (health.state === 'unknown') return [];
  const open = signals.filter((signal) => signal.status === 'open');
  return [
    ['Context', describeContext(view)],
    [
      'Compactions',
      lacks(session, 'compactions')
        ? `unknown; ${view.agentName} does not record them`
        : String(session.compactionCount),
    ],
    [
      'Tool calls',
      `${withThousands(session.toolCallsSinceCompaction)}${session.compactionCount ? ' since the last compaction' : ''} (${health.zone} zone)${lacks(session, 'results') ? '; their results are unknown' : ''}`,
    ],
    ['Canary', describeCanary(view)],
    ['Signals', open.map((signal) => `${signal.label} (turn ${signal.turn})`).join('; ') || 'none'],
  ];
}

function describeContext({ health: { context }, session }: SessionView): string {
  const { tokens, limit, limitSource, scale, ratio, stoppedAt } = context;
  if (stoppedAt !== null) return `unknown; the latest requests recorded no figure`;
  if (tokens === null && lacks(session, 'compactions')) return 'unknown; not recorded';
  if (tokens === null) return session.compactionCount > 0 ? 'unknown until the next request' : 'not recorded';
  if (limit === null || limitSource === null || ratio === null)
    return `${withThousands(tokens)} tokens; the limit is unknown`;
  const source = `${scale === limit ? 'limit' : `the agent's own scale; window of ${withThousands(limit)}`} ${LIMIT_SOURCES[limitSource]}`;
  const floor = context.floor > 0 ? `; the agent's meter starts at ${withThousands(context.floor)}` : '';
  return `${percent(ratio)}, ${withThousands(tokens)} of ${withThousands(scale ?? limit)} tokens (${source}${floor})`;
}

function describeCanary({ session: { canary } }: SessionView): string {
  if (canary.state === 'absent') return 'not installed';
  const generation = canary.generation > 1 ? `, generation ${canary.generation}` : '';
  return `${canary.state}${generation}${canary.reason ? `: ${canary.reason}` : ''}`;
}

export function isOver({ session }: SessionView): boolean {
  return session.hasEnded === true || session.activity === 'closed';
}

export function activeAt({ session, modifiedAt }: SessionView): number {
  return session.lastActivityAt ?? modifiedAt;
}
