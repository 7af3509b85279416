import * as vscode from 'vscode';
import type { Additions } from '../../../handoff/draft/draft';
import { describeRedactions, type WrittenHandoff } from '../../../handoff/write';
import { orCancel } from '../frame/commands';
import { pickFolder } from '../frame/folders';
import type { Frame } from '../frame/frame';
import { openHandoff } from '../frame/handoffs';
import { tell } from '../frame/messages';
import { pickSessionIfAny } from '../frame/pick-session';

const TITLE = 'Write Handoff';

const QUESTIONS: [keyof Additions, string][] = [
  ['note', 'A note for the next session'],
  ['exitReason', 'Why this session ends'],
  ['nextAction', 'The one next action'],
];

/** Writes and opens a handoff, and returns its path. */
export async function write(frame: Frame, argument: unknown, ask?: () => Promise<Additions>): Promise<string> {
  const chosen = await pickSessionIfAny(frame.sessions, argument, TITLE);
  const root = chosen?.root ?? (await pickFolder(TITLE));
  const additions = await ask?.();
  // The session may have gone on while the user was typing.
  const view = frame.sessions.byKey(chosen?.key) ?? chosen;
  const busy = { location: vscode.ProgressLocation.Window, title: 'Writing the handoff' };
  const written = vscode.window.withProgress(busy, () =>
    frame.inBackground('handoffs.write', { view, root, ...additions }),
  );
  return present(frame, await written);
}

export async function askForAdditions(): Promise<Additions> {
  const additions: Additions = {};
  for (const [index, [name, prompt]] of QUESTIONS.entries()) {
    const title = `${TITLE} (${index + 1}/${QUESTIONS.length})`;
    const typed = await vscode.window.showInputBox({ title, prompt, placeHolder: 'Optional', ignoreFocusOut: true });
    additions[name] = orCancel(typed).trim() || undefined;
  }
  return additions;
}

export async function present({ handoffs, slots }: Frame, written: WrittenHandoff): Promise<string> {
  const { path, redactions, warnings, isSkeleton } = written;
  await Promise.all([openHandoff(path), handoffs.reload()]);
  tell({
    level: warnings.length > 0 ? 'warning' : 'information',
    // A notification shows one line until it is opened, and the file's name is in its tab already.
    text: (isSkeleton ? warnings : ['Wrote the handoff.', ...warnings, describeRedactions(redactions)]).join(' '),
    offers: isSkeleton ? [] : slots.handoffWritten.itemsFor(path),
  });
  return path;
}
