// The Handoffs view.
import * as vscode from 'vscode';
import { describeError } from '../../../base/errors';
import { asObject, asString } from '../../../base/json';
import { baseName } from '../../../base/paths';
import { counted } from '../../../base/text';
import { describeAge, oneAtATime } from '../../../base/time';
import type { StrandedWork } from '../../../handoff/after-crash';
import type { HandoffState } from '../../../handoff/marker';
import type { SessionView } from '../../../health/session-view';
import { asMarkdown, readingsAsMarkdown, type Reading } from '../display';
import type { Host } from '../host';
import type { ListedHandoff } from '../stores';
import { createLiveTree, problemRow, type Row } from '../tree';
import { workspaceRoots } from '../workspace';
import { openWritten } from './commands';

const PROBLEMS_SHOWN = 5;
const ICONS: Record<HandoffState, string> = { pending: 'mail', replaced: 'history', consumed: 'check' };

/** The Handoffs view, with its offers for work that a crash left behind. */
export function registerHandoffsView(host: Host): vscode.Disposable {
  const { sessions, handoffs, points, inBackground, command } = host;
  let stranded: StrandedWork[] = [];
  let lookedAt = '';
  const tree = createLiveTree('contextSurf.handoffs', () => handoffRows(host, stranded));

  const findStranded = oneAtATime(async () => {
    const found: StrandedWork[] = [];
    for (const root of workspaceRoots()) {
      const views = sessions.views.filter((view) => view.root === root);
      await inBackground('handoffs.stranded', root, views).then(
        (work) => found.push(...work),
        (error: unknown) => host.log.error(describeError(error)),
      );
    }
    stranded = found;
    tree.redraw();
  });

  function onSessions(): void {
    const endings = sessions.views.map(endingOf).sort().join();
    if (endings !== lookedAt) host.quietly(findStranded);
    lookedAt = endings;
  }

  function onHandoffs(): void {
    const { length } = handoffs.pending;
    tree.view.badge = { value: length, tooltip: counted(length, 'pending handoff') };
    tree.redraw();
    host.quietly(findStranded);
  }

  return vscode.Disposable.from(
    tree,
    sessions.onDidChange(onSessions),
    handoffs.onDidChange(onHandoffs),
    points.handoffRows.onDidChange(tree.redraw),
    points.handoffState.onDidChange(tree.redraw),
    command('handoffFromCheckpoint', async (file) => {
      if (typeof file === 'string')
        await openWritten(host, await host.runAction('handoff write', { checkpoint: file }));
    }),
    command('dismissStranded', async (row) => {
      const key = asString(asObject(row).sessionKey);
      if (key !== undefined) await inBackground('handoffs.dismissStranded', key);
      await findStranded();
    }),
  );
}

/** What can make a session stranded, without what changes at each line of a running one. */
function endingOf({ key, live, session, health }: SessionView): string {
  const stoppedAt = session.activity === 'failed' || !live ? session.lastActivityAt : null;
  return `${key} ${stoppedAt} ${health.state === 'unknown'}`;
}

export function handoffRows(host: Host, stranded: StrandedWork[]): Row[] {
  const { all, pending, problems } = host.handoffs;
  const group = (state: HandoffState, label: string): Row[] => {
    const children = all.filter((handoff) => handoff.state === state).map((handoff) => handoffRow(handoff, host));
    return children.length > 0 ? [{ id: state, label, icon: 'archive', children }] : [];
  };
  return [
    ...stranded.map(strandedRow),
    ...pending.map((handoff) => handoffRow(handoff, host)),
    ...problems.map(problemRow),
    ...group('replaced', 'Replaced'),
    ...group('consumed', 'Consumed'),
  ];
}

function handoffRow(handoff: ListedHandoff, { points }: Host): Row {
  const { path, task, valid, problems, state, writtenHere, worktree } = handoff;
  const age = describeAge(handoff.createdAt, Date.now());
  const agent = handoff.agentName ?? (writtenHere ? 'no session' : 'another tool');
  const validity = valid ? 'valid' : counted(problems.length, 'fault');
  const place = worktree ? [`${worktree.isRemoved ? 'removed ' : ''}worktree ${baseName(worktree.path)}`] : [];
  const readings: Reading[] = [
    ['Written', `${age}${writtenHere ? '' : ', not by Context Surf on this machine'}`],
    ['Agent', [agent, handoff.sessionId].filter(Boolean).join(' · ')],
    ['File', path],
    ...(worktree ? [['Worktree', worktree.path] satisfies Reading] : []),
    ...problems.slice(0, PROBLEMS_SHOWN).map((problem): Reading => ['Fault', problem]),
  ];
  return {
    id: path,
    file: path,
    label: task,
    description: [...place, ...points.handoffState.itemsFor(handoff), age, agent, validity].join(' · '),
    tooltip: `**${asMarkdown(task)}**\n\n${readingsAsMarkdown(readings)}`,
    ...(state === 'pending' && !valid ? { icon: 'warning', tone: 'warning' } : { icon: ICONS[state] }),
    contextValue: `handoff ${state} ${writtenHere ? 'ours' : 'foreign'}`,
    command: { title: 'Open', command: 'vscode.open', arguments: [vscode.Uri.file(path)] },
    children: points.handoffRows.itemsFor(handoff).map((row) => ({ file: path, ...row })),
    expanded: state === 'pending',
  };
}

function strandedRow({ key, title, reason, at, transcript, checkpoint }: StrandedWork): Row {
  const offer = (source: string, command: string, argument: string): Row => ({
    id: source,
    label: `Write a handoff from ${source}`,
    icon: 'export',
    command: { title: 'Write Handoff', command, arguments: [argument] },
  });
  return {
    id: `stranded ${key}`,
    sessionKey: key,
    label: title,
    description: `${reason} · ${describeAge(at, Date.now())}`,
    tooltip: asMarkdown(`This session ended without a handoff: ${reason}.`),
    icon: 'debug-disconnect',
    tone: 'warning',
    contextValue: 'stranded',
    expanded: true,
    children: [
      ...(transcript === null ? [] : [offer('the session', 'contextSurf.writeHandoff', key)]),
      ...(checkpoint === null ? [] : [offer('its checkpoint', 'contextSurf.handoffFromCheckpoint', checkpoint)]),
    ],
  };
}
