// The status bar item and its menu.
import * as vscode from 'vscode';
import type { CommandOffer } from '../../actions/report';
import type { HealthState } from '../../health/health';
import type { SessionView } from '../../health/session-view';
import { statusLine } from '../../health/status';
import { asLabel, sessionChoice, sessionTooltip, sessionToShow } from './display';
import type { Host } from './host';
import { accept } from './notifications';
import type { Advance } from './stores';

const MOST_OTHERS = 20;

const BACKGROUNDS: Partial<Record<HealthState, string>> = {
  aging: 'statusBarItem.warningBackground',
  thin: 'statusBarItem.errorBackground',
  limit: 'statusBarItem.warningBackground',
};

interface Look {
  text: string;
  spoken: string;
  tooltip: string;
  background: vscode.ThemeColor | undefined;
}

type Entry = vscode.QuickPickItem & { offer?: CommandOffer };

export function registerStatus(host: Host): vscode.Disposable {
  const { sessions, points } = host;
  const item = vscode.window.createStatusBarItem('contextSurf.status', vscode.StatusBarAlignment.Right, 100);
  item.name = 'Context Surf';
  item.command = 'contextSurf.showMenu';
  let shown: SessionView | undefined;
  let drawn = '';

  function draw(): void {
    shown = sessions.pinned ?? sessionToShow(sessions.views, shown?.key, Date.now());
    const look = shown && lookOf(shown, host);
    // A redraw closes the tooltip that the user is reading.
    if (drawn === (drawn = JSON.stringify(look ?? null))) return;
    if (!look) return item.hide();
    item.text = look.text;
    item.tooltip = new vscode.MarkdownString(look.tooltip);
    item.backgroundColor = look.background;
    item.accessibilityInformation = { label: look.spoken };
    item.show();
  }

  return vscode.Disposable.from(
    item,
    sessions.onDidChange(draw),
    points.tooltip.onDidChange(draw),
    sessions.onDidAdvance((advance) => warnWhenThin(host, advance)),
    host.displayCommand('showMenu', () => showMenu(host, shown)),
  );
}

function lookOf(view: SessionView, { sessions, points }: Host): Look {
  const line = asLabel(statusLine(view));
  return {
    text: `$(${view === sessions.pinned ? 'pinned' : 'pulse'}) ${line}`,
    spoken: `Context Surf: ${line}`,
    tooltip: sessionTooltip(view, points.tooltip.itemsFor(view)),
    // A session that is over needs no attention.
    background: view.live ? statusBackground(view.health.state) : undefined,
  };
}

function warnWhenThin({ notifyOnce }: Host, { before, after }: Advance): void {
  if (after.health.state !== 'thin' || before?.health.state === 'thin') return;
  notifyOnce({
    subject: after.key,
    name: 'thin',
    setting: 'notifications.thin',
    root: after.root,
    level: 'warning',
    text: `The ${after.agentName} session "${after.title}" is running thin: ${after.health.reasons[0]}.`,
    offers: [{ title: 'Write Handoff', command: 'contextSurf.writeHandoff', arguments: [after.key] }],
  });
}

/** The actions for the session in the status item, then the other sessions. Picking one of those pins it. */
export async function showMenu({ sessions, points }: Host, shown: SessionView | undefined): Promise<void> {
  if (!shown) return void (await vscode.commands.executeCommand('contextSurf.sessions.focus'));
  const pin = (key: string): CommandOffer => ({
    title: '$(pin) Pin This Session',
    command: 'contextSurf.pinSession',
    arguments: [key],
  });
  const unpin: CommandOffer = { title: '$(pinned) Unpin This Session', command: 'contextSurf.unpinSession' };
  const actions = [...points.statusMenu.itemsFor(shown), sessions.pinned ? unpin : pin(shown.key)];
  const others = sessions.views.filter((view) => view.key !== shown.key).slice(0, MOST_OTHERS);
  const entries: Entry[] = [
    ...actions.map((offer) => ({ label: offer.title, offer: { arguments: [shown.key], ...offer } })),
    { label: 'Pin another session', kind: vscode.QuickPickItemKind.Separator },
    ...others.map((view) => ({ ...sessionChoice(view), offer: pin(view.key) })),
  ];
  const chosen = await vscode.window.showQuickPick(entries, {
    title: asLabel(`${shown.agentName}: ${shown.title}`),
    placeHolder: asLabel(`${statusLine(shown)}. ${shown.health.nextStep}`),
  });
  await accept(chosen?.offer);
}

export function statusBackground(state: HealthState): vscode.ThemeColor | undefined {
  const id = BACKGROUNDS[state];
  return id === undefined ? undefined : new vscode.ThemeColor(id);
}
