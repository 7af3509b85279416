import { asString } from '../../base/json';
import { baseName } from '../../base/paths';
import { nestedAnswer, type HookDialect } from '../hook-dialect';

export const CODEX_HOOKS: HookDialect = {
  agent: 'codex',
  events: {
    SessionStart: 'session-start',
    UserPromptSubmit: 'prompt',
    PostToolUse: 'tool',
    Stop: 'turn-end',
    SessionEnd: 'session-end',
  },
  recognises: (payload) => baseName(asString(payload.transcript_path) ?? '').startsWith('rollout-'),
  refine: (call) => call,
  // A field that Codex does not know fails the hook.
  answer: ({ context }, call) => nestedAnswer(call, { additionalContext: context }),
  sizeCap: 10_000,
  compactionLags: false,
  // A replacement hides the exit code, and in code mode it is ignored or makes the script throw.
  replacesOutput: 'never',
};
