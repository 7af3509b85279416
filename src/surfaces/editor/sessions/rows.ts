import type { HealthState } from '../../../health/health';
import type { SessionView } from '../../../health/session-view';
import { gauges, statusLine } from '../../../health/status';
import { asMarkdown } from '../frame/escape';
import type { Frame } from '../frame/frame';
import { describeActivity } from '../frame/pick-session';
import { sessionTooltip, type Reading } from '../frame/session-tooltip';
import { problemRow, type Row } from '../frame/tree';

const LOOKS: Record<HealthState, Pick<Row, 'icon' | 'tone'>> = {
  ok: { icon: 'pass' },
  aging: { icon: 'warning', tone: 'warning' },
  thin: { icon: 'error', tone: 'error' },
  unknown: { icon: 'question' },
};

export function sessionRows(frame: Frame): Row[] {
  const { views, problems } = frame.sessions;
  return [...views.map((view) => sessionRow(view, frame)), ...problems.map(problemRow)];
}

function sessionRow(view: SessionView, { sessions, slots }: Frame): Row {
  const isPinned = view === sessions.pinned;
  const look = LOOKS[view.health.state];
  const readings: Reading[] = [
    ...gauges(view),
    ...view.health.reasons.map((reason): Reading => ['Why', reason]),
    ['Next', view.health.nextStep],
  ];
  const children = [...readings.map(readingRow), ...slots.sessionRows.itemsFor(view)];
  return {
    id: view.key,
    sessionKey: view.key,
    label: view.title,
    description: `${statusLine(view)} · ${view.agentName} · ${describeActivity(view)}`,
    tooltip: sessionTooltip(view, slots.tooltip.itemsFor(view)),
    icon: isPinned ? 'pinned' : look.icon,
    tone: view.live ? look.tone : undefined,
    contextValue: ['session', view.live && 'live', isPinned && 'pinned'].filter(Boolean).join(' '),
    children: children.map((child) => ({ sessionKey: view.key, ...child })),
  };
}

function readingRow([label, reading]: Reading, index: number): Row {
  return { id: `reading ${index}`, label, description: reading, tooltip: asMarkdown(reading) };
}
