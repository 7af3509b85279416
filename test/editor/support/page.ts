import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { eventually } from '../../support/eventually';
import { PROJECT } from '../../support/sandbox';
import { RUN } from '../driver/run';

/** The editor's window, as a Playwright page. */
export let page;

export async function connectToPage() {
  page = await eventually(async () => {
    const [port, path] = readFileSync(RUN.debugPortFile, 'utf8').split('\n');
    const browser = await chromium.connectOverCDP(`ws://127.0.0.1:${port}${path}`, { timeout: 60_000 });
    return browser.contexts()[0].pages()[0];
  });
  page.setDefaultTimeout(RUN.patience);
  // A browser would ask. The desktop editor has no such permission, and refuses to grant it.
  await page
    .context()
    .grantPermissions(['clipboard-read', 'clipboard-write'])
    .catch(() => {});
  await page.setViewportSize({ width: 1400, height: 900 });
}

/** Points `page` at another window. */
export function turnToPage(other) {
  page = other;
}

/** Saves the window as `out/screenshots/NAME.png`. */
export async function screenshot(name) {
  await page.screenshot({ path: join(PROJECT, 'out/screenshots', `${name.replace(/\W+/g, '-').slice(0, 80)}.png`) });
}
