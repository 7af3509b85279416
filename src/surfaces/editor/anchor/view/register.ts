import * as vscode from 'vscode';
import { describeError } from '../../../../base/errors';
import { oneAtATime } from '../../../../base/time';
import type { SessionView } from '../../../../health/session-view';
import type { Frame } from '../../frame/frame';
import { askForSession, pickSessionIfAny } from '../../frame/pick-session';
import { createTree, problemRow } from '../../frame/tree';
import { sessionToShow } from '../../status/shown-session';

const VIEW = 'contextSurf.anchor';

/** The Anchor view. It reads and watches only while it is visible. */
export function registerView(frame: Frame): vscode.Disposable {
  const { sessions, displayCommand } = frame;
  const tree = createTree(VIEW);
  let shown: SessionView | undefined;
  /** A session that the user asked to see. It holds until the view is hidden or the pin changes. */
  let asked: { key: string; pinnedKey: string | undefined } | undefined;
  let following = new AbortController();

  function sessionWanted(): SessionView | undefined {
    if (asked?.pinnedKey !== sessions.pinned?.key) asked = undefined;
    const { views, pinned } = sessions;
    return sessions.byKey(asked?.key) ?? pinned ?? sessionToShow(views, shown?.key, Date.now()) ?? views[0];
  }

  const follow = oneAtATime(async () => {
    const view = shown;
    const { signal } = (following = new AbortController());
    if (!view) return tree.show([]);
    let seen = '';
    try {
      while (tree.view.visible && !signal.aborted) {
        const outline = await frame.withControl(
          { signal },
          'anchor.nextOutline',
          view,
          seen,
          vscode.workspace.isTrusted,
        );
        if (view.key === shown?.key) tree.show(outline.rows);
        seen = outline.digest;
      }
    } catch (error) {
      tree.show([problemRow(`The anchor cannot be read. ${describeError(error)}`, 0)]);
    }
  });

  function restart(): void {
    shown = sessionWanted();
    following.abort();
    // Not `quietly`, which is for work that ends.
    void follow();
  }

  async function show(view: SessionView | undefined): Promise<void> {
    await vscode.commands.executeCommand(`${VIEW}.focus`);
    asked = view && { key: view.key, pinnedKey: sessions.pinned?.key };
    restart();
  }

  return vscode.Disposable.from(
    tree,
    { dispose: () => following.abort() },
    sessions.onDidChange(() => (sessionWanted() === shown ? undefined : restart())),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    tree.view.onDidChangeVisibility(({ visible }) => {
      if (!visible) asked = undefined;
      restart();
    }),
    displayCommand('showAnchor', async (argument) => show(await pickSessionIfAny(sessions, argument, 'Show Anchor'))),
    displayCommand('switchAnchor', async () => show(await askForSession(sessions, 'Show Anchor'))),
    displayCommand('openAnchorFile', openAnchorFile),
  );
}

async function openAnchorFile(path: unknown, line: unknown): Promise<void> {
  if (typeof path !== 'string') return;
  const selection = typeof line === 'number' ? new vscode.Range(line - 1, 0, line - 1, 0) : undefined;
  await vscode.window.showTextDocument(vscode.Uri.file(path), { selection });
}
