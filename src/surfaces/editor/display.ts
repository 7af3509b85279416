// How text and sessions are shown: escaping, the tooltip, and which session leads.
import { oneLine, plainText } from '../../base/text';
import { DAY, describeAge } from '../../base/time';
import type { SessionView } from '../../health/session-view';
import { activeAt, gauges, statusLine, WEAK_EVIDENCE } from '../../health/status';

const INVISIBLE = '\u200b';

/** A label and its reading, both plain text. */
export type Reading = [label: string, reading: string];

/** One line for a label, a quick pick or a notification, where `$(name)` is an icon and `[a](b)` is a link. */
export function asLabel(text: string): string {
  return oneLine(plainText(text)).replace(/([$\]])\(/g, `$1${INVISIBLE}(`);
}

/** One line of Markdown that shows exactly this text: no link, image, HTML, emphasis or icon. */
export function asMarkdown(text: string): string {
  return asLabel(text).replace(/[!-/:-@[-`{-~]/g, '\\$&');
}

/** Several lines of Markdown that show exactly this text. */
export function asMarkdownLines(text: string): string {
  return text.split('\n').map(asMarkdown).join('  \n');
}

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

/** A session in a list to pick from. */
export interface SessionChoice {
  label: string;
  description: string;
  detail: string;
  sessionKey: string;
}

export function sessionChoice(view: SessionView): SessionChoice {
  return {
    label: asLabel(view.title),
    description: asLabel(statusLine(view)),
    detail: asLabel(`${view.agentName} · ${describeActivity(view)} · ${view.id}`),
    sessionKey: view.key,
  };
}

export function describeActivity(view: SessionView): string {
  return view.live && view.session.activity === 'working' ? 'working' : describeAge(activeAt(view), Date.now());
}

/**
 * The session for the status item when none is pinned: the latest, but not at the cost of one that is in the
 * middle of a turn, or two working agents would take the item from each other at every line.
 */
export function sessionToShow(
  views: SessionView[],
  shownKey: string | undefined,
  now: number,
): SessionView | undefined {
  const shown = views.find((view) => view.key === shownKey);
  if (shown?.live && shown.session.activity === 'working') return shown;
  return views.find((view) => view.live) ?? views.find((view) => now - view.modifiedAt < DAY);
}
