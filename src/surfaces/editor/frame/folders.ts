import * as vscode from 'vscode';
import { SurfError } from '../../../base/errors';
import { orCancel } from './commands';
import { asLabel } from './escape';

/** The paths of the workspace's folders on disk. */
export function workspaceRoots(): string[] {
  const folders = vscode.workspace.workspaceFolders ?? [];
  return folders.filter(({ uri }) => uri.scheme === 'file').map(({ uri }) => uri.fsPath);
}

export function rootOf(path: string): string | undefined {
  return vscode.workspace.getWorkspaceFolder(vscode.Uri.file(path))?.uri.fsPath;
}

/** The only folder, else the one that the user picks. */
export async function pickFolder(title: string): Promise<string> {
  const [first, second] = workspaceRoots();
  if (first === undefined) throw new SurfError('Open a folder first.');
  if (second === undefined) return first;
  return orCancel(await vscode.window.showWorkspaceFolderPick({ placeHolder: asLabel(title) })).uri.fsPath;
}

export async function openFile(path: string): Promise<void> {
  await vscode.window.showTextDocument(vscode.Uri.file(path), { preview: false });
}
