import assert from 'node:assert/strict';
import { renderPacket } from '../../../src/handoff/render';
import { taskOf } from '../../../src/record/task';
import { prompt, sessionFrom, turn } from '../../support/events';
import { draft } from '../handoff/drafting';

describe("a resumed session's task", () => {
  it("is the user's words from the packet, without labels or the agent's questions", () => {
    const packet = renderPacket(draft([turn('Which store do you want?', 'Add a cart'), turn('Done.', 'cookies')]));
    assert.equal(taskOf(sessionFrom(prompt(packet))).text, 'Add a cart\ncookies');
  });
});
