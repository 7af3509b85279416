// The editor's workspace: its folders, open files and settings.
import { basename, dirname, join } from 'node:path';
import * as vscode from 'vscode';
import { SurfError } from '../../base/errors';
import { asObject } from '../../base/json';
import { baseName, isInside, pathWithin, samePath } from '../../base/paths';
import {
  loadSettings,
  setOutsideEditor,
  SETTING_KEYS,
  SETTING_TABLE,
  type SettingKey,
  type Settings,
  type SettingValues,
  type WorkspaceFile,
} from '../../base/settings';
import { memoized } from '../../base/text';
import { realPath } from '../../base/workspace';

const SECTION = 'contextSurf';

/** The editor has a folder as it was opened, through a link or as `c:\`. Everything else goes by its real path. */
const realFolder = memoized(64, realPath);

function folders(): { spelled: string; root: string }[] {
  const onDisk = (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file');
  return onDisk.map(({ uri }) => ({ spelled: uri.fsPath, root: realFolder(uri.fsPath) }));
}

/** The real paths of the workspace's folders on disk. */
export function workspaceRoots(): string[] {
  return folders().map(({ root }) => root);
}

/** A path as our records have it. A link inside the workspace is not followed, since a repository can ship one. */
export function pathOf({ fsPath }: vscode.Uri): string {
  return respelled(fsPath, 'spelled', 'root') ?? join(realFolder(dirname(fsPath)), basename(fsPath));
}

/** A path as the editor knows it. Under another name, a file would get a second tab, outside the workspace. */
export function uriOf(path: string): vscode.Uri {
  return vscode.Uri.file(respelled(path, 'root', 'spelled') ?? path);
}

function respelled(path: string, from: 'spelled' | 'root', to: 'spelled' | 'root'): string | undefined {
  const [innermost] = folders()
    .filter((folder) => isInside(folder[from], path))
    .sort((one, other) => other[from].length - one[from].length);
  return innermost && join(innermost[to], pathWithin(innermost[from], path) ?? '');
}

export function rootOf(path: string): string | undefined {
  const folder = vscode.workspace.getWorkspaceFolder(uriOf(path));
  return folder && pathOf(folder.uri);
}

export async function openFile(path: string): Promise<void> {
  await vscode.window.showTextDocument(uriOf(path), { preview: false });
}

/** Opens a handoff at its title, since the front matter is for programs, unless the user has a place in it. */
export async function openHandoff(path: string): Promise<void> {
  const editor = await vscode.window.showTextDocument(uriOf(path), { preview: false });
  const { document, selection, visibleRanges } = editor;
  if (selection.active.line > 0 || visibleRanges[0]?.start.line) return;
  const title = document.positionAt(Math.max(0, document.getText().search(/^# /m)));
  editor.selection = new vscode.Selection(title, title);
  // `revealRange` would leave five lines above it.
  if (title.line > 0)
    await vscode.commands.executeCommand('editorScroll', { to: 'down', by: 'line', value: title.line });
}

/** Saves the user's edits to a handoff, since jobs read it from disk. */
export async function saveEdits(path: string): Promise<void> {
  const isEdited = ({ uri, isDirty }: vscode.TextDocument): boolean =>
    isDirty && uri.scheme === 'file' && samePath(realPath(uri.fsPath), realPath(path));
  for (const edited of vscode.workspace.textDocuments.filter(isEdited)) {
    if (!(await edited.save())) throw new SurfError(`Your edits to ${baseName(path)} could not be saved.`);
  }
}

const scopeOf = (root: string | null): vscode.Uri | null => (root === null ? null : uriOf(root));
const configurationAt = (root: string | null): vscode.WorkspaceConfiguration =>
  vscode.workspace.getConfiguration(SECTION, scopeOf(root));

/** Whether a switch is on for a workspace folder. The editor's settings do not hold what `surf config` has set. */
export function isOn(
  key: { [Key in SettingKey]: Settings[Key] extends boolean ? Key : never }[SettingKey],
  root: string | null,
): boolean {
  const configuration = configurationAt(root);
  const { workspaceFolderValue, workspaceValue } = configuration.inspect(key) ?? {};
  const isFromCommand = (workspaceFolderValue ?? workspaceValue) === undefined && setOutsideEditor().includes(key);
  return isFromCommand ? loadSettings().settings[key] : configuration.get(key) === true;
}

export async function saveUserSetting(key: SettingKey, value: unknown): Promise<void> {
  await configurationAt(null).update(key, value, vscode.ConfigurationTarget.Global);
}

export function userSettings(): SettingValues {
  return valuesIn(inspectAt(null).globalValue);
}

/** For each folder, what a `.code-workspace` file sets and the folder does not. */
export function workspaceFileSettings(): WorkspaceFile {
  const roots = vscode.workspace.workspaceFile ? workspaceRoots() : [];
  const settingsAt = (root: string): SettingValues => {
    const { workspaceValue, workspaceFolderValue } = inspectAt(root);
    const ofFolder = valuesIn(workspaceFolderValue);
    return valuesIn(workspaceValue, (key) => !(key in ofFolder) && !SETTING_TABLE[key].userOnly);
  };
  return Object.fromEntries(roots.map((root) => [root, settingsAt(root)]));
}

/** The whole section at once: asking for each key would hold the extension host for 10 ms. */
function inspectAt(
  root: string | null,
): Partial<Record<`${'global' | 'workspace' | 'workspaceFolder'}Value`, unknown>> {
  return vscode.workspace.getConfiguration(undefined, scopeOf(root)).inspect(SECTION) ?? {};
}

/** The editor nests a section's values at the dots of their keys. */
function valuesIn(section: unknown, counts: (key: SettingKey) => boolean = () => true): SettingValues {
  const read = (key: SettingKey): unknown => key.split('.').reduce((node, name) => asObject(node)[name], section);
  const values = Object.fromEntries(SETTING_KEYS.filter(counts).map((key) => [key, read(key)]));
  // JSON drops what is unset, and unwraps the editor's proxies, which cannot cross threads.
  return JSON.parse(JSON.stringify(values)) as SettingValues;
}
