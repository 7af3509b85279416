import assert from 'node:assert/strict';
import { resolve } from 'node:path';
import * as vscode from 'vscode';
import { eventually } from '../../support/eventually';
import { sandbox } from '../../support/sandbox';
import { RUN } from '../driver/run';

const { base, home, root, env } = RUN;
process.env.SURF_TEST_SCRATCH = base;
const tools = sandbox();
const here = { cwd: root, env: { ...env, ELECTRON_RUN_AS_NODE: '1' } };

/** As `sandbox()`, on the window's own folder and home. Both are empty when a test starts. */
export const box = {
  base,
  home,
  root,
  write: (path, content) => tools.write(resolve(root, path), content),
  read: (path) => tools.read(resolve(root, path)),
  git: (...args) => tools.git('-C', root, ...args),
  surf: (args) => tools.surf(args, here),
  surfJson: (args) => tools.surfJson(args, here),
  initRepository() {
    box.git('init', '-b', 'main');
    box.write('README.md', '# Shop\n');
    box.git('add', '.');
    box.git('commit', '-m', 'Start');
  },
};

export const extension = () => vscode.extensions.getExtension('context-surf.context-surf');

const THIS_WINDOW = {
  execute: (command, ...args) => vscode.commands.executeCommand(command, ...args),
  isBusy: () => extension().exports.isBusy(),
};
let host = THIS_WINDOW;

/** Points `execute` and `settle` at another window's extension host, or back at this one. */
export function turnToHost(other = THIS_WINDOW) {
  host = other;
}

/** Runs a command to its end. For one that asks something, keep the promise, answer, and then await it. */
export const execute = (command, ...args) => host.execute(command, ...args);

/** Resolves once the extension has read everything afresh, and has ended all that this made it do. */
export async function settle() {
  await execute('contextSurf.refresh');
  await eventually(assertIdle, RUN.patience);
}

export async function assertIdle() {
  assert.ok(!(await host.isBusy()), 'The extension is still at work.');
}

const changed = [];

/** Changes a setting, by its full name, until the test ends. It is in force when this resolves. */
export async function setSetting(name, value, target = vscode.ConfigurationTarget.Global) {
  const { globalValue, workspaceValue } = vscode.workspace.getConfiguration().inspect(name);
  changed.unshift([name, target === vscode.ConfigurationTarget.Global ? globalValue : workspaceValue, target]);
  await vscode.workspace.getConfiguration().update(name, value, target);
  await execute('contextSurf.refresh');
}

/** Undoes `setSetting`, and whatever the extension saved in the user's settings. */
export async function restoreSettings() {
  for (const change of changed.splice(0)) await vscode.workspace.getConfiguration().update(...change);
  const { contributes } = extension().packageJSON;
  const settings = vscode.workspace.getConfiguration();
  for (const name of Object.keys(contributes.configuration.properties)) {
    if (settings.inspect(name).globalValue !== undefined) await settings.update(name, undefined, true);
  }
}
