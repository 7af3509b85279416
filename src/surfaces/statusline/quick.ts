// The status line while nothing has happened that could change the state: only the turn and the percentage move.
import type { Agent } from '../../agents/agent';
import { readCache } from '../../base/cache';
import { asObject, type JsonObject } from '../../base/json';
import { fingerprint } from '../../base/text';
import { MINUTE } from '../../base/time';
import { shareOf } from '../../health/context';
import { statusLine, type LineFacts } from '../../health/status';
import { isStale, newEvents, staysWithin, type QuietLimits } from '../hook/quick';

/** What has no stamp, such as the agent's own settings and the passing of time, is looked at again after this long. */
const VALID_FOR = MINUTE;

/** What a full look leaves behind. */
export interface LastLine extends Pick<QuietLimits, 'at' | 'place' | 'cursor' | 'besideId' | 'files' | 'events'> {
  facts: LineFacts;
  step: string | undefined;
}

export function lineName({ transcript_path, context_window }: JsonObject): string {
  return `line-${fingerprint(JSON.stringify([transcript_path, asObject(context_window).context_window_size]))}`;
}

/** Undefined when the session needs a full look. */
export function quickLine(payload: JsonObject, loadAgent: (id: string) => Agent): string | undefined {
  const last = readCache<LastLine | null>(lineName(payload));
  if (!last || isStale(last, VALID_FOR)) return undefined;
  const events = newEvents(loadAgent(last.cursor.agent), last);
  if (!events || !staysWithin(last.events, events)) return undefined;
  const { session, health } = last.facts;
  for (const event of events) {
    if (event.kind === 'prompt') session.turns++;
    if (event.kind === 'usage' && event.tokens) health.context.ratio = shareOf(event.tokens, health.context);
  }
  return statusLine(last.facts, last.step);
}
