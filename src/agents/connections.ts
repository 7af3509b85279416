import { CLAUDE_CODE_CONNECTION } from './claude-code/connection';
import { CODEX_CONNECTION } from './codex/connection';
import type { Connection } from './connection';
import { COPILOT_CONNECTION } from './copilot/connection';
import { GEMINI_CONNECTION } from './gemini/connection';

export const CONNECTIONS: Connection[] = [
  CLAUDE_CODE_CONNECTION,
  CODEX_CONNECTION,
  COPILOT_CONNECTION,
  GEMINI_CONNECTION,
];

/** By an agent's id or its program's name. */
export function connectionFor(name: string): Connection | undefined {
  return CONNECTIONS.find(({ agent, program, alsoServes = [] }) =>
    [agent, program, ...alsoServes].includes(name.toLowerCase()),
  );
}
