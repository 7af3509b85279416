import assert from 'node:assert/strict';
import { eventually } from '../../support/eventually';
import { CLAUDE_CODE } from '../rig/claude-code';
import { CODEX } from '../rig/codex';
import { recorded, toolsOf } from '../rig/mcp';
import { withClient } from '../rig/world';

/** Leaves a second session of the same client in the middle of a turn, and returns the function that ends it. */
async function keepBusy(world, client) {
  let [isWaiting, release] = [false, undefined];
  const released = new Promise((resolve) => (release = resolve));
  const other = await world.open();
  const turn = other.say('Rewrite the mailer.', client.shell('true'), () => ((isWaiting = true), released));
  turn.catch(() => {});
  await eventually(() => assert.ok(isWaiting));
  await recorded(world, 'Rewrite the mailer.');
  return async () => {
    release('The mailer is done.');
    await turn;
    return other.id;
  };
}

describe('the MCP server', () => {
  for (const client of [CLAUDE_CODE, CODEX]) {
    const { call, connected } = toolsOf(client);

    it(
      `answers ${client.id} about its own session while another is running, and after a clear`,
      withClient(client, async (world) => {
        assert.equal(world.surf(['install', client.id, '--yes']).status, 0);
        const session = await world.open();
        // A real model takes longer to answer than its client takes to write the prompt down.
        const askStatus = (prompt, ...later) =>
          session.say(prompt, () => recorded(world, prompt).then(() => call('surf_status')), ...later);
        await connected(session);
        await session.say('Add discount codes.');
        const endOther = await keepBusy(world, client);

        const note = call('surf_add_note', { kind: 'decision', text: 'Codes ignore letter case.' });
        const { toolResults } = await askStatus('How is your context?', note);
        const firstId = session.id;
        assert.match(toolResults[0], new RegExp(`t2 · ctx ok[^]*${firstId}`));
        assert.match(toolResults[1], /Recorded a decision note in turn 2/);

        await session.clear();
        await connected(session);
        const afresh = await askStatus('Start on the invoices.');
        assert.notEqual(session.id, firstId);
        assert.match(afresh.toolResults[0], new RegExp(`t1 · ctx ok[^]*${session.id}`));

        const notesOf = (id) => world.surfJson(['anchor', '--session', id]).notes.map(({ text }) => text);
        assert.deepEqual([firstId, await endOther()].map(notesOf), [['Codes ignore letter case.'], []]);
      }),
    );
  }
});
