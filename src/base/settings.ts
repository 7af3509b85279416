// The table of settings, and how the user's and a workspace's values are read and checked.
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { applyEdits, modify, parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { attempt, describeError, SurfError } from './errors';
import { readTextIfPresent, replaceFile } from './files';
import { ensureHomeFolder, homePath } from './home';
import { asArray, asNumber, isObject, parseJson, type JsonObject } from './json';
import { isPlainLogPath } from './paths';
import { workspaceRoot } from './workspace';

interface Setting<Value> {
  default: Value;
  /** What `package.json` declares, and what values are checked against. */
  schema: {
    type: 'number' | 'integer' | 'boolean' | 'string' | 'object';
    minimum?: number;
    maximum?: number;
    enum?: readonly string[];
    additionalProperties?: { type: 'string' };
  };
  description: string;
  /** Read from the user's own settings only: it names a program or an outside path, or grants an authorization. */
  userOnly?: true;
  /** The values that a workspace may set, where they are fewer than the user's. */
  inWorkspace?: { allows(value: string): boolean; fault: string };
}

const ratio = (value: number, description: string): Setting<number> => ({
  default: value,
  schema: { type: 'number', minimum: 0.01, maximum: 1 },
  description,
});
const count = (value: number, description: string, minimum = 1): Setting<number> => ({
  default: value,
  schema: { type: 'integer', minimum },
  description,
});
const toggle = (value: boolean, description: string): Setting<boolean> => ({
  default: value,
  schema: { type: 'boolean' },
  description,
});
const text = (value: string, description: string): Setting<string> => ({
  default: value,
  schema: { type: 'string' },
  description,
});
const choice = <const Value extends string>(values: [Value, ...Value[]], description: string): Setting<Value> => ({
  default: values[0],
  schema: { type: 'string', enum: values },
  description,
});
const pathsByAgent = (description: string): Setting<Record<string, string>> => ({
  default: {},
  schema: { type: 'object', additionalProperties: { type: 'string' } },
  description,
  userOnly: true,
});
const userOnly = <Value>(setting: Setting<Value>): Setting<Value> => ({ ...setting, userOnly: true });
const logPath = (value: string, description: string): Setting<string> => ({
  ...text(value, description),
  inWorkspace: {
    allows: isPlainLogPath,
    fault: 'must name a .log file in folders without a dot, outside your user settings',
  },
});

/** Every `contextSurf.*` setting. `npm run manifest` copies them into `package.json`. */
export const SETTING_TABLE = {
  contextLimit: count(
    0,
    "How many tokens the agent's context, its working memory, holds. With 0 it comes from the transcript, else from a table of models.",
    0,
  ),
  'thresholds.checkpointRatio': ratio(
    0.7,
    'How full the context is, from 0 to 1, when a session is aging: time to save where the work stands.',
  ),
  'thresholds.handoffRatio': ratio(
    0.85,
    'How full the context is, from 0 to 1, when a session is thin: time for a fresh session.',
  ),
  'thresholds.checkpointCompactions': count(
    1,
    'After how many compactions a session is aging. In a compaction the agent replaces its history with a summary.',
  ),
  'thresholds.handoffCompactions': count(2, 'After how many compactions a session is thin.'),
  'thresholds.checkpointSignals': count(
    1,
    'How many open warning signs, such as a test that keeps failing, make a session aging.',
  ),
  'thresholds.handoffSignals': count(
    2,
    'How many open warning signs make a session thin. A serious one, such as a broken rule, does so alone.',
  ),
  'zones.policy': choice(
    ['balanced', 'strict'],
    'Whether many tool calls wear a session. Balanced counts them only while it is unknown how full the context is, and never beyond aging. Strict always counts them, by the two limits below.',
  ),
  'zones.greenUpTo': count(
    40,
    'Where tool calls count, more than this many since the last compaction make a session aging.',
  ),
  'zones.yellowUpTo': count(
    60,
    'With the strict policy, more tool calls than this since the last compaction make a session thin.',
  ),
  'canary.name': userOnly(
    text(
      '',
      'Your name for the canary: the agent starts each reply with it, and you are warned when it forgets to. When empty, you are asked once.',
    ),
  ),
  'notifications.thin': toggle(true, 'Notify when a live session turns thin.'),
  'notifications.rule': toggle(true, 'Notify when an agent breaks a rule that is being watched.'),
  'notifications.canary': toggle(
    true,
    "Notify when a live session's canary trips: the agent has stopped giving its line.",
  ),
  'notifications.compaction': toggle(true, "Notify when a compaction's summary has left out one of your rules."),
  'notifications.transfer': toggle(
    true,
    'Notify when a fresh session takes a handoff over or fails to, or when the old session goes on editing.',
  ),
  'checkpoints.automatic': toggle(
    true,
    'Keep a checkpoint, a small note of where the work stands, in .context-surfing/checkpoints for each live session that is aging or has compacted.',
  ),
  'handoff.standingAuthorization': userOnly(
    toggle(
      false,
      'Let a thin session move its work to a fresh one without asking you, once, at the next safe end of a turn.',
    ),
  ),
  'handoff.archiveSource': userOnly(
    toggle(
      false,
      'Archive the old session once the fresh one has checked the handoff and taken over, where its agent has a way to.',
    ),
  ),
  'review.automatic': userOnly(
    toggle(
      false,
      "Have a model review each handoff that you write, and give a second opinion on a session that is off track, without asking each time. It sends the session's redacted text, and counts toward your usage.",
    ),
  ),
  'review.agent': userOnly(
    text(
      '',
      'Who reviews: an agent, such as "codex", or "editor" for the editor\'s language model. When empty, the agent that the session used.',
    ),
  ),
  'review.timeoutSeconds': userOnly<number>({
    default: 300,
    schema: { type: 'integer', minimum: 1, maximum: 3600 },
    description: 'How long a model may take over one answer.',
  }),
  'agents.homes': pathsByAgent('Data folders that were moved, by agent: { "codex": "/data/codex" }.'),
  'agents.programs': pathsByAgent('Programs that are not on the PATH, by agent: { "claude-code": "/opt/bin/claude" }.'),
  'entire.enabled': userOnly(
    toggle(
      true,
      'If the repository uses Entire CLI, a separate tool that records sessions, name its record in handoffs.',
    ),
  ),
  'output.filter': choice(
    ['blocks', 'keywords'],
    'How Context Mode and surf run shorten command output. Blocks keeps whole failures and the totals. Keywords keeps the last 10 lines and lines with a failure word.',
  ),
  'sessionLog.path': logPath(
    'session.log',
    "Where Context Mode keeps its log of tasks and edited files, inside the workspace. A workspace's own setting must name a .log file, in folders without a dot in their names.",
  ),
};

export type SettingKey = keyof typeof SETTING_TABLE;
export type Settings = { [Key in SettingKey]: (typeof SETTING_TABLE)[Key]['default'] };

export const SETTING_KEYS = Object.keys(SETTING_TABLE) as SettingKey[];

export const DEFAULT_SETTINGS = Object.fromEntries(
  SETTING_KEYS.map((key) => [key, SETTING_TABLE[key].default]),
) as Settings;

const VERSION = 1;
const PREFIX = 'contextSurf.';
const KEYS_BY_NAME = new Map(SETTING_KEYS.map((key) => [`${PREFIX}${key}`.toLowerCase(), key]));

interface LoadedSettings {
  settings: Settings;
  /** Where each value that is not the default was set. */
  origins: { [Key in SettingKey]?: 'user' | 'workspace' };
  /** Each value that was not used, and why. */
  problems: string[];
}

export type SettingValues = { [Key in SettingKey]?: unknown };
/** By folder, what a `.code-workspace` file sets. Only the editor knows that file. */
export type WorkspaceFile = Record<string, SettingValues>;

let adopted: WorkspaceFile = {};

/** The defaults, then the user's settings, then those of the workspace at `root`. Never throws. */
export function loadSettings(root?: string | null): LoadedSettings {
  const loaded: LoadedSettings = { settings: { ...DEFAULT_SETTINGS }, origins: {}, problems: [] };
  const apply = (file: string, read: (file: string) => JsonObject, isUsers: boolean): void => {
    try {
      for (const [name, value] of Object.entries(read(file))) {
        const key = KEYS_BY_NAME.get(name.toLowerCase());
        if (!key) continue;
        const fault = isUsers ? faultIn(key, value) : faultInWorkspace(key, value);
        if (fault) loaded.problems.push(`${file}: ${name} ${fault}, so it is ignored.`);
        else {
          Object.assign(loaded.settings, { [key]: value });
          loaded.origins[key] = isUsers ? 'user' : 'workspace';
        }
      }
    } catch (error) {
      loaded.problems.push(describeError(error));
    }
  };
  apply(homePath('settings.json'), readUserSettings, true);
  if (root) apply(workspaceSettingsFile(root), readSettingsFile, false);
  return loaded;
}

export function workspaceSettingsFile(root: string): string {
  return join(root, '.vscode', 'settings.json');
}

/** Changes some of the user's settings and keeps the rest. `undefined` removes one. The editor's copying spares them. */
export function saveUserSettings(changes: SettingValues): void {
  writeUserSettings(changes, [...new Set([...setOutsideEditor(), ...SETTING_KEYS.filter((key) => key in changes)])]);
}

/** The settings whose last change was not made in the editor's own settings. */
export function setOutsideEditor(): SettingKey[] {
  const listed = asArray(attempt(() => readUserSettings(homePath('settings.json')))?.setOutsideEditor);
  return SETTING_KEYS.filter((key) => listed.includes(key));
}

/** Comments stay, for a user who has written the file by hand. */
export function writeUserSettings(changes: SettingValues, outsideEditor: SettingKey[]): void {
  const file = homePath('settings.json');
  const before = readUserSettings(file);
  // A name counts in any letter case, so another spelling must not outlive the change.
  const spellings = Object.keys(before).filter((name) => (KEYS_BY_NAME.get(name.toLowerCase()) ?? '') in changes);
  const wanted = Object.entries({
    ...Object.fromEntries(spellings.map((name) => [name, undefined])),
    ...Object.fromEntries(Object.entries(changes).map(([key, value]) => [`${PREFIX}${key}`, value])),
    setOutsideEditor: outsideEditor.length > 0 ? outsideEditor : undefined,
  }).filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name]));
  if (wanted.length === 0) return;
  ensureHomeFolder();
  const edits: [string, unknown][] = [['version', VERSION], ...wanted];
  const options = { formattingOptions: { insertSpaces: true, tabSize: 2, insertFinalNewline: true } };
  const edit = (text: string, [name, value]: [string, unknown]): string =>
    applyEdits(text, modify(text, [name], value, options));
  const edited = edits.reduce(edit, readTextIfPresent(file) ?? '');
  // `modify` goes wrong where a name occurs twice.
  const plain = JSON.stringify({ ...before, ...Object.fromEntries(edits) }, null, 2);
  const isRight = isDeepStrictEqual(parseJsonc(edited).values, parseJson(plain));
  replaceFile(file, isRight ? edited : `${plain}\n`, { mode: 0o600 });
}

function readUserSettings(file: string): JsonObject {
  const values = readSettingsFile(file);
  if ((asNumber(values.version) ?? VERSION) > VERSION) {
    throw new SurfError(`${file} is from a newer version of Context Surf, so it is left alone.`);
  }
  return values;
}

function readSettingsFile(file: string): JsonObject {
  const text = readTextIfPresent(file);
  const { values, fault } = text === undefined ? { values: {} } : parseJsonc(text);
  if (fault) throw new SurfError(`${file} ${fault}, so it is ignored.`);
  return values;
}

/** Why a workspace may not set this value, if it may not. */
export function faultInWorkspace(key: SettingKey, value: unknown): string | undefined {
  const { userOnly, inWorkspace } = SETTING_TABLE[key];
  if (userOnly) return 'counts only in your user settings';
  if (inWorkspace && typeof value === 'string' && !inWorkspace.allows(value)) return inWorkspace.fault;
  return faultIn(key, value);
}

export function faultIn(key: SettingKey, value: unknown): string | undefined {
  const { type, minimum = -Infinity, maximum = Infinity, enum: choices } = SETTING_TABLE[key].schema;
  if (choices) return choices.some((choice) => choice === value) ? undefined : `must be ${choices.join(' or ')}`;
  if (type === 'boolean') return typeof value === 'boolean' ? undefined : 'must be true or false';
  if (type === 'string') return typeof value === 'string' ? undefined : 'must be text';
  if (type === 'object') {
    const holdsPaths = isObject(value) && Object.values(value).every((path) => typeof path === 'string');
    return holdsPaths ? undefined : 'must map agents to paths';
  }
  const fits = typeof value === 'number' && value >= minimum && value <= maximum;
  if (fits && (type === 'number' || Number.isInteger(value))) return undefined;
  return `must be a ${type === 'integer' ? 'whole ' : ''}number from ${minimum}${maximum < Infinity ? ` to ${maximum}` : ''}`;
}

/** A thread of the editor serves one window, so its workspace file holds for every action that the thread runs. */
export function adoptWorkspaceFile(values: WorkspaceFile): void {
  adopted = values;
}

/** As `loadSettings`, with what the workspace file sets for that folder or checkout. */
export function settingsFor(root: string | null): Omit<LoadedSettings, 'origins'> {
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

/** The object in a settings file, which may have comments and trailing commas, or be blank. `fault` follows its name. */
export function parseJsonc(text: string): { values: JsonObject; fault?: string } {
  const errors: ParseError[] = [];
  // Most such files are plain JSON, which the built-in parser reads many times faster.
  const value: unknown = parseJson(text) ?? parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (!error)
    return value === undefined || isObject(value)
      ? { values: value ?? {} }
      : { values: {}, fault: 'is no JSON object' };
  const line = text.slice(0, error.offset).split('\n').length;
  return { values: {}, fault: `does not parse (${printParseErrorCode(error.error)} on line ${line})` };
}
