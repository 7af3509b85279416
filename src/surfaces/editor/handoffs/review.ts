import * as vscode from 'vscode';
import { SurfError } from '../../../base/errors';
import { baseName } from '../../../base/paths';
import { counted } from '../../../base/text';
import { openFile } from '../frame/folders';
import type { Frame } from '../frame/frame';
import { pickHandoff, saveEdits } from '../frame/handoffs';
import { askModel, pickModel } from '../frame/language-model';
import { tell } from '../frame/messages';
import type { Diagnostics } from './diagnostics';

/** Any Markdown may be a handoff: a pasted packet, or another tool's notes. */
function activeMarkdown(): vscode.TextDocument | undefined {
  const document = vscode.window.activeTextEditor?.document;
  return document?.languageId === 'markdown' || document?.isUntitled ? document : undefined;
}

export async function validate(frame: Frame, { check }: Diagnostics, argument: unknown): Promise<void> {
  const document = (argument ? undefined : activeMarkdown()) ?? (await openToValidate(frame, argument));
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

async function openToValidate({ handoffs, inBackground }: Frame, argument: unknown): Promise<vscode.TextDocument> {
  const path = await pickHandoff(handoffs.pending, argument, 'Validate Handoff');
  // Refuses binary data, a huge file and a link out of the workspace, each by name, before the editor opens it.
  await inBackground('handoffs.validateFile', path);
  return vscode.workspace.openTextDocument(vscode.Uri.file(path));
}

export async function wrap(
  { handoffs, inBackground }: Frame,
  { check }: Diagnostics,
  argument: unknown,
): Promise<void> {
  const active = activeMarkdown();
  if (!argument && active?.isUntitled) throw new SurfError('Save the file first, then wrap it.');
  const path = await pickHandoff(handoffs.pending, argument ?? active?.uri, 'Wrap as Handoff Packet');
  await saveEdits(path);
  const content = await inBackground('handoffs.wrap', path);
  const packet = await vscode.workspace.openTextDocument({ language: 'markdown', content });
  await vscode.window.showTextDocument(packet);
  await check(packet);
}

export async function tighten({ handoffs, inBackground }: Frame, argument: unknown): Promise<void> {
  const title = 'Tighten Handoff';
  const path = await pickHandoff(handoffs.pending, argument, title);
  await saveEdits(path);
  const request = await inBackground('handoffs.prepareTightening', path);
  const model = await pickModel(title);
  if (!model) throw new SurfError('No language model is available in this editor, so the handoff stands as it is.');
  const answer = await askModel(model, `Tightening the agent's part with ${model.name}`, request.prompt);
  // Edits made meanwhile must reach the disk, where the next step notices them and leaves the file alone.
  await saveEdits(path);
  const tightened = await inBackground('handoffs.finishTightening', request, answer);
  await openFile(path);
  tell({ text: `Tightened ${tightened} of the agent's notes. Your words and the evidence are unchanged.` });
}
