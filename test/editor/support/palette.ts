import assert from 'node:assert/strict';
import { eventually } from '../../support/eventually';
import { RUN } from '../driver/run';
import { page } from './page';
import { quickPickItems } from './workbench';
import { execute } from './workspace';

const OURS = 'Context Surf: ';

/** Opens the command palette until it has these of our commands and lacks those. It stays open. */
export function paletteOffers(present, absent) {
  return eventually(async () => {
    await execute('workbench.action.closeQuickOpen');
    await execute('workbench.action.quickOpen', `>${OURS}`);
    await page.locator('.quick-input-widget .monaco-list-row', { hasText: OURS }).first().waitFor({ timeout: 5000 });
    const titles = (await quickPickItems()).flatMap((label) =>
      label.startsWith(OURS) ? label.slice(OURS.length) : [],
    );
    const wrong = [
      ...present.filter((title) => !titles.includes(title)),
      ...absent.filter((title) => titles.includes(title)),
    ];
    assert.deepEqual(wrong, [], `The palette has: ${titles.join(', ')}`);
    assert.ok(titles.length <= 13, titles.join(', '));
  }, RUN.patience);
}
