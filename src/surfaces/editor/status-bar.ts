// The status bar item.
import * as vscode from 'vscode';
import { briefCause } from '../../health/causes';
import type { HealthState } from '../../health/health';
import { isAtWork } from '../../health/meant';
import type { SessionView } from '../../health/session-view';
import { statusLine } from '../../health/status';
import { asLabel, nameOf, sessionToShow, worseThan, type Reading } from './display';
import type { Host } from './host';
import { sessionTooltip } from './session-tooltip';
import { showMenu } from './status-menu';

const BACKGROUNDS: Partial<Record<HealthState, string>> = {
  aging: 'statusBarItem.warningBackground',
  thin: 'statusBarItem.errorBackground',
  limit: 'statusBarItem.warningBackground',
};

interface Look {
  /** A codicon's name, and the plain text after it. */
  icon: string;
  line: string;
  /** Markdown. */
  tooltip: string;
  background: string | undefined;
}

export function registerStatus(host: Host): vscode.Disposable {
  const { sessions, points } = host;
  const item = vscode.window.createStatusBarItem('contextSurf.status', vscode.StatusBarAlignment.Right, 100);
  item.name = 'Context Surf';
  item.command = 'contextSurf.showMenu';
  let shown: SessionView | undefined;
  let drawn = '';

  function draw(): void {
    const { pinned, views } = sessions;
    shown = pinned ?? sessionToShow(views, shown?.key, Date.now());
    const look = shown && lookOf(shown, { added: points.tooltip.itemsFor(shown), views, isPinned: shown === pinned });
    // A redraw closes the tooltip that the user is reading.
    if (drawn === (drawn = JSON.stringify(look ?? null))) return;
    if (look) showLook(item, look);
    else item.hide();
  }

  return vscode.Disposable.from(
    item,
    sessions.onDidChange(draw),
    points.tooltip.onDidChange(draw),
    host.displayCommand('showMenu', () => showMenu(host, shown)),
  );
}

/** `added` are further lines for the tooltip, and `views` the sessions among which a worse one is looked for. */
export function lookOf(
  view: SessionView,
  { added = [], views = [], isPinned = false }: { added?: Reading[]; views?: SessionView[]; isPinned?: boolean } = {},
): Look {
  const worse = worseThan(view, views);
  const condition = worse?.health.state === 'limit' ? 'at its limit' : worse?.health.state;
  const remarks = view.continuedIn ? ['handed off'] : [briefCause(view), view.live ? undefined : 'idle'];
  const readings: Reading[] = [...added];
  if (worse)
    readings.unshift(['Another session', `the ${nameOf(worse)} is ${condition}. Click for a menu that leads to it.`]);
  if (isPinned) readings.push(['Pinned', 'the status bar and commands keep to this session. Click to unpin it.']);
  return {
    icon: isPinned ? 'pinned' : 'pulse',
    line: statusLine(
      view,
      ...(view.health.state === 'unknown' ? [] : remarks),
      worse && `another session is ${condition}`,
    ),
    tooltip: sessionTooltip(view, readings),
    background: isAtWork(view) ? BACKGROUNDS[view.health.state] : undefined,
  };
}

export function showLook(item: vscode.StatusBarItem, { icon, line, tooltip, background }: Look): void {
  item.text = `$(${icon}) ${asLabel(line)}`;
  item.tooltip = new vscode.MarkdownString(tooltip);
  item.backgroundColor = background === undefined ? undefined : new vscode.ThemeColor(background);
  item.accessibilityInformation = { label: `Context Surf: ${asLabel(line)}` };
  item.show();
}
