import type { SessionView } from '../../../health/session-view';
import { gauges, WEAK_EVIDENCE } from '../../../health/status';
import { asMarkdown } from './escape';

/** A label and its reading, both plain text. */
export type Reading = [label: string, reading: string];

export function readingsAsMarkdown(readings: Reading[]): string {
  return readings.map(([label, reading]) => `**${asMarkdown(label)}:** ${asMarkdown(reading)}`).join('  \n');
}

/** Markdown that names the session, then gives its gauges, the reasons for its state and the next step. */
export function sessionTooltip(view: SessionView, added: Reading[]): string {
  const { health, session } = view;
  const labelled = (label: string, texts: string[]): Reading[] => texts.map((text) => [label, text]);
  return [
    `**${asMarkdown(view.title)}**  \n${asMarkdown(`${view.agentName} · ${view.id}`)}`,
    readingsAsMarkdown([...gauges(view), ...added]),
    readingsAsMarkdown([
      ...labelled('Why', health.reasons),
      ...labelled('Busy', health.assessment.unsafeReasons),
      ...labelled('Last turn failed', session.error ? [session.error] : []),
      ...labelled('Note', view.notices),
      ['Next', health.nextStep],
    ]),
    session.canary.state === 'alive' && `_${WEAK_EVIDENCE}_`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
