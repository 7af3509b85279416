import * as vscode from 'vscode';
import { LAUNCHES } from '../../../agents/launch-list';
import { describeAge } from '../../../base/time';
import { agentName, routeOf, STATE_WORDS, transferNotes } from '../../../transfer/describe';
import { chainThrough } from '../../../transfer/judge';
import { isUnderWay, type Transfer, type TransferState } from '../../../transfer/transfer';
import { asMarkdown } from '../frame/escape';
import type { Row } from '../frame/tree';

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
  const view = LAUNCHES.get(agent ?? '')?.threads?.view;
  if (!view || !destination || !vscode.extensions.getExtension(view.extension)) return [];
  const title = `Open in the ${agentName(agent)} view`;
  const command = { title, command: 'contextSurf.showThread', arguments: [key] };
  return [{ id: 'view', label: title, description: 'once its terminal is closed', icon: 'link-external', command }];
}
