// Showing and changing the settings.
import { basename, isAbsolute, resolve } from 'node:path';
import { AGENTS } from '../agents/list';
import { closest, didYouMean } from '../base/closest';
import { SurfError, UsageError } from '../base/errors';
import { asObject, parseJson } from '../base/json';
import {
  faultIn,
  faultInWorkspace,
  loadSettings,
  saveUserSettings,
  SETTING_KEYS,
  SETTING_TABLE,
  setOutsideEditor,
  workspaceSettingsFile,
  type SettingKey,
} from '../base/settings';
import { editUsersFile } from '../base/users-file';
import { faultInLink } from '../base/workspace';
import { faultInName } from '../health/canary';
import { parseJsonObject, setJson } from '../install/text-edits';
import { defineAction, type Context, type Result } from './action';
import { field } from './input';
import { block, briefReport } from './report';

const NAME = field.argument('NAME');
const SCOPE = { workspace: field.flag("In this workspace's .vscode/settings.json, not in your user settings") };
const SWITCHES: Record<string, boolean> = { true: true, on: true, yes: true, false: false, off: false, no: false };

interface Shown {
  name: SettingKey;
  value: unknown;
  origin: 'default' | 'user' | 'workspace';
  default: unknown;
  description: string;
}

/** A setting, or one agent's entry in it, as in `agents.programs.codex`. */
interface Target {
  key: SettingKey;
  agent?: string;
}

const SHOW = defineAction({
  name: 'config',
  summary: 'Show the settings with their values and origins, or one of them; with a value, set it',
  input: { name: field.optionalArgument('NAME'), value: field.optionalArgument('VALUE'), ...SCOPE },
  writes: true,
  run({ name, value, workspace }, context): Result<Shown | { settings: Shown[] }> {
    if (name === undefined || name === 'list') return showAll(context);
    if (value !== undefined) return change(targetOf(name), value, workspace, context);
    const data = inForce(targetOf(name).key, context);
    const { schema, userOnly } = SETTING_TABLE[data.name];
    const report = briefReport(describe(data), [
      data.description,
      schema.enum && `Choices: ${schema.enum.join(', ')}.`,
      data.origin !== 'default' && `Default: ${JSON.stringify(data.default)}.`,
      userOnly && 'It counts only in your user settings.',
    ]);
    return { data, report };
  },
});

const GET = defineAction({
  name: 'config get',
  summary: "Print a setting's value alone",
  input: { name: NAME },
  run({ name }, context) {
    const { key, agent } = targetOf(name);
    const data = inForce(key, context);
    const value = agent === undefined ? data.value : (asObject(data.value)[agent] ?? '');
    return { data, report: { headline: typeof value === 'string' ? value : JSON.stringify(value) } };
  },
});

const SET = defineAction({
  name: 'config set',
  summary: 'Change a setting',
  input: { name: NAME, value: field.argument('VALUE'), ...SCOPE },
  writes: true,
  run: ({ name, value, workspace }, context) => change(targetOf(name), value, workspace, context),
});

const UNSET = defineAction({
  name: 'config unset',
  summary: 'Remove your value of a setting',
  input: { name: NAME, ...SCOPE },
  writes: true,
  run: ({ name, workspace }, context) => change(targetOf(name), undefined, workspace, context),
});

export const CONFIG_ACTIONS = [SHOW, GET, SET, UNSET];

function allInForce({ root, warn }: Context): Shown[] {
  const { settings, origins, problems } = loadSettings(root);
  problems.forEach(warn);
  return SETTING_KEYS.map((name) => {
    const { default: usual, description } = SETTING_TABLE[name];
    return { name, value: settings[name], origin: origins[name] ?? 'default', default: usual, description };
  });
}

function inForce(key: SettingKey, context: Context): Shown {
  return allInForce(context)[SETTING_KEYS.indexOf(key)] as Shown;
}

function describe({ name, value, origin }: Shown): string {
  return `${name} = ${JSON.stringify(value)} (${origin})`;
}

function showAll(context: Context): Result<{ settings: Shown[] }> {
  const settings = allInForce(context);
  const width = Math.max(...SETTING_KEYS.map(({ length }) => length));
  const rows = settings.map(
    ({ name, value, origin }) =>
      `${name.padEnd(width)}  ${origin.padEnd('workspace'.length)}  ${JSON.stringify(value)}`,
  );
  const help = 'surf config NAME explains one, and surf config set NAME VALUE changes it.';
  return { data: { settings }, report: { blocks: [...block.lines(rows), ...block.text(help)] } };
}

function targetOf(given: string): Target {
  const name = given.replace(/^contextSurf\./i, '');
  const targets = SETTING_KEYS.flatMap((key): Target[] => [
    { key },
    ...(SETTING_TABLE[key].schema.type === 'object' ? AGENTS.map(({ id }) => ({ key, agent: id })) : []),
  ]);
  const names = targets.map(({ key, agent }) => (agent === undefined ? key : `${key}.${agent}`));
  const target = targets[names.findIndex((each) => each.toLowerCase() === name.toLowerCase())];
  if (target) return target;
  const last = closest(
    name,
    SETTING_KEYS.map((key) => key.replace(/.*\./, '')),
  );
  const meant = closest(name, names) ?? SETTING_KEYS.find((key) => key.endsWith(`.${last}`));
  throw new UsageError(`There is no setting "${given}".${didYouMean(meant)} surf config lists them.`);
}

/** Without `text`, it removes the value. */
function change(target: Target, text: string | undefined, inWorkspace = false, context: Context): Result<Shown> {
  const { key } = target;
  const users = loadSettings();
  const value = valueFor(target, text, users.settings[key], context.cwd);
  const fault = value === undefined ? undefined : (inWorkspace ? faultInWorkspace : faultIn)(key, value);
  if (fault) throw new SurfError(`${key} ${fault}. Nothing was changed.`);
  const nameFault = key === 'canary.name' && text ? faultInName(text) : undefined;
  if (nameFault) throw new SurfError(`${nameFault} Nothing was changed.`);

  const wasEditors = !inWorkspace && users.origins[key] === 'user' && !setOutsideEditor().includes(key);
  if (inWorkspace) saveInWorkspace(context.root, key, value);
  else saveUserSettings({ [key]: value });
  const data = inForce(key, context);
  const notes = [
    !inWorkspace &&
      data.origin === 'workspace' &&
      "Saved, but this workspace's own value wins here. --workspace changes that one.",
    wasEditors &&
      `The editor's settings may still show ${JSON.stringify(users.settings[key])}. This holds until you change it there.`,
  ];
  return { data, report: briefReport(describe(data), notes) };
}

function valueFor({ key, agent }: Target, text: string | undefined, before: unknown, cwd: string): unknown {
  const { type } = SETTING_TABLE[key].schema;
  if (type === 'object')
    return pathsFor(
      key,
      agent === undefined ? text && (parseJson(text) ?? text) : { ...asObject(before), [agent]: text },
      cwd,
    );
  if (text === undefined || type === 'string') return text;
  if (type === 'boolean') return SWITCHES[text.toLowerCase()] ?? text;
  return /^\d*\.?\d+$/.test(text) ? Number(text) : text;
}

/** A relative path is made absolute, since hooks and the editor run in other folders. A program may be a bare name. */
function pathsFor(key: SettingKey, given: unknown, cwd: string): unknown {
  if (given !== asObject(given)) return given;
  const ids = AGENTS.map(({ id }) => id);
  const entries = Object.entries(asObject(given)).flatMap(([agent, path]): [string, unknown][] => {
    if (!ids.includes(agent)) throw new SurfError(`"${agent}" is no agent. The agents are ${ids.join(', ')}.`);
    if (typeof path !== 'string' || path === '') return path ? [[agent, path]] : [];
    const isSettled =
      isAbsolute(path) || path.startsWith('~') || (key === 'agents.programs' && basename(path) === path);
    return [[agent, isSettled ? path : resolve(cwd, path)]];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function saveInWorkspace(root: string, key: SettingKey, value: unknown): void {
  const file = workspaceSettingsFile(root);
  const fault = faultInLink(root, file, (target) => basename(target) === basename(file));
  if (fault) throw new SurfError(`Cannot change ${file}: ${fault}.`);
  const name = `contextSurf.${key}`;
  editUsersFile(file, (text) => {
    const spellings = Object.keys(parseJsonObject(text)).filter((each) => each.toLowerCase() === name.toLowerCase());
    return (spellings.length > 0 ? spellings : [name]).reduce((edited, each) => setJson(edited, each, value), text);
  });
}
