import * as vscode from 'vscode';
import { SurfError } from '../../../base/errors';
import { asObject, asString } from '../../../base/json';
import type { SessionView } from '../../../health/session-view';
import type { Background } from '../frame/background';
import { orCancel } from '../frame/commands';
import { asLabel } from '../frame/escape';
import type { Frame } from '../frame/frame';
import { tell, type Offer } from '../frame/messages';
import { pickSession } from '../frame/pick-session';

/** One run of a command about a session. */
export interface Errand extends Pick<Background, 'inBackground'> {
  frame: Frame;
  title: string;
  /** The session as it is now: it goes on while the user reads and types. */
  view: () => SessionView;
  /** The rule or signal that the command's arguments name. */
  itemId: string | undefined;
}

/** The handler of a command that takes a row, or a session's key and perhaps an id. */
export function aboutSession(
  frame: Frame,
  title: string,
  run: (errand: Errand) => unknown,
): (argument: unknown, id: unknown) => Promise<unknown> {
  return async (argument, id) => {
    const picked = await pickSession(frame.sessions, argument, title);
    return run({
      frame,
      title,
      inBackground: frame.inBackground,
      view: () => frame.sessions.byKey(picked.key) ?? picked,
      itemId: asString(id) ?? asString(asObject(argument).itemId),
    });
  };
}

export function nameOf({ agentName, title }: SessionView): string {
  return `${agentName} session "${title}"`;
}

export function offerFor({ view }: Errand, title: string, command: string, ...more: string[]): Offer {
  return { title, command: `contextSurf.${command}`, arguments: [view().key, ...more] };
}

export async function copyForAgent({ view }: Errand, what: string, message: string): Promise<void> {
  await vscode.env.clipboard.writeText(message);
  tell({ text: `Copied ${what}. Send it to the ${nameOf(view())}.` });
}

export async function askFor({ title }: Pick<Errand, 'title'>, options: vscode.InputBoxOptions): Promise<string> {
  return orCancel(await vscode.window.showInputBox({ title, ignoreFocusOut: true, ...options })).trim();
}

export function required(text: string): string | undefined {
  return text.trim() === '' ? 'This cannot be empty.' : undefined;
}

/** The id that the command was given, else the one that the user picks. `none` says why there is nothing to pick. */
export async function pickItem(
  { title, itemId, view }: Errand,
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
