// Apart from the list of agents, so that the extension can name one without loading every reader.

export const AGENT_NAMES = {
  'claude-code': 'Claude Code',
  codex: 'Codex',
  copilot: 'Copilot',
  'copilot-chat': 'Copilot Chat',
  gemini: 'Gemini CLI',
};

export function nameOfAgent(id: string): string | undefined {
  return Object.entries(AGENT_NAMES).find(([known]) => known === id)?.[1];
}
