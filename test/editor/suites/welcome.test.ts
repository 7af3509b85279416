import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { claudeSession } from '../../support/claude-session';
import { eventually } from '../../support/eventually';
import { page } from '../support/page';
import * as ui from '../support/workbench';
import { box, execute, setSetting } from '../support/workspace';

describe('The walkthrough', () => {
  it('opens, and has a page for each step', async () => {
    const { extensionPath, packageJSON } = vscode.extensions.getExtension('context-surf.context-surf');
    const [{ steps }] = packageJSON.contributes.walkthroughs;
    for (const { media } of steps) assert.ok(existsSync(join(extensionPath, media.markdown)), media.markdown);
    await eventually(async () => {
      await execute('contextSurf.openWalkthrough');
      await page.getByText('Get Started with Context Surf').first().waitFor({ timeout: 5000 });
    });
    for (const { title } of steps) await page.getByText(title, { exact: true }).waitFor();
  });
});

describe('Copy Debug Information', () => {
  it('copies the state, without prompts, secrets or places', async () => {
    const secret = ['ghp', 'aB3dE5fG7hJ9kL1mN3pQ5rS7tU9vW1xY3zA5'].join('_');
    await setSetting('contextSurf.contextLimit', 100_000);
    const session = claudeSession(box).turn('Merge with Initech');
    box.write(join(box.home, '.context-surf/surf.log'), `hook: cannot use ${secret} in ${session.file}\n`);
    await ui.statusShows('ctx ok · 20%');
    await execute('contextSurf.copyDebugInformation');
    const text = await vscode.env.clipboard.readText();
    const wanted = [
      vscode.version,
      'contextLimit: 100000',
      'context 20000 of 100000 (setting)',
      '~/.claude/projects/<workspace>/',
    ];
    for (const part of wanted) assert.ok(text.includes(part), `${part} in ${text}`);
    for (const part of [secret, 'Initech', box.home, box.root]) assert.ok(!text.includes(part), `${part} in ${text}`);
  });
});
