import { resolvePath } from '../../base/paths';
import { handlerGroup, type Connection } from '../connection';
import { GEMINI_HOOKS } from './hooks';

const TRUST = 'Gemini CLI runs no hook in a folder until you trust that folder: answer its trust prompt there.';

export const GEMINI_CONNECTION: Connection = {
  agent: 'gemini',
  program: 'gemini',
  dialect: GEMINI_HOOKS,
  userFiles: ({ path }) => ({
    hooks: resolvePath(path, 'settings.json'),
    mcp: resolvePath(path, 'settings.json'),
    skills: resolvePath(path, 'skills'),
  }),
  projectFiles: { hooks: '.gemini/settings.json', mcp: '.gemini/settings.json', skills: '.gemini/skills' },
  // Its timeouts are in milliseconds.
  hookEntry: (command) => handlerGroup(command, { name: 'context-surf', timeout: 30_000 }),
  approvals: { user: [TRUST], project: [TRUST] },
  offSwitch: { file: 'settings.json', path: ['hooksConfig', 'enabled'], value: false },
};
