// Runs inside the extension host, as a suite of the editor harness.
import assert from 'node:assert/strict';
import { appendFileSync, mkdirSync, renameSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { page } from '../editor/support/page';
import { statusShows, statusText, webview } from '../editor/support/workbench';
import { box, execute } from '../editor/support/workspace';
import { MB, writeTranscript } from './inputs/transcript';
import { leaveFigures, median } from './measure';

const APPENDS = 9;
const PAUSE_MS = 400;
const AT_REST_MS = 3000;

/** The moment at which the status bar comes to hold `text`, by the window's own clock. */
async function whenShown(text) {
  const holds = (wanted) => globalThis.document.querySelector('.statusbar').textContent.includes(wanted) && Date.now();
  return (await page.waitForFunction(holds, text, { polling: 5, timeout: 60_000 })).jsonValue();
}

async function timeUntilShown(text, change) {
  const shown = whenShown(text);
  await sleep(PAUSE_MS);
  const changedAt = Date.now();
  change();
  return (await shown) - changedAt;
}

async function timeOf(work) {
  const startedAt = Date.now();
  await work();
  return Date.now() - startedAt;
}

async function longestStall(work) {
  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  await work();
  delays.disable();
  return delays.max / 1e6;
}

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

  it('of a large session that appears, and then grows', async () => {
    const figures = {};
    const staging = join(box.base, 'staging');
    const { file: staged } = writeTranscript({ home: staging, root: box.root }, 100 * MB);
    const file = join(box.home, relative(staging, staged));
    await sleep(AT_REST_MS);
    figures.idleStall = await longestStall(() => sleep(AT_REST_MS));
    figures.stall = await longestStall(async () => {
      mkdirSync(dirname(file), { recursive: true });
      renameSync(staged, file);
      await whenShown('· ctx ');
      await sleep(AT_REST_MS);
    });
    await statusShows(/t\d+ · ctx (?:ok|aging|thin)/);

    const turns = Number(/t(\d+)/.exec(await statusText())[1]);
    const prompt = `${JSON.stringify({ type: 'user', message: { role: 'user', content: 'Now add the totals.' } })}\n`;
    const plain = vscode.window.createStatusBarItem();
    plain.show();
    const [appends, commands] = [[], []];
    for (let count = 1; count <= APPENDS; count++) {
      appends.push(await timeUntilShown(`t${turns + count} ·`, () => appendFileSync(file, prompt)));
      commands.push(await timeUntilShown(`plain ${count}`, () => (plain.text = `plain ${count}`)));
    }
    plain.dispose();

    const chart = webview().getByRole('slider');
    figures.firstPage = await timeOf(() => execute('contextSurf.showTimeline').then(() => chart.waitFor()));
    await execute('workbench.action.closeAllEditors');
    await page.locator('iframe.webview').waitFor({ state: 'detached' });
    figures.page = await timeOf(() => execute('contextSurf.showTimeline').then(() => chart.waitFor()));
    const dialogue = webview().locator('[aria-label="Selected turn"][aria-busy=false]');
    await dialogue.waitFor();
    figures.turn = await timeOf(() => chart.press('Home').then(() => dialogue.waitFor()));
    await execute('workbench.action.closeAllEditors');
    await page.locator('iframe.webview').waitFor({ state: 'detached' });
    figures.plainPage = await timeOf(() => {
      vscode.window.createWebviewPanel('plain', 'Plain', vscode.ViewColumn.Active).webview.html = '<p>Plain</p>';
      return webview().getByText('Plain').waitFor();
    });
    leaveFigures({ ...figures, append: median(appends), command: median(commands) });
  });
});
