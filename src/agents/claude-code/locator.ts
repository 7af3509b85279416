import { baseName, resolvePath } from '../../base/paths';
import type { Locator } from '../agent';

export const LOCATOR: Locator = {
  homes({ home, env }) {
    const usual = [
      resolvePath(home, '.claude'),
      resolvePath(env.XDG_CONFIG_HOME || resolvePath(home, '.config'), 'claude'),
    ];
    const moved = env.CLAUDE_CONFIG_DIR?.trim();
    return moved ? [...new Set([moved, ...usual])] : usual;
  },
  // Older clients put `agent-<id>.jsonl`, a subagent's file, beside the sessions.
  layouts: [[/^projects$/, /./, /^(?!agent-).+\.jsonl$/]],
  idFromPath: (file) => baseName(file).replace(/\.jsonl$/, ''),
  sessionVariable: 'CLAUDE_CODE_SESSION_ID',
};
