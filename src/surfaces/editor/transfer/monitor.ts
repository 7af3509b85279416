// Follows transfers, and announces their outcomes.
import * as vscode from 'vscode';
import { commandOffer } from '../../../actions/report';
import { samePath } from '../../../base/paths';
import { HOUR, MINUTE, oneAtATime, SECOND } from '../../../base/time';
import type { SessionView } from '../../../health/session-view';
import { canArchive, isCancelled, laterEditsWarning, quotedName, storyOf } from '../../../transfer/plain-words';
import {
  HANDSHAKE_TURNS,
  hasLeft,
  isUnderWay,
  sourceKeyOf,
  TERMINAL_CLOSED,
  type Transfer,
} from '../../../transfer/transfer';
import type { Host } from '../host';
import type { Message } from '../notifications';
import { workspaceRoots } from '../workspace';

export interface ListedTransfer extends Transfer {
  root: string;
}

/** The workspace's transfers, settled whenever a handoff or a session that takes part in one changes. */
export class TransferMonitor implements vscode.Disposable {
  /** The oldest first. */
  transfers: ListedTransfer[] = [];
  problems: string[] = [];

  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  private readonly openedAt = Date.now();
  private readonly subscriptions: vscode.Disposable;
  private lookedAt = '';

  constructor(private readonly host: Host) {
    const look = (): void => host.quietly(this.refresh);
    // Silence, and a process that has died, send no event.
    const lookIfUnderWay = (): unknown => this.transfers.some(isUnderWay) && look();
    const timer = setInterval(lookIfUnderWay, MINUTE);
    this.subscriptions = vscode.Disposable.from(
      { dispose: () => clearInterval(timer) },
      // After a reload, nothing else waits for the end of a destination's terminal. Its process takes a moment.
      vscode.window.onDidCloseTerminal(() => setTimeout(lookIfUnderWay, SECOND)),
      host.handoffs.onDidChange(look),
      host.sessions.onDidChange(() => {
        const progress = JSON.stringify(host.sessions.views.flatMap((view) => this.progressOf(view)));
        if (progress !== this.lookedAt) look();
        this.lookedAt = progress;
      }),
    );
  }

  readonly refresh = oneAtATime(async () => {
    const { host } = this;
    const before = new Map(this.transfers.map((transfer) => [transfer.key, transfer]));
    await this.load();
    this.changed.fire();
    for (const transfer of this.transfers) {
      const earlier = before.get(transfer.key);
      if (earlier ?? transfer.startedAt >= this.openedAt) announce(host, earlier, transfer);
      // The window that would have told of it is the one that has gone.
      else if (transfer.ending?.cause === TERMINAL_CLOSED && this.openedAt - transfer.startedAt < HOUR)
        announce(host, { ...transfer, state: 'started' }, transfer);
      if (transfer.state === 'verified' && earlier && earlier.state !== 'verified') host.quietly(host.handoffs.reload);
    }
  });

  transfersOf(path: string): ListedTransfer[] {
    return this.transfers.filter(({ file }) => samePath(file, path));
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async load(): Promise<void> {
    const { inBackground, sessions, editorHome } = this.host;
    const roots = new Set([...workspaceRoots(), ...sessions.views.flatMap(({ root }) => root ?? [])]);
    const transfers = new Map<string, ListedTransfer>();
    const problems: string[] = [];
    for (const root of roots) {
      // Settling writes markers, and may archive.
      const found = await (vscode.workspace.isTrusted
        ? inBackground('transfer.settle', root, editorHome)
        : inBackground('transfer.read', root));
      for (const transfer of found.transfers)
        transfers.set(transfer.key, transfers.get(transfer.key) ?? { ...transfer, root });
      problems.push(...found.problems);
    }
    this.transfers = [...transfers.values()];
    this.problems = [...new Set(problems)];
  }

  private awaitedIds(): string[] {
    return this.transfers.filter(({ destination }) => !destination).map(({ handoffId }) => handoffId);
  }

  /** What of a session can change a transfer. */
  private progressOf({ key, modifiedAt, live, session }: SessionView): unknown[] {
    const received = session.resumedHandoffId;
    const own = this.transfers.find(({ destination }) => destination?.key === key);
    const hasOpened = received === null && session.opened !== undefined && session.turns <= HANDSHAKE_TURNS;
    const isAwaited = own
      ? own.state !== 'verified' && !own.isHandshakeOver
      : hasOpened ||
        (received !== null &&
          [...this.host.handoffs.pending.map(({ id }) => id), ...this.awaitedIds()].includes(received));
    const isWatched = this.transfers.some(
      (transfer) => sourceKeyOf(transfer) === key && hasLeft(transfer) && transfer.sourceEdits.length === 0,
    );
    return [
      ...(isAwaited ? [key, modifiedAt, live, session.activity, session.lastActivityAt] : []),
      ...(isWatched ? [key, session.filesEdited.at(-1)] : []),
    ];
  }
}

/** The old session's title, or else the handoff's task, in quotes. */
export function nameOfTransfer({ sessions }: Host, transfer: Transfer): string {
  return quotedName(sessions.byKey(sourceKeyOf(transfer))?.title ?? transfer.goal);
}

/** Tells the user what has changed about a transfer, once across windows. */
function announce(host: Host, before: ListedTransfer | undefined, now: ListedTransfer): void {
  const notify = (kind: string, message: Message): void =>
    host.notifyOnce({
      ...message,
      subject: now.handoffId,
      name: `${now.key} ${kind}`,
      setting: 'notifications.transfer',
      root: now.root,
    });
  const name = nameOfTransfer(host, now);
  const outcome = now.state !== before?.state && outcomeOf(before, now);
  if (outcome) notify(now.state, { ...outcome, text: storyOf(now, name).join(' ') });
  if (now.sourceEdits.length > 0 && !before?.sourceEdits.length)
    notify('source edits', {
      level: 'warning',
      text: laterEditsWarning(now, name),
      offers: [commandOffer('Show Old Session', 'showTimeline', sourceKeyOf(now))],
    });
}

function outcomeOf(before: Transfer | undefined, now: Transfer): Omit<Message, 'text'> | undefined {
  const { state, file, archival, destination } = now;
  const show = destination ? [commandOffer('Show Fresh Session', 'showTimeline', destination.key)] : [];
  if (state === 'verified') {
    if (!canArchive(now)) return { offers: show };
    const offers = [commandOffer('Archive Old Session', 'archiveSource', file)];
    return { level: archival ? 'warning' : 'information', offers };
  }
  if (state === 'regression')
    return { level: 'warning', offers: [commandOffer('Show What Differs', 'verifyHandoff', file)] };
  // A start that failed has been reported by whoever tried it.
  const hasCrashed = state === 'failed' && before !== undefined && before.state !== 'starting' && !isCancelled(now);
  if (state !== 'silent' && !hasCrashed) return undefined;
  return {
    level: 'warning',
    offers: [...(state === 'silent' ? show : []), commandOffer('Start Again', 'resumeHandoff', file)],
  };
}
