import assert from 'node:assert/strict';
import * as ui from '../../editor/support/workbench';
import { box } from '../../editor/support/workspace';
import { claudeSession } from '../../support/claude-session';
import { callStatusTool } from './chat-api';

describe('With the chat API', () => {
  it('its tools answer', async () => {
    claudeSession(box).turn('Add a cart');
    await ui.statusShows('t1');
    assert.match(await callStatusTool(), /\bok\b/);
  });
});
