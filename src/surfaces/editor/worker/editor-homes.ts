import { COPILOT_CHAT } from '../../../agents/copilot-chat/agent';
import type { ExtraHomes } from '../../../agents/homes';

/** The `homes` option of an action, from `frame.editorHome`. A fork or a portable install is in no list of places. */
export function editorHomes(editorHome: string): ExtraHomes {
  return { [COPILOT_CHAT.id]: [editorHome] };
}
