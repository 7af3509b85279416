import { dismissReminder } from '../../../transfer/journal';
import type { Call } from '../call';
import { sessionOf } from '../session-choice';

export async function runDismiss(call: Call): Promise<void> {
  const view = await sessionOf(call);
  const dismissed = dismissReminder(view);
  const text = dismissed
    ? `Dismissed the reminder in "${view.title}" until its next compaction.`
    : `"${view.title}" has no reminder to dismiss.`;
  call.answer({ sessionId: view.id, dismissed }, text);
}
