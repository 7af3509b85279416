import { CLAUDE_CODE } from './claude-code';
import { CODEX } from './codex';
import { COPILOT } from './copilot';
import { GEMINI } from './gemini';

export const CLIENTS = [CLAUDE_CODE, CODEX, COPILOT, GEMINI];
