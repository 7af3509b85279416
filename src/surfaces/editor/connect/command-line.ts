import { delimiter } from 'node:path';
import * as vscode from 'vscode';
import type { Frame } from '../frame/frame';
import { tell } from '../frame/messages';

/** The launchers' folder, once the user has asked for `surf`. The editor itself remembers only for one workspace. */
const FOLDER = 'commandLineFolder';

/** `surf` in the editor's terminals. No shell profile is edited. */
export function registerCommandLine({ context, command, inBackground }: Frame): vscode.Disposable {
  const { globalState, environmentVariableCollection: variables } = context;

  function applyToTerminals(): void {
    const folder = globalState.get<string>(FOLDER);
    if (folder === undefined) return variables.clear();
    variables.description = 'Puts the surf command on the PATH.';
    // A login shell may set its PATH anew, so the folder is added after its profile too.
    variables.append('PATH', `${delimiter}${folder}`, { applyAtProcessCreation: true, applyAtShellIntegration: true });
  }

  applyToTerminals();
  return vscode.Disposable.from(
    command('installCommandLine', async () => {
      const { folder, isOnPath } = await inBackground('connect.installCommandLine', context.extensionPath);
      await globalState.update(FOLDER, folder);
      applyToTerminals();
      const elsewhere = isOnPath
        ? 'A surf that is on your PATH already comes first.'
        : `For others, add ${folder} to your PATH.`;
      tell({ text: `New terminals of this editor have the surf command. ${elsewhere}` });
    }),
    command('removeCommandLine', async () => {
      await globalState.update(FOLDER, undefined);
      applyToTerminals();
      tell({ text: 'Context Surf no longer adds surf to the PATH of new terminals.' });
    }),
  );
}
