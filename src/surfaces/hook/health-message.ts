// What a session and its user are told about its health, and when.
import * as v from 'valibot';
import { filesToReread } from '../../anchor/reminder';
import { appendEntry, entriesOf, entryKind, readJournal, sessionJournal } from '../../base/journal';
import { clip, oneLine } from '../../base/text';
import { contextLevels } from '../../health/context';
import { policyOf, type SessionView } from '../../health/session-view';
import { slashCommand } from '../../install/connected';
import { hasRecord, isFirstToSay, wasSaid, type HookContext } from '../../mode/hook-context';
import { recallCommand } from '../../record/session';
import { recite } from '../../rules/rule';
import { permissionFor, statementsOf } from '../../rules/suggest';
import { hasHandoffSince, hasReminder } from '../../transfer/journal';
import { jobLines, keepList, rulesToRecite } from './keep-list';

/** Each change between `ok` and worse, so that a session that recovers is warned again when it next declines. */
const CONDITION = entryKind('hook-condition', v.object({ isOk: v.boolean(), spell: v.number() }));
/** A line that comes with every prompt is soon overlooked, and fills the context that it is meant to save. */
const REMIND_EVERY = 8;
const HEALTH_CHECK = 'CONTEXT HANDOFF HEALTH CHECK';
const REMINDER = 'Context Surf reminder: this session was compacted.';
const DEFERENCE = "The user's instructions come first.";
const ADVICE = {
  aging: 'Save a checkpoint (surf checkpoint), keep reads targeted, and finish or split this work.',
  thin: 'Stop at the next safe point, re-read the rules, and hand off (surf handoff write).',
};

const UNMEASURED_HEALTH_CHECK = [
  HEALTH_CHECK,
  'This session has just been compacted. Its transcript could not be read in full, so its state is unknown.',
  `Re-read the instruction files and the plan, and check your next action against them and the task. ${DEFERENCE}`,
].join('\n');

/** For the agent: the health check, a change of state or the reminder, and what a coming summary must keep. */
export function healthMessage(hook: HookContext): { text: string; isHealthCheck?: true } | undefined {
  const { call, view } = hook;
  if (!call.heard) return undefined;
  const compactions = view?.session.compactionCount ?? 0;
  // A health check quotes the record. While that is still being made, the check stays due for a later call.
  if (!view || (compactions > 0 && !wasSaid(hook, 'health-check', compactions) && !hasRecord(hook))) {
    const isDue = call.event === 'compaction' && isFirstToSay(hook, 'unmeasured', call.promptId);
    return isDue ? { text: UNMEASURED_HEALTH_CHECK } : undefined;
  }
  const spell = trackCondition(view);
  if (compactions === 0 && view.health.contextState === 'ok') return undefined;
  const isCheckDue = compactions > 0 && !wasSaid(hook, 'health-check', compactions);
  const mayRemind = call.event === 'prompt' && turnsUntilReminder(hook, view) === 0;
  // Were two installs both to go on, one could send the health check and the other the reminder.
  const isContested = call.event === 'prompt' && (isCheckDue || mayRemind);
  if (isContested && !isFirstToSay(hook, 'prompt', view.session.turns, compactions, call.promptId, call.prompt))
    return undefined;

  const hasDeclined = claimDecline(hook, view, spell);
  // The transcript tells of a compaction where the agent has no event for it.
  if (isCheckDue && isFirstToSay(hook, 'health-check', compactions))
    return { text: healthCheckText(view), isHealthCheck: true };
  const isReminderDue = mayRemind && isFirstToSay(hook, ...reminderName(view));
  const keep = needsKeepList(hook, view) && hasRecord(hook) && isFirstToSay(hook, 'keep-list', compactions);
  const recital = (hasDeclined || isReminderDue) && !keep && hasRecord(hook) && recitalAt(hook, view);
  const text = lines(
    hasDeclined && `Context Surf: this session is ${stateText(view)}`,
    keep && `Context Surf: this session will soon be compacted. ${keepList(view)}`,
    isReminderDue && !hasDeclined && !keep ? `${REMINDER} ${recital || 'Keep to the task.'}` : recital,
  );
  return text ? { text } : undefined;
}

/** For the user, once while a session stays thin: why, and the one thing to do. */
export function userWarning(hook: HookContext): string | undefined {
  const { call, dialect, view } = hook;
  const isSeen = dialect.showsMessages ? call.event !== 'session-end' : call.heard;
  if (!isSeen || view?.health.contextState !== 'thin' || hasHandoffSince(view)) return undefined;
  if (!isFirstToSay(hook, 'user-warning', trackCondition(view))) return undefined;
  const command = slashCommand(view.agent, 'handoff', view.root);
  const step = command ? `Type ${command}` : 'Ask the agent for a handoff';
  return `Context Surf: this session is running thin (${reasonsOf(view)}). ${step} to go on in a fresh one.`;
}

/** Where no hook reaches the summariser, it reads what the session was told shortly before. */
export function needsKeepList({ dialect, settings }: HookContext, { health: { context } }: SessionView): boolean {
  if (Object.values(dialect.events).includes('before-compaction') || context.compactsAt === null) return false;
  return (context.tokens ?? 0) >= (contextLevels(context, policyOf(settings).thresholds)?.aging ?? Infinity);
}

function turnsSinceCompaction({ session }: SessionView): number {
  return session.turns - (session.compactions.at(-1)?.turn ?? 0);
}

function reminderName(view: SessionView): [string, number, number] {
  return ['reminder', view.session.compactionCount, Math.floor(turnsSinceCompaction(view) / REMIND_EVERY)];
}

/** How many more turns the transcript must show before a prompt gets the reminder. */
export function turnsUntilReminder(hook: HookContext, view: SessionView): number {
  if (!hasReminder(view)) return Number.MAX_SAFE_INTEGER;
  return wasSaid(hook, ...reminderName(view)) ? REMIND_EVERY - (turnsSinceCompaction(view) % REMIND_EVERY) : 0;
}

/** The number of the session's latest spell of being worse than `ok`. */
function trackCondition({ key, health }: SessionView): number {
  const journal = sessionJournal(key);
  const last = entriesOf(readJournal(journal), CONDITION).at(-1) ?? { isOk: true, spell: 0 };
  const isOk = health.contextState === 'ok';
  if (isOk === last.isOk) return last.spell;
  const spell = last.spell + (isOk ? 0 : 1);
  appendEntry(journal, CONDITION, { isOk, spell });
  return spell;
}

/** Whether this call is the first to see the state, or under the strict policy the zone. Milder ones count as said. */
function claimDecline(hook: HookContext, { health, session }: SessionView, spell: number): boolean {
  const states = { ok: [], unknown: [], aging: ['aging'], thin: ['thin', 'aging'] }[health.contextState];
  const zones = { green: [], yellow: ['yellow'], red: ['red', 'yellow'] }[health.zone];
  const ladders = hook.settings['zones.policy'] === 'strict' ? [states, zones] : [states];
  const claim = (level: string): boolean => isFirstToSay(hook, level, session.compactionCount, spell);
  return ladders.map((levels) => levels.map(claim)[0] ?? false).includes(true);
}

/** What must survive a cut at the size cap comes before the quotes. */
function healthCheckText(view: SessionView): string {
  const files = filesToReread(view);
  return lines(
    HEALTH_CHECK,
    `Compactions: ${view.session.compactionCount}`,
    'A summary has replaced the earlier messages. Check your next action against the lines below.',
    view.health.contextState !== 'ok' && `This session is ${stateText(view)}`,
    `To look up what the summary left out: ${recallCommand(view.id)}`,
    files.length > 0 && `Re-read: ${files.map(oneLine).join(', ')}`,
    ...jobLines(view),
    recite(rulesToRecite(view)) ?? 'Active rules: none recorded.',
  );
}

function stateText(view: SessionView): string {
  const state = view.health.contextState === 'thin' ? 'thin' : 'aging';
  return `${state} (${reasonsOf(view)}). ${ADVICE[state]} ${DEFERENCE}`;
}

/** The prompt in hand is not in the record yet, and may set a rule aside. */
function recitalAt({ call }: HookContext, view: SessionView): string | null {
  const statements = statementsOf(call.prompt ?? '');
  return recite(rulesToRecite(view).filter(({ text }) => !permissionFor(text, statements)));
}

function reasonsOf({ health }: SessionView): string {
  return clip(oneLine(health.reasons.join('; ')), 400) || 'no threshold is reached';
}

function lines(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join('\n');
}
