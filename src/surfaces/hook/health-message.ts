// What a session is told about its health, and when.
import * as v from 'valibot';
import { reminderOf, rulesInForce } from '../../anchor/reminder';
import { appendEntry, entriesOf, entryKind, readJournal, sessionJournal } from '../../base/journal';
import { clip, counted, oneLine } from '../../base/text';
import type { SessionView } from '../../health/session-view';
import { hasRecord, isFirstToSay, wasSaid, withoutCanary, type HookContext } from '../../mode/hook-context';
import { recallCommand } from '../../record/session';
import { requestLine } from '../../rules/requests';
import { recite } from '../../rules/rule';
import { hasReminder } from '../../transfer/journal';
import { isFirstAtPrompt } from './quick';

/** Each change between `ok` and worse, so that a session that recovers is warned again when it next declines. */
const CONDITION = entryKind('hook-condition', v.object({ isOk: v.boolean(), spell: v.number() }));

/** At most one of: the health check, a change of state, the reminder. */
export function healthMessage(hook: HookContext): { text: string; isHealthCheck?: true } | undefined {
  const { call, view } = hook;
  if (!call.heard) return undefined;
  const compactions = view?.session.compactionCount ?? 0;
  // A health check quotes the record. While that is still being made, the check stays due for a later call.
  if (!view || (compactions > 0 && !wasSaid(hook, 'health-check', compactions) && !hasRecord(hook))) {
    const isDue = call.event === 'compaction' && isFirstToSay(hook, 'unmeasured', call.promptId);
    return isDue ? { text: UNMEASURED_HEALTH_CHECK } : undefined;
  }
  const { compactionCount, turns } = view.session;
  const spell = trackCondition(view);
  if (compactionCount === 0 && view.health.state === 'ok') return undefined;
  // Were two installs both to go on, one could send the health check and the other the reminder.
  const isPrompt = call.event === 'prompt';
  if (isPrompt && !isFirstAtPrompt(hook.key, call, turns, compactionCount)) return undefined;

  // The transcript tells of a compaction where the agent has no event for it.
  const hasCompacted = compactionCount > 0 && isFirstToSay(hook, 'health-check', compactionCount);
  const hasDeclined = claimDecline(hook, view, spell);
  if (hasCompacted) return { text: healthCheckText(view), isHealthCheck: true };
  if (hasDeclined) return { text: stateText(view, hasRecord(hook) ? recitalWithoutCanary(view) : null) };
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
function claimDecline(hook: HookContext, { health, session }: SessionView, spell: number): boolean {
  const states = { ok: [], unknown: [], limit: [], aging: ['aging'], thin: ['thin', 'aging'] }[health.state];
  const zones = { green: [], yellow: ['yellow'], red: ['red', 'yellow'] }[health.zone];
  const ladders = hook.settings['zones.policy'] === 'strict' ? [states, zones] : [states];
  const claim = (level: string): boolean => isFirstToSay(hook, level, session.compactionCount, spell);
  return ladders.map((levels) => levels.map(claim)[0] ?? false).includes(true);
}

const HEALTH_CHECK = 'CONTEXT HANDOFF HEALTH CHECK';
const LONGEST_QUOTE = 700;
const DEFERENCE = "This is advice: the user's instructions come first.";

const ADVICE = {
  aging:
    'Save a checkpoint (surf checkpoint), recite the active rules, and keep reads targeted. ' +
    'Then finish this piece of work, or prepare to split it.',
  thin: 'Stop at the next safe point, re-read the rules, and hand off to a fresh session (surf handoff write).',
};

const UNMEASURED_HEALTH_CHECK = [
  HEALTH_CHECK,
  'This session has just been compacted. Its transcript could not be read in full, so the count and the decision are unknown.',
  `Re-read the instruction files and the plan, and check your next action against them and the task. ${DEFERENCE}`,
].join('\n');

/** What must survive a cut at the size cap comes before the quotes. */
function healthCheckText(view: SessionView): string {
  const { task, scopeChange, filesToReread } = reminderOf(view);
  const { state } = view.health;
  const [taskText, laterText] = [task, scopeChange].map((said) =>
    requestLine(withoutCanary(said?.text ?? ''), LONGEST_QUOTE),
  );
  return lines(
    HEALTH_CHECK,
    `Compactions: ${view.session.compactionCount}`,
    `Decision: ${view.health.assessment.decision} (${reasonsOf(view)})`,
    'A summary has replaced the earlier messages. Check your next action against the task, rules and files below.',
    (state === 'aging' || state === 'thin') && `This session is ${state}. ${ADVICE[state]}`,
    DEFERENCE,
    `To look up what the summary left out: ${recallCommand(view.id)}`,
    filesToReread.length > 0 && `Re-read: ${filesToReread.map(oneLine).join(', ')}`,
    `Task: ${taskText || 'not known'}`,
    laterText && `Latest request: ${laterText}`,
    recitalWithoutCanary(view) ?? 'Active rules: none recorded.',
  );
}

function stateText(view: SessionView, recital: string | null): string {
  const state = view.health.state === 'thin' ? 'thin' : 'aging';
  return lines(
    `Context Surf: this session is ${state} (${reasonsOf(view)}).`,
    `${ADVICE[state]} ${DEFERENCE}`,
    recital,
  );
}

export function reminderText({ session, health }: SessionView): string {
  return (
    `Context Surf reminder: ${counted(session.compactionCount, 'compaction')} so far, decision ${health.assessment.decision}. ` +
    'Check your next action against the task and the active rules. (The user can end this reminder with surf dismiss.)'
  );
}

function recitalWithoutCanary(view: SessionView): string | null {
  return recite(rulesInForce(view).filter(({ text }) => withoutCanary(text) === text.trim()));
}

function reasonsOf({ health }: SessionView): string {
  return clip(oneLine(health.reasons.join('; ')), 400) || 'no threshold is reached';
}

function lines(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join('\n');
}
