import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import * as vscode from 'vscode';
import { claudeSession } from '../../support/claude-session';
import { paletteOffers } from '../support/palette';
import * as ui from '../support/workbench';
import { openHandoffs } from '../support/workbench';
import { box, execute, settle } from '../support/workspace';

const WRITERS = [
  'writeHandoff',
  'writeHandoffWithNotes',
  'checkpoint',
  'markConsumed',
  'tightenHandoff',
  'installCanary',
  'removeStandingCanary',
  'markPending',
  'addModeInstructions',
  'removeModeInstructions',
  'resumeHandoff',
  'copyHandoffPrompt',
  'handOffNow',
  'verifyHandoff',
  'cancelTransfer',
  'archiveSource',
  'removeBackup',
];

describe('An untrusted workspace', () => {
  it('shows sessions and handoffs, and writes nothing', async () => {
    assert.equal(vscode.workspace.isTrusted, false);
    box.write('.context-surfing/handoff-other.md', '# Handoff\n\n## Goal\nMove the login\n');
    claudeSession(box).turn('Add a cart').compact().turn('Add a total');
    await ui.statusShows('t2 · ctx aging');
    await (await openHandoffs()).shows('Move the login');
    await paletteOffers(['Show Session'], ['Write Handoff', 'Hand Off Now', 'Resume Handoff', 'Connect Agents']);
    await execute('workbench.action.closeQuickOpen');
    for (const name of WRITERS) {
      await execute(`contextSurf.${name}`);
      await ui.notification('This workspace is not trusted');
      await execute('notifications.clearAll');
    }
    await settle();
    assert.deepEqual(readdirSync(box.root, { recursive: true }), [
      '.context-surfing',
      '.context-surfing/handoff-other.md',
    ]);
  });
});
