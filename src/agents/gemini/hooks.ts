import { asString } from '../../base/json';
import { nestedAnswer, type HookDialect } from '../hook-dialect';

export const GEMINI_HOOKS: HookDialect = {
  agent: 'gemini',
  // No event marks a compaction: PreCompress fires before every request.
  events: {
    SessionStart: 'session-start',
    BeforeAgent: 'prompt',
    AfterTool: 'tool',
    AfterAgent: 'turn-end',
    SessionEnd: 'session-end',
  },
  recognises: (payload) =>
    /^(?:Before|After)(?:Agent|Tool)$/.test(asString(payload.hook_event_name) ?? '') ||
    /[\\/]chats[\\/]session-[^\\/]+$/.test(asString(payload.transcript_path) ?? ''),
  refine(call) {
    // A subagent's tool calls look just like the main session's. Context given at a start is dropped after /clear,
    // and in a headless run it is put before the prompt, which a resume then forgets.
    return { ...call, heard: call.event === 'prompt' };
  },
  answer: ({ context }, call) => nestedAnswer(call, { additionalContext: context }),
  sizeCap: 10_000,
  compactionLags: false,
  // A replacement reaches the model as an error.
  replacesOutput: 'never',
};
