// Follows transfers, announces their outcomes, and gives their rows in the trees.
import * as vscode from 'vscode';
import { agentById } from '../../../agents/list';
import { baseName, isInside, samePath } from '../../../base/paths';
import { clip } from '../../../base/text';
import { describeAge, HOUR, MINUTE, oneAtATime, SECOND } from '../../../base/time';
import type { SessionView } from '../../../health/session-view';
import {
  agentName,
  outcomeNotes,
  routeOf,
  sourceEditWarning,
  STATE_WORDS,
  transferNotes,
} from '../../../transfer/describe';
import {
  HANDSHAKE_TURNS,
  CANCELLED,
  chainThrough,
  hasLeft,
  isUnderWay,
  sourceKeyOf,
  STILL_ACTIVE,
  TERMINAL_CLOSED,
  type Transfer,
  type TransferState,
} from '../../../transfer/transfer';
import { asMarkdown } from '../display';
import type { Host } from '../host';
import type { Message } from '../notifications';
import type { Row } from '../tree';
import { workspaceRoots } from '../workspace';

const LOOKS: Record<TransferState, Pick<Row, 'icon' | 'tone'>> = {
  copied: { icon: 'copy' },
  starting: { icon: 'watch' },
  started: { icon: 'watch' },
  arrived: { icon: 'watch' },
  verified: { icon: 'verified' },
  regression: { icon: 'error', tone: 'error' },
  silent: { icon: 'question', tone: 'warning' },
  failed: { icon: 'error', tone: 'error' },
};

export interface ListedTransfer extends Transfer {
  root: string;
}

/** The workspace's transfers, settled whenever a handoff or a session that takes part in one changes. */
export class TransferMonitor implements vscode.Disposable {
  /** The oldest first. */
  transfers: ListedTransfer[] = [];
  problems: string[] = [];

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
    for (const point of [host.points.handoffRows, host.points.handoffState, host.points.sessionRows]) point.redraw();
    for (const transfer of this.transfers) {
      const earlier = before.get(transfer.key);
      if (earlier ?? transfer.startedAt >= this.openedAt) announce(host, earlier, transfer);
      // The window that would have told of it is the one that has gone.
      else if (transfer.ending?.cause === TERMINAL_CLOSED && this.openedAt - transfer.startedAt < HOUR)
        announce(host, { ...transfer, state: 'started' }, transfer);
      if (transfer.state === 'verified' && earlier && earlier.state !== 'verified') host.quietly(host.handoffs.reload);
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

/** Tells the user what has changed about a transfer, once across windows. */
export function announce({ notifyOnce }: Host, before: ListedTransfer | undefined, now: ListedTransfer): void {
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
        ? [{ title: 'Archive Old Session', command: 'contextSurf.archiveSource', arguments: [file] }]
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

/** One handoff's transfers, the latest first. */
export function transferRows(own: Transfer[], all: Transfer[]): Row[] {
  return own.toReversed().map((transfer, index) => {
    const { key, file, state, startedAt, destination, source, backup, archival } = transfer;
    const notes = transferNotes(transfer);
    const isArchivable = state === 'verified' && source && archival?.lifecycle !== 'SOURCE_ARCHIVED_CONFIRMED';
    return {
      id: key,
      file,
      label: STATE_WORDS[state],
      description: `${routeOf(transfer)} · ${describeAge(startedAt, Date.now())}`,
      tooltip: notes.map(asMarkdown).join('\n\n'),
      ...LOOKS[state],
      contextValue: ['transfer', isUnderWay(transfer) && 'underWay', isArchivable && 'archivable', backup && 'backedUp']
        .filter(Boolean)
        .join(' '),
      expanded: index === 0,
      children: [
        ...notes.map((note, place): Row => ({ id: `note ${place}`, label: note, tooltip: asMarkdown(note) })),
        ...viewRows(transfer),
        ...(destination ? chainRows(all, destination.key) : []),
      ],
    };
  });
}

/** The chain of sessions that this one is a part of. */
export function chainRows(all: Transfer[], sessionKey: string): Row[] {
  const sessions = chainThrough(all, sessionKey);
  if (sessions.length < 2) return [];
  const children = sessions.map(({ key, agent, sessionId, state }, index): Row => ({
    id: `${index} ${key}`,
    label: agentName(agent),
    description: [state && STATE_WORDS[state], sessionId].filter(Boolean).join(' · '),
    icon: key === sessionKey ? 'circle-filled' : 'circle-outline',
  }));
  return [
    {
      id: 'chain',
      label: 'Chain',
      description: children.map(({ label }) => label).join(' → '),
      icon: 'git-commit',
      children,
    },
  ];
}

/** Another extension's view opens only on a click. */
function viewRows({ agent, destination, key }: Transfer): Row[] {
  const view = agentById(agent)?.launch?.threads?.view;
  if (!view || !destination || !vscode.extensions.getExtension(view.extension)) return [];
  const title = `Open in the ${agentName(agent)} view`;
  const command = { title, command: 'contextSurf.showThread', arguments: [key] };
  return [{ id: 'view', label: title, description: 'once its terminal is closed', icon: 'link-external', command }];
}
