import type { Agent } from './agent';
import { CLAUDE_CODE } from './claude-code/agent';
import { CODEX } from './codex/agent';
import { COPILOT_CHAT } from './copilot-chat/agent';
import { COPILOT } from './copilot/agent';
import { GEMINI } from './gemini/agent';

export const AGENTS: Agent[] = [CLAUDE_CODE, CODEX, COPILOT, COPILOT_CHAT, GEMINI];

export function agentById(id: string): Agent | undefined {
  return AGENTS.find((agent) => agent.id === id);
}
