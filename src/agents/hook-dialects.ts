import type { JsonObject } from '../base/json';
import { CLAUDE_CODE_HOOKS } from './claude-code/hooks';
import { CODEX_HOOKS } from './codex/hooks';
import { COPILOT_CHAT_HOOKS } from './copilot-chat/hooks';
import { COPILOT_HOOKS } from './copilot/hooks';
import { GEMINI_HOOKS } from './gemini/hooks';
import type { HookDialect } from './hook-dialect';

export const HOOK_DIALECTS: HookDialect[] = [
  CLAUDE_CODE_HOOKS,
  CODEX_HOOKS,
  GEMINI_HOOKS,
  COPILOT_CHAT_HOOKS,
  COPILOT_HOOKS,
];

/** The payload's own shape comes before the agent that the hook was installed for. */
export function dialectOf(payload: JsonObject, installedFor: string | undefined): HookDialect | undefined {
  return (
    HOOK_DIALECTS.find((dialect) => dialect.recognises(payload)) ??
    HOOK_DIALECTS.find((dialect) => dialect.agent === installedFor)
  );
}
