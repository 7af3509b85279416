import { asObject, asString, parseJson } from '../../base/json';
import { baseName, resolvePath } from '../../base/paths';
import type { Machine } from '../agent';
import type { Layout } from '../files/parser';

const ROLLOUT = /^rollout-.+\.jsonl(?:\.zst)?$/;

export function homes({ home, env }: Machine): string[] {
  const usual = resolvePath(home, '.codex');
  return [...new Set([env.CODEX_HOME?.trim() || usual, usual])];
}

export const LAYOUT: Layout = {
  paths: [
    [/^sessions$/, /^\d{4}$/, /^\d\d$/, /^\d\d$/, ROLLOUT],
    [/^(?:archived_)?sessions$/, ROLLOUT],
  ],
  idFromPath(file) {
    const name = baseName(file);
    // A reverted thread's file has a second id, which names the file and not the thread.
    return /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i.exec(name)?.[0] ?? name.replace(/\.jsonl(?:\.zst)?$/, '');
  },
  titleOf(file, id, readText) {
    const home = /^(.*)[\\/](?:archived_)?sessions[\\/]/.exec(file)?.[1];
    const index = (home && readText(resolvePath(home, 'session_index.jsonl'))) ?? '';
    // Each renaming appends a line.
    const at = index.lastIndexOf(`"${id}"`);
    if (at === -1) return undefined;
    const end = index.indexOf('\n', at);
    const entry = asObject(parseJson(index.slice(index.lastIndexOf('\n', at) + 1, end === -1 ? undefined : end)));
    return entry.id === id ? asString(entry.thread_name) : undefined;
  },
  isArchived: (file) => /[\\/]archived_sessions[\\/][^\\/]+$/.test(file),
};
