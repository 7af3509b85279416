// In a second window the driver runs no tests. It does what a test in the first window asks, over loopback.
import { once } from 'node:events';
import { renameSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { json } from 'node:stream/consumers';
import * as vscode from 'vscode';
import { extension } from '../support/workspace';
import { RUN } from './run';

const SECOND_WORKSPACE = /^second-.*\.code-workspace$/;

/** Appears once the extension is active in the window of that workspace file. */
export const portFileOf = (workspaceFile) => join(RUN.base, `${basename(workspaceFile)}.port`);

export const isSecondWindow = () => SECOND_WORKSPACE.test(basename(vscode.workspace.workspaceFile?.path ?? ''));

export function obeyFirstWindow() {
  void extension().activate().then(serve);
}

async function serve({ isBusy }) {
  const server = createServer(async (request, response) => {
    try {
      const { command, args } = await json(request);
      if (command) await vscode.commands.executeCommand(command, ...args);
      response.end(JSON.stringify({ isBusy: isBusy(), hasFolder: Boolean(vscode.workspace.workspaceFolders?.length) }));
    } catch (error) {
      response.end(JSON.stringify({ error: error.message }));
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const file = portFileOf(vscode.workspace.workspaceFile.path);
  writeFileSync(`${file}.draft`, String(server.address().port));
  renameSync(`${file}.draft`, file);
}
