import * as vscode from 'vscode';
import type { Background } from './background';
import { orCancel } from './commands';

/** Asks which agent's instruction file to change. The answer is a path from `root`, and need not exist yet. */
export async function pickInstructionFile({ inBackground }: Background, root: string, title: string): Promise<string> {
  const items = (await inBackground('frame.instructionFiles', root)).map(({ name, readers, exists }) => ({
    label: name,
    description: `${readers.join(', ')}${exists ? '' : ' (a new file)'}`,
  }));
  return orCancel(await vscode.window.showQuickPick(items, { title, placeHolder: 'Which instruction file?' })).label;
}
