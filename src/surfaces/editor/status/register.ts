import * as vscode from 'vscode';
import type { SessionView } from '../../../health/session-view';
import { statusLine } from '../../../health/status';
import { asLabel } from '../frame/escape';
import type { Frame } from '../frame/frame';
import { sessionTooltip } from '../frame/session-tooltip';
import type { Advance } from '../frame/sessions';
import { statusBackground } from '../frame/status-background';
import { showMenu } from './menu';
import { sessionToShow } from './shown-session';

export function registerStatus(frame: Frame): vscode.Disposable {
  const { sessions, slots } = frame;
  const item = vscode.window.createStatusBarItem('contextSurf.status', vscode.StatusBarAlignment.Right, 100);
  item.name = 'Context Surf';
  item.command = 'contextSurf.showMenu';
  let shown: SessionView | undefined;
  let drawn = '';

  function draw(): void {
    shown = sessions.pinned ?? sessionToShow(sessions.views, shown?.key, Date.now());
    const look = shown && lookOf(shown, frame);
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
    slots.tooltip.onDidChange(draw),
    sessions.onDidAdvance((advance) => warnWhenThin(frame, advance)),
    frame.displayCommand('showMenu', () => showMenu(frame, shown)),
  );
}

interface Look {
  text: string;
  spoken: string;
  tooltip: string;
  background: vscode.ThemeColor | undefined;
}

function lookOf(view: SessionView, { sessions, slots }: Frame): Look {
  const line = asLabel(statusLine(view));
  return {
    text: `$(${view === sessions.pinned ? 'pinned' : 'pulse'}) ${line}`,
    spoken: `Context Surf: ${line}`,
    tooltip: sessionTooltip(view, slots.tooltip.itemsFor(view)),
    // A session that is over needs no attention.
    background: view.live ? statusBackground(view.health.state) : undefined,
  };
}

function warnWhenThin({ notifyOnce }: Frame, { before, after }: Advance): void {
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
