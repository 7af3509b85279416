// The parts that come from the anchor: intent, plan, rules, notes and context files.

import { openFrameIn } from '../../anchor/intent';
import { displayPath } from '../../base/paths';
import { describeSignal, type Signal } from '../../health/signal-kinds';
import { isOpen, type SessionRecord } from '../../record/session';
import { bullet, code, inQuotes, pasted, quoted } from '../../rules/handoff-entries';
import type { Entry, EntryKind } from '../../rules/handoff-labels';
import { isInForce } from '../../rules/suggest';
import type { Parts } from '../model';

type NoteKind = 'decision' | 'dead-end' | 'scope' | 'next-action';

/** The anchor as far as a draft needs it, redacted. */
export interface DraftAnchor {
  intent: { text: string; name: string } | null;
  /** `isDone` once every box is ticked. */
  plan: { text: string; name: string; path: string | null; criteria?: string[]; isDone?: boolean } | null;
  /** `unknown` for a step of a plan that cannot show progress. */
  openItems: { text: string; status: 'pending' | 'in-progress' | 'unknown' }[];
  openQuestions: string[];
  /** Those of the intent frame. */
  criteria: string[];
  /** A modified one was edited by the session, or has changed since the agent read it. */
  contextFiles: { name: string; keyConstraints: string[]; modified: boolean }[];
  missingFiles: string[];
  rules: { text: string; turn: number | null }[];
  notes: { kind: NoteKind; text: string; turn: number }[];
  driftNotes: string[];
  entire: { session: { id: string; filesTouched: string[] } | null; note: string } | null;
}

const ITEM_KINDS = { pending: 'todo', 'in-progress': 'todo-started', unknown: 'plan-step' } as const;
const NAMED_FILES = 8;

export function anchorParts(anchor: DraftAnchor): Partial<Parts> {
  const { intent, plan, contextFiles, missingFiles } = anchor;
  const criteria = [...anchor.criteria, ...(plan?.criteria ?? [])];
  const noted = (wanted: NoteKind, kind: EntryKind): Entry[] =>
    anchor.notes.filter((note) => note.kind === wanted).map(({ text }) => quoted(kind, text));
  const fileConstraints = contextFiles
    .filter(({ keyConstraints }) => keyConstraints.length > 0)
    .map(({ name, keyConstraints }) => quoted('file-constraints', keyConstraints.join('\n'), { detail: code(name) }));
  return {
    intent: intent ? [pasted('intent', intent.text, { detail: code(intent.name) })] : [],
    plan: plan ? [planEntry(plan)] : [],
    criteria: criteria.length > 0 ? [quoted('anchor-criteria', criteria.join('\n'))] : [],
    pending: anchor.openItems.map(({ text, status }) => quoted(ITEM_KINDS[status], text)),
    drift: anchor.driftNotes.map((note) => quoted('drift', note)),
    activeContext: [...fileLists(contextFiles.filter(({ modified }) => !modified)), ...fileConstraints],
    modifiedContext: [
      ...fileLists(contextFiles.filter(({ modified }) => modified)),
      ...missingFiles.map((name) => bullet(`${code(name)} (no longer there)`)),
    ],
    constraints: [
      ...anchor.rules.map(({ text, turn }) => quoted('rule', text, { turn: turn ?? undefined })),
      ...noted('decision', 'decision'),
    ],
    failures: noted('dead-end', 'dead-end'),
    scope: noted('scope', 'out-of-scope'),
    open: [
      ...anchor.openQuestions.map((question) => quoted('plan-question', question, { status: 'unverified' })),
      ...entireEntries(anchor),
    ],
  };
}

function planEntry({ text, name, path }: NonNullable<DraftAnchor['plan']>): Entry {
  return path ? pasted('plan-file', text, { detail: code(name) }) : pasted('plan', text, { detail: inQuotes(name) });
}

function entireEntries({ entire }: DraftAnchor): Entry[] {
  if (!entire?.session) return [];
  const text = `${entire.note}\nFiles: ${entire.session.filesTouched.join(', ') || 'none'}`;
  return [quoted('entire-session', text, { status: 'unverified', detail: code(entire.session.id) })];
}

function fileLists(files: { name: string }[]): Entry[] {
  return chunked(files, NAMED_FILES).map((group) => bullet(group.map(({ name }) => code(name)).join(', ')));
}

/** A long list in several entries, so that a packet can keep its start. */
export function chunked<Item>(items: Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, group) =>
    items.slice(group * size, (group + 1) * size),
  );
}

/** What the record shows by itself, with no file read. */
export function anchorOfRecord(session: SessionRecord, signals: Signal[]): DraftAnchor {
  const [plan, cwd] = [session.plans.at(-1) ?? null, session.cwd];
  const frame = openFrameIn(session.intentBlocks);
  return {
    intent: frame && { text: frame.text, name: `turn ${frame.turn}` },
    plan: plan && { text: plan.text, path: plan.path, name: plan.path ?? `turn ${plan.turn}` },
    openItems: session.todos
      .filter(isOpen)
      .map(({ text, status }) => ({ text, status: status === 'in-progress' ? status : 'pending' })),
    openQuestions: [],
    criteria: [],
    contextFiles: session.documentsRead.map(({ path }) => ({
      name: displayPath(cwd, path),
      keyConstraints: [],
      modified: session.filesEdited.some((edited) => edited.path === path),
    })),
    missingFiles: [],
    rules: session.rules.filter(isInForce),
    notes: [],
    driftNotes: openSignalNotes(signals),
    entire: null,
  };
}

export function openSignalNotes(signals: Signal[]): string[] {
  return signals.filter(({ status }) => status === 'open').map(describeSignal);
}
