import { openFrameIn } from '../../anchor/intent';
import { displayPath } from '../../base/paths';
import { describeSignal, type Signal } from '../../health/signal-kinds';
import { isOpen, type Session } from '../../record/session';
import { INTENT_LABEL } from '../../rules/sentences';
import { isInForce } from '../../rules/suggest';
import { bullet, pasted, quoted } from '../entries';
import { code, inQuotes, READ_AFRESH } from '../labels';
import type { Entry, Parts } from '../model';

type NoteKind = 'decision' | 'dead-end' | 'scope' | 'next-action';

/** What holds for the session apart from its dialogue, redacted. */
export interface Standing {
  intent: { text: string; name: string } | null;
  plan: { text: string; name: string; path: string | null } | null;
  /** `unknown` for a step of a plan that cannot show progress. */
  openItems: { text: string; status: 'pending' | 'in-progress' | 'unknown' }[];
  openQuestions: string[];
  criteria: string[];
  contextFiles: { name: string; keyConstraints: string[]; modified: boolean }[];
  missingFiles: string[];
  rules: { text: string; turn: number | null }[];
  notes: { kind: NoteKind; text: string }[];
  driftNotes: string[];
  entire: { session: { id: string; filesTouched: string[] } | null; note: string } | null;
}

const ITEM_LABELS = {
  pending: 'To do',
  'in-progress': 'To do, in progress',
  unknown: 'Step of the plan, perhaps done',
};
const NAMED_FILES = 8;
export const ANCHOR_CRITERIA = 'From the intent frame or the plan';

export function standingParts(standing: Standing): Partial<Parts> {
  const { intent, plan, contextFiles, missingFiles, entire } = standing;
  const noted = (kind: NoteKind, label: string): Entry[] =>
    standing.notes.filter((note) => note.kind === kind).map(({ text }) => quoted(label, text));
  const unchanged = contextFiles.filter(({ modified }) => !modified).map(({ name }) => name);
  return {
    intent: intent ? [pasted(`${INTENT_LABEL}, from ${code(intent.name)}`, intent.text)] : [],
    plan: plan
      ? [
          pasted(
            plan.path ? `Plan, ${READ_AFRESH} from ${code(plan.name)}` : `Plan, from ${inQuotes(plan.name)}`,
            plan.text,
          ),
        ]
      : [],
    criteria: standing.criteria.length > 0 ? [quoted(ANCHOR_CRITERIA, standing.criteria.join('\n'))] : [],
    pending: standing.openItems.map(({ text, status }) => quoted(ITEM_LABELS[status], text)),
    drift: standing.driftNotes.map((note) => quoted('Drift', note)),
    activeContext: [
      ...fileLists(unchanged),
      ...contextFiles
        .filter(({ keyConstraints }) => keyConstraints.length > 0)
        .map(({ name, keyConstraints }) => quoted(`${code(name)}, which says`, keyConstraints.join('\n'))),
    ],
    modifiedContext: [
      ...fileLists(contextFiles.filter(({ modified }) => modified).map(({ name }) => name)),
      ...missingFiles.map((name) => bullet(`${code(name)} (no longer there)`)),
    ],
    constraints: [
      ...standing.rules.map(({ text, turn }) =>
        quoted(turn === null ? 'Rule in force' : `Rule in force, turn ${turn}`, text),
      ),
      ...noted('decision', 'Recorded decision'),
    ],
    failures: noted('dead-end', 'Recorded dead end'),
    scope: noted('scope', 'Out of scope'),
    open: [
      ...standing.openQuestions.map((question) => quoted('UNVERIFIED — Open question of the plan', question)),
      ...(entire?.session
        ? [
            quoted(
              `UNVERIFIED — Entire CLI's session ${code(entire.session.id)}`,
              `${entire.note}\nFiles: ${entire.session.filesTouched.join(', ') || 'none'}`,
            ),
          ]
        : []),
    ],
  };
}

function fileLists(names: string[]): Entry[] {
  return inGroups(names, NAMED_FILES).map((group) => bullet(group.map(code).join(', ')));
}

/** A long list in several entries, so that a packet can keep its start. */
export function inGroups(names: string[], size: number): string[][] {
  return Array.from({ length: Math.ceil(names.length / size) }, (_, group) =>
    names.slice(group * size, (group + 1) * size),
  );
}

/** What the bounded session shows by itself, with no file read. */
export function standingOfSession(session: Session, signals: Signal[]): Standing {
  const { plan, cwd } = session;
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
    driftNotes: signals.filter(({ status }) => status === 'open').map(describeSignal),
    entire: null,
  };
}
