import { resolvePath } from '../../base/paths';
import { handlerGroup, type Connection } from '../connection';
import { CLAUDE_CODE_HOOKS } from './hooks';

export const CLAUDE_CODE_CONNECTION: Connection = {
  agent: 'claude-code',
  program: 'claude',
  dialect: CLAUDE_CODE_HOOKS,
  userFiles: ({ path, isMoved }, { home, env }) => ({
    hooks: resolvePath(path, 'settings.json'),
    mcp: resolvePath(isMoved || env.CLAUDE_CONFIG_DIR ? path : home, '.claude.json'),
    skills: resolvePath(path, 'skills'),
  }),
  projectFiles: { hooks: '.claude/settings.json', mcp: '.mcp.json', skills: '.claude/skills' },
  hookEntry: (command) => handlerGroup(command, { timeout: 30 }),
  usesBashOnWindows: true,
  serverFields: { type: 'stdio' },
  approvals: {
    user: [],
    project: ['Claude Code asks whether to trust this folder, and whether to use the server in its .mcp.json.'],
  },
  offSwitch: { file: 'settings.json', path: ['disableAllHooks'], value: true },
};
