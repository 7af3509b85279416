// When another suite fails, this one tells a changed client from a fault of ours: Context Surf takes no part in it.
import assert from 'node:assert/strict';
import { CLAUDE_CODE } from '../rig/claude-code';
import { withClient } from '../rig/world';

describe('the rig', () => {
  it(
    'plays a tool call, a compaction and a clear',
    withClient(CLAUDE_CODE, async (world) => {
      const session = await world.open();
      const first = await session.say('Work out the answer.', CLAUDE_CODE.shell('echo $((6*7))'), 'It is known.');
      assert.match(first.toolResults[0], /42/);
      await session.compact();
      assert.match((await session.say('Carry on.')).text, /The work on the shop goes on/);
      await session.clear();
      assert.doesNotMatch((await session.say('Start afresh.')).text, /Carry on\./);
    }),
  );
});
