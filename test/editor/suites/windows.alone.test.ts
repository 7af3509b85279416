import assert from 'node:assert/strict';
import { join } from 'node:path';
import { claudeSession } from '../../support/claude-session';
import { eventually } from '../../support/eventually';
import { claudeReplying, fakeProgram, STAYS } from '../../support/fake-clients';
import { RUN } from '../driver/run';
import { page } from '../support/page';
import { walk } from '../support/report';
import { openSecondWindow } from '../support/second-window';
import * as ui from '../support/workbench';
import { surfingFiles } from '../support/workbench';
import { box, execute, settle } from '../support/workspace';

const IN_TERMINAL = /Claude Code.*in a terminal/;
const openHandoffs = () => ui.openViewAlone('contextSurf.handoffs', 'Handoffs');

let second;
const inBoth = async (steps) => [await steps(), await second.within(steps)];

/** What the two windows have said, once both are at rest. */
async function saidInBoth(pattern) {
  await inBoth(settle);
  return (await inBoth(ui.notifications)).flat().filter((text) => pattern.test(text));
}

const saidOnce = (pattern) =>
  eventually(async () => assert.equal((await saidInBoth(pattern)).length, 1, `${pattern} once`), RUN.patience);

function writeHandoff() {
  box.initRepository();
  claudeSession(box).prompt('Add cart totals').run('sh check.sh', 'ok').reply('Half done.');
  return box.surfJson(['handoff', 'write']).path;
}

function installClaude(main) {
  const claude = fakeProgram(box, 'claude', main);
  const settings = { version: 1, 'contextSurf.agents.programs': { 'claude-code': claude.path } };
  box.write(join(box.home, '.context-surf/settings.json'), JSON.stringify(settings));
  return claude;
}

describe('With a second window', function () {
  // A window takes its own time to start, and to reload.
  this.timeout(2 * this.timeout());
  before(async () => {
    second = await openSecondWindow();
  });
  afterEach(() =>
    second?.within(async () => {
      await execute('workbench.action.terminal.killAll');
      await execute('workbench.action.closeAllEditors');
      await settle();
      await execute('notifications.clearAll');
    }),
  );
  after(() => second?.close());

  it('a thin session shows in both, is announced in one, and has one checkpoint', async () => {
    const session = claudeSession(box).turn('Add a cart');
    await inBoth(settle);
    session.tokens(180_000).turn('Go on');
    await inBoth(() => ui.statusShows('t2 · ctx thin'));
    await saidOnce(/"Add a cart" is running thin/);
    assert.equal(surfingFiles('checkpoints').length, 1);
    assert.deepEqual(await saidInBoth(/checkpoint failed/), []);
    await inBoth(() => execute('notifications.clearAll'));
    await second.reload();
    session.turn('Go on');
    await inBoth(() => ui.statusShows('t3 · ctx thin'));
    assert.deepEqual(await saidInBoth(/running thin/), []);
  });

  it('a handoff that both resume at once starts once, and its arrival is announced once', async () => {
    const file = writeHandoff();
    const claude = installClaude(claudeReplying('HANDOFF VERIFIED') + STAYS);
    const waiting = await inBoth(async () => {
      await settle();
      const done = execute('contextSurf.resumeHandoff', file);
      const row = page.locator('.quick-input-widget:visible .monaco-list-row', { hasText: IN_TERMINAL });
      await row.waitFor();
      return { done, row };
    });
    await Promise.all(waiting.flatMap(({ done, row }) => [row.click(), done]));
    await saidOnce(/^Started Claude Code in a terminal/);
    await saidOnce(/already started|used already/);
    await saidOnce(/and took over/);
    assert.equal(claude.calls().length, 1);
  });

  it('a reload brings back the pages, the transfer and the chain, and repeats no notice', async () => {
    const file = writeHandoff();
    installClaude(claudeReplying('HANDOFF REGRESSION: check.sh is missing') + STAYS);
    const resumed = execute('contextSurf.resumeHandoff', file);
    await ui.pick(IN_TERMINAL);
    await resumed;
    await saidOnce(/could not take over/);
    const session = claudeSession(box).turn('Step 1').turn('Step 2').turn('Step 3');
    const selected = () => ui.webview().getByRole('region', { name: 'Selected turn' });
    await second.within(async () => {
      await settle();
      await execute('contextSurf.showInsights');
      await ui.webview().getByText('How sessions ended').waitFor();
      await execute('contextSurf.showTimeline', `claude-code:${session.id}`);
      await eventually(async () => {
        await ui.webview().getByRole('slider').press('Home', { timeout: 5000 });
        await selected().getByText('Step 1').waitFor({ timeout: 5000 });
      }, RUN.patience);
      await settle();
    });

    await second.reload();
    session.turn('Step 4');
    await second.within(async () => {
      await ui.webview().locator('[role=slider][aria-valuemax="4"]').waitFor();
      await selected().getByText('Step 1').waitFor();
      await execute('workbench.action.closeActiveEditor');
      await page.getByRole('tab', { name: 'Session:' }).waitFor({ state: 'detached' });
      await eventually(() => ui.webview().getByText('How sessions ended').waitFor({ timeout: 5000 }), RUN.patience);
      const handoffs = await openHandoffs();
      await handoffs.shows(/^Workspace differs · Add cart totals/);
      await handoffs.shows('Show the fresh session');
      await settle();
      assert.doesNotMatch((await ui.notifications()).join(), /take over/);
    });
  });

  it("a window that starts renews the agents' copy of the program", async () => {
    const restart = async () => {
      await second.reload();
      await second.within(settle);
    };
    const app = join(box.home, '.context-surf/app');
    await walk('installCommandLine');
    await walk('removeCommandLine');
    const hook = join(app, JSON.parse(box.read(join(app, 'current.json'))).build, 'dist/hook/main.js');
    const whole = box.read(hook);
    box.write(hook, '// An earlier build.');
    await restart();
    assert.equal(box.read(hook), whole);
  });
});
