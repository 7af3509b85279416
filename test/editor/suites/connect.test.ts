import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { claudeSession } from '../../support/claude-session';
import { eventually } from '../../support/eventually';
import { RUN } from '../driver/run';
import { page, screenshot } from '../support/page';
import { press, reportButtons, reportShows, walk } from '../support/report';
import * as ui from '../support/workbench';
import { box, execute } from '../support/workspace';

const SETTINGS = join(box.home, '.claude', 'settings.json');
const OWN = '{\r\n\t"model": "opus"\r\n}\r\n';
const ok = () => page.locator('.quick-input-widget:visible').getByRole('button', { name: 'OK', exact: true }).click();

/** A step that leaves exactly these agents ticked. Those whose program is on this machine are ticked already. */
const ticking =
  (...names) =>
  async () => {
    const rows = page.locator('.quick-input-widget:visible .monaco-list-row');
    await rows.and(page.locator(`[aria-label^="${names[0]}"]`)).waitFor();
    for (const row of await rows.all()) {
      const label = await row.getAttribute('aria-label');
      const wanted = String(names.some((name) => label.startsWith(name)));
      if ((await row.getAttribute('aria-checked')) !== wanted) await row.locator('.monaco-checkbox').click();
      await row.and(page.locator(`[aria-checked=${wanted}]`)).waitFor();
    }
    await ok();
  };

describe('Connect Agents', () => {
  it('previews, connects once, shows in Doctor, and disconnects byte for byte', async () => {
    box.write(SETTINGS, OWN);
    await walk('doctor');
    assert.doesNotMatch(await reportShows('No agent is connected.'), /No problem/);
    assert.equal((await reportButtons())[0], 'Connect Agents');
    await screenshot('doctor-alone');
    await execute('workbench.action.closeAllEditors');
    await walk('connectAgents', ticking('Claude Code', 'Codex'), 'For me', 'Add the status line');
    const preview = await reportShows(`Change ${SETTINGS}`);
    assert.match(preview, /Still yours to approve/);
    const created = preview.match(/^Create .*/gm);
    assert.deepEqual(created, [...new Set(created)]);
    await screenshot('connect-preview');
    assert.equal(box.read(SETTINGS), OWN);
    await press('Connect');
    await reportShows(/Claude Code is connected[^]*Codex is not connected until you approve[^]*Still yours to approve/);
    assert.match(box.read(SETTINGS), /opus[^]*surf-hook[^]*surf statusline/);

    await press('Check Setup');
    await reportShows(/Found 1 problem[^]*Connected +yes[^]*hooks \(user\)[^]*Hook ran +never[^]*not approved/);
    await screenshot('doctor');
    await walk('connectAgents', ticking('Claude Code'), 'For me');
    await reportShows(/Claude Code is connected[^]*nothing to add to Claude Code/);
    assert.deepEqual(await reportButtons(), []);

    await walk('disconnectAgents', ticking('Claude Code'));
    await press('Disconnect');
    await reportShows('Claude Code is disconnected');
    assert.equal(box.read(SETTINGS), OWN);
  });

  it("shows the plugin's folder, and how each agent installs it", async () => {
    await walk('showPlugin');
    await reportShows(`claude plugin marketplace add ${join(box.home, '.context-surf', 'plugin')}`);
    await screenshot('plugin');
    assert.ok(existsSync(join(box.home, '.context-surf/plugin/plugin.json')));
  });

  it('connects a project, and names a settings file that does not parse', async () => {
    box.write('.gemini/settings.json', '{ "hooks": ');
    await walk('connectAgents', ticking('Claude Code', 'Gemini'), 'For this project');
    await press('Connect');
    await reportShows(/Claude Code is connected[^]*Problems[^]*\.gemini.settings\.json/);
    assert.match(box.read('.claude/settings.json'), /surf-hook/);
    assert.equal(box.read('.gemini/settings.json'), '{ "hooks": ');
    assert.ok(!existsSync(SETTINGS));
    await walk('doctor');
    await reportShows(/Found 1 problem[^]*Repair that file/);
    await walk('disconnectAgents', ticking('Claude Code'));
    await press('Disconnect');
    await reportShows('Claude Code is disconnected');
    assert.ok(!existsSync(join(box.root, '.mcp.json')));
  });

  it('dismisses the reminder that follows a compaction', async () => {
    claudeSession(box).turn('Add a cart').compact().turn('Go on');
    await execute('contextSurf.refresh');
    await walk('dismissReminder');
    await ui.notification('Dismissed the reminder in "Add a cart"');
    await walk('dismissReminder');
    await ui.notification('has no reminder to dismiss');
  });

  it('gives new terminals the surf command', async () => {
    await walk('installCommandLine');
    await reportShows(/New terminals of this editor have the surf command[^]*add this folder[^]*\.context-surf.bin/);
    vscode.window.createTerminal({ shellPath: '/bin/sh', shellArgs: ['-c', 'surf --help > help.txt 2>&1'] });
    await eventually(() => assert.match(box.read('help.txt'), /\bdoctor\b/), RUN.patience);
    await walk('removeCommandLine');
    await ui.notification('no longer adds surf');
  });
});
