// Builds the rows of the Task and Rules view, in a worker thread.
import { documentsOf, faultsOf, type Anchor, type AnchorDocument } from '../../../anchor/anchor';
import { currentSignals } from '../../../anchor/drift';
import { listRules } from '../../../anchor/edit';
import { entireOf, usesEntire, type EntireState } from '../../../anchor/entire';
import { INTENT_FIELDS, type IntentFields } from '../../../anchor/intent';
import { rulesToShow, type ListedRule } from '../../../anchor/listed-rules';
import { entireText, PLAN_SOURCES, planProgress } from '../../../anchor/messages';
import type { OpenItem } from '../../../anchor/plan';
import { readAnchor } from '../../../anchor/read-anchor';
import { journalPath, sessionJournal } from '../../../base/journal';
import { fingerprint } from '../../../base/text';
import { SECOND } from '../../../base/time';
import { watchPaths } from '../../../base/watch-paths';
import { openRuleBook } from '../../../health/pinned-rules';
import type { SessionView } from '../../../health/session-view';
import type { Signal } from '../../../health/signal-kinds';
import type { Row } from '../tree';
import { ruleGroups } from './rule-rows';
import { currentJob } from './serve-jobs';
import { openSignRows, pastSignsRow } from './sign-rows';
import { group, opening, textRow, tooltipOf, type AnchorRow } from './text-row';

/** In place of a part that the session lacks stands the command that adds it. */
const OFFERS = {
  setTask: ['Set the task…', 'Say what the job in hand is. It leads every handoff.'],
  addRule: ['Add a rule…', 'Such as "Never edit the migrations". It is kept through compactions and handoffs.'],
  setIntent: ['Set a goal…', 'Optional. Say what is true when the work is done. It goes into reminders and handoffs.'],
  choosePlan: ['Choose a plan…', "Optional. Pick the file that lists the work's steps, to follow them here."],
} as const;

const MOST_ITEMS = 100;

const ICONS: Record<OpenItem['status'] | 'done', string> = {
  done: 'pass-filled',
  pending: 'circle-large-outline',
  'in-progress': 'play-circle',
  unknown: 'circle-small',
};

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
  isTrusted: boolean;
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
      const [rules, signals] = [rulesToShow(listRules(view)), currentSignals(view)];
      const rows = anchorRows({ view, anchor, entire, rules, signals, isTrusted });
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

/** What needs attention comes first, as the view has room for about ten rows. */
function anchorRows(contents: Contents): AnchorRow[] {
  const { view, anchor, entire, rules, signals, isTrusted } = contents;
  const { task, scopeChange, handoff, notes, instructions } = anchor;
  const changed = [...documentsOf(anchor), ...anchor.otherFiles].filter((file) => file.changedSinceRead);
  const offer = (name: keyof typeof OFFERS): AnchorRow | false => isTrusted && offerRow(name, view.key);
  const rows = [
    headRow(view),
    ...openSignRows(signals, view),
    task ? textRow('task', 'Task', task.text, { icon: 'comment', contextValue: 'task' }) : offer('setTask'),
    scopeChange && textRow('scope', 'Latest prompt', scopeChange.text, { icon: 'comment-discussion' }),
    ...ruleGroups(rules, signals),
    !rules.some(({ holds }) => holds) && offer('addRule'),
    intentRow(anchor) ?? offer('setIntent'),
    planRow(anchor) ?? offer('choosePlan'),
    group('changed', 'Changed since the agent read it', changed.map(fileRow), {
      icon: 'diff-modified',
      tone: 'warning',
    }),
    group('notes', 'Notes', notes.map(noteRow), { icon: 'note' }),
    handoff && textRow('handoff', 'Resumed from', handoff.name, { icon: 'sign-in', command: opening(handoff.path) }),
    group('instructions', 'Instruction files', instructions.map(fileRow), { icon: 'book', expanded: false }),
    pastSignsRow(signals, view),
    entire && usesEntire(entire) && textRow('entire', 'Entire CLI', entireText(entire), { icon: 'database' }),
    group(
      'missing',
      'Deleted files that the agent read',
      unexplained(anchor).map((name) => textRow(name, name, '')),
      { icon: 'diff-removed', expanded: false },
    ),
    ...faultsOf(anchor).map((problem, index) =>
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

function headRow({ key, agentName, title }: SessionView): AnchorRow {
  return textRow('anchor', `${agentName} session`, title, {
    icon: 'target',
    contextValue: 'anchor',
    tooltip: tooltipOf(
      `${agentName} session "${title}"`,
      'Its task and rules are kept here, in case the agent forgets.',
    ),
    command: { title: 'Show Session', command: 'contextSurf.showTimeline', arguments: [key] },
  });
}

function offerRow(name: keyof typeof OFFERS, key: string): AnchorRow {
  const [label, meaning] = OFFERS[name];
  const command = { title: label, command: `contextSurf.${name}`, arguments: [key] };
  return textRow(name, label, '', { icon: 'add', tooltip: tooltipOf(meaning), command });
}

function intentRow({ intent }: Anchor): AnchorRow | undefined {
  if (!intent) return undefined;
  const look = { icon: 'lightbulb', contextValue: 'intent' };
  const command = opening(intent.path);
  const fields = (Object.keys(INTENT_FIELDS) as (keyof IntentFields)[]).flatMap((name) =>
    intent.fields[name] ? textRow(name, INTENT_FIELDS[name], intent.fields[name], { command }) : [],
  );
  const check = intent.check
    ? [textRow('check', 'Its scope is in question', intent.check, { icon: 'question', tone: 'warning' })]
    : [];
  const children = [...fields, ...check, textRow('source', 'From', intent.name, { command })];
  return textRow('intent', 'Goal', intent.fields.outcome ?? intent.text, { ...look, children });
}

function fileRow(file: Pick<AnchorDocument, 'name' | 'path'>, index: number): AnchorRow {
  return textRow(`file ${index}`, file.name, '', { icon: 'file', command: opening(file.path) });
}

function noteRow({ kind, text, turn }: Anchor['notes'][number], index: number): AnchorRow {
  return textRow(`note ${index}`, text, `${kind} · turn ${turn}`);
}

/** Files that are gone, unless a problem names them already. */
function unexplained({ missing, problems }: Anchor): string[] {
  return missing.filter((name) => !problems.some((problem) => problem.includes(name)));
}

export function planRow({ plan, openItems, planFault }: Anchor): AnchorRow | undefined {
  const look = { icon: 'checklist', contextValue: 'plan' };
  if (!plan) return planFault === null ? undefined : textRow('plan', 'Plan', planFault, { ...look, tone: 'warning' });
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
