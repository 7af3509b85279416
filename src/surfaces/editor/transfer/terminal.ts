import * as vscode from 'vscode';
import { childVariables, findProgram, pathOutsideWorkspace } from '../../../base/programs';
import type { Entrance } from '../../../transfer/clients';
import { asLabel } from '../frame/escape';
import { hideVariables, holdsVariable } from './relay/words';

export interface TerminalOptions {
  title: string;
  takesFocus: boolean;
  extensionUri: vscode.Uri;
}

/** No shell reads the packet. Resolves to the program's exit code, or to null when the terminal was closed. */
export function runInTerminal(
  entrance: Entrance,
  { title, takesFocus, extensionUri }: TerminalOptions,
): Promise<number | null> {
  const { program, args, cwd, variables } = entrance.args.some(holdsVariable)
    ? throughRelay(entrance, extensionUri)
    : entrance;
  const terminal = vscode.window.createTerminal({
    name: asLabel(title),
    shellPath: program,
    shellArgs: args,
    cwd: vscode.Uri.file(cwd),
    env: { ...childVariables(), ...variables },
    // A terminal that is revived after a restart would send the packet again.
    isTransient: true,
  });
  terminal.show(!takesFocus);
  return new Promise((resolve) => {
    const listener = vscode.window.onDidCloseTerminal((closed) => {
      if (closed !== terminal) return;
      listener.dispose();
      const { code, reason } = closed.exitStatus ?? {};
      resolve(reason === vscode.TerminalExitReason.Process ? (code ?? 0) : null);
    });
  });
}

function throughRelay(entrance: Entrance, extensionUri: vscode.Uri): Entrance {
  const relay = vscode.Uri.joinPath(extensionUri, 'dist/editor/transfer/relay/main.js').fsPath;
  // On Windows the editor's own program is no console program.
  const node = process.platform === 'win32' ? findProgram('node.exe', pathOutsideWorkspace(entrance.cwd)) : undefined;
  return {
    ...entrance,
    program: node ?? process.execPath,
    args: [relay, ...[entrance.program, ...entrance.args].map(hideVariables)],
    variables: { ...entrance.variables, ELECTRON_RUN_AS_NODE: '1' },
  };
}
