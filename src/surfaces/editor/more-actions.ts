// Keeps the context keys that choose the palette's commands, and lists the other commands in More Actions.
import * as vscode from 'vscode';
import type { SessionView } from '../../health/session-view';
import { meantAmong } from '../../health/meant';
import { orCancel } from './commands';
import { asLabel, nameOf } from './display';
import type { Host } from './host';
import { FACTS, MORE_ACTIONS, type Fact } from './palette';
import { pickSession } from './pickers';
import { workspaceRoots } from './workspace';

const TITLE = 'More Actions';

export function registerMoreActions(host: Host): vscode.Disposable {
  let told: Partial<Record<Fact, boolean>> = {};
  function setKeys(): void {
    const facts = factsOf(host);
    for (const fact of FACTS.filter((each) => facts[each] !== told[each]))
      host.quietly(() => vscode.commands.executeCommand('setContext', `contextSurf.${fact}`, facts[fact]));
    told = facts;
  }
  return vscode.Disposable.from(
    host.sessions.onDidChange(setKeys),
    host.handoffs.onDidChange(setKeys),
    vscode.workspace.onDidGrantWorkspaceTrust(setKeys),
    host.displayCommand('showMoreActions', (argument) => showMoreActions(host, argument)),
  );
}

/** The facts of one session, or of those that a command could mean. */
function factsOf({ sessions, handoffs }: Host, view = sessions.pinned): Record<Fact, boolean> {
  const meant = view ? [view] : meantAmong(sessions.views);
  return {
    canWrite: vscode.workspace.isTrusted && workspaceRoots().length > 0,
    hasSession: meant.length > 0,
    hasSeveralSessions: sessions.views.length > 1,
    hasPinnedSession: sessions.pinned !== undefined,
    hasCompacted: meant.some(({ session }) => session.compactionCount > 0),
    isOffTrack: meant.some(isOffTrack),
    hasHandoff: handoffs.all.length > 0,
    hasWaitingHandoff: handoffs.pending.length > 0,
  };
}

function isOffTrack({ health: { contextState }, signals }: SessionView): boolean {
  return contextState === 'aging' || contextState === 'thin' || signals.some(({ status }) => status === 'open');
}

/** With a session's key or row, it lists only what can be done with that session. */
async function showMoreActions(host: Host, argument: unknown): Promise<void> {
  await host.sessions.firstRead;
  const view = argument === undefined ? undefined : await pickSession(host.sessions, argument, TITLE);
  const facts = factsOf(host, view);
  const titles = new Map(host.contributes.commands.map(({ command, title }) => [command, title]));
  const items = MORE_ACTIONS.filter(({ isOfSession }) => isOfSession || !view).flatMap(({ title, entries }) => [
    { label: title, kind: vscode.QuickPickItemKind.Separator, command: '' },
    ...entries
      .filter(([, , ...needs]) => needs.every((fact) => facts[fact]))
      .map(([name, detail]) => ({ detail, command: `contextSurf.${name}` }))
      .map((item) => ({ ...item, label: titles.get(item.command) ?? item.command })),
  ]);
  const placeHolder = view ? asLabel(`For the ${nameOf(view)}`) : 'Type to search';
  const { command } = orCancel(
    await vscode.window.showQuickPick(items, { title: TITLE, placeHolder, matchOnDetail: true }),
  );
  await vscode.commands.executeCommand(command, ...(view ? [view.key] : []));
}
