import assert from 'node:assert/strict';
import { eventually } from '../../support/eventually';
import { CLAUDE_CODE } from '../rig/claude-code';
import { CODEX } from '../rig/codex';
import { COPILOT } from '../rig/copilot';
import { GEMINI } from '../rig/gemini';
import { inTerminal, withClient } from '../rig/world';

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

  it(
    'is seen in Gemini CLI, once the user has stopped at its dialog',
    withClient(GEMINI, async (world) => {
      const violations = [{ quotaId: 'GenerateRequestsPerDayPerProject' }];
      const details = [{ '@type': 'type.googleapis.com/google.rpc.QuotaFailure', violations }];
      const body = { error: { code: 429, status: 'RESOURCE_EXHAUSTED', message: 'No quota is left.', details } };
      world.model.script('Add cart totals.', GEMINI.shell('true'), { error: { status: 429, body } });
      const terminal = inTerminal(world, ['gemini', '--yolo', '-i', 'Add cart totals.']);
      await eventually(() => assert.match(terminal.screen(), /2\. Stop/));
      await eventually(() => {
        if (!terminal.screen().includes('API Error')) terminal.send(2);
        assert.equal(statusOf(world).state, 'limit');
      });
    }),
  );
});
