import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CODEX } from '../rig/codex';
import { withClient } from '../rig/world';

const NOTE = 'Round half up, as the bank does';

describe("Codex's workspace-write sandbox", () => {
  it(
    'lets the agent take a note and write a handoff, which arrives after a clear',
    withClient(CODEX, async (world) => {
      assert.equal(world.surf(['install', 'codex', '--yes']).status, 0);
      // The scratch home lies in the temporary folder, which the sandbox would leave open.
      const settings = ['sandbox_mode="workspace-write"', 'sandbox_workspace_write.exclude_slash_tmp=true'];
      const session = await world.open({ args: settings.flatMap((setting) => ['-c', setting]) });
      const surf = join(world.home, '.context-surf/bin/surf');
      await session.say('Fix the basket total.', 'It needs rounding.');
      const script = `${surf} note decision '${NOTE}' && ${surf} checkpoint && ${surf} handoff write && ls .context-surfing/outbox`;
      const { toolResults } = await session.say('Hand this off.', CODEX.shell(script), 'Written.');
      // Entries wait in the outbox only where the home folder is closed.
      assert.match(toolResults[0], /Saved turn 2[^]*Wrote [^]*\.entry/);
      assert.doesNotMatch(toolResults[0], /Cannot|not recorded/);

      await session.clear();
      const { text } = await session.say('Go on.', 'HANDOFF VERIFIED');
      assert.match(text, new RegExp(`Handoff id: [^]*${NOTE}`));
      assert.deepEqual(
        world.surfJson(['handoff', 'list', '--all']).handoffs.map(({ writtenHere }) => writtenHere),
        [true],
      );
      assert.ok(!existsSync(join(world.home, '.context-surf/surf.log')));
    }),
  );
});
