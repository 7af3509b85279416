import * as vscode from 'vscode';
import type { SessionView } from '../../../health/session-view';
import { statusLine } from '../../../health/status';
import { asLabel } from '../frame/escape';
import type { Frame } from '../frame/frame';
import { accept, type Offer } from '../frame/messages';
import { sessionItem } from '../frame/pick-session';

const MOST_OTHERS = 20;

type Entry = vscode.QuickPickItem & { offer?: Offer };

/** The actions for the session in the status item, then the other sessions. Picking one of those pins it. */
export async function showMenu({ sessions, slots }: Frame, shown: SessionView | undefined): Promise<void> {
  if (!shown) return void (await vscode.commands.executeCommand('contextSurf.sessions.focus'));
  const pin = (key: string): Offer => ({
    title: '$(pin) Pin This Session',
    command: 'contextSurf.pinSession',
    arguments: [key],
  });
  const unpin: Offer = { title: '$(pinned) Unpin This Session', command: 'contextSurf.unpinSession' };
  const actions = [...slots.statusMenu.itemsFor(shown), sessions.pinned ? unpin : pin(shown.key)];
  const others = sessions.views.filter((view) => view.key !== shown.key).slice(0, MOST_OTHERS);
  const entries: Entry[] = [
    ...actions.map((offer) => ({ label: offer.title, offer: { arguments: [shown.key], ...offer } })),
    { label: 'Pin another session', kind: vscode.QuickPickItemKind.Separator },
    ...others.map((view) => ({ ...sessionItem(view), offer: pin(view.key) })),
  ];
  const chosen = await vscode.window.showQuickPick(entries, {
    title: asLabel(`${shown.agentName}: ${shown.title}`),
    placeHolder: asLabel(`${statusLine(shown)}. ${shown.health.nextStep}`),
  });
  await accept(chosen?.offer);
}
