// How text and sessions are shown: escaping, names, and which session leads.
import { oneLine, plainText } from '../../base/text';
import { DAY, describeAge } from '../../base/time';
import { briefCause } from '../../health/causes';
import { isAtWork } from '../../health/meant';
import type { SessionView } from '../../health/session-view';
import { activeAt, statusLine } from '../../health/status';

const INVISIBLE = '\u200b';
/** The states that need attention, the mildest first. */
const TROUBLES = ['aging', 'limit', 'thin'];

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

export type SessionName = Pick<SessionView, 'agentName' | 'title'>;

export function nameOf({ agentName, title }: SessionName): string {
  return `${agentName} session "${title}"`;
}

/** The live sessions that the user may mean instead of a pinned one that has long been idle, or was handed off. */
export function liveInsteadOf(pinned: SessionView | undefined, views: SessionView[]): SessionView[] {
  return pinned && !isAtWork(pinned) ? views.filter(isAtWork) : [];
}

/** The worst of the other sessions at work, if it is worse off than this one. */
export function worseThan(shown: SessionView, views: SessionView[]): SessionView | undefined {
  const troubleOf = (view: SessionView): number => (isAtWork(view) ? TROUBLES.indexOf(view.health.state) : -1);
  const worst = views.reduce((most, view) => (troubleOf(view) > troubleOf(most) ? view : most), shown);
  return worst === shown ? undefined : worst;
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
    description: asLabel(statusLine(view, view.continuedIn ? 'handed off' : briefCause(view))),
    detail: asLabel(`${view.agentName} · ${describeActivity(view)} · ${view.id}`),
    sessionKey: view.key,
  };
}

function describeActivity(view: SessionView): string {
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
  if (shown && isAtWork(shown) && shown.session.activity === 'working') return shown;
  return views.find(isAtWork) ?? views.find((view) => view.live) ?? views.find((view) => now - view.modifiedAt < DAY);
}
