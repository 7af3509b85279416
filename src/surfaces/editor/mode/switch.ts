import { join } from 'node:path';
import * as vscode from 'vscode';
import { asString } from '../../../base/json';
import { INSTRUCTION_BLOCK } from '../../../mode/activation';
import { openFile, pickFolder } from '../frame/folders';
import type { Frame } from '../frame/frame';
import { confirm, tell, type Offer } from '../frame/messages';
import { pickInstructionFile } from '../frame/pick-instruction-file';

/** `argument` is the key of a session, whose folder is then meant. Without `on`, it goes to the other state. */
export async function toggle(frame: Frame, argument: unknown, on: boolean | undefined): Promise<void> {
  const folder = frame.sessions.byKey(asString(argument))?.root ?? (await pickFolder('Toggle Context Mode'));
  const state = await frame.inBackground('mode.toggle', folder, on, frame.editorHome);
  const offer = (title: string, command: string, ...args: unknown[]): Offer[] => [{ title, command, arguments: args }];
  const hasBlock = state.instructionFiles.length > 0;
  const offers = [
    ...(state.log === null ? [] : offer('Open Log', 'vscode.open', vscode.Uri.file(state.log))),
    ...(state.on && !hasBlock ? offer('Make Permanent…', 'contextSurf.addModeInstructions', state.root) : []),
    ...(!state.on && hasBlock ? offer('Remove Instructions…', 'contextSurf.removeModeInstructions', state.root) : []),
  ];
  // A notification has no lines.
  tell({ text: state.text.replace(/\.?\n/g, '. '), offers });
}

export async function addInstructions(frame: Frame, folder: unknown): Promise<void> {
  const { root, name } = await pickFile(frame, folder, 'Add Context Mode Instructions');
  if (!(await confirm(`Add this to ${name}?`, INSTRUCTION_BLOCK, 'Add'))) return;
  await frame.inBackground('mode.addInstructions', root, name);
  await openFile(join(root, name));
}

export async function removeInstructions(frame: Frame, folder: unknown): Promise<void> {
  const { root, name } = await pickFile(frame, folder, 'Remove Context Mode Instructions');
  const wasThere = await frame.inBackground('mode.removeInstructions', root, name);
  tell({ text: wasThere ? `Removed the Context Mode block from ${name}.` : `${name} has no Context Mode block.` });
}

async function pickFile(frame: Frame, folder: unknown, title: string): Promise<{ root: string; name: string }> {
  const root = asString(folder) ?? (await pickFolder(title));
  return { root, name: await pickInstructionFile(frame, root, title) };
}
