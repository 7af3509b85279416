import type { Instructions } from '../instructions';

export const CODEX_INSTRUCTIONS: Instructions = {
  mainFile: 'AGENTS.md',
  inEachFolder: [['AGENTS.override.md', 'AGENTS.md']],
  readsAboveRepository: false,
  readsSubfolders: true,
  userFiles: ['AGENTS.override.md', 'AGENTS.md'],
  imports: false,
};
