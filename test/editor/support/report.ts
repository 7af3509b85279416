import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { eventually } from '../../support/eventually';
import { RUN } from '../driver/run';
import * as ui from './workbench';
import { execute } from './workspace';

/** Waits until the visible report page holds `text`, and returns all of its text. */
export function reportShows(text) {
  return eventually(async () => {
    const shown = await ui.webview().locator('body').innerText({ timeout: 5000 });
    assert.ok(typeof text === 'string' ? shown.includes(text) : text.test(shown), `No ${text} in the page:\n${shown}`);
    return shown;
  }, RUN.patience);
}

export const reportButtons = () => ui.webview().locator('nav a').allTextContents();

/** The titles of the session page's buttons that look primary. */
export const primaryButtons = () => ui.webview().locator('button.action:not(.secondary)').allTextContents();

/** From within the page: a notification can be in the pointer's way, and the editor moves the focus of a new page. */
export async function press(button) {
  const named = (role) => ui.webview().getByRole(role, { name: button, exact: true });
  const link = named('link').or(named('button')).first();
  await link.evaluate((element) => element.click());
}

/** Presses a button that copies, and returns what it copied. */
export async function copiedBy(button) {
  await execute('notifications.clearAll');
  await press(button);
  await ui.notification('Copied');
  await execute('notifications.hideList');
  return vscode.env.clipboard.readText();
}

/** Runs one of our commands to its end, taking each step in turn: a pick by its text, or a function. */
export async function walk(name, ...steps) {
  const done = execute(`contextSurf.${name}`);
  for (const step of steps) await (typeof step === 'function' ? step() : ui.pick(step));
  await done;
}

/** A step of `walk` that answers an input box. */
export const typing = (prompt, value) => () => ui.answer(prompt, value);
