// The status item's menu: the few actions that fit the session's state, and the way to the other sessions.
import * as vscode from 'vscode';
import { adviceOn } from '../../health/advice';
import { briefCause } from '../../health/causes';
import { isAtWork } from '../../health/meant';
import type { SessionView } from '../../health/session-view';
import { statusLine } from '../../health/status';
import { asLabel, nameOf, worseThan } from './display';
import type { Host } from './host';

const MOST_ACTIONS = 5;

interface Entry extends vscode.QuickPickItem {
  /** The command `contextSurf.<name>`, and the key of the session that it gets. */
  name?: string;
  key?: string;
}

interface Action {
  label: string;
  detail: string;
  /** Whether it is offered when it is not the advice's own. */
  fits: (view: SessionView) => boolean;
}

const isWorn = ({ health: { state } }: SessionView): boolean => state === 'thin' || state === 'limit';
const isIn = (view: SessionView, state: string): boolean => isAtWork(view) && view.health.state === state;

/** By command, in the menu's order. */
const ACTIONS: Record<string, Action> = {
  showTimeline: {
    label: '$(graph-line) Show Session',
    detail: 'See why it is in this state, how its context filled, and your rules.',
    fits: ({ health }) => health.state !== 'unknown',
  },
  recover: {
    label: '$(compass) Get Back on Track',
    detail: 'See what went wrong, and mend the session step by step.',
    fits: (view) => isAtWork(view) && view.signals.some(({ status }) => status === 'open'),
  },
  handOffNow: {
    label: '$(arrow-right) Hand Off Now',
    detail: 'Start a fresh session that is given your task, your rules and the work so far.',
    fits: (view) => isIn(view, 'aging') || isIn(view, 'thin'),
  },
  whatWasLost: {
    label: '$(history) What Was Lost?',
    detail: 'See what was left out when the agent replaced the conversation with a summary.',
    fits: ({ session }) => session.compactionCount > 0,
  },
  writeHandoff: {
    label: '$(export) Write Handoff',
    detail: 'Only save a note of the task, the rules and the work, for a fresh session later.',
    fits: (view) => !view.continuedIn && (isWorn(view) || view.health.state === 'ok'),
  },
  checkpoint: {
    label: '$(save) Save a Checkpoint',
    detail: 'Save where the work stands in case this session dies, and keep working in it.',
    fits: (view) => isIn(view, 'aging'),
  },
  installCanary: {
    label: '$(bell) Install Canary',
    detail: 'Have the agent begin each reply with your name, and be warned when it forgets.',
    fits: (view) =>
      view.session.canary.state === 'tripped'
        ? isAtWork(view)
        : view.session.canary.state === 'absent' && isIn(view, 'ok'),
  },
  openTranscript: {
    label: '$(file) Open Transcript',
    detail: "Open the agent's own record of the session.",
    fits: ({ health }) => health.state === 'unknown',
  },
};

export async function showMenu({ sessions }: Host, shown: SessionView | undefined): Promise<void> {
  if (!shown) return void (await vscode.commands.executeCommand('contextSurf.sessions.focus'));
  const { headline, todo, action } = adviceOn(shown);
  const isPinned = shown === sessions.pinned;
  const cause = shown.continuedIn ? undefined : briefCause(shown);
  const entries: Entry[] = [
    // Without a key, a command means the pinned session, and asks before it writes for one that was left behind.
    ...actionsFor(shown, action?.command).map((entry) => ({ ...entry, key: isPinned ? undefined : shown.key })),
    { label: '$(ellipsis) More Actions…', name: 'showMoreActions', key: isPinned ? undefined : shown.key },
    { label: 'Other sessions', kind: vscode.QuickPickItemKind.Separator },
    ...otherSessions(shown, sessions),
  ];
  const { name, key } =
    (await vscode.window.showQuickPick(entries, {
      title: asLabel(nameOf(shown)),
      placeHolder: `${headline}${cause ? ` (${cause})` : ''}.${action ? '' : ` ${asLabel(todo)}`}`,
    })) ?? {};
  if (name) await vscode.commands.executeCommand(`contextSurf.${name}`, key);
}

function actionsFor(view: SessionView, advised: string | undefined): Entry[] {
  return Object.entries(ACTIONS)
    .filter(([name, { fits }]) => name === advised || fits(view))
    .sort(([one], [other]) => Number(other === advised) - Number(one === advised))
    .slice(0, MOST_ACTIONS)
    .map(([name, { label, detail }]) => ({
      name,
      label,
      detail,
      ...(name === advised && { description: 'recommended' }),
    }));
}

function otherSessions(shown: SessionView, { views, pinned }: Host['sessions']): Entry[] {
  const worse = worseThan(shown, views);
  const entries: Entry[] = [];
  if (worse)
    entries.push({
      label: `$(warning) Show "${asLabel(worse.title)}"`,
      detail: asLabel(`That ${worse.agentName} session is worse off: ${statusLine(worse, briefCause(worse))}`),
      name: 'showTimeline',
      key: worse.key,
    });
  if (pinned)
    entries.push({
      label: '$(pinned) Unpin Session',
      detail: 'Follow the latest session again.',
      name: 'unpinSession',
    });
  if (views.length > 1)
    entries.push({
      label: '$(pin) Pin a Session…',
      detail: 'Keep one session in the status bar. Commands then act on it.',
      name: 'pinSession',
    });
  return entries;
}
