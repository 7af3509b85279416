// The anchor in words. A message for an agent starts with "Context Surf", so that it is not taken for the user's own.
import { clip, counted, fenced, shortList } from '../base/text';
import { changedFilesOf, keyConstraintsOf, type Anchor, type PlanSource } from './anchor';
import type { Lost } from './lost';
import type { EntireState } from './entire';

const LONGEST_QUOTE = 4000;

export const PLAN_SOURCES: Record<PlanSource, string> = {
  chosen: ', chosen by you',
  written: ', written by this session',
  read: ', read by this session',
  'plan-mode': '',
  todos: '',
};

/** A titled list, or nothing when it is empty. */
export function listed(title: string, items: string[], most?: number): string[] {
  return items.length > 0 ? [[`${title}:`, ...shortList(items, most)].join('\n- ')] : [];
}

function quoted(title: string, text: string | undefined): string[] {
  if (text === undefined) return [];
  const note = text.length > LONGEST_QUOTE ? `, its first ${counted(LONGEST_QUOTE, 'character')}` : '';
  return [`${title}${note}:\n${fenced(clip(text.trim(), LONGEST_QUOTE))}`];
}

/** The anchor for a reader that has nothing else. */
export function anchorInFull(anchor: Anchor): string {
  const { task, scopeChange, intent, plan, handoff } = anchor;
  const constraints = anchor.instructions.flatMap(({ name, text }) =>
    keyConstraintsOf(text).map((line) => `${name}: ${line}`),
  );
  return [
    ...quoted('The task', task?.text),
    ...quoted(`The latest request (turn ${scopeChange?.turn})`, scopeChange?.text),
    ...quoted(`The intent frame (${intent?.name})`, intent?.text),
    ...quoted(`The plan (${plan?.name})`, plan?.text),
    ...listed(
      'Open work, in order',
      anchor.openItems.map(({ text }) => text),
    ),
    ...quoted(`The handoff that this session resumed (${handoff?.name})`, handoff?.text),
    ...listed(
      'Rules in force',
      anchor.rules.map(({ text }) => text),
      Infinity,
    ),
    ...listed(
      'Notes',
      anchor.notes.map(({ kind, text }) => `${kind}: ${text}`),
    ),
    ...listed(
      'Instruction files',
      anchor.instructions.map(({ name }) => name),
    ),
    ...listed('Their key constraints', constraints),
    ...listed('Changed since the agent read them', changedFilesOf(anchor)),
    ...listed('Parts of the anchor that could not be read', anchor.problems),
  ].join('\n\n');
}

export function reanchorMessage(anchor: Anchor): string {
  return [
    'Context Surf: re-anchor. What follows was read afresh, and overrules your memory and any summary.',
    anchorInFull(anchor),
    'Before you do anything else, re-read any files named above. Then restate in a few lines the task, what is done, the rules, and your next step.',
  ].join('\n\n');
}

export function lostLists({ rules, requests, openItems, files }: Lost): string[] {
  return [
    ...listed('Rules that still hold', rules, Infinity),
    ...listed(
      'Requests',
      requests.map(({ turn, text }) => `turn ${turn}: ${text}`),
    ),
    ...listed('Open items', openItems),
    ...listed('Files that this session edited', files),
  ];
}

export function lostMessage(lost: Lost): string {
  const opening =
    'Context Surf: the summary of this session left these out. Take them into account, and do not redo what is done.';
  return [opening, ...lostLists(lost)].join('\n\n');
}

export function planProgress({ items, hasCheckboxes }: NonNullable<Anchor['plan']>): string {
  const done = items.filter((item) => item.done).length;
  const optional = items.filter((item) => item.optional && !item.done && !item.started).length;
  if (items.length === 0) return 'no list of steps';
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
