import * as vscode from 'vscode';
import { asObject } from '../../../base/json';
import {
  SETTING_KEYS,
  SETTING_TABLE,
  type SettingKey,
  type Settings,
  type SettingValues,
  type WorkspaceFile,
} from '../../../base/settings';
import { workspaceRoots } from './folders';

const SECTION = 'contextSurf';

const scopeOf = (root: string | null): vscode.Uri | null => (root === null ? null : vscode.Uri.file(root));
const configurationAt = (root: string | null): vscode.WorkspaceConfiguration =>
  vscode.workspace.getConfiguration(SECTION, scopeOf(root));

/** Whether a switch is on for a workspace folder. */
export function isOn(
  key: { [Key in SettingKey]: Settings[Key] extends boolean ? Key : never }[SettingKey],
  root: string | null,
): boolean {
  return configurationAt(root).get(key) === true;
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
