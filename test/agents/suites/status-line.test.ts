import assert from 'node:assert/strict';
import { join } from 'node:path';
import { eventually } from '../../support/eventually';
import { CLAUDE_CODE } from '../rig/claude-code';
import { COPILOT } from '../rig/copilot';
import { endProcessesOf, FOR_A_TERMINAL } from '../rig/transfers';
import { inTerminal, withClient } from '../rig/world';

/** It prints its line only when it is given the agent's input. */
const OWN = `grep -q '"session_id"' && echo 'my-own'-"line"`;

describe('the status line', () => {
  for (const [client, program, promptFlags] of [
    [CLAUDE_CODE, 'claude', []],
    [COPILOT, 'copilot', ['-i']],
  ]) {
    it(
      `shows in ${client.id} below the user's own, which uninstalling gives back`,
      withClient(client, async (world) => {
        FOR_A_TERMINAL[client.id]?.(world);
        const before = JSON.stringify({ statusLine: { type: 'command', command: OWN, padding: 1 } });
        const file = world.write(join(world.home, `.${program}/settings.json`), before);
        assert.equal(world.surf(['install', client.id, '--status-line', '--yes']).status, 0);
        const terminal = inTerminal(world, [program, ...promptFlags, 'Fix the basket total.']);
        try {
          await eventually(() => assert.match(terminal.screen(), /my-own-line[^]*t\d ?· ?ctx ?ok/));
          await eventually(() => assert.match(terminal.screen(), /ctx ?ok[^]*\d%/));
        } finally {
          await endProcessesOf(world);
        }
        world.surf(['uninstall', client.id, '--yes']);
        assert.equal(world.read(file), before);
      }),
    );
  }
});
