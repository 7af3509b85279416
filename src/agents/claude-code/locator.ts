import { baseName, resolvePath } from '../../base/paths';
import type { Machine } from '../agent';
import type { Layout } from '../files/parser';

export function homes({ home, env }: Machine): string[] {
  const usual = [
    resolvePath(home, '.claude'),
    resolvePath(env.XDG_CONFIG_HOME || resolvePath(home, '.config'), 'claude'),
  ];
  const moved = env.CLAUDE_CONFIG_DIR?.trim();
  return moved ? [...new Set([moved, ...usual])] : usual;
}

export const LAYOUT: Layout = {
  // Older clients put `agent-<id>.jsonl`, a subagent's file, beside the sessions.
  paths: [[/^projects$/, /./, /^(?!agent-).+\.jsonl$/]],
  idFromPath: (file) => baseName(file).replace(/\.jsonl$/, ''),
};
