import * as v from 'valibot';
import { appendEntry, entriesOf, entryKind, readJournal } from '../../storage/journal';
import { sessionJournal } from '../session-journal';
import type { SessionView } from '../session-view';
import type { Firing } from './firing';
import { isFirstToSay } from './once';
import { hasReminder } from './reminder';
import { healthCheckText, reminderText, stateText, UNMEASURED_HEALTH_CHECK } from './wording';

/** Each change between `ok` and worse, so that a session that recovers is warned again when it next declines. */
const CONDITION = entryKind('hook-condition', v.object({ isOk: v.boolean(), spell: v.number() }));

/** At most one of: the health check, a change of state, the reminder. */
export function healthMessage(firing: Firing): { text: string; isHealthCheck?: true } | undefined {
  const { call, view } = firing;
  if (!call.heard) return undefined;
  if (!view) {
    const isDue = call.event === 'compaction' && isFirstToSay(firing, 'unmeasured', call.promptId);
    return isDue ? { text: UNMEASURED_HEALTH_CHECK } : undefined;
  }
  const { compactionCount, turns } = view.session;
  const spell = trackCondition(view);
  if (compactionCount === 0 && view.health.state === 'ok') return undefined;
  // Were two installs both to go on, one could send the health check and the other the reminder.
  const isPrompt = call.event === 'prompt';
  if (isPrompt && !isFirstToSay(firing, 'prompt', call.promptId, turns, compactionCount, call.prompt)) return undefined;

  // The transcript tells of a compaction where the agent has no event for it.
  const hasCompacted = compactionCount > 0 && isFirstToSay(firing, 'health-check', compactionCount);
  const hasDeclined = claimDecline(firing, view, spell);
  if (hasCompacted) return { text: healthCheckText(view), isHealthCheck: true };
  if (hasDeclined) return { text: stateText(view) };
  return isPrompt && hasReminder(view) ? { text: reminderText(view) } : undefined;
}

/** The number of the session's latest spell of being worse than `ok`. */
function trackCondition({ key, health }: SessionView): number {
  const journal = sessionJournal(key);
  const last = entriesOf(readJournal(journal), CONDITION).at(-1) ?? { isOk: true, spell: 0 };
  const isOk = health.state === 'ok';
  if (isOk === last.isOk) return last.spell;
  const spell = last.spell + (isOk ? 0 : 1);
  appendEntry(journal, CONDITION, { isOk, spell });
  return spell;
}

/** Whether this call is the first to see the state, or under the strict policy the zone. Milder ones count as said. */
function claimDecline(firing: Firing, { health, session }: SessionView, spell: number): boolean {
  const states = { ok: [], unknown: [], aging: ['aging'], thin: ['thin', 'aging'] }[health.state];
  const zones = { green: [], yellow: ['yellow'], red: ['red', 'yellow'] }[health.zone];
  const ladders = firing.settings['zones.policy'] === 'strict' ? [states, zones] : [states];
  const claim = (level: string): boolean => isFirstToSay(firing, level, session.compactionCount, spell);
  return ladders.map((levels) => levels.map(claim)[0] ?? false).includes(true);
}
