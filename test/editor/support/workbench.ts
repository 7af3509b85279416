// Reads and drives the window as a user does. Readers return what is there now, so wrap them in `eventually`.
// The others wait for what they act on. `text` is a part of the text, or a pattern.
import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { eventually as untilItHolds } from '../../support/eventually';
import { RUN } from '../driver/run';
import { page } from './page';
import { box, execute } from './workspace';

const eventually = (check) => untilItHolds(check, RUN.patience);
const tidy = (text) => text.replace(/\s+/g, ' ').trim();
const textsOf = async (locator) => (await locator.allTextContents()).map(tidy);
const holds = (whole, text) => (typeof text === 'string' ? whole.includes(text) : text.test(whole));

/** Lists redraw their rows at any time, so a click that finds its target gone starts over. */
const BRIEFLY = { timeout: 10_000 };

export const statusItem = () => page.locator('.statusbar-item[id$="contextSurf.status"]');

/** Undefined while the item is hidden. */
export async function statusText() {
  return (await textsOf(statusItem()))[0];
}

export function statusShows(text) {
  return eventually(async () => {
    const shown = await statusText();
    assert.ok(holds(shown ?? '', text), `The status item shows "${shown}", not ${text}.`);
  });
}

export const pointAway = () => page.mouse.move(700, 5);

/** Points at something, and returns its tooltip as a locator once that holds `text`. */
export function tooltipOf(target, text) {
  const tooltip = page.locator('.monaco-hover:visible', { hasText: text });
  return eventually(async () => {
    await pointAway();
    await target.hover(BRIEFLY);
    await tooltip.waitFor({ timeout: 5000 });
    return tooltip;
  });
}

/** As `tooltipOf`, but read in one step, since a redraw closes a tooltip. */
export function readTooltip(target, text) {
  const read = (hover) => ({ text: hover.innerText, html: hover.innerHTML });
  return eventually(async () => (await tooltipOf(target, text)).evaluate(read, undefined, BRIEFLY));
}

/** Opens one of our views, as `contextSurf.sessions` titled `Sessions`, and returns the ways to read and use it. */
export async function openView(id, title) {
  await execute(`${id}.focus`);
  const pane = page.locator('.pane', { has: page.locator('.pane-header .title').getByText(title, { exact: true }) });
  const row = (text) => pane.getByRole('treeitem').filter({ hasText: text }).first();
  const rows = () =>
    pane.locator('.monaco-list-row:visible').evaluateAll((elements) =>
      elements
        .sort((first, second) => first.dataset.index - second.dataset.index)
        .map((element) => ['.label-name', '.label-description'].map((part) => element.querySelector(part)?.textContent))
        .map((parts) => parts.filter(Boolean).join(' | ')),
    );
  const menuOf = (text) =>
    eventually(async () => {
      await page.keyboard.press('Escape');
      await row(text).click({ button: 'right', ...BRIEFLY });
      await page.locator('.monaco-menu').waitFor(BRIEFLY);
      return textsOf(page.locator('.monaco-menu').getByRole('menuitem').locator('.action-label'));
    });
  return {
    pane,
    row,
    /** Each visible row as `label | description`. */
    rows,
    shows: (text) =>
      eventually(async () => {
        const shown = await rows();
        const isShown = shown.some((line) => holds(line, text));
        assert.ok(isShown, `${title} has no row with ${text}, only:\n${shown.join('\n')}`);
      }),
    expand: (text) =>
      eventually(async () => {
        if ((await row(text).getAttribute('aria-expanded', BRIEFLY)) === 'true') return;
        await row(text).locator('.monaco-tl-twistie').click(BRIEFLY);
        await row(text).and(page.locator('[aria-expanded=true]')).waitFor(BRIEFLY);
      }),
    /** Clicks one of the buttons that appear on a row. */
    clickAction: (text, action) =>
      eventually(async () => {
        await row(text).hover(BRIEFLY);
        await row(text).getByRole('button', { name: action }).click(BRIEFLY);
      }),
    /** Opens a row's context menu, and returns its entries. */
    menuOf,
    async clickInMenu(text, action) {
      await menuOf(text);
      // A menu ignores a click in its first moments.
      await page.locator('.monaco-menu').getByRole('menuitem', { name: action }).hover();
      await page.keyboard.press('Enter');
    },
  };
}

export const openSessions = () => openView('contextSurf.sessions', 'Sessions');

/** Gives a view the whole sidebar, since a list draws only the rows that fit. */
export async function openViewAlone(id, title) {
  const view = await openView(id, title);
  const others = page.locator('.part.sidebar .pane-header[aria-expanded=true]').filter({ hasNotText: title });
  await eventually(async () => {
    while ((await others.count()) > 0) await others.first().press('ArrowLeft', BRIEFLY);
  });
  return view;
}

// Toasts fade on a timer, so notifications are read in their centre, where they stay.
const notificationRows = () => page.locator('.notifications-center.visible .notification-list-item');

/** The editor sometimes keeps drawing a notification that it has closed, but the list's title tells the truth. */
export async function notifications() {
  await execute('notifications.showList');
  const title = await page.locator('.notifications-center-header-title').textContent();
  if (/no new notifications/i.test(title)) return [];
  return textsOf(notificationRows().locator('.notification-list-item-message'));
}

/** Waits for a notification, and returns it as a locator. */
export function notification(text) {
  return eventually(async () => {
    const shown = await notifications();
    const isShown = shown.some((message) => holds(message, text));
    assert.ok(isShown, `No notification has ${text}, only:\n${shown.join('\n')}`);
    return notificationRows().filter({ hasText: text }).first();
  });
}

export async function clickNotification(text, button) {
  await (await notification(text)).getByRole('button', { name: button, exact: true }).click();
  await execute('notifications.hideList');
}

const quickInput = () => page.locator('.quick-input-widget:visible');

/** The labels in the open quick pick. */
export function quickPickItems() {
  return textsOf(quickInput().locator('.monaco-list-row .quick-input-list-row:first-child .label-name'));
}

/** Goes by what a row shows: rows are reused, and keep hidden text from earlier lists. */
export function pick(text) {
  const rows = quickInput().locator('.monaco-list-row');
  const wanted = typeof text === 'string' ? text.toLowerCase() : text;
  return eventually(async () => {
    const shown = (await rows.allInnerTexts()).map(tidy);
    const index = shown.findIndex((row) => holds(typeof text === 'string' ? row.toLowerCase() : row, wanted));
    assert.ok(index >= 0, `No choice has ${text}, only:\n${shown.join('\n')}`);
    await rows.nth(index).filter({ hasText: text }).click(BRIEFLY);
  });
}

/** Waits for the input box whose title or prompt holds `text`, types into it and accepts. */
export async function answer(text, value) {
  const input = quickInput().filter({ hasText: text }).locator('.quick-input-box input');
  await input.fill(value);
  await input.press('Enter');
}

/** The open modal dialog, as a locator. */
export const dialog = () => page.locator('.monaco-dialog-box');

export async function clickDialog(button) {
  await dialog().getByRole('button', { name: button, exact: true }).click();
}

/** The page inside the visible webview, as a frame locator. */
export const webview = () => page.frameLocator('iframe.webview:visible').frameLocator('#active-frame');

export const openAnchor = () => openViewAlone('contextSurf.anchor', 'Task and Rules');

export const openHandoffs = () => openView('contextSurf.handoffs', 'Handoffs');

/** The paths of the Markdown files in a folder's `.context-surfing`, or in one of its subfolders. */
export function surfingFiles(subfolder = '', root = box.root) {
  const folder = join(root, '.context-surfing', subfolder);
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => name.endsWith('.md')).map((name) => join(folder, name));
}
