// The Sessions view.
import * as vscode from 'vscode';
import type { HealthState } from '../../health/health';
import type { SessionView } from '../../health/session-view';
import { gauges, statusLine } from '../../health/status';
import { asMarkdown, describeActivity, sessionTooltip, type Reading } from './display';
import type { Host } from './host';
import { askAmongAll, askForSession, pickSession } from './pickers';
import { createLiveTree, problemRow, type Row } from './tree';
import { openFile } from './workspace';

const SHOW_SESSION = 'contextSurf.showTimeline';

const OLDER: Row = {
  id: 'older',
  label: 'All Sessions…',
  tooltip: 'Pick from every session of this workspace, the older ones too.',
  icon: 'history',
  command: { title: 'All Sessions…', command: 'contextSurf.showOlderSession' },
};

const LOOKS: Record<HealthState, Pick<Row, 'icon' | 'tone'>> = {
  ok: { icon: 'pass' },
  aging: { icon: 'warning', tone: 'warning' },
  thin: { icon: 'error', tone: 'error' },
  limit: { icon: 'debug-pause', tone: 'warning' },
  unknown: { icon: 'question' },
};

export function registerSessions(host: Host): vscode.Disposable {
  const { sessions, points, displayCommand } = host;
  const tree = createLiveTree('contextSurf.sessions', () => sessionRows(host));
  let outOfReach: string[] = [];

  function draw(): void {
    tree.redraw();
    // A message would hide the welcome text, which says as much.
    const hasMessage = sessions.views.length > 0 && outOfReach.length > 0;
    tree.view.message = hasMessage
      ? `This remote machine has no files of ${outOfReach.join(', ')}. Sessions on your own machine are out of reach.`
      : undefined;
  }

  async function lookForAgents(): Promise<void> {
    outOfReach = !isRemote() ? [] : await host.inBackground('sessions.agentsOutOfReach');
    draw();
  }

  async function pin(argument: unknown): Promise<void> {
    const mustAsk = !argument && sessions.views.length > 1;
    const view = await (mustAsk
      ? askForSession(sessions, 'Pin Session')
      : pickSession(sessions, argument, 'Pin Session'));
    await sessions.pin(view.key);
  }

  return vscode.Disposable.from(
    tree,
    tree.view.onDidChangeVisibility(({ visible }) => visible && host.quietly(lookForAgents)),
    sessions.onDidChange(draw),
    points.sessionRows.onDidChange(draw),
    points.tooltip.onDidChange(draw),
    displayCommand('pinSession', pin),
    displayCommand('showOlderSession', async () => {
      await vscode.commands.executeCommand(SHOW_SESSION, (await askAmongAll(sessions, 'Show Session')).key);
    }),
    displayCommand('unpinSession', () => sessions.pin(undefined)),
    displayCommand('openTranscript', async (argument) => {
      await openFile((await pickSession(sessions, argument, 'Open Transcript')).file);
    }),
  );
}

/** Over SSH, WSL or in a container. A window in a browser has no agents on the user's side. */
function isRemote(): boolean {
  return vscode.env.remoteName !== undefined && vscode.env.uiKind === vscode.UIKind.Desktop;
}

export function sessionRows(host: Host): Row[] {
  const { views, problems, hasOlder } = host.sessions;
  return [...views.map((view) => sessionRow(view, host)), ...(hasOlder ? [OLDER] : []), ...problems.map(problemRow)];
}

function sessionRow(view: SessionView, { sessions, points }: Host): Row {
  const isPinned = view === sessions.pinned;
  const look = LOOKS[view.health.state];
  const readings: Reading[] = [
    ...gauges(view),
    ...view.health.reasons.map((reason): Reading => ['Why', reason]),
    ['Next', view.health.nextStep],
  ];
  const children = [...readings.map(readingRow), ...points.sessionRows.itemsFor(view)];
  return {
    id: view.key,
    sessionKey: view.key,
    label: view.title,
    description: `${statusLine(view)} · ${view.agentName} · ${describeActivity(view)}`,
    tooltip: sessionTooltip(view, points.tooltip.itemsFor(view)),
    icon: isPinned ? 'pinned' : look.icon,
    tone: view.live ? look.tone : undefined,
    contextValue: ['session', view.live && 'live', isPinned && 'pinned'].filter(Boolean).join(' '),
    children: children.map((child) => ({ sessionKey: view.key, ...child })),
  };
}

function readingRow([label, reading]: Reading, index: number): Row {
  return { id: `reading ${index}`, label, description: reading, tooltip: asMarkdown(reading) };
}
