import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { eventually } from '../../support/eventually';
import { CLI } from '../../support/sandbox';
import { CLAUDE_CODE } from '../rig/claude-code';
import { CLIENTS } from '../rig/clients';
import { CODEX } from '../rig/codex';
import {
  CHECK,
  endProcessesOf,
  FOR_A_TERMINAL,
  handOff,
  HANDSHAKE,
  processesOf,
  surf,
  transferOf,
  VERDICT,
} from '../rig/transfers';
import { surfInTerminal, withClient } from '../rig/world';

function commitAll(world) {
  world.git('add', '-A');
  world.git('commit', '-m', 'Add the check');
  return world.git('rev-parse', 'HEAD').trim();
}

const packetSent = (world) => world.model.requests.find(({ prompt }) => prompt === HANDSHAKE).text;

describe('life between writing and resuming, with real clients', () => {
  for (const client of [CLAUDE_CODE, CODEX]) {
    it(
      `a commit and a later turn reach a fresh ${client.id}, with the user's edit`,
      withClient(client, async (world) => {
        const { source, file } = await handOff(world, client);
        world.write(file, world.read(file).replace('## Applicable constraints\n', '$&- Ask Kim about the tax\n'));
        await source.say('Round in cents from now on.', 'The rounding is in cents.');
        await source.end();
        const head = commitAll(world);

        const refused = await surf(world, 'handoff', 'resume');
        assert.equal(refused.status, 1);
        assert.match(refused.output, /1 more turn[^]*1 new commit: \w+ "Add the check"[^]*--accept-changes/);
        assert.equal(transferOf(world), undefined);

        world.model.script(HANDSHAKE, client.shell(CHECK), VERDICT);
        const { status, output } = await surf(world, 'handoff', 'resume', '--accept-changes');
        assert.equal(status, 0, output);
        for (const words of [head, 'Ask Kim', 'The rounding is in cents', '- VERIFIED — check passed'])
          assert.ok(packetSent(world).includes(words), words);
        assert.deepEqual([transferOf(world).agent, existsSync(`${file}.consumed`)], [client.id, true]);
      }),
    );
  }

  it(
    'a user in a terminal is told of the commit, and asked',
    withClient(CLAUDE_CODE, async (world) => {
      const { source, file } = await handOff(world, CLAUDE_CODE);
      await source.end();
      const head = commitAll(world);
      FOR_A_TERMINAL['claude-code'](world);
      world.model.script(HANDSHAKE, VERDICT);
      const terminal = surfInTerminal(world, ['handoff', 'resume']);
      try {
        await eventually(() => assert.match(terminal.screen(), /1 new commit[^]*up to date.*\[y\/N\]/));
        terminal.write('y\r');
        await eventually(() => assert.ok(existsSync(`${file}.consumed`), terminal.screen().slice(-2000)));
        assert.ok(packetSent(world).includes(head));
      } finally {
        await endProcessesOf(world);
      }
    }),
  );

  it(
    '"continue" gets the work of a session that surf started and that was killed',
    withClient(CLAUDE_CODE, async (world) => {
      assert.equal(world.surf(['install', 'claude-code', '--yes']).status, 0);
      const { source, file } = await handOff(world, CLAUDE_CODE);
      await source.end();
      FOR_A_TERMINAL['claude-code'](world);
      world.model.script(HANDSHAKE, `${VERDICT}\n\nThe tax is still to do.`);
      const terminal = surfInTerminal(world, ['handoff', 'resume']);
      try {
        await eventually(() => assert.ok(existsSync(`${file}.consumed`), terminal.screen().slice(-2000)));
        const { pid } = processesOf(world).find(({ command }) => /^[^\0]*claude/.test(command));
        process.kill(pid, 'SIGKILL');
        await eventually(() => assert.match(world.surf([]).stdout, /\(cut off /));
      } finally {
        await endProcessesOf(world);
      }
      assert.match((await (await world.open()).say('continue', VERDICT)).text, /was cut off[^]*tax is still to do/);
    }),
  );

  it(
    'a user in a terminal picks one of several handoffs',
    withClient(CLAUDE_CODE, async (world) => {
      await (await handOff(world, CLAUDE_CODE)).source.end();
      const other = await world.open();
      await other.say('Paint the shop front.', 'It is half painted.');
      await other.end();
      world.surf(['handoff', 'write', '--session', other.id]);
      const terminal = surfInTerminal(world, ['handoff', 'resume', '--copy']);
      await eventually(() => assert.match(terminal.screen(), /which handoff[^]*Paint the shop[^]*Add cart totals/));
      terminal.write('\u001b[B\r');
      await eventually(() => assert.match(terminal.screen(), /- Task: “Add cart totals/));
    }),
  );

  for (const client of CLIENTS) {
    it(
      `surf handoff now from inside ${client.id} starts nothing, and leaves a handoff that is up to date`,
      withClient(client, async (world) => {
        const session = await world.open();
        await session.say('Add cart totals.', 'The totals are half done.');
        const command = client.shell(`${process.execPath} ${CLI} handoff now`);
        const { toolResults } = await session.say('Hand this off.', command, 'It is written.');
        assert.match(toolResults.at(-1), /Nothing was started[^]*To go on/);
        assert.doesNotMatch(toolResults.at(-1), /not at rest/);
        await session.end();
        assert.equal(transferOf(world), undefined);
        const copied = await surf(world, 'handoff', 'resume', '--copy');
        assert.equal(copied.status, 0, copied.output);
      }),
    );
  }
});
