// Drives the Chat view. Each message waits for a whole response that matches `pattern`, and returns its text.
import assert from 'node:assert/strict';
import { eventually } from '../../support/eventually';
import { RUN } from '../driver/run';
import { page } from './page';
import { execute } from './workspace';

export const latest = () => page.locator('.interactive-response').last();

function answered(pattern) {
  return eventually(async () => {
    assert.equal(await page.locator('.interactive-response.chat-response-loading').count(), 0);
    const shown = (await latest().innerText()).replace(/\s+/g, ' ');
    assert.match(shown, pattern);
    return shown;
  }, RUN.patience);
}

/** In the open chat. Without a chosen model, the editor calls no participant. */
export async function say(query, pattern) {
  await execute('workbench.action.chat.open', { query, modelSelector: { vendor: 'scripted' } });
  return answered(pattern);
}

/** In a new chat. */
export async function ask(query, pattern) {
  await execute('workbench.action.chat.open');
  await execute('workbench.action.chat.newChat');
  return say(query, pattern);
}

export async function follow(label, pattern) {
  // Toasts appear where the follow-ups are.
  await eventually(async () => {
    await execute('notifications.hideToasts');
    await page.locator('.interactive-input-followups').getByText(label).click({ timeout: 10_000 });
  }, RUN.patience);
  // A resting pointer would open the tooltip of the next follow-up, which covers the others.
  await page.mouse.move(0, 0);
  return answered(pattern);
}
