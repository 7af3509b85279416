import { asString, parseJson } from '../../base/json';
import { baseName, resolvePath } from '../../base/paths';
import type { Machine } from '../agent';
import type { Layout } from '../files/parser';

const EVENTS_FILE = 'events.jsonl';

export function homes({ home, env }: Machine): string[] {
  return [...new Set([env.COPILOT_HOME || [], resolvePath(home, '.copilot')].flat())];
}

export const LAYOUT: Layout = {
  paths: [
    [/^session-state$/, /^[^.]/, /^events\.jsonl$/],
    [/^session-state$/, /\.jsonl$/],
  ],
  idFromPath: (file) =>
    baseName(file) === EVENTS_FILE ? baseName(resolvePath(file, '..')) : baseName(file).replace(/\.jsonl$/, ''),
  foldersOf(file, readText) {
    if (baseName(file) !== EVENTS_FILE) return [];
    const yaml = readText(resolvePath(file, '../workspace.yaml')) ?? '';
    const folder = scalarOf(yaml, 'cwd') || scalarOf(yaml, 'git_root');
    return folder ? [folder] : [];
  },
};

/** A top-level YAML string. A YAML library would be loaded by every hook call for two keys. */
function scalarOf(yaml: string, key: string): string | undefined {
  const lines = yaml.replace(/^\uFEFF/, '').split('\n');
  const first = lines.findIndex((line) => line.startsWith(`${key}:`));
  if (first === -1) return undefined;
  const next = lines.findIndex((line, index) => index > first && /^\S/.test(line));
  const value = lines
    .slice(first, next === -1 ? undefined : next)
    .map((line) => line.trim())
    .filter(Boolean)
    .join(' ')
    .slice(key.length + 1)
    .trim()
    .replace(/^[>|][+-]? /, '');
  if (value.startsWith('"')) return asString(parseJson(value));
  return value.startsWith("'") ? value.slice(1, -1).replaceAll("''", "'") : value;
}
