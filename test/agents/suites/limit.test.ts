import assert from 'node:assert/strict';
import { eventually } from '../../support/eventually';
import { CLAUDE_CODE } from '../rig/claude-code';
import { CODEX } from '../rig/codex';
import { COPILOT } from '../rig/copilot';
import { withClient } from '../rig/world';

const statusOf = (world) => world.surfJson(['status']).sessions[0];

describe('a usage limit', () => {
  for (const client of [CLAUDE_CODE, CODEX]) {
    it(
      `is a state of its own in ${client.id}, until the model answers again`,
      withClient(client, async (world) => {
        const resetsAt = (Math.floor(Date.now() / 1000) + 7200) * 1000;
        const session = await world.open({ env: client.subscriber });
        await session.say('Add cart totals.', client.shell('true'), client.usageLimit(resetsAt));
        await eventually(() => assert.equal(statusOf(world).state, 'limit'));
        const { limitResetsAt, nextStep } = statusOf(world);
        assert.equal(Date.parse(limitResetsAt), resetsAt);
        assert.match(nextStep, new RegExp(`--agent ${client === CODEX ? 'claude-code' : 'codex'}`));

        await session.say('Try once more.', 'It works again.');
        await eventually(() => assert.equal(statusOf(world).state, 'ok'));
      }),
    );

    it(
      `is not seen in a passing 429 of ${client.id}`,
      withClient(client, async (world) => {
        const session = await world.open({ env: client.subscriber });
        const body = { type: 'error', error: { type: 'rate_limit_error', message: 'Rate limit reached' } };
        await session.say('Add cart totals.', { error: { status: 429, body } });
        await eventually(() => assert.match(world.surf(['status']).stdout, /ctx ok[^]*Last turn: +failed/));
      }),
    );
  }

  it(
    'is seen in Copilot CLI, also after it has exited',
    withClient(COPILOT, async (world) => {
      const session = await world.open();
      const body = { error: { code: 'quota_exceeded', message: 'You have no quota' } };
      await session.say('Add cart totals.', { error: { status: 402, body } });
      await session.end();
      assert.equal(statusOf(world).state, 'limit');
    }),
  );
});
