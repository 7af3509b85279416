// The Sessions view.
import * as vscode from 'vscode';
import { isAtWork } from '../../health/meant';
import type { SessionView } from '../../health/session-view';
import type { Host } from './host';
import { askAmongAll, askForSession, pickSession } from './pickers';
import { sessionRow } from './session-rows';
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
      : pickSession(sessions, argument, 'Pin Session', 'reads'));
    await sessions.pin(view.key);
  }

  return vscode.Disposable.from(
    tree,
    tree.view.onDidChangeVisibility(({ visible }) => visible && host.quietly(lookForAgents)),
    sessions.onDidChange(draw),
    points.sessionsOnTop.onDidChange(draw),
    points.sessionRows.onDidChange(draw),
    points.tooltip.onDidChange(draw),
    displayCommand('pinSession', pin),
    displayCommand('showOlderSession', async () => {
      await vscode.commands.executeCommand(SHOW_SESSION, (await askAmongAll(sessions, 'Show Session')).key);
    }),
    displayCommand('unpinSession', () => sessions.pin(undefined)),
    displayCommand('openTranscript', async (argument) => {
      await openFile((await pickSession(sessions, argument, 'Open Transcript', 'reads')).file);
    }),
  );
}

/** Over SSH, WSL or in a container. A window in a browser has no agents on the user's side. */
function isRemote(): boolean {
  return vscode.env.remoteName !== undefined && vscode.env.uiKind === vscode.UIKind.Desktop;
}

/** The sessions at work, and the others under a heading. */
function sessionRows({ sessions, points }: Host): Row[] {
  const { views, pinned, problems, hasOlder } = sessions;
  const rowOf = (view: SessionView): Row =>
    sessionRow(view, {
      views,
      isPinned: view === pinned,
      added: points.tooltip.itemsFor(view),
      below: points.sessionRows.itemsFor(view),
    });
  const children = [...views.filter((view) => !isAtWork(view)).map(rowOf), ...(hasOlder ? [OLDER] : [])];
  const earlier = { id: 'earlier', label: 'Earlier sessions', description: 'not active now', expanded: true, children };
  return [
    ...points.sessionsOnTop.itemsFor(),
    ...views.filter(isAtWork).map(rowOf),
    ...(children.length > 0 ? [earlier] : []),
    ...problems.map(problemRow),
  ];
}
