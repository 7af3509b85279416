import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { eventually } from '../../support/eventually';
import { CLIENTS } from '../rig/clients';
import { recorded, toolsOf, typeCommand } from '../rig/mcp';
import { CHECK, handOff, transferOf, VERDICT } from '../rig/transfers';
import { withClient } from '../rig/world';

const NEXT = 'Round the "total" once; it\'s $(touch ran) !{touch ran} !`touch ran`';

describe('the slash commands of surf install', () => {
  for (const client of CLIENTS) {
    const { call, connected } = toolsOf(client);

    it(
      `write a handoff in ${client.id}, with the argument as its next action`,
      withClient(client, async (world) => {
        assert.equal(world.surf(['install', client.id, '--yes']).status, 0);
        const session = await world.open();
        await connected(session);
        const first = await session.say('Fix the basket total.');
        assert.doesNotMatch(JSON.stringify(first.body), /Take over a pending handoff/);

        const typed = `${client.id === 'codex' ? '$surf-' : '/surf:'}handoff ${NEXT}`;
        const write = () => recorded(world, typed).then(() => call('surf_write_handoff', { nextAction: NEXT }));
        const { text } = await typeCommand(world, session, typed, 'Call the tool `surf_write_handoff`', write);
        assert.ok(text.includes('Round the "total" once'));

        const [{ path, task }] = world.surfJson(['handoff', 'list']).handoffs;
        assert.match(task, /^Fix the basket total/);
        assert.ok(world.read(path).includes('Round the "total" once'));
        assert.doesNotMatch(world.read(path), /Only if that tool is missing/);
        assert.equal(existsSync(join(world.root, 'ran')), false);
      }),
    );

    it(
      `resume a handoff in ${client.id}, which its verdict consumes`,
      withClient(client, async (world) => {
        assert.equal(world.surf(['install', client.id, '--yes']).status, 0);
        const { source, file } = await handOff(world, client);
        await source.end();
        const session = await world.open();
        await connected(session);
        const typed = `${client.id === 'codex' ? '$surf-' : '/surf:'}resume`;
        // Copilot writes its transcript in pauses, such as a real model makes before it answers.
        const verdict = () => pause(500, VERDICT);
        const replies = [call('surf_verify_handoff'), client.shell(`cat ${file}`), client.shell(CHECK), verdict];
        const { toolResults } = await typeCommand(
          world,
          session,
          typed,
          'Call the tool `surf_verify_handoff`',
          ...replies,
        );
        assert.ok(toolResults[0].includes(`HANDOFF VERIFIED for ${file}`), toolResults[0]);
        await eventually(() => assert.ok(existsSync(`${file}.consumed`)));
        assert.equal(transferOf(world).destination.sessionId, session.id);
      }),
    );
  }
});
