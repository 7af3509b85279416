import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { claudeSession } from '../../support/claude-session';
import { box } from '../support/workspace';

describe('The language model tools, in an untrusted workspace', () => {
  it('read, and refuse to write', async () => {
    const input = { session: claudeSession(box).turn('Add discount codes.').id };
    const { content } = await vscode.lm.invokeTool('surf_status', { input });
    assert.match(content[0].value, /t1 · ctx ok/);
    await assert.rejects(vscode.lm.invokeTool('surf_write_handoff', { input }), /not trusted/);
    assert.ok(!existsSync(join(box.root, '.context-surfing')));
  });
});
