// The rules in the Task and Rules view. A rule's words fill its row, so its group says how it stands.
import { byStanding, type ListedRule, type Standing } from '../../../anchor/listed-rules';
import { brokenRule, type Signal } from '../../../health/signal-kinds';
import { group, textRow, tooltipOf, type AnchorRow } from './text-row';

const LOOKS: Record<Standing, { icon: string; meaning: string }> = {
  watched: { icon: 'shield', meaning: 'Kept for reminders and handoffs. You are warned if the agent breaks it.' },
  unwatched: {
    icon: 'law',
    meaning: 'Kept for reminders and handoffs. To hear when the agent breaks it, choose Warn Me If Broken.',
  },
  void: { icon: 'circle-slash', meaning: 'Lifted, or not plainly a lasting rule. Pin it to put it in force.' },
};

export function ruleGroups(all: ListedRule[], signals: Signal[]): (AnchorRow | undefined)[] {
  const broken = new Set(signals.filter(({ status }) => status === 'open').map((signal) => brokenRule(signal)?.rule));
  return byStanding(all).map(({ standing, title, rules }) => {
    const rows = rules.map((rule) => ruleRow(rule, standing, broken.has(rule.text)));
    const holds = standing !== 'void';
    const look = { icon: LOOKS[standing].icon, contextValue: holds ? 'rules inForce' : 'rules', expanded: holds };
    return group(standing, title, rows, look);
  });
}

function ruleRow(
  { id, text, marks, pinned, lifted, tripwire }: ListedRule,
  standing: Standing,
  isBroken: boolean,
): AnchorRow {
  const traits = [
    'rule',
    (!pinned || lifted) && 'pinnable',
    standing === 'unwatched' && 'unwatched',
    tripwire && 'armed',
  ];
  const description = isBroken ? `broken · ${marks}` : marks;
  return textRow(id, text, description, {
    itemId: id,
    contextValue: traits.filter(Boolean).join(' '),
    tooltip: tooltipOf(text, description, LOOKS[standing].meaning),
    ...(isBroken ? { icon: 'error', tone: 'error' } : { icon: pinned ? 'pinned' : 'circle-small' }),
  });
}
