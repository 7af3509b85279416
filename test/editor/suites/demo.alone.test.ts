import assert from 'node:assert/strict';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { eventually } from '../../support/eventually';
import { caption, demoItem, goOn, stagesSince } from '../support/demo';
import { openSecondWindow } from '../support/second-window';
import * as ui from '../support/workbench';
import { execute, setSetting, settle } from '../support/workspace';

describe('The demo, in a window of its own', () => {
  it('comes back at its step after a reload, with one scratch folder', async function () {
    this.timeout(this.timeout() + 90_000);
    const stages = stagesSince();
    const second = await openSecondWindow();
    try {
      await second.within(async () => {
        await execute('contextSurf.startDemo');
        await goOn('t1 ');
        await goOn('t8 ');
        await caption().getByText('has lost a rule').waitFor();
        await second.reload();
        await caption()
          .getByText(/step 3 of 6.*has lost a rule/)
          .waitFor();
        assert.equal(stages().length, 1);
        await goOn('t9 ');
        await goOn('t12 ', 'Hand Off Now');
        await goOn('t1 ', 'Read the Handoff');
        await settle();

        // Now its tab lies behind another.
        await second.reload();
        await (await ui.openSessions()).row('fresh session').click();
        await caption()
          .getByText(/step 5 of 6.*took over/)
          .waitFor();
        assert.equal(stages().length, 1);
        await goOn('t1 ', 'End Demo');
        await demoItem().waitFor({ state: 'detached' });
        await eventually(() => assert.deepEqual(stages(), []));
      });
    } finally {
      await second.close();
    }
  });

  it('shows its handoff without a word from git', async () => {
    const stages = stagesSince();
    await setSetting('git.enabled', true);
    await vscode.extensions.getExtension('vscode.git').activate();
    await execute('contextSurf.startDemo');
    await execute('contextSurf.writeHandoff');
    const { document } = vscode.window.activeTextEditor;
    assert.match(document.getText(), /Never change the signature of total\(\)/);
    await settle();
    assert.notEqual(document.uri.scheme, 'file');
    assert.doesNotMatch((await ui.notifications()).join(), /git/i);
    assert.deepEqual(ui.surfingFiles(), []);

    // Git is watching: a file of the stage does raise its prompt.
    await vscode.window.showTextDocument(vscode.Uri.file(join(tmpdir(), stages()[0], 'shop/README.md')));
    await ui.notification(/found in the parent folders/);
    await execute('contextSurf.endDemo');
  });
});
