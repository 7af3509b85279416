import * as vscode from 'vscode';
import { SurfError } from '../../../base/errors';
import { asObject, asString } from '../../../base/json';
import { describeAge } from '../../../base/time';
import type { SessionView } from '../../../health/session-view';
import { statusLine } from '../../../health/status';
import { orCancel } from './commands';
import { asLabel } from './escape';
import type { Sessions } from './sessions';

/**
 * The session that a command means: the one that its argument names (a key, or a row), else the pinned one,
 * else the only one, else the one that the user picks. `title` says what it is for.
 */
export async function pickSession(sessions: Sessions, argument: unknown, title: string): Promise<SessionView> {
  const view = await pickSessionIfAny(sessions, argument, title);
  if (!view) throw new SurfError('No agent session was found in this workspace.');
  return view;
}

/** As `pickSession`, for a command that also works in a workspace with no session. */
export async function pickSessionIfAny(
  sessions: Sessions,
  argument: unknown,
  title: string,
): Promise<SessionView | undefined> {
  await sessions.firstRead;
  const key = asString(argument) ?? asString(asObject(argument).sessionKey);
  if (key !== undefined) return stillThere(sessions, key);
  if (sessions.pinned || sessions.views.length <= 1) return sessions.pinned ?? sessions.views[0];
  return askForSession(sessions, title);
}

export async function askForSession(sessions: Sessions, title: string): Promise<SessionView> {
  const options = { title, placeHolder: 'Which session?', matchOnDescription: true, matchOnDetail: true };
  const { sessionKey } = orCancel(await vscode.window.showQuickPick(sessions.views.map(sessionItem), options));
  return stillThere(sessions, sessionKey);
}

export function sessionItem(view: SessionView): vscode.QuickPickItem & { sessionKey: string } {
  return {
    label: asLabel(view.title),
    description: asLabel(statusLine(view)),
    detail: asLabel(`${view.agentName} · ${describeActivity(view)} · ${view.id}`),
    sessionKey: view.key,
  };
}

export function activeAt(view: SessionView): number {
  return view.session.lastActivityAt ?? view.modifiedAt;
}

export function describeActivity(view: SessionView): string {
  return view.live && view.session.activity === 'working' ? 'working' : describeAge(activeAt(view), Date.now());
}

function stillThere(sessions: Sessions, key: string): SessionView {
  const view = sessions.byKey(key);
  if (!view) throw new SurfError(`The session ${key} is no longer in this workspace.`);
  return view;
}
