// Where OpenCode keeps its folders, and what its settings say of a model's window. The store says nothing of it.
import { stampText } from '../../base/files';
import { thisMachine } from '../../base/home';
import { asNumber, asObject, parseJson, type JsonObject } from '../../base/json';
import { resolvePath } from '../../base/paths';
import { checkoutOf } from '../../base/workspace';
import type { AgentSetup, Machine, SetupSources } from '../agent';

const USUAL_FOLDERS = { DATA: '.local/share', CONFIG: '.config', CACHE: '.cache' };
const MOST_OUTPUT = 32_000;
const MOST_RESERVED = 20_000;

/** The list of models has megabytes, so it is parsed again only when it has changed. */
let listed: { state: string; limits: Map<string, JsonObject> } | undefined;

/** They are the same on every system. */
export function folderOf(kind: keyof typeof USUAL_FOLDERS, { home, env }: Pick<Machine, 'home' | 'env'>): string {
  return resolvePath(env[`XDG_${kind}_HOME`] || resolvePath(home, USUAL_FOLDERS[kind]), 'opencode');
}

export function readSetup(sources: SetupSources): AgentSetup {
  const { model, env } = sources;
  if (model === null) return {};
  const files = settingsFiles(sources).map(sources.json);
  const merged = (parts: unknown[]): JsonObject => Object.assign({}, ...parts.map(asObject)) as JsonObject;
  const own = merged(files.map(({ provider }) => limitsIn(asObject(provider)).get(model)));
  const limit = own.context && own.output ? own : merged([listedLimits(sources).get(model), own]);
  const window = asNumber(limit.context);
  if (!window) return {};
  const { auto, reserved } = merged(files.map(({ compaction }) => compaction));
  if (auto === false || /^(?:1|true)$/i.test(env.OPENCODE_DISABLE_AUTOCOMPACT ?? '')) return { window };
  const output = Math.min(asNumber(limit.output) || MOST_OUTPUT, MOST_OUTPUT);
  const input = asNumber(limit.input);
  const compactsAt = input ? input - (asNumber(reserved) ?? Math.min(MOST_RESERVED, output)) : window - output;
  return compactsAt > 0 ? { window, compactsAt } : { window };
}

/** A later one overrides an earlier one. */
function settingsFiles({ cwd, env }: SetupSources): string[] {
  const user = folderOf('CONFIG', { ...thisMachine(), env });
  const project = cwd === null ? [] : [...new Set([checkoutOf(cwd) ?? cwd, cwd])];
  const inFolder = (folder: string): string[] => [`${folder}/opencode.json`, `${folder}/opencode.jsonc`];
  return [
    `${user}/config.json`,
    ...inFolder(user),
    ...(env.OPENCODE_CONFIG ? [env.OPENCODE_CONFIG] : []),
    ...project.flatMap(inFolder),
    ...project.flatMap((folder) => inFolder(`${folder}/.opencode`)),
    ...(env.OPENCODE_CONFIG_DIR ? inFolder(env.OPENCODE_CONFIG_DIR) : []),
  ];
}

function listedLimits({ env, text, onFault }: SetupSources): Map<string, JsonObject> {
  const file = `${folderOf('CACHE', { ...thisMachine(), env })}/models.json`;
  const state = `${file} ${stampText(file)}`;
  if (listed?.state === state) return listed.limits;
  const providers = parseJson(text(file) ?? '{}');
  const limits = limitsIn(asObject(providers));
  if (providers === undefined) onFault(file);
  else listed = { state, limits };
  return limits;
}

/** By `provider/model`. The settings and the list of models have the same shape. */
function limitsIn(providers: JsonObject): Map<string, JsonObject> {
  const entries = Object.entries(providers).flatMap(([provider, about]) =>
    Object.entries(asObject(asObject(about).models)).map(
      ([name, model]) => [`${provider}/${name}`, asObject(asObject(model).limit)] as const,
    ),
  );
  return new Map(entries);
}
