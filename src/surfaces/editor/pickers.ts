// Asks the user which session, handoff, folder or file a command means.
import * as vscode from 'vscode';
import { SurfError } from '../../base/errors';
import { asObject, asString } from '../../base/json';
import { baseName } from '../../base/paths';
import { describeAge } from '../../base/time';
import { meantAmong } from '../../health/meant';
import type { SessionView } from '../../health/session-view';
import { activeAt } from '../../health/status';
import { orCancel, type Background } from './commands';
import { asLabel, liveInsteadOf, nameOf, sessionChoice } from './display';
import type { Host, RunAction } from './host';
import type { ListedHandoff, Sessions } from './stores';
import { pathOf, workspaceRoots } from './workspace';

type Use = 'reads' | 'writes';

/** One run of a command about a session. */
export interface SessionContext extends Pick<Background, 'inBackground'> {
  host: Host;
  title: string;
  /** The session as it is now: it goes on while the user reads and types. */
  view: () => SessionView;
  /** Runs an action on that session. */
  run: RunAction;
  /** The rule or signal that the command's arguments name. */
  itemId: string | undefined;
}

/**
 * The session that a command means: the one that its argument names (a key, or a row), else the pinned one,
 * else the only candidate, else the one that the user picks. `title` says what it is for.
 * Unless it only `reads`, it asks before it takes a pinned session that was left behind.
 */
export async function pickSession(
  sessions: Sessions,
  argument: unknown,
  title: string,
  use?: Use,
): Promise<SessionView> {
  const view = await pickSessionIfAny(sessions, argument, title, use);
  if (!view) throw new SurfError('No agent session was found in this workspace.');
  return view;
}

/** As `pickSession`, for a command that also works in a workspace with no session. */
export async function pickSessionIfAny(
  sessions: Sessions,
  argument: unknown,
  title: string,
  use: Use = 'writes',
): Promise<SessionView | undefined> {
  await sessions.firstRead;
  const key = asString(argument) ?? asString(asObject(argument).sessionKey);
  if (key !== undefined) return reachOrFail(sessions, key);
  const { pinned, views } = sessions;
  const live = use === 'writes' ? liveInsteadOf(pinned, views) : [];
  if (pinned && (live.length === 0 || (await isPinMeant(pinned, live, title)))) return pinned;
  const candidates = pinned ? live : meantAmong(views);
  return candidates.length <= 1 ? candidates[0] : askForSession(sessions, title, candidates);
}

async function isPinMeant(pinned: SessionView, live: SessionView[], title: string): Promise<boolean> {
  const [useLive, usePinned] = [
    live.length > 1 ? 'Choose a Live Session' : 'Use the Live Session',
    'Use the Pinned Session',
  ];
  const detail = [
    `Pinned, and last active ${describeAge(activeAt(pinned), Date.now())}: ${nameOf(pinned)}`,
    ...live.map((view) => `Live: ${nameOf(view)}`),
  ];
  const options = { modal: true, detail: detail.map(asLabel).join('\n\n') };
  const question = `${title}: which session do you mean? The pinned one is no longer active.`;
  return orCancel(await vscode.window.showWarningMessage(question, options, useLive, usePinned)) === usePinned;
}

/** Offers these sessions, and an entry that leads to all the others. */
export async function askForSession(sessions: Sessions, title: string, views = sessions.views): Promise<SessionView> {
  const hasOthers = sessions.hasOlder || views.length < sessions.views.length;
  const others = { label: '$(history) All Sessions…', alwaysShow: true, sessionKey: undefined };
  const { sessionKey } = await pickFrom([...views.map(sessionChoice), ...(hasOthers ? [others] : [])], title);
  return sessionKey === undefined ? askAmongAll(sessions, title) : reachOrFail(sessions, sessionKey);
}

export async function askAmongAll(sessions: Sessions, title: string): Promise<SessionView> {
  return reachOrFail(sessions, (await pickFrom(await sessions.listAll(), title)).sessionKey);
}

async function pickFrom<Item extends vscode.QuickPickItem>(items: Item[], title: string): Promise<Item> {
  const options = { title, placeHolder: 'Which session?', matchOnDescription: true, matchOnDetail: true };
  return orCancel(await vscode.window.showQuickPick(items, options));
}

async function reachOrFail(sessions: Sessions, key: string): Promise<SessionView> {
  const view = await sessions.reach(key);
  if (!view) throw new SurfError(`The session ${key} is no longer in this workspace.`);
  return view;
}

/**
 * The path of the handoff that a command means: the one that its argument names (a path, a URI or a row),
 * else the one in the active editor, else the only one, else the one that the user picks.
 */
export async function pickHandoff(candidates: ListedHandoff[], argument: unknown, title: string): Promise<string> {
  const named =
    argument instanceof vscode.Uri ? pathOf(argument) : (asString(argument) ?? asString(asObject(argument).file));
  if (named !== undefined) return named;
  const shown = vscode.window.activeTextEditor?.document.uri;
  const active = shown && pathOf(shown);
  const obvious = candidates.length === 1 ? candidates[0] : candidates.find(({ path }) => path === active);
  if (obvious) return obvious.path;
  if (candidates.length === 0) throw new SurfError(`There is no handoff in .context-surfing for "${title}".`);
  const items = candidates.map(({ path, task, createdAt }) => ({
    label: asLabel(task),
    description: describeAge(createdAt, Date.now()),
    detail: asLabel(baseName(path)),
    path,
  }));
  return orCancel(await vscode.window.showQuickPick(items, { title, placeHolder: 'Which handoff?' })).path;
}

/** The only folder, else the one that the user picks. */
export async function pickFolder(title: string): Promise<string> {
  const [first, second] = workspaceRoots();
  if (first === undefined) throw new SurfError('Open a folder first.');
  if (second === undefined) return first;
  return pathOf(orCancel(await vscode.window.showWorkspaceFolderPick({ placeHolder: asLabel(title) })).uri);
}

/** Asks which agent's instruction file to change. The answer is a path from `root`, and need not exist yet. */
export async function pickInstructionFile({ inBackground }: Background, root: string, title: string): Promise<string> {
  const items = (await inBackground('host.instructionFiles', root)).map(({ name, readers, exists }) => ({
    label: name,
    description: `${readers.join(', ')}${exists ? '' : ' (a new file)'}`,
  }));
  return orCancel(await vscode.window.showQuickPick(items, { title, placeHolder: 'Which instruction file?' })).label;
}

/** The handler of a command that takes a row, or a session's key and perhaps an id. */
export function withSession(
  host: Host,
  title: string,
  handle: (context: SessionContext) => unknown,
): (argument: unknown, id: unknown) => Promise<unknown> {
  return async (argument, id) => {
    const picked = await pickSession(host.sessions, argument, title);
    const view = (): SessionView => host.sessions.byKey(picked.key) ?? picked;
    return handle({
      host,
      title: titleFor(title, picked),
      inBackground: host.inBackground,
      view,
      run: (name, input, target) => host.runAction(name, input, { view: view(), ...target }),
      itemId: asString(id) ?? asString(asObject(argument).itemId),
    });
  };
}

/** The title of a question, which names the session that it is about. */
export function titleFor(title: string, view: SessionView | undefined): string {
  return view ? asLabel(`${title} · ${view.agentName}: ${view.title}`) : title;
}

export async function askFor(
  { title }: Pick<SessionContext, 'title'>,
  options: vscode.InputBoxOptions,
): Promise<string> {
  return orCancel(await vscode.window.showInputBox({ title, ignoreFocusOut: true, ...options })).trim();
}

export function required(text: string): string | undefined {
  return text.trim() === '' ? 'This cannot be empty.' : undefined;
}

/** The id that the command was given, else the one that the user picks. `none` says why there is nothing to pick. */
export async function pickItem(
  { title, itemId, view }: SessionContext,
  items: { id: string; label: string; description: string }[],
  none: string,
): Promise<string> {
  if (itemId !== undefined) return itemId;
  if (items.length === 0) throw new SurfError(`The ${nameOf(view())} has ${none}.`);
  const shown = items.map(({ id, label, description }) => ({
    id,
    label: asLabel(label),
    description: asLabel(description),
  }));
  const options = { title, placeHolder: asLabel(nameOf(view())), ignoreFocusOut: true };
  return orCancel(await vscode.window.showQuickPick(shown, options)).id;
}
