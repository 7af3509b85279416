// Runs inside the extension host, as a suite of the editor harness.
import assert from 'node:assert/strict';
import { page } from '../../editor/support/page';
import { execute } from '../../editor/support/workspace';
import { median } from '../measure';
import { leaveFigures } from './figures-file';

describe('Timings', () => {
  it('of activation, as Running Extensions shows them', async () => {
    await execute('workbench.action.showRuntimeExtensions');
    const rows = page.locator('.runtime-extensions-editor .extension');
    await rows.filter({ hasText: 'Context Surf' }).first().waitFor();
    const texts = (await rows.allInnerTexts()).filter((text) => !/driver/i.test(text));
    const timesOf = (some) => some.flatMap((text) => /Activation: (\d+)ms/.exec(text)?.[1] ?? []).map(Number);
    const [ours] = timesOf(texts.filter((text) => text.includes('Context Surf')));
    assert.ok(ours >= 0, `No activation time in: ${texts}`);
    leaveFigures({ ours, others: median(timesOf(texts.filter((text) => !text.includes('Context Surf')))) });
  });
});
