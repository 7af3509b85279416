import { resolvePath } from '../../base/paths';
import { handlerGroup, type Connection } from '../connection';
import { CODEX_HOOKS } from './hooks';

const REVIEW = 'Codex skips a hook until you trust it: start Codex, type /hooks and approve the Context Surf entries.';

export const CODEX_CONNECTION: Connection = {
  agent: 'codex',
  program: 'codex',
  dialect: CODEX_HOOKS,
  userFiles: ({ path }) => ({
    hooks: resolvePath(path, 'hooks.json'),
    mcp: resolvePath(path, 'config.toml'),
    skills: resolvePath(path, 'skills'),
  }),
  projectFiles: { hooks: '.codex/hooks.json', mcp: '.codex/config.toml', skills: '.codex/skills' },
  // Codex warns about a longer timeout for SessionEnd.
  hookEntry: (command, eventName) => handlerGroup(command, { timeout: eventName === 'SessionEnd' ? 3 : 30 }),
  // A server gets only the variables that are named, and ours needs this one to find the sessions.
  serverFields: { env_vars: ['CODEX_HOME'] },
  approvals: { user: [REVIEW], project: ['Codex reads .codex/ only in a project that you have trusted.', REVIEW] },
  offSwitch: { file: 'config.toml', path: ['features', 'hooks'], value: false },
};
