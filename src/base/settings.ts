import { join } from 'node:path';
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { describeError, SurfError } from './errors';
import { readTextIfPresent, replaceFile } from './files';
import { ensureHomeFolder, homePath } from './home';
import { asNumber, isObject, type JsonObject } from './json';
import { DEFAULT_SETTINGS, SETTING_KEYS, SETTING_TABLE, type SettingKey, type Settings } from './setting-table';
import { workspaceRoot } from './workspace';

const VERSION = 1;
const PREFIX = 'contextSurf.';

export interface LoadedSettings {
  settings: Settings;
  /** Each value that was not used, and why. */
  problems: string[];
}

/** The defaults, then the user's settings, then those of the workspace at `root`. Never throws. */
export function loadSettings(root?: string | null): LoadedSettings {
  const loaded: LoadedSettings = { settings: { ...DEFAULT_SETTINGS }, problems: [] };
  const apply = (file: string, read: (file: string) => JsonObject, isUsers: boolean): void => {
    try {
      for (const [name, value] of Object.entries(read(file))) {
        const key = SETTING_KEYS.find((known) => `${PREFIX}${known}`.toLowerCase() === name.toLowerCase());
        if (!key) continue;
        const fault = isUsers ? faultIn(key, value) : faultInWorkspace(key, value);
        if (fault) loaded.problems.push(`${file}: ${name} ${fault}, so it is ignored.`);
        else Object.assign(loaded.settings, { [key]: value });
      }
    } catch (error) {
      loaded.problems.push(describeError(error));
    }
  };
  apply(homePath('settings.json'), readUserSettings, true);
  if (root) apply(join(root, '.vscode', 'settings.json'), readSettingsFile, false);
  return loaded;
}

/** Changes some of the user's settings and keeps the rest. `undefined` removes one. */
export function saveUserSettings(changes: { [Key in SettingKey]?: unknown }): void {
  const file = homePath('settings.json');
  const before = { version: VERSION, ...readUserSettings(file) };
  const named = Object.entries(changes).map(([key, value]): [string, unknown] => [`${PREFIX}${key}`, value]);
  const after = { ...before, ...Object.fromEntries(named) };
  if (JSON.stringify(after) === JSON.stringify(before)) return;
  ensureHomeFolder();
  replaceFile(file, `${JSON.stringify(after, null, 2)}\n`, { mode: 0o600 });
}

function readUserSettings(file: string): JsonObject {
  const values = readSettingsFile(file);
  if ((asNumber(values.version) ?? VERSION) > VERSION) {
    throw new SurfError(`${file} is from a newer version of Context Surf, so it is left alone.`);
  }
  return values;
}

function readSettingsFile(file: string): JsonObject {
  const text = readTextIfPresent(file) ?? '';
  const errors: ParseError[] = [];
  const values: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split('\n').length;
    throw new SurfError(
      `${file} does not parse (${printParseErrorCode(error.error)} on line ${line}), so it is ignored.`,
    );
  }
  if (values !== undefined && !isObject(values)) throw new SurfError(`${file} is no JSON object, so it is ignored.`);
  return values ?? {};
}

/** Why a workspace may not set this value, if it may not. */
export function faultInWorkspace(key: SettingKey, value: unknown): string | undefined {
  const { userOnly, inWorkspace } = SETTING_TABLE[key];
  if (userOnly) return 'counts only in your user settings';
  if (inWorkspace && typeof value === 'string' && !inWorkspace.allows(value)) return inWorkspace.fault;
  return faultIn(key, value);
}

function faultIn(key: SettingKey, value: unknown): string | undefined {
  const { type, minimum = -Infinity, maximum = Infinity, enum: choices } = SETTING_TABLE[key].schema;
  if (choices) return choices.some((choice) => choice === value) ? undefined : `must be ${choices.join(' or ')}`;
  if (type === 'boolean') return typeof value === 'boolean' ? undefined : 'must be true or false';
  if (type === 'string') return typeof value === 'string' ? undefined : 'must be text';
  if (type === 'object') {
    const holdsPaths = isObject(value) && Object.values(value).every((path) => typeof path === 'string');
    return holdsPaths ? undefined : 'must map agents to paths';
  }
  const fits = typeof value === 'number' && value >= minimum && value <= maximum;
  if (type === 'integer') return fits && Number.isInteger(value) ? undefined : `must be a whole number from ${minimum}`;
  return fits ? undefined : `must be a number from ${minimum} to ${maximum}`;
}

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
