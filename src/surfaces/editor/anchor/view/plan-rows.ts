import type { Anchor } from '../../../../anchor/anchor';
import { PLAN_SOURCES, planProgress } from '../../../../anchor/messages';
import type { OpenItem } from '../../../../anchor/plan';
import { opening, textRow, type AnchorRow } from './row';

const MOST_ITEMS = 100;

const ICONS: Record<OpenItem['status'] | 'done', string> = {
  done: 'pass-filled',
  pending: 'circle-large-outline',
  'in-progress': 'play-circle',
  unknown: 'circle-small',
};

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
