import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { claudeSession } from '../../support/claude-session';
import { page, screenshot } from '../support/page';
import * as ui from '../support/workbench';
import { box, execute, setSetting } from '../support/workspace';

async function install(form, answerMore = async () => {}) {
  const installed = execute('contextSurf.installCanary');
  await page.getByPlaceholder('The agent starts each reply with your name').waitFor();
  await screenshot('install-canary');
  await ui.pick(form);
  await answerMore();
  await installed;
  return vscode.env.clipboard.readText();
}

describe('Install Canary', () => {
  it('suggests the name from git, refuses a bad one, and asks only once', async () => {
    box.initRepository();
    box.git('config', 'user.name', 'Julius Caesar');
    const contract = await install(/^Full/, async () => {
      await page.getByText('You are asked once').first().waitFor();
      assert.equal(await page.locator('.quick-input-box input').inputValue(), 'Julius');
      await ui.answer('Install Canary', '42');
      await page.locator('.quick-input-message', { hasText: 'A name starts with a letter' }).waitFor();
      await ui.answer('Install Canary', 'Jules');
    });
    assert.match(contract, /\*\*Jules · t1 · ctx ok\*\*/);
    assert.match(await install(/^Name only/), /my name, "Jules", alone/);
  });

  it('takes the next generation after a trip', async () => {
    await setSetting('contextSurf.canary.name', 'Julius');
    claudeSession(box).turn('Add a cart', 'Julius · t1 · ctx ok').turn('Go on').turn('Go on');
    await ui.statusShows('ctx thin');
    assert.match(await install(/^Full/), /Julius · t1 \(gen 2\) · ctx ok/);
    await ui.notification('Paste it into the Claude Code session "Add a cart" and send it');
  });

  it('adds the standing form after a preview, and removes it again', async () => {
    await setSetting('contextSurf.canary.name', 'Julius');
    box.write('CLAUDE.md', '# Rules\n');
    const standing = (button) =>
      install('Permanent, full', async () => {
        await ui.pick('CLAUDE.md');
        await ui.dialog().getByText('no longer measures compaction').waitFor();
        await screenshot('standing-canary');
        await ui.clickDialog(button);
      });
    await standing('Cancel');
    assert.equal(box.read('CLAUDE.md'), '# Rules\n');
    await standing('Add');
    assert.match(box.read('CLAUDE.md'), /^# Rules\n[^]*Julius · t1 · ctx ok/);
    const removed = execute('contextSurf.removeStandingCanary');
    await ui.pick('CLAUDE.md');
    await removed;
    assert.equal(box.read('CLAUDE.md'), '# Rules\n');
  });
});
