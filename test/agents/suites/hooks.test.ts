import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '../../support/eventually';
import { CLIENTS } from '../rig/clients';
import { CODEX } from '../rig/codex';
import { GEMINI } from '../rig/gemini';
import { withClient } from '../rig/world';

const HANDOFF = '.context-surfing/handoff-basket-20260102-030405.md';
const timesIn = (text, part) => text.split(part).length - 1;

function connect(world, client) {
  world.write(HANDOFF, '# Handoff\n\nWords that stay in the file.\n');
  const { status, stderr } = world.surf(['install', client.id, '--yes']);
  assert.equal(status, 0, stderr);
}

/** A client may write its transcript a moment after it answers, and the scripted model leaves it no time to. */
const recorded = (world, count) => eventually(() => assert.equal(world.surfJson(['status']).sessions[0][count], 1));

describe('the installed hook', () => {
  for (const client of CLIENTS) {
    it(
      `tells ${client.id} of a pending handoff, and sends the health check after a compaction`,
      withClient(client, async (world) => {
        connect(world, client);
        const session = await world.open();
        const first = await session.say('Fix the basket total. Never edit the migrations folder.', client.shell('ls'));
        assert.equal(timesIn(first.text, HANDOFF), 1);
        assert.doesNotMatch(first.text, /Words that stay|HEALTH CHECK/);

        await recorded(world, 'turns');
        await session.compact();
        await recorded(world, 'compactions');
        const { text } = await session.say('Carry on with the rounding.');
        assert.equal(timesIn(text, 'CONTEXT HANDOFF HEALTH CHECK'), 1);
        assert.match(text, /Compactions: 1\n[^]*surf recall --session [^]*Active rules: Never edit/);
        // Gemini CLI compacts only after the rig has asked it to fill the window, which is then the latest job.
        assert.match(text, client === GEMINI ? /^Task: Fill the window/m : /^Task: Fix the basket total/m);

        await session.end();
        assert.equal(
          readdirSync(join(world.root, '.context-surfing/checkpoints')).filter((name) => name.endsWith('.md')).length,
          1,
        );
      }),
    );
  }

  it(
    'leaves gemini its headless first prompt on a resume',
    withClient(GEMINI, async (world) => {
      connect(world, GEMINI);
      const session = await world.open();
      assert.equal(timesIn((await session.say('Fix the basket total.')).text, HANDOFF), 1);
      assert.match((await session.say('Carry on with the rounding.')).text, /Fix the basket total/);
    }),
  );

  it(
    'is not approved by installing it',
    withClient(CODEX, async (world) => {
      connect(world, CODEX);
      const session = await world.open({ trustHooks: false });
      assert.equal(timesIn((await session.say('Fix the basket total.')).text, HANDOFF), 0);
    }),
  );
});
