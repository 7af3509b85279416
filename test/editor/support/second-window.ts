import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import * as vscode from 'vscode';
import { eventually } from '../../support/eventually';
import { RUN } from '../driver/run';
import { portFileOf } from '../driver/second-window';
import { page, turnToPage } from './page';
import { box, execute, turnToHost } from './workspace';

const MOST_RELOADS = 3;

/**
 * Opens another window on the same folder, with an extension host of its own. It takes a workspace file,
 * since the editor opens no folder twice. Unlike the first window, which runs the tests, it can be reloaded.
 */
export async function openSecondWindow() {
  const file = box.write(`../second-${randomUUID()}.code-workspace`, JSON.stringify({ folders: [{ path: box.root }] }));
  const first = page;
  const [second] = await Promise.all([
    first.context().waitForEvent('page', { timeout: RUN.patience }),
    execute('vscode.openFolder', vscode.Uri.file(file), { forceNewWindow: true }),
  ]);
  second.setDefaultTimeout(RUN.patience);
  await second.setViewportSize(first.viewportSize());
  const readPort = () => eventually(() => Number(readFileSync(portFileOf(file), 'utf8')), RUN.patience);
  let port = await readPort();
  const host = {
    execute: (command, ...args) => ask(port, { command, args }),
    isBusy: async () => (await ask(port, {})).isBusy,
  };
  async function reload() {
    rmSync(portFileOf(file));
    // Its extension host ends before it can answer.
    host.execute('workbench.action.reloadWindow').catch(() => {});
    port = await readPort();
  }
  // Now and then code-server opens a new workspace file without its folders, and never adds them.
  for (let reloads = 0; !(await ask(port, {})).hasFolder; reloads++) {
    if (reloads === MOST_RELOADS) throw new Error('The editor opened the second window without its folder.');
    await reload();
  }
  return {
    /** Runs `steps` with `page`, `execute` and the workbench's helpers turned to this window. */
    async within(steps) {
      turnToPage(second);
      turnToHost(host);
      try {
        return await steps();
      } finally {
        turnToPage(first);
        turnToHost();
      }
    },
    reload,
    close: () => second.close(),
  };
}

async function ask(port, question) {
  const asking = request({ host: '127.0.0.1', port, method: 'POST', agent: false }).end(JSON.stringify(question));
  const [response] = await once(asking, 'response');
  const answer = await json(response);
  if (answer.error) throw new Error(answer.error);
  return answer;
}
