import * as vscode from 'vscode';
import { openFile } from '../frame/folders';
import type { Frame } from '../frame/frame';
import { askForSession, pickSession } from '../frame/pick-session';
import { createLiveTree } from '../frame/tree';
import { sessionRows } from './rows';

export function registerSessions(frame: Frame): vscode.Disposable {
  const { sessions, slots, displayCommand } = frame;
  const tree = createLiveTree('contextSurf.sessions', () => sessionRows(frame));
  let outOfReach: string[] = [];

  function draw(): void {
    tree.redraw();
    // A message would hide the welcome text, which says as much.
    const isWorthSaying = sessions.views.length > 0 && outOfReach.length > 0;
    tree.view.message = isWorthSaying
      ? `This remote machine has no files of ${outOfReach.join(', ')}. Sessions on your own machine are out of reach.`
      : undefined;
  }

  async function lookForAgents(): Promise<void> {
    outOfReach = !isRemote() ? [] : await frame.inBackground('sessions.agentsOutOfReach');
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
    tree.view.onDidChangeVisibility(({ visible }) => visible && frame.quietly(lookForAgents)),
    sessions.onDidChange(draw),
    slots.sessionRows.onDidChange(draw),
    slots.tooltip.onDidChange(draw),
    displayCommand('pinSession', pin),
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
