// Context Mode's own journal in each workspace: its switch, and the sessions that ran while it was on.
import * as v from 'valibot';
import { SurfError } from '../base/errors';
import {
  appendEntry,
  entriesOf,
  entryKind,
  readJournal,
  repositoryJournal,
  sessionJournal,
  type JournalId,
} from '../base/journal';
import { checkoutsOf, workspaceRoot } from '../base/workspace';
import type { SessionView } from '../health/session-view';
import { bytesSaved } from '../output/raw-log';
import type { Life } from '../transfer/fate';
import { describeBytes } from './wording';

const SWITCH = entryKind('switch', v.object({ on: v.boolean() }));
const SEEN = entryKind('seen', v.object({ key: v.string(), transcript: v.string() }));
// Release 0.1.0 stored these two here. Now a session's own journal has them.
const ENDED = entryKind('ended', v.object({ key: v.string(), by: v.nullable(v.picklist(['clear', 'exit'])) }));
const HOSTED = entryKind('hosted', v.object({ key: v.string(), process: v.string(), isSure: v.boolean() }));
const RESUMED = entryKind(
  'resumed',
  v.object({ key: v.string(), from: v.nullable(v.string()), tasks: v.array(v.string()) }),
);

/** What we know of one session that ran in the workspace with the mode on. */
export interface ModeSession extends Life {
  key: string;
  transcript?: string;
  /** When anything was last recorded about it. */
  at: number;
  /** `order` settles which of two sessions that start together has the work. */
  resumed?: { from: string; tasks: string[]; order: number; at: number };
}

function modeJournal(root: string): JournalId {
  return { scope: 'workspaces', key: `mode:${root}` };
}

/** All worktrees of a repository share the switch, but each has its own sessions. */
export function switchJournal(root: string): JournalId {
  return repositoryJournal(root, 'mode:');
}

export function isModeOn(root: string): boolean {
  return entriesOf(readJournal(switchJournal(root)), SWITCH).at(-1)?.on === true;
}

/** Why the recorded switch may not be the true one. */
export function modeProblem(root: string): string | undefined {
  return readJournal(switchJournal(root)).problem;
}

export function recordSwitch(root: string, on: boolean): void {
  const problem = modeProblem(root);
  if (problem) throw new SurfError(problem);
  // Another worktree may stand otherwise, by a switch that it stored for itself.
  if (checkoutsOf(root).some((checkout) => isModeOn(checkout) !== on)) appendEntry(switchJournal(root), SWITCH, { on });
}

/** By key. */
export function modeSessions(root: string): Map<string, ModeSession> {
  const journal = readJournal(modeJournal(root));
  const sessions = new Map<string, ModeSession>();
  const update = (key: string, at: number, change: Partial<ModeSession>): void => {
    const known = sessions.get(key);
    sessions.set(key, { ...known, ...change, key, at: Math.max(at, known?.at ?? 0) });
  };
  for (const { key, at, transcript } of entriesOf(journal, SEEN)) update(key, at, { transcript });
  for (const { key, at, by } of entriesOf(journal, ENDED)) update(key, at, { ended: by ? { by, at } : undefined });
  for (const { key, at, ...host } of entriesOf(journal, HOSTED)) update(key, at, { host });
  for (const [order, { key, at, from, tasks }] of entriesOf(journal, RESUMED).entries()) {
    const known = sessions.get(key)?.resumed;
    update(key, at, { resumed: from === null ? undefined : known?.from === from ? known : { from, tasks, order, at } });
  }
  return sessions;
}

export function recordTranscript(root: string, key: string, transcript: string): void {
  appendEntry(modeJournal(root), SEEN, { key, transcript });
}

/** A null `from` withdraws the session's claim. */
export function recordResume(root: string, key: string, from: string | null, tasks: string[]): void {
  appendEntry(modeJournal(root), RESUMED, { key, from, tasks });
}

type ModeReport = { on: boolean; bytesSaved: number };

/** `contextMode` in `surf status --json`. */
export function modeReport({ key, root }: Pick<SessionView, 'key' | 'root'>): ModeReport {
  return {
    on: root !== null && isModeOn(workspaceRoot(root)),
    bytesSaved: bytesSaved(readJournal(sessionJournal(key))),
  };
}

/** The session's gauge for Context Mode. There is none while the mode is off and has saved nothing. */
export function modeGauges({ on, bytesSaved: saved }: ModeReport): [label: string, reading: string][] {
  if (!on && saved === 0) return [];
  return [['Context Mode', `${on ? 'on' : 'off'}${saved > 0 ? `, ${describeBytes(saved)} of output saved` : ''}`]];
}
