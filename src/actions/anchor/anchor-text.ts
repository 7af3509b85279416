import { type Anchor, changedFilesOf, type PlanSource } from '../../anchor/anchor';
import { listed } from '../../anchor/messages';
import { clip, counted, oneLine } from '../../text/clip';
import type { EntireState } from '../../workspace/entire';

export const PLAN_SOURCES: Record<PlanSource, string> = {
  chosen: ', chosen by you',
  written: ', written by this session',
  read: ', read by this session',
  'plan-mode': '',
  todos: '',
};

const short = (text: string): string => clip(oneLine(text.slice(0, 1000)), 200);

export function planProgress({ items, hasCheckboxes }: NonNullable<Anchor['plan']>): string {
  const done = items.filter((item) => item.done).length;
  const optional = items.filter((item) => item.optional && !item.done && !item.started).length;
  if (!hasCheckboxes && (done === 0 || done < items.length)) return `${counted(items.length, 'step')}, no checkboxes`;
  return `${done} of ${items.length - optional} done${optional > 0 ? `, and ${optional} optional` : ''}`;
}

export function noIntentText({ unusedIntent }: Anchor): string {
  return unusedIntent === null ? 'none' : `none (${unusedIntent} was not set for this session)`;
}

export function entireText({ session, note }: EntireState): string {
  if (!session) return note;
  const files = session.filesTouched.length > 0 ? `: ${clip(session.filesTouched.join(', '), 400)}` : '';
  return `Session ${session.id}, ${counted(session.filesTouched.length, 'file')} touched${files}. ${note}`;
}

/** An overview. `reanchorMessage` gives the texts in full. */
export function anchorText(anchor: Anchor, entire?: EntireState): string {
  const { task, scopeChange, intent, plan, handoff } = anchor;
  const overview = [
    `Anchor: ${anchor.strength}`,
    `Task: ${task ? short(task.text) : 'none recorded'}`,
    ...(scopeChange ? [`Latest change of scope (turn ${scopeChange.turn}): ${short(scopeChange.text)}`] : []),
    `Intent: ${intent ? `${short(intent.fields.outcome ?? intent.text)} (${intent.name})` : noIntentText(anchor)}`,
    ...(intent?.check ? [`Its scope is in question: ${short(intent.check)}`] : []),
    `Plan: ${plan ? `${plan.name}${PLAN_SOURCES[plan.from]}; ${planProgress(plan)}` : 'none'}`,
    ...(handoff ? [`Resumed from: ${handoff.name}`] : []),
    `Instruction files: ${anchor.instructions.map(({ name }) => name).join(', ') || 'none'}`,
    ...(entire ? [`Entire: ${entireText(entire)}`] : []),
  ];
  return [
    overview.join('\n'),
    ...listed(
      'Open work',
      anchor.openItems.map(({ text }) => short(text)),
    ),
    ...listed('Open questions', plan?.openQuestions.map(({ text }) => short(text)) ?? []),
    ...listed(
      'Rules in force',
      anchor.rules.map(({ text, pinned }) => (pinned ? `${text} (pinned)` : text)),
    ),
    ...listed(
      'Notes',
      anchor.notes.map(({ kind, text }) => `${kind}: ${text}`),
    ),
    ...listed('Changed since the agent read them', changedFilesOf(anchor)),
    ...listed('Missing', anchor.missing),
    ...listed('Problems', anchor.problems),
  ].join('\n\n');
}
