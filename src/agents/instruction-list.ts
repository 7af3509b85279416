import { SurfError } from '../base/errors';
import { CLAUDE_CODE_INSTRUCTIONS } from './claude-code/instructions';
import { CODEX_INSTRUCTIONS } from './codex/instructions';
import { COPILOT_CHAT_INSTRUCTIONS } from './copilot-chat/instructions';
import { COPILOT_INSTRUCTIONS } from './copilot/instructions';
import { GEMINI_INSTRUCTIONS } from './gemini/instructions';
import type { Instructions } from './instructions';

const INSTRUCTIONS = new Map<string, Instructions>([
  ['claude-code', CLAUDE_CODE_INSTRUCTIONS],
  ['codex', CODEX_INSTRUCTIONS],
  ['copilot', COPILOT_INSTRUCTIONS],
  ['copilot-chat', COPILOT_CHAT_INSTRUCTIONS],
  ['gemini', GEMINI_INSTRUCTIONS],
]);

export function instructionsFor(agentId: string): Instructions {
  const instructions = INSTRUCTIONS.get(agentId);
  if (!instructions) throw new SurfError(`The instruction files of "${agentId}" are not known.`);
  return instructions;
}
