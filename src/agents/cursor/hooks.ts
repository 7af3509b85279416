// Cursor's hook calls. It sends the same payloads to its own hooks and to those that it takes from Claude Code.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../base/errors';
import { asArray, asObject, asString, type JsonObject } from '../../base/json';
import { baseName } from '../../base/paths';
import type { Hooks } from '../hook-dialect';
import { objectsIn } from '../parsing';

// An answer to beforeSubmitPrompt can only block the prompt, and one to preCompact only reaches the user.
const EVENTS: Hooks['events'] = { sessionStart: 'session-start', postToolUse: 'tool', stop: 'turn-end' };

export const HOOKS: Hooks = {
  events: EVENTS,
  recognises: (payload) =>
    'cursor_version' in payload || ('conversation_id' in payload && 'workspace_roots' in payload),
  translate({ hook_event_name: name, conversation_id, session_id, transcript_path, workspace_roots }) {
    const event = asString(name)?.replace(/^./, (initial) => initial.toLowerCase());
    // Claude Code's settings name more events than ours.
    if (event && !Object.hasOwn(EVENTS, event)) return undefined;
    return {
      hook_event_name: event,
      session_id: conversation_id || session_id,
      transcript_path: asPath(transcript_path),
      cwd: asPath(asArray(workspace_roots)[0]),
    };
  },
  refine(call, payload, homes) {
    const transcript = call.transcript ?? transcriptOf(call.sessionId, homes());
    // A subagent has an id of its own, and names its own transcript or its parent's.
    const isAnothers =
      transcript !== null &&
      (/[\\/]subagents[\\/][^\\/]+$/.test(transcript) || !baseName(transcript).startsWith(`${call.sessionId}.`));
    return {
      ...call,
      // Older editors write plain text, which is not read.
      transcript: transcript?.endsWith('.jsonl') ? transcript : null,
      subagent: isAnothers || Boolean(payload.parent_conversation_id),
      // Some versions lose the context that is given at a start.
      heard: call.event === 'tool',
    };
  },
  answer: ({ context }) => ({ additional_context: context }),
  sizeCap: 10_000,
  compactionLags: false,
  replacesOutput: 'never',
  showsMessages: false,
  greetsAt: 'tool',
  endsUnmarked: true,
};

/** One invalid entry disables the whole file. */
export function faultInHooksFile({ version, hooks }: JsonObject): string | undefined {
  if (typeof version !== 'number') return 'its "version" is no number';
  const isValid = ({ type, command, prompt }: JsonObject): boolean =>
    Boolean(asString(type === 'prompt' ? prompt : command));
  const [event] =
    Object.entries(asObject(hooks)).find(([, list]) => !Array.isArray(list) || !objectsIn(list).every(isValid)) ?? [];
  return event && `${JSON.stringify(event)} is not a list of hooks that each have a command`;
}

/** On Windows it writes `/c:/work`. */
function asPath(value: unknown): string | undefined {
  return asString(value)?.replace(/^\/(?=[a-z]:)/i, '');
}

/** For a payload that names none. */
function transcriptOf(id: string, homes: string[]): string | null {
  if (!/^[\w-]+$/.test(id)) return null;
  const folders = homes.flatMap((home) =>
    (attempt(() => readdirSync(join(home, 'projects'))) ?? []).map((slug) =>
      join(home, 'projects', slug, 'agent-transcripts'),
    ),
  );
  const files = folders.flatMap((folder) => [join(folder, id, `${id}.jsonl`), join(folder, `${id}.jsonl`)]);
  return files.find(existsSync) ?? null;
}
