import { COPILOT_INSTRUCTIONS } from '../copilot/instructions';
import type { Instructions } from '../instructions';

export const COPILOT_CHAT_INSTRUCTIONS: Instructions = {
  ...COPILOT_INSTRUCTIONS,
  inEachFolder: [['.github/copilot-instructions.md'], ['AGENTS.md']],
  userFiles: [],
};
