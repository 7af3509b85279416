// What the user records for a session's anchor: notes, and the choice of a task or a plan.
import * as v from 'valibot';
import { SurfError } from '../base/errors';
import { entriesOf, entryKind, readJournal, sessionJournal, type Journal } from '../base/journal';
import { postEntry } from '../base/outbox';
import { plainText, withThousands } from '../base/text';
import { TASK_CHOICE, type SessionView } from '../health/session-view';
import { redact } from '../secrets/redact';
import { NOTE_KINDS, type Note } from './anchor';

const NOTE = entryKind('note', v.object({ kind: v.picklist(NOTE_KINDS), text: v.string(), turn: v.number() }));
/** An absolute path, or null to follow the session again. */
export const PLAN_CHOICE = entryKind('plan-choice', v.object({ path: v.nullable(v.string()) }));

/** A text that is about to be stored: redacted, and refused when it is empty or too long. */
export function checkedText(text: string, what: string, limit = 2000): string {
  const clean = plainText(text).trim();
  if (clean === '') throw new SurfError(`${what} is empty.`);
  if (clean.length > limit)
    throw new SurfError(`${what} is longer than the limit of ${withThousands(limit)} characters.`);
  return redact(clean);
}

export function journalOf(view: SessionView): Journal {
  return readJournal(sessionJournal(view.key));
}

/** Records a decision, a dead end, a change of scope or the next action, for the anchor and the handoff. */
export function addNote(view: SessionView, kind: Note['kind'], text: string): Note {
  const note = { kind, text: checkedText(text, 'The note'), turn: view.session.turns };
  return { ...note, at: postEntry(view.root, sessionJournal(view.key), NOTE, note) };
}

/** Sets the job in hand, or with null follows the session's own requests again. Gives the text as it is stored. */
export function chooseTask(view: SessionView, task: string | null): string | null {
  const text = task === null ? null : checkedText(task, 'The task');
  postEntry(view.root, sessionJournal(view.key), TASK_CHOICE, { text, turn: view.session.turns });
  return text;
}

export function notesIn(journal: Journal): Note[] {
  return entriesOf(journal, NOTE);
}

export function chosenPlanIn(journal: Journal): string | null {
  return entriesOf(journal, PLAN_CHOICE).at(-1)?.path ?? null;
}
