import * as vscode from 'vscode';
import { baseName, isInside, samePath } from '../../../base/paths';
import { MINUTE, oneAtATime } from '../../../base/time';
import type { SessionView } from '../../../health/session-view';
import { hasLeft, isUnderWay, sourceKeyOf, type Transfer } from '../../../transfer/transfer';
import { workspaceRoots } from '../frame/folders';
import type { Frame } from '../frame/frame';
import { announce } from './notices';

export interface ListedTransfer extends Transfer {
  root: string;
}

/** The workspace's transfers, settled whenever a handoff or a session that takes part in one changes. */
export class Monitor implements vscode.Disposable {
  /** The oldest first. */
  transfers: ListedTransfer[] = [];
  problems: string[] = [];

  private readonly openedAt = Date.now();
  private readonly subscriptions: vscode.Disposable;
  private lookedAt = '';

  constructor(private readonly frame: Frame) {
    const look = (): void => frame.quietly(this.refresh);
    // Silence, and a process that has died, send no event.
    const timer = setInterval(() => this.transfers.some(isUnderWay) && look(), MINUTE);
    this.subscriptions = vscode.Disposable.from(
      { dispose: () => clearInterval(timer) },
      frame.handoffs.onDidChange(look),
      frame.sessions.onDidChange(() => {
        const progress = JSON.stringify(frame.sessions.views.flatMap((view) => this.progressOf(view)));
        if (progress !== this.lookedAt) look();
        this.lookedAt = progress;
      }),
    );
  }

  readonly refresh = oneAtATime(async () => {
    const { frame } = this;
    const before = new Map(this.transfers.map((transfer) => [transfer.key, transfer]));
    await this.load();
    for (const slot of [frame.slots.handoffRows, frame.slots.handoffState, frame.slots.sessionRows]) slot.redraw();
    for (const transfer of this.transfers) {
      const earlier = before.get(transfer.key);
      if (earlier ?? transfer.startedAt >= this.openedAt) announce(frame, earlier, transfer);
      if (transfer.state === 'verified' && earlier && earlier.state !== 'verified')
        frame.quietly(frame.handoffs.reload);
    }
  });

  /** Records hold a handoff's real path, where the window may have reached its folder through a link. */
  transfersOf(path: string): ListedTransfer[] {
    const isListed = ({ root, file }: ListedTransfer): boolean =>
      baseName(file) === baseName(path) && isInside(root, path);
    return this.transfers.filter((transfer) => samePath(transfer.file, path) || isListed(transfer));
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async load(): Promise<void> {
    const { inBackground, sessions, editorHome } = this.frame;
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
    const isAwaited = own
      ? own.state !== 'verified' && !own.isHandshakeOver
      : received !== null &&
        [...this.frame.handoffs.pending.map(({ id }) => id), ...this.awaitedIds()].includes(received);
    const isWatched = this.transfers.some(
      (transfer) => sourceKeyOf(transfer) === key && hasLeft(transfer) && transfer.sourceEdits.length === 0,
    );
    return [
      ...(isAwaited ? [key, modifiedAt, live, session.activity, session.replies.at(-1)] : []),
      ...(isWatched ? [key, session.filesEdited.at(-1)] : []),
    ];
  }
}
