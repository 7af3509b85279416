import { CLAUDE_CODE_LAUNCH } from './claude-code/launch';
import { CODEX_LAUNCH } from './codex/launch';
import { COPILOT_CHAT_LAUNCH } from './copilot-chat/launch';
import { COPILOT_LAUNCH } from './copilot/launch';
import { GEMINI_LAUNCH } from './gemini/launch';
import type { Launch } from './launch';

export const LAUNCHES: ReadonlyMap<string, Launch> = new Map([
  ['claude-code', CLAUDE_CODE_LAUNCH],
  ['codex', CODEX_LAUNCH],
  ['copilot', COPILOT_LAUNCH],
  ['copilot-chat', COPILOT_CHAT_LAUNCH],
  ['gemini', GEMINI_LAUNCH],
]);
