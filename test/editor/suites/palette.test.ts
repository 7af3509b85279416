import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import * as vscode from 'vscode';
import { claudeSession } from '../../support/claude-session';
import { eventually } from '../../support/eventually';
import { fixture } from '../../support/sandbox';
import { page, screenshot } from '../support/page';
import { paletteOffers } from '../support/palette';
import * as ui from '../support/workbench';
import { box, execute } from '../support/workspace';

describe('The command palette', () => {
  it('has about a dozen commands, which fit the moment', async () => {
    await paletteOffers(['Start Demo', 'Connect Agents', 'More Actions…'], ['Write Handoff', 'End Demo']);
    const session = claudeSession(box).turn('Add a cart');
    await paletteOffers(['Show Session', 'Hand Off Now'], ['Get Started', 'Resume Handoff', 'Get Back on Track']);
    session.compact().turn('Go on');
    box.write('.context-surfing/handoff-login.md', '# Handoff\n\n## Goal\nMove the login\n');
    await paletteOffers(['Get Back on Track', 'Resume Handoff'], ['Mark as Used']);
    await screenshot('palette');
  });

  it('keeps every released command working by its id', async () => {
    const names = readFileSync(fixture('public-names.txt'), 'utf8');
    const released = [...names.matchAll(/^command (\S+)/gm)].map(([, id]) => id);
    const registered = await vscode.commands.getCommands();
    assert.ok(released.length > 60);
    assert.deepEqual(
      released.filter((id) => !registered.includes(id)),
      [],
    );
  });
});

describe('More Actions', () => {
  const search = (words) => page.locator('.quick-input-box input').fill(words);

  it("explains the commands that apply, and from a row runs them on that row's session", async () => {
    claudeSession(box).turn('Mend the login. Never log passwords.');
    claudeSession(box).turn('Add a cart. Never touch the migrations.').compact().turn('Go on');
    await execute('contextSurf.refresh');
    const listed = execute('contextSurf.showMoreActions');
    await page.getByText('replaced its history with a summary').waitFor();
    await screenshot('more-actions');
    await search('bug report');
    await ui.pick('Copy Debug Information');
    await listed;
    assert.match(await vscode.env.clipboard.readText(), /Settings/i);

    const sessions = await ui.openSessions();
    assert.ok((await sessions.menuOf('Mend the login')).length <= 7);
    await screenshot('session-menu');
    await sessions.clickInMenu('Mend the login', 'More Actions');
    await page.getByPlaceholder('For the Claude Code session "Mend the login').waitFor();
    await eventually(async () => assert.ok((await ui.quickPickItems()).includes('Is the Work Finished?')));
    assert.ok(!(await ui.quickPickItems()).includes('What Was Lost?'));
    await search('reminder');
    await ui.pick('Copy Reminder of the Rules');
    await eventually(async () => assert.match(await vscode.env.clipboard.readText(), /Never log passwords/));
  });
});
