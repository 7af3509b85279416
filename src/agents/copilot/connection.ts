import { resolvePath } from '../../base/paths';
import type { Connection } from '../connection';
import { COPILOT_HOOKS } from './hooks';

export const COPILOT_CONNECTION: Connection = {
  agent: 'copilot',
  alsoServes: ['copilot-chat'],
  program: 'copilot',
  dialect: COPILOT_HOOKS,
  userFiles: ({ path }) => ({
    hooks: resolvePath(path, 'hooks/context-surf.json'),
    mcp: resolvePath(path, 'mcp-config.json'),
    skills: resolvePath(path, 'skills'),
  }),
  projectFiles: { hooks: '.github/hooks/context-surf.json', mcp: '.github/mcp.json', skills: '.github/skills' },
  hooksFileSeed: { version: 1 },
  hookEntry: (command) => ({ type: 'command', command }),
  serverFields: { type: 'local', tools: ['*'] },
  approvals: { user: [], project: ["Copilot skips a project's hooks and servers until you trust its folder."] },
  offSwitch: { file: 'settings.json', path: ['disableAllHooks'], value: true },
};
