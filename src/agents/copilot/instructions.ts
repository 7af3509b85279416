import type { Instructions } from '../instructions';

export const COPILOT_INSTRUCTIONS: Instructions = {
  mainFile: '.github/copilot-instructions.md',
  inEachFolder: [['.github/copilot-instructions.md'], ['AGENTS.md'], ['CLAUDE.md'], ['GEMINI.md']],
  readsAboveRepository: false,
  readsSubfolders: false,
  ruleFolder: {
    path: '.github/instructions',
    suffix: '.instructions.md',
    scopeKey: 'applyTo',
    appliesWithoutScope: false,
  },
  userFiles: ['copilot-instructions.md'],
  imports: false,
};
