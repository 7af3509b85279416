import { asString } from '../../base/json';
import { resolvePath } from '../../base/paths';
import { COPILOT_HOOKS } from '../copilot/hooks';
import type { HookDialect } from '../hook-dialect';

const OWN_TRANSCRIPT = /[\\/]github\.copilot-chat[\\/]transcripts[\\/][^\\/]+$/i;

/** VS Code's Local harness, which reads the Copilot runtime's hook files. */
export const COPILOT_CHAT_HOOKS: HookDialect = {
  ...COPILOT_HOOKS,
  agent: 'copilot-chat',
  recognises: (payload) => OWN_TRANSCRIPT.test(asString(payload.transcript_path) ?? ''),
  refine(call) {
    // The payload's transcript shows neither tokens nor compactions. The editor's record of the chat does.
    if (!call.transcript || !OWN_TRANSCRIPT.test(call.transcript) || !/^[\w-]+$/.test(call.sessionId)) return call;
    // A second window on a workspace stores under `<id>-1`, while its chats stay under `<id>`.
    const storage = call.transcript.replace(OWN_TRANSCRIPT, '').replace(/(?<=[\da-f])-\d{1,3}$/, '');
    return { ...call, transcript: resolvePath(storage, `chatSessions/${call.sessionId}.jsonl`) };
  },
  replacesOutput: 'never',
  endsUnmarked: true,
};
