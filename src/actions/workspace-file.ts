import { SETTING_KEYS, type SettingKey } from '../storage/setting-table';
import { faultInWorkspace, type LoadedSettings, loadSettings } from '../storage/settings';
import { workspaceRoot } from '../workspace/root';

export type SettingValues = { [Key in SettingKey]?: unknown };
/** By folder, what a `.code-workspace` file sets. Only the editor knows that file. */
export type WorkspaceFile = Record<string, SettingValues>;

let adopted: WorkspaceFile = {};

/** A thread of the editor serves one window, so its workspace file holds for every action that the thread runs. */
export function adoptWorkspaceFile(values: WorkspaceFile): void {
  adopted = values;
}

/** As `loadSettings`, with what the workspace file sets for that folder or checkout. */
export function settingsFor(root: string | null): LoadedSettings {
  const { settings, problems } = loadSettings(root);
  const values = root === null ? {} : valuesFor(root);
  for (const key of SETTING_KEYS.filter((known) => known in values)) {
    const fault = faultInWorkspace(key, values[key]);
    if (fault) problems.push(`The workspace file: contextSurf.${key} ${fault}, so it is ignored.`);
    else Object.assign(settings, { [key]: values[key] });
  }
  return { settings, problems };
}

/** The window may be open on a subfolder or through a link, while many actions go by the checkout. */
function valuesFor(root: string): SettingValues {
  return adopted[root] ?? Object.entries(adopted).find(([folder]) => workspaceRoot(folder) === root)?.[1] ?? {};
}
