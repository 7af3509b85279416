import { recite } from '../../rules/rule';
import { clip, counted, oneLine } from '../../text/clip';
import { reminderOf, rulesInForce } from '../anchor/recital';
import type { SessionView } from '../session-view';
import { withoutCanary } from './without-canary';

const HEALTH_CHECK = 'CONTEXT HANDOFF HEALTH CHECK';
const LONGEST_QUOTE = 700;
const DEFERENCE = "This is advice: the user's instructions come first.";

const ADVICE = {
  aging:
    'Save a checkpoint (surf checkpoint), recite the active rules, and keep reads targeted. ' +
    'Then finish this piece of work, or prepare to split it.',
  thin: 'Stop at the next safe point, re-read the rules, and hand off to a fresh session (surf handoff write).',
};

export const UNMEASURED_HEALTH_CHECK = [
  HEALTH_CHECK,
  'This session has just been compacted. Its transcript could not be read in full, so the count and the decision are unknown.',
  `Re-read the instruction files and the plan, and check your next action against them and the task. ${DEFERENCE}`,
].join('\n');

/** What must survive a cut at the size cap comes before the quotes. */
export function healthCheckText(view: SessionView): string {
  const { task, scopeChange, filesToReread } = reminderOf(view);
  const { state } = view.health;
  const [taskText, laterText] = [task, scopeChange].map((said) =>
    clip(oneLine(withoutCanary(said?.text ?? '')), LONGEST_QUOTE),
  );
  return lines(
    HEALTH_CHECK,
    `Compactions: ${view.session.compactionCount}`,
    `Decision: ${view.health.assessment.decision} (${reasonsOf(view)})`,
    'A summary has replaced the earlier messages. Check your next action against the task, rules and files below.',
    (state === 'aging' || state === 'thin') && `This session is ${state}. ${ADVICE[state]}`,
    DEFERENCE,
    filesToReread.length > 0 && `Re-read: ${filesToReread.map(oneLine).join(', ')}`,
    `Task: ${taskText || 'not known'}`,
    laterText && `Latest request: ${laterText}`,
    recitalWithoutCanary(view) ?? 'Active rules: none recorded.',
  );
}

export function stateText(view: SessionView): string {
  const state = view.health.state === 'thin' ? 'thin' : 'aging';
  return lines(
    `Context Surf: this session is ${state} (${reasonsOf(view)}).`,
    `${ADVICE[state]} ${DEFERENCE}`,
    recitalWithoutCanary(view),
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
