// The walkthrough, the manual and the debug information.
import { readdir } from 'node:fs/promises';
import { setTimeout as pause } from 'node:timers/promises';
import * as vscode from 'vscode';
import { asObject, asString } from '../../base/json';
import type { Host } from './host';
import { tell } from './notifications';
import { workspaceRoots } from './workspace';

const WALKTHROUGHS_LOAD_MS = 400;

export function registerWelcome(host: Host): vscode.Disposable {
  return vscode.Disposable.from(
    host.displayCommand('openWalkthrough', walkthroughOpener(host.context.extension.id)),
    host.displayCommand('openManual', () => openManual(host.context.extensionUri)),
    host.displayCommand('copyDebugInformation', () => copyDebugInformation(host)),
  );
}

/** The first request in a window only makes the editor load extensions' walkthroughs, and shows its own instead. */
function walkthroughOpener(extensionId: string): () => Promise<void> {
  let areLoaded = false;
  const open = (): Thenable<unknown> =>
    vscode.commands.executeCommand('workbench.action.openWalkthrough', `${extensionId}#start`);
  async function load(): Promise<void> {
    const { tabGroups } = vscode.window;
    const before = tabGroups.all.flatMap((group) => group.tabs);
    await open();
    await pause(WALKTHROUGHS_LOAD_MS);
    // That tab would show ours under the other's title.
    const tab = tabGroups.activeTabGroup.activeTab;
    if (tab && tab.input === undefined && !before.includes(tab)) await tabGroups.close(tab);
    areLoaded = true;
  }
  return async () => {
    if (!areLoaded) await load();
    await open();
  };
}

async function openManual(folder: vscode.Uri): Promise<void> {
  // The package has the name in lower case, and a checkout has not.
  const readme = (await readdir(folder.fsPath)).includes('readme.md') ? 'readme.md' : 'README.md';
  await vscode.commands.executeCommand('markdown.showPreview', vscode.Uri.joinPath(folder, readme));
}

async function copyDebugInformation({ context, sessions, handoffs, inBackground }: Host): Promise<void> {
  const roots = workspaceRoots();
  const text = await inBackground('welcome.debugInformation', {
    packageFolder: context.extensionPath,
    editor: [
      `Context Surf ${asString(asObject(context.extension.packageJSON).version)}`,
      `${vscode.env.appName} ${vscode.version} (${vscode.env.appHost}${vscode.env.remoteName ? ', remote' : ''})`,
      `Workspace: ${vscode.workspace.isTrusted ? 'trusted' : 'not trusted'}, folders ${roots.length}, pending handoffs ${handoffs.pending.length}`,
    ],
    roots,
    views: sessions.views,
    problems: [...sessions.problems, ...handoffs.problems],
  });
  await vscode.env.clipboard.writeText(text);
  tell({
    text: 'Debug information is copied. It has no prompts or titles, and secrets are redacted. Read it before you share it.',
  });
}
