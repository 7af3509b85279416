// Runs a destination's program in one of the editor's terminals, and says how it ended.
import { rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { createFile, readTextIfPresent } from '../../../base/files';
import { asNumber, asObject, asString, parseJson } from '../../../base/json';
import { childVariables, findProgram, pathOutsideWorkspace } from '../../../base/programs';
import { SECOND } from '../../../base/time';
import type { ClientCommand } from '../../../transfer/start';
import { endingOf, type Ending } from '../../../transfer/transfer';
import { asLabel } from '../display';

export interface TerminalOptions {
  /** The agent's. */
  name: string;
  title: string;
  takesFocus: boolean;
  extensionUri: vscode.Uri;
}

export interface Running {
  processId: Thenable<number | undefined>;
  ending: Promise<Ending>;
}

/** No shell reads the packet. */
export function runInTerminal(client: ClientCommand, options: TerminalOptions): Running {
  const { name, title, takesFocus, extensionUri } = options;
  const stem = join(tmpdir(), `context-surf-${crypto.randomUUID()}`);
  const files = { command: `${stem}.command`, report: `${stem}.exit` };
  const relayed = throughRelay(client, extensionUri, files);
  const { program, args, cwd, variables } = relayed ?? client;
  const terminal = vscode.window.createTerminal({
    name: asLabel(title),
    shellPath: program,
    shellArgs: args,
    cwd: vscode.Uri.file(cwd),
    env: { ...childVariables(), ...variables },
    // It outlasts a reload. Without the relay, one that is revived after a restart would send the packet again.
    isTransient: !relayed,
  });
  terminal.show(!takesFocus);
  const ending = new Promise<Ending>((resolve) => {
    const end = (ended: Ending | undefined): void => {
      if (!ended) return;
      clearInterval(timer);
      listener.dispose();
      rmSync(files.command, { force: true });
      resolve(ended);
    };
    // The relay holds the terminal open over a failure's message.
    const timer = setInterval(() => end(takeReport(files.report, name)), SECOND);
    const listener = vscode.window.onDidCloseTerminal((closed) => {
      if (closed !== terminal) return;
      const { code, reason } = closed.exitStatus ?? {};
      const exit = reason === vscode.TerminalExitReason.Process ? (code ?? 0) : null;
      end(takeReport(files.report, name) ?? endingOf(name, exit));
    });
  });
  // A terminal whose program could not be started never has an id.
  return { ending, processId: Promise.race([terminal.processId, ending.then(() => undefined)]) };
}

function takeReport(file: string, name: string): Ending | undefined {
  const text = readTextIfPresent(file);
  if (text === undefined) return undefined;
  rmSync(file, { force: true });
  const { exit, words, isOnScreen } = asObject(parseJson(text));
  const ending = endingOf(name, asNumber(exit) ?? asString(exit) ?? null, asString(words));
  return isOnScreen === true && !words
    ? { ...ending, cause: `${ending.cause} Its terminal shows what it said.` }
    : ending;
}

function throughRelay(
  client: ClientCommand,
  extensionUri: vscode.Uri,
  files: Record<'command' | 'report', string>,
): ClientCommand | undefined {
  // On Windows the editor's own program is no console program.
  const node =
    process.platform === 'win32' ? findProgram('node.exe', pathOutsideWorkspace(client.cwd)) : process.execPath;
  if (node === undefined && !client.args.some((word) => word.includes('${'))) return undefined;
  createFile(files.command, JSON.stringify([client.program, ...client.args]), { mode: 0o600, disposable: true });
  const relay = vscode.Uri.joinPath(extensionUri, 'dist/editor/transfer/relay/main.js').fsPath;
  return {
    ...client,
    program: node ?? process.execPath,
    args: [relay, files.command, files.report],
    variables: { ...client.variables, ELECTRON_RUN_AS_NODE: '1' },
  };
}
