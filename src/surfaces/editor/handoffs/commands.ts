// The commands that write, review, mark and delete handoffs, and checkpoints.
import * as vscode from 'vscode';
import type { Result } from '../../../actions/action';
import { commandOffer } from '../../../actions/report';
import type { ActionData } from '../../../actions/table';
import { describeError, SurfError } from '../../../base/errors';
import { baseName } from '../../../base/paths';
import { counted } from '../../../base/text';
import { oneAtATime } from '../../../base/time';
import type { Additions } from '../../../handoff/draft/draft';
import type { SessionView } from '../../../health/session-view';
import { inPlainWords, quotedName } from '../../../transfer/plain-words';
import { orCancel } from '../commands';
import { runOrFallBack, type Host } from '../host';
import { withModel } from '../models';
import { confirm, tell, tellReport } from '../notifications';
import { pickFolder, pickHandoff, pickSessionIfAny } from '../pickers';
import type { Progress } from '../worker/serve-jobs';
import { openFile, openHandoff, saveEdits, uriOf } from '../workspace';
import { registerDiagnostics, type Diagnostics } from './diagnostics';
import { nameOfHandoff, plainCommands } from './plain-commands';

const TITLE = 'Write Handoff';
const REVIEW = 'Review Handoff';
const DEMO = 'Start Demo';
const BLANK = 'Write One by Hand';

const QUESTIONS: [keyof Additions, string][] = [
  ['note', 'A note for the next session'],
  ['exitReason', 'Why this session ends'],
  ['nextAction', 'The one next action'],
];

export function registerHandoffs(host: Host): vscode.Disposable {
  const { command, displayCommand } = plainCommands(host);
  const diagnostics = registerDiagnostics(host);
  return vscode.Disposable.from(
    diagnostics,
    keepCheckpointsFresh(host),
    command('writeHandoff', (argument) => runOrFallBack(host, 'handoff', () => write(host, argument))),
    command('writeHandoffWithNotes', (argument) => write(host, argument, askForAdditions)),
    command('markConsumed', (argument) => markConsumed(host, argument)),
    command('markPending', (argument) => markPending(host, argument)),
    command('deleteHandoff', (argument) => deleteHandoff(host, argument)),
    displayCommand('validateHandoff', (argument) => validate(host, diagnostics, argument)),
    command('wrapHandoff', (argument) => wrap(host, diagnostics, argument)),
    command('tightenHandoff', async (argument) =>
      review(host, await pickHandoff(host.handoffs.pending, argument, REVIEW)),
    ),
  );
}

async function markConsumed(host: Host, argument: unknown): Promise<void> {
  const { handoffs, runAction } = host;
  const path = await pickHandoff(handoffs.pending, argument, 'Mark as Used');
  const text = `The handoff of ${nameOfHandoff(host, path)} is marked as used.`;
  await runAction('handoff consume', { file: path });
  await handoffs.reload();
  tell({ text, offers: [commandOffer('Undo', 'markPending', path)] });
}

async function markPending({ handoffs, runAction }: Host, argument: unknown): Promise<void> {
  const marked = handoffs.all.filter(({ state }) => state !== 'pending');
  await runAction('handoff consume', { file: await pickHandoff(marked, argument, 'Mark as Waiting'), undo: true });
  await handoffs.reload();
}

async function deleteHandoff(host: Host, argument: unknown): Promise<void> {
  const { handoffs, runAction } = host;
  const ours = handoffs.all.filter(({ writtenHere }) => writtenHere);
  const file = await pickHandoff(ours, argument, 'Delete Handoff');
  const detail = `${baseName(file)} is deleted. This cannot be undone.`;
  if (!(await confirm(`Delete the handoff of ${nameOfHandoff(host, file)}?`, detail, 'Delete'))) return;
  await runAction('handoff delete', { file });
  await handoffs.reload();
}

/** Writes and opens a handoff, and returns its path. */
export async function write(
  host: Host,
  argument: unknown,
  ask?: () => Promise<Additions>,
): Promise<string | undefined> {
  const chosen = await pickSessionIfAny(host.sessions, argument, TITLE);
  if (!(await isWanted(chosen))) return undefined;
  const root = chosen?.root ?? (await pickFolder(TITLE));
  const additions = await ask?.();
  // The session may have gone on while the user was typing.
  const view = host.sessions.byKey(chosen?.key) ?? chosen;
  const busy = { location: vscode.ProgressLocation.Window, title: 'Writing the handoff' };
  const result = await vscode.window.withProgress(busy, (bar) => {
    const control = { onProgress: ({ message }: Progress) => bar.report({ message }) };
    return host.runAction('handoff write', { ...additions }, { view, root, control });
  });
  const path = await openWritten(host, result);
  if (path !== undefined && view) await reviewIfSet(host, path);
  return path;
}

/** Without a session to read there is only a blank form, which nobody gets unasked. */
async function isWanted(view: SessionView | undefined): Promise<boolean> {
  if (!view) return offerDemo(BLANK);
  if (view.health.state !== 'unknown' || view.session.turns > 0) return true;
  return confirm(`The session ${quotedName(view.title)} cannot be read.`, view.health.reasons.join(' '), BLANK);
}

/** Says that there is no session to hand off. Resolves to whether the user chose the other button. */
export async function offerDemo(...otherButton: [string] | []): Promise<boolean> {
  const detail =
    "A handoff carries an agent's work into a fresh session. Start your agent in this folder, or watch the demo to see one made.";
  const question = 'This workspace has no agent session to hand off yet.';
  const answer = await vscode.window.showInformationMessage(question, { modal: true, detail }, DEMO, ...otherButton);
  if (answer === DEMO) await vscode.commands.executeCommand('contextSurf.startDemo');
  return answer !== undefined && answer !== DEMO;
}

async function askForAdditions(): Promise<Additions> {
  const additions: Additions = {};
  for (const [index, [name, prompt]] of QUESTIONS.entries()) {
    const title = `${TITLE} (${index + 1}/${QUESTIONS.length})`;
    const typed = await vscode.window.showInputBox({ title, prompt, placeHolder: 'Optional', ignoreFocusOut: true });
    additions[name] = orCancel(typed).trim() || undefined;
  }
  return additions;
}

export async function openWritten(
  { handoffs }: Host,
  { data, report }: Result<ActionData<'handoff write'>>,
): Promise<string | undefined> {
  if (!('path' in data)) return undefined;
  await Promise.all([openHandoff(data.path), handoffs.reload()]);
  tellReport(report);
  return data.path;
}

/** Any Markdown may be a handoff: a pasted packet, or another tool's notes. */
function activeMarkdown(): vscode.TextDocument | undefined {
  const document = vscode.window.activeTextEditor?.document;
  return document?.languageId === 'markdown' || document?.isUntitled ? document : undefined;
}

export async function validate(host: Host, { check }: Diagnostics, argument: unknown): Promise<void> {
  const document = (argument ? undefined : activeMarkdown()) ?? (await openToValidate(host, argument));
  await vscode.window.showTextDocument(document);
  const { errors, warnings } = await check(document);
  const name = baseName(document.fileName);
  const offers = [{ title: 'Show Problems', command: 'workbench.actions.view.problems' }];
  const [first] = errors;
  if (first) {
    const text = `${name} has ${counted(errors.length, 'fault')}. Line ${first.line}: ${first.message}`;
    tell({ level: 'warning', text, offers });
  } else if (warnings.length > 0) {
    tell({ text: `${name} is valid, with ${counted(warnings.length, 'piece')} of advice.`, offers });
  } else {
    tell({ text: `${name} is valid.` });
  }
}

async function openToValidate({ handoffs, runAction }: Host, argument: unknown): Promise<vscode.TextDocument> {
  const path = await pickHandoff(handoffs.pending, argument, 'Validate Handoff');
  // Refuses binary data, a huge file and a link out of the workspace, each by name, before the editor opens it.
  await runAction('handoff validate', { file: path });
  return vscode.workspace.openTextDocument(uriOf(path));
}

export async function wrap({ handoffs, runAction }: Host, { check }: Diagnostics, argument: unknown): Promise<void> {
  const active = activeMarkdown();
  if (!argument && active?.isUntitled) throw new SurfError('Save the file first, then wrap it.');
  const path = await pickHandoff(handoffs.pending, argument ?? active?.uri, 'Convert to Handoff');
  await saveEdits(path);
  const content = (await runAction('handoff wrap', { file: path })).data.packet;
  const packet = await vscode.workspace.openTextDocument({ language: 'markdown', content });
  await vscode.window.showTextDocument(packet);
  await check(packet);
}

async function review({ handoffs, runAction }: Host, file: string, isAutomatic = false): Promise<void> {
  await saveEdits(file);
  const { report } = await withModel({ title: REVIEW, isAutomatic }, (control) =>
    runAction('handoff review', { file }, { control }),
  );
  await Promise.all([isAutomatic || openFile(file), handoffs.reload()]);
  tellReport(report);
}

/** For a handoff that has just been written. It is of use without the review, so a failure is only told. */
export async function reviewIfSet(host: Host, file: string): Promise<void> {
  if (!(await host.inBackground('handoffs.reviewsByItself'))) return;
  await review(host, file, true).catch((error: unknown) => {
    if (error instanceof vscode.CancellationError) throw error;
    tell({ level: 'warning', text: inPlainWords(describeError(error)) });
  });
}

function keepCheckpointsFresh(host: Host): vscode.Disposable {
  const waiting = new Map<string, SessionView>();
  const failures = new Set<string>();

  const refreshWaiting = oneAtATime(async () => {
    for (const view of waiting.values()) {
      waiting.delete(view.key);
      await host.inBackground('handoffs.checkpointIfDue', view).catch((error: unknown) => {
        const cause = describeError(error);
        host.log.error(cause);
        // The user counts on checkpoints, so must hear that they fail, but not at every turn.
        if (!failures.has(view.key)) tellOfFailure(view, cause);
        failures.add(view.key);
      });
    }
  });

  return host.sessions.onDidAdvance(({ before, after }) => {
    if (!vscode.workspace.isTrusted || (before && stageOf(before) === stageOf(after))) return;
    waiting.set(after.key, after);
    host.quietly(refreshWaiting);
  });
}

/** A checkpoint can fall due only when one of these changes. */
function stageOf({ health, session }: SessionView): string {
  return [health.state, session.compactionCount, session.turns, session.activity].join();
}

function tellOfFailure({ title }: SessionView, cause: string): void {
  const settings = {
    title: 'Settings',
    command: 'workbench.action.openSettings',
    arguments: ['contextSurf.checkpoints'],
  };
  tell({
    level: 'warning',
    text: `An automatic checkpoint failed for ${quotedName(title)}. ${cause}`,
    offers: [settings],
  });
}
