import { asNumber, asObject, asString, type JsonObject } from '../../base/json';
import { nestedAnswer, type FinishedCommand, type HookDialect } from '../hook-dialect';

export const CLAUDE_CODE_HOOKS: HookDialect = {
  agent: 'claude-code',
  events: {
    SessionStart: 'session-start',
    UserPromptSubmit: 'prompt',
    PostToolUse: 'tool',
    PostToolUseFailure: 'tool',
    Stop: 'turn-end',
    SessionEnd: 'session-end',
  },
  recognises: (payload) =>
    /[\\/]projects[\\/][^\\/]+[\\/][\da-f-]{36}\.jsonl$/.test(asString(payload.transcript_path) ?? ''),
  refine: (call, payload) => ({
    ...call,
    window: asNumber(asObject(payload.context_window).context_window_size),
    command: finishedCommand(payload),
  }),
  answer: ({ context, output }, call) =>
    nestedAnswer(call, {
      additionalContext: context,
      // Anything less than the whole object is ignored.
      updatedToolOutput: output && { stdout: output, stderr: '', interrupted: false, isImage: false },
    }),
  sizeCap: 10_000,
  compactionLags: true,
  replacesOutput: 'on-success',
};

/** A failing command fires PostToolUseFailure, which has no response and takes no replacement. */
function finishedCommand(payload: JsonObject): FinishedCommand | undefined {
  const response = asObject(payload.tool_response);
  const command = asString(asObject(payload.tool_input).command);
  const stdout = asString(response.stdout);
  if (payload.tool_name !== 'Bash' || command === undefined || stdout === undefined) return undefined;
  // The last two mark an exit code other than 0 that counts as success, such as grep's 1.
  const marks = ['interrupted', 'isImage', 'backgroundTaskId', 'exitMeaning', 'returnCodeInterpretation'];
  if (marks.some((mark) => response[mark])) return undefined;
  return {
    id: asString(payload.tool_use_id) ?? command,
    command,
    exitCode: 0,
    output: [stdout, asString(response.stderr)].filter(Boolean).join('\n'),
    savedTo: asString(response.persistedOutputPath),
  };
}
