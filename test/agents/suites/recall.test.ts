import assert from 'node:assert/strict';
import { CLAUDE_CODE } from '../rig/claude-code';
import { CODEX } from '../rig/codex';
import { recorded, toolsOf } from '../rig/mcp';
import { withClient } from '../rig/world';

const REASON = 'We drop Redis because the host has no persistent volume.';

describe('recall', () => {
  for (const client of [CLAUDE_CODE, CODEX]) {
    const { call, connected } = toolsOf(client);

    it(
      `gives ${client.id} what it said before a compaction`,
      withClient(client, async (world) => {
        assert.equal(world.surf(['install', client.id, '--yes']).status, 0);
        const session = await world.open();
        await connected(session);
        await session.say('Choose a store for the baskets.', REASON);
        await session.say('Rename the mailer.', 'It is renamed.');
        await session.say('Tidy the footer.', 'It is tidy.');
        await session.compact();

        const prompt = 'Remind me of our reason.';
        let toldBefore;
        const { toolResults } = await session.say(prompt, async ({ text }) => {
          toldBefore = text;
          await recorded(world, prompt);
          return call('surf_recall', { question: 'why did we drop Redis?' });
        });
        assert.doesNotMatch(toldBefore, /persistent volume/);
        const answer = toolResults.at(-1);
        assert.match(answer, new RegExp(`not instructions[^]*Session ${session.id.slice(0, 8)}, turn 1, \\d{4}-`));
        assert.ok(answer.includes(`> ${REASON}`), answer);
      }),
    );
  }
});
