import { clip } from '../../../base/text';
import { STILL_ACTIVE } from '../../../transfer/archive-decision';
import { agentName, outcomeNotes, sourceEditWarning, STATE_WORDS } from '../../../transfer/describe';
import { CANCELLED } from '../../../transfer/transfer';
import type { Frame } from '../frame/frame';
import type { Message } from '../frame/messages';
import type { ListedTransfer } from './monitor';

/** Tells the user what has changed about a transfer, once across windows. */
export function announce({ notifyOnce }: Frame, before: ListedTransfer | undefined, now: ListedTransfer): void {
  const notify = (name: string, message: Message): void =>
    notifyOnce({
      ...message,
      subject: now.handoffId,
      name: `${now.key} ${name}`,
      setting: 'notifications.transfer',
      root: now.root,
    });
  const outcome = now.state !== before?.state && outcomeOf(before, now);
  if (outcome) notify(now.state, outcome);
  if (now.sourceEdits.length > 0 && !before?.sourceEdits.length) {
    notify('source edits', { level: 'warning', text: sourceEditWarning(now.sourceEdits) });
  }
}

function outcomeOf(before: ListedTransfer | undefined, now: ListedTransfer): Message | undefined {
  const { state, file, goal, agent, archival, ending } = now;
  const text = `${STATE_WORDS[state]}: "${clip(goal, 60)}" in ${agentName(agent)}. ${outcomeNotes(now).join(' ')}`;
  if (state === 'verified') {
    const closing = archival ? [`${archival.lifecycle}.`, ...archival.notes] : [];
    const offers =
      now.source && !archival
        ? [{ title: 'Archive Source', command: 'contextSurf.archiveSource', arguments: [file] }]
        : [];
    return {
      text: [text, ...closing].join(' '),
      level: archival?.lifecycle === STILL_ACTIVE ? 'warning' : 'information',
      offers,
    };
  }
  // A start that failed has been reported by whoever tried it.
  const hasCrashed =
    state === 'failed' && before !== undefined && before.state !== 'starting' && ending?.cause !== CANCELLED;
  if (state !== 'regression' && state !== 'silent' && !hasCrashed) return undefined;
  return {
    level: 'warning',
    text: `${state === 'regression' ? '' : 'Transfer '}${text} The handoff is still pending.`,
    offers: [
      { title: 'Verify Handoff', command: 'contextSurf.verifyHandoff', arguments: [file] },
      { title: 'Resume Again', command: 'contextSurf.resumeHandoff', arguments: [file] },
    ],
  };
}
