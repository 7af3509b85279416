import { asObject, asString, type JsonObject } from '../../base/json';
import { baseName, resolvePath } from '../../base/paths';
import { nestedAnswer, type FinishedCommand, type HookDialect } from '../hook-dialect';

const TRAILER = /\n?<shellId: [\w-]{1,80} completed with exit code (-?\d{1,10})>$/;
const SPILLED = /^Output too large to read at once \([^)\n]{1,40}\)\. Saved to: (.+)/;

/** The Copilot runtime, in the CLI and in VS Code. PascalCase event names select the payloads that are read here. */
export const COPILOT_HOOKS: HookDialect = {
  agent: 'copilot',
  // No event follows a compaction, and SessionEnd can fire after every turn.
  events: { SessionStart: 'session-start', UserPromptSubmit: 'prompt', PostToolUse: 'tool', Stop: 'turn-end' },
  recognises: ({ timestamp, transcript_path: path }) =>
    timestamp !== undefined && (path === undefined || baseName(asString(path) ?? '') === 'events.jsonl'),
  refine(call, payload, homes) {
    const home = call.transcript === null && /^[\w-]+$/.test(call.sessionId) ? homes()[0] : undefined;
    return {
      ...call,
      transcript: home ? resolvePath(home, `session-state/${call.sessionId}/events.jsonl`) : call.transcript,
      command: finishedCommand(payload),
    };
  },
  answer: ({ context, output }, call, payload) => ({
    additionalContext: context,
    // One hook file serves both harnesses, and each ignores the other's shape.
    ...(context && nestedAnswer(call, { additionalContext: context })),
    // The trailer is the model's only sight of the exit code.
    modifiedResult: output && {
      resultType: 'success',
      textResultForLlm: `${output.trimEnd()}\n${TRAILER.exec(resultOf(payload))?.[0].trim()}`,
    },
  }),
  sizeCap: 10_000,
  compactionLags: false,
  replacesOutput: 'always',
};

function resultOf(payload: JsonObject): string {
  return asString(asObject(payload.tool_result).text_result_for_llm) ?? '';
}

/** A command that is still running has no trailer. */
function finishedCommand(payload: JsonObject): FinishedCommand | undefined {
  const command = asString(asObject(payload.tool_input).command);
  const result = resultOf(payload);
  const trailer = payload.tool_name === 'Bash' ? TRAILER.exec(result) : null;
  if (command === undefined || !trailer) return undefined;
  const savedTo = SPILLED.exec(result)?.[1];
  // A command can print that sentence itself, and must not make us read a file of its choice.
  if (savedTo !== undefined && !/^\d+-copilot-tool-output-[\w-]+\.txt$/.test(baseName(savedTo))) return undefined;
  const output = result.slice(0, trailer.index);
  return { id: `${trailer[0].trim()} ${command}`, command, exitCode: Number(trailer[1]), output, savedTo };
}
