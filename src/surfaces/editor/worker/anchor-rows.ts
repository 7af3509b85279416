// Builds the rows of the Task and Rules view, in a worker thread.
import { documentsOf, type Anchor, type AnchorDocument } from '../../../anchor/anchor';
import { currentSignals } from '../../../anchor/drift';
import { listRules } from '../../../anchor/edit';
import { entireOf, type EntireState } from '../../../anchor/entire';
import { INTENT_FIELDS, type IntentFields } from '../../../anchor/intent';
import { entireText, noIntentText, PLAN_SOURCES, planProgress } from '../../../anchor/messages';
import type { OpenItem } from '../../../anchor/plan';
import { readAnchor } from '../../../anchor/read-anchor';
import { journalPath, sessionJournal } from '../../../base/journal';
import { clip, fingerprint } from '../../../base/text';
import { SECOND } from '../../../base/time';
import { watchPaths } from '../../../base/watch-paths';
import { openRuleBook } from '../../../health/pinned-rules';
import type { SessionView } from '../../../health/session-view';
import type { Signal } from '../../../health/signal-kinds';
import { describeTripwire, type PinnedRule, type Tripwire } from '../../../rules/rule';
import { asMarkdownLines } from '../display';
import type { Row } from '../tree';
import { currentJob } from './serve-jobs';

const STRENGTHS: Record<Anchor['strength'], [label: string, meaning: string]> = {
  full: ['Full anchor', 'It has an intent frame and a plan.'],
  partial: ['Partial anchor', 'With both an intent frame and a plan it would be full.'],
  standalone: ['Standalone anchor', 'It has no intent frame, plan or handoff.'],
};

const MOST_ITEMS = 100;

const ICONS: Record<OpenItem['status'] | 'done', string> = {
  done: 'pass-filled',
  pending: 'circle-large-outline',
  'in-progress': 'play-circle',
  unknown: 'circle-small',
};

const LONGEST_LABEL = 200;
const LONGEST_TOOLTIP = 1500;

export interface Outline {
  rows: Row[];
  digest: string;
}

interface Contents {
  view: SessionView;
  anchor: Anchor;
  /** Null in an untrusted workspace, where Entire CLI is not started. */
  entire: EntireState | null;
  rules: ListedRule[];
  signals: Signal[];
}

/** A pinned or suggested rule, as the view and the quick picks show it. */
export interface ListedRule {
  id: string;
  text: string;
  pinned: boolean;
  lifted: boolean;
  tripwire: Tripwire | null;
  /** Its state, in a few words. */
  marks: string;
}

type Rule = Omit<PinnedRule, 'scope'> & { scope: PinnedRule['scope'] | null; tentative?: true };

interface AnchorRow extends Row {
  /** The rule's or the signal's id, for the commands in its menu. */
  itemId?: string;
}

/** A job that waits until the view's rows differ from those with the digest `seen`, or until it is cancelled. */
export async function nextOutline(view: SessionView, seen: string, isTrusted: boolean): Promise<Outline> {
  const { signal } = currentJob();
  const entire = isTrusted ? await entireOf(view) : null;
  const journals = [sessionJournal(view.key), openRuleBook(view).id].map(journalPath);
  let wake = (): void => {};
  const files = watchPaths(() => wake(), SECOND / 2);
  signal.addEventListener('abort', () => wake());
  try {
    for (;;) {
      const anchor = readAnchor(view);
      const rows = anchorRows({ view, anchor, entire, rules: listedRules(view), signals: currentSignals(view) });
      const outline = { rows, digest: fingerprint(JSON.stringify(rows)) };
      if (outline.digest !== seen || signal.aborted) return outline;
      files.follow([], [...anchor.watch, ...journals]);
      await new Promise<void>((resolve) => (wake = resolve));
      if (signal.aborted) return outline;
    }
  } finally {
    await files.close();
  }
}

function anchorRows(contents: Contents): AnchorRow[] {
  const { view, anchor, entire, rules, signals } = contents;
  const { task, scopeChange, handoff, notes, problems } = anchor;
  const changed = [...documentsOf(anchor), ...anchor.otherFiles].filter((file) => file.changedSinceRead);
  const rows = [
    headRow(contents),
    textRow('task', 'Task', task?.text ?? 'none recorded', { icon: 'comment', contextValue: 'task' }),
    scopeChange &&
      textRow('scope', `Latest request, turn ${scopeChange.turn}`, scopeChange.text, { icon: 'comment-discussion' }),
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

export function planRow({ plan, openItems, planFault }: Anchor): AnchorRow {
  const look = { icon: 'checklist', contextValue: 'plan' };
  if (!plan) return textRow('plan', 'Plan', planFault ?? 'none', look);
  const statuses = new Map(openItems.map(({ line, status }) => [line, status]));
  const planned = plan.items.map(({ text, line, done, optional }, index) => {
    // What is neither ticked nor open is left to the agent's todo list.
    const status = done ? 'done' : statuses.get(line);
    const more = { icon: ICONS[status ?? 'unknown'], command: opening(plan.path, line) };
    return textRow(`item ${index}`, text, status === 'unknown' ? '' : (status ?? (optional ? 'optional' : '')), more);
  });
  const todos = openItems
    .filter(({ line }) => line === null)
    .map(({ text, status }, index) => textRow(`todo ${index}`, text, "the agent's todo", { icon: ICONS[status] }));
  const questions = plan.openQuestions.map(({ text, line }, index) =>
    textRow(`question ${index}`, text, 'open question', { icon: 'question', command: opening(plan.path, line) }),
  );
  const all = [...planned, ...todos, ...questions];
  const rest = textRow('more', `and ${all.length - MOST_ITEMS} more`, '', { command: opening(plan.path) });
  return textRow('plan', 'Plan', `${planProgress(plan)} · ${plan.name}${PLAN_SOURCES[plan.from]}`, {
    ...look,
    command: all.length === 0 ? opening(plan.path) : undefined,
    expanded: all.length <= 8,
    children: all.length > MOST_ITEMS ? [...all.slice(0, MOST_ITEMS), rest] : all,
  });
}

export function needsConfirming({ kind, status, strength }: Signal): boolean {
  return kind === 'frustration' && status === 'open' && strength !== 'strong';
}

function signalsRow(signals: Signal[]): AnchorRow {
  const open = signals.filter(({ status }) => status === 'open');
  const closed = signals.filter(({ status }) => status !== 'open');
  return textRow('signals', 'Signals', `${open.length || 'none'} open`, {
    icon: 'pulse',
    contextValue: 'signals',
    expanded: true,
    children: [...open.toReversed(), ...closed.toReversed()].map(signalRow),
  });
}

function signalRow(signal: Signal): AnchorRow {
  const { id, label, turn, strength, status, evidence } = signal;
  const state = status !== 'open' ? status : strength === 'remedy' ? 'has a remedy' : strength;
  const tone = strength === 'strong' ? 'error' : 'warning';
  return textRow(id, label, [`turn ${turn}`, state, evidence].filter(Boolean).join(' · '), {
    itemId: id,
    contextValue: `signal ${status}${needsConfirming(signal) ? ' unconfirmed' : ''}`,
    ...(status === 'open' ? { icon: tone, tone } : { icon: status === 'resolved' ? 'pass' : 'circle-slash' }),
  });
}

export function listedRules(view: SessionView): ListedRule[] {
  const { pinned, suggested } = listRules(view);
  return [...pinned, ...suggested.map((rule) => ({ ...rule, scope: null, tripwire: null }))].map(listed);
}

function listed({ id, text, scope, turn, liftedInTurn, tripwire, tentative }: Rule): ListedRule {
  const lifted = liftedInTurn !== undefined;
  const marks = [
    lifted && `lifted in turn ${liftedInTurn}`,
    scope === null ? `suggested from turn ${turn}` : `pinned${scope === 'session' ? ' for this session' : ''}`,
    tentative && !lifted && 'not in force unless pinned',
    tripwire && `tripwire on ${describeTripwire(tripwire)}`,
  ];
  return { id, text, pinned: scope !== null, lifted, tripwire, marks: marks.filter(Boolean).join(' · ') };
}

/** A row whose tooltip has what a narrow sidebar cuts off. */
function textRow(id: string, label: string, description = '', more: Partial<AnchorRow> = {}): AnchorRow {
  return {
    id,
    label: clip(label, LONGEST_LABEL),
    description: clip(description, LONGEST_LABEL),
    tooltip: asMarkdownLines(clip(`${label}\n${description}`.trim(), LONGEST_TOOLTIP)),
    ...more,
  };
}

/** The command of a row that stands for a file, or for a line of it. */
export function opening(path: string | null, line: number | null = null): Row['command'] {
  return path === null ? undefined : { title: 'Open', command: 'contextSurf.openAnchorFile', arguments: [path, line] };
}
