import { documentsOf, type Anchor, type AnchorDocument } from '../../../../anchor/anchor';
import type { EntireState } from '../../../../anchor/entire';
import { INTENT_FIELDS, type IntentFields } from '../../../../anchor/intent';
import { entireText, noIntentText } from '../../../../anchor/messages';
import type { SessionView } from '../../../../health/session-view';
import type { Signal } from '../../../../health/signal-kinds';
import { asMarkdownLines } from '../../frame/escape';
import { planRow } from './plan-rows';
import { opening, textRow, type AnchorRow } from './row';
import type { ListedRule } from './rule-list';
import { signalsRow } from './signal-rows';

interface Contents {
  view: SessionView;
  anchor: Anchor;
  /** Null in an untrusted workspace, where Entire CLI is not started. */
  entire: EntireState | null;
  rules: ListedRule[];
  signals: Signal[];
}

const STRENGTHS: Record<Anchor['strength'], [label: string, meaning: string]> = {
  full: ['Full anchor', 'It has an intent frame and a plan.'],
  partial: ['Partial anchor', 'With both an intent frame and a plan it would be full.'],
  standalone: ['Standalone anchor', 'It has no intent frame, plan or handoff.'],
};

export function anchorRows(contents: Contents): AnchorRow[] {
  const { view, anchor, entire, rules, signals } = contents;
  const { task, scopeChange, handoff, notes, problems } = anchor;
  const changed = [...documentsOf(anchor), ...anchor.otherFiles].filter((file) => file.changedSinceRead);
  const rows = [
    headRow(contents),
    textRow('task', 'Task', task?.text ?? 'none recorded', { icon: 'comment' }),
    scopeChange &&
      textRow('scope', `Scope, turn ${scopeChange.turn}`, scopeChange.text, { icon: 'comment-discussion' }),
    intentRow(anchor),
    planRow(anchor),
    handoff && textRow('handoff', 'Resumed from', handoff.name, { icon: 'sign-in', command: opening(handoff.path) }),
    group('instructions', 'Instruction files', anchor.instructions.map(fileRow), { icon: 'book' }),
    changed.length > 0 &&
      group('changed', 'Changed since the agent read them', changed.map(fileRow), {
        icon: 'diff-modified',
        tone: 'warning',
        expanded: true,
      }),
    notes.length > 0 && group('notes', 'Notes', notes.map(noteRow), { icon: 'note', expanded: true }),
    group('rules', 'Rules', rules.map(ruleRow), { icon: 'law', contextValue: 'rules', expanded: true }),
    signalsRow(signals),
    entire?.session && textRow('entire', 'Entire', entireText(entire), { icon: 'database' }),
    ...[...problems, ...unexplained(anchor)].map((problem, index) =>
      textRow(`problem ${index}`, problem, '', { icon: 'warning', tone: 'warning' }),
    ),
  ];
  const owned = (row: AnchorRow): AnchorRow => ({
    ...row,
    // Under its old id, a row that gets its first child would stay collapsed.
    id: row.children?.length ? `${row.id} group` : row.id,
    sessionKey: view.key,
    children: row.children?.map(owned),
  });
  return rows.flatMap((row) => (row ? owned(row) : []));
}

function headRow({ view, anchor, entire }: Contents): AnchorRow {
  const [label, meaning] = STRENGTHS[anchor.strength];
  const session = `${view.agentName}: ${view.title}`;
  return textRow('anchor', label, session, {
    icon: 'target',
    contextValue: 'anchor',
    tooltip: asMarkdownLines([session, meaning, entire?.note ?? []].flat().join('\n')),
  });
}

function group(id: string, label: string, children: AnchorRow[], more: Partial<AnchorRow>): AnchorRow {
  return textRow(id, label, String(children.length || 'none'), { children, ...more });
}

function intentRow(anchor: Anchor): AnchorRow {
  const { intent } = anchor;
  const look = { icon: 'lightbulb', contextValue: 'intent' };
  if (!intent) return textRow('intent', 'Intent', noIntentText(anchor), look);
  const command = opening(intent.path);
  const fields = (Object.keys(INTENT_FIELDS) as (keyof IntentFields)[]).flatMap((name) =>
    intent.fields[name] ? textRow(name, INTENT_FIELDS[name], intent.fields[name], { command }) : [],
  );
  const check = intent.check
    ? [textRow('check', 'Its scope is in question', intent.check, { icon: 'question', tone: 'warning' })]
    : [];
  const children = [...fields, ...check, textRow('source', 'From', intent.name, { command })];
  return textRow('intent', 'Intent', intent.fields.outcome ?? intent.text, { ...look, children });
}

function fileRow(file: Pick<AnchorDocument, 'name' | 'path'>, index: number): AnchorRow {
  return textRow(`file ${index}`, file.name, '', { icon: 'file', command: opening(file.path) });
}

function noteRow({ kind, text, turn }: Anchor['notes'][number], index: number): AnchorRow {
  return textRow(`note ${index}`, text, `${kind} · turn ${turn}`);
}

function ruleRow({ id, text, marks, pinned, lifted, tripwire }: ListedRule): AnchorRow {
  const traits = ['rule', pinned ? 'pinned' : 'suggested', (!pinned || lifted) && 'pinnable', tripwire && 'armed'];
  const icon = lifted ? 'circle-slash' : tripwire ? 'shield' : pinned ? 'pinned' : 'circle-small';
  return textRow(id, text, marks, { itemId: id, icon, contextValue: traits.filter(Boolean).join(' ') });
}

/** Files that are gone, unless a problem names them already. */
function unexplained({ missing, problems }: Anchor): string[] {
  return missing
    .filter((name) => !problems.some((problem) => problem.includes(name)))
    .map((name) => `${name}, which the agent read, is gone.`);
}
