import assert from 'node:assert/strict';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { hostname } from 'node:os';
import { eventually } from '../../support/eventually';
import { CLAUDE_CODE } from '../rig/claude-code';
import { CLIENTS } from '../rig/clients';
import { CODEX } from '../rig/codex';
import { COPILOT } from '../rig/copilot';
import { GEMINI } from '../rig/gemini';
import {
  assertArrivedWhole,
  CHECK,
  endProcessesOf,
  FOR_A_TERMINAL,
  handOff,
  HANDSHAKE,
  processesOf,
  surf,
  TASK,
  transferOf,
  VERDICT,
} from '../rig/transfers';
import { surfInTerminal, withClient } from '../rig/world';

describe('a transfer between real clients', () => {
  it(
    'goes from Claude Code to a Codex thread that the user then works in',
    withClient([CLAUDE_CODE, CODEX], async (world) => {
      const { source, file } = await handOff(world, CLAUDE_CODE);
      await source.end();
      const printed = world.surf(['handoff', 'wrap', file, '--agent', 'codex']).stdout;
      world.model.script(HANDSHAKE, CODEX.shell(CHECK), VERDICT);
      const { status, output } = await surf(world, 'handoff', 'resume', file, '--agent', 'codex');
      assert.equal(status, 0, output);
      const transfer = transferOf(world);
      assertArrivedWhole(world, transfer);
      // The backup is made only when a packet is sent, so that one line differs.
      const { text } = world.model.requests.find(({ prompt }) => prompt === HANDSHAKE);
      assert.ok(text.replace(/(?<=^- Backup packet: ).*/m, 'none yet').includes(printed.trimEnd()), text);
      assert.equal(transfer.sentinelRun, 'ran');
      await eventually(() => assert.deepEqual(processesOf(world), []));

      const destination = await world.open({ resume: transfer.destination.sessionId }, CODEX);
      assert.match((await destination.say('Now add the tax.')).text, /Handoff id:/);
      const archived = await surf(world, 'handoff', 'archive-source', file);
      assert.match(archived.output, /HANDOFF_VERIFIED_WITH_SOURCE_STILL_ACTIVE\n.*Claude Code has no archive API/);
    }),
  );

  it(
    'goes from Codex to Codex with title and pin, and archives the source once it is free',
    withClient(CODEX, async (world) => {
      const { source, file } = await handOff(world, CODEX);
      const goal = { threadId: source.id, objective: 'Ship cart totals', status: 'paused' };
      await source.rpc('thread/goal/set', goal);
      const settings = world.read(`${world.home}/.codex/config.toml`);
      world.model.script(HANDSHAKE, CODEX.shell(CHECK), VERDICT);
      // The Goal is news to the handoff.
      const { status, output } = await surf(world, 'handoff', 'resume', file, '--accept-changes');
      assert.equal(status, 0, output);
      const transfer = transferOf(world);
      assertArrivedWhole(world, transfer);
      assert.match(world.read(transfer.backup), /^# Codex Context Handoff\n[^]*Goal status: paused/);
      const { thread } = await source.rpc('thread/read', { threadId: transfer.destination.sessionId });
      assert.deepEqual(
        [thread.name, thread.section.name, thread.cwd],
        [`Handoff: ${TASK.slice(0, 89)}…`, 'Pinned', world.root],
      );
      assert.deepEqual(transfer.thread, {
        id: thread.id,
        title: thread.name,
        pinned: true,
        hostName: hostname(),
        doubts: [],
      });

      const locked = await surf(world, 'handoff', 'archive-source', file);
      assert.equal(locked.status, 1);
      assert.match(locked.output, /STILL_ACTIVE\n.*locked[^]*codex archive /);
      assert.equal((await source.rpc('thread/goal/get', { threadId: source.id })).goal.status, 'paused');

      await source.end();
      for (const attempt of ['first', 'already archived']) {
        const archived = await surf(world, 'handoff', 'archive-source', file);
        assert.match(archived.output, /^SOURCE_ARCHIVED_CONFIRMED$/m, attempt);
      }
      assert.match(readdirSync(`${world.home}/.codex/archived_sessions`).join(), new RegExp(source.id));
      assert.ok(existsSync(transfer.backup));
      assert.equal(world.read(`${world.home}/.codex/config.toml`), settings);
      await eventually(() => assert.deepEqual(processesOf(world), []));
    }),
  );

  for (const client of CLIENTS) {
    it(
      `arrives in ${client.id} in a terminal, while the user goes on working there`,
      withClient([...new Set([CODEX, client])], async (world) => {
        const { source, file } = await handOff(world, CODEX);
        await source.end();
        FOR_A_TERMINAL[client.id]?.(world);
        world.model.script(HANDSHAKE, VERDICT);
        const terminal = surfInTerminal(world, ['handoff', 'resume', file, '--agent', client.id]);
        try {
          await eventually(() => assert.ok(existsSync(`${file}.consumed`), terminal.screen().slice(-2000)));
          await eventually(() => assertArrivedWhole(world, transferOf(world)));
          const { thread, destination } = transferOf(world);
          if (client === CODEX) assert.deepEqual([thread.id, thread.doubts], [destination.sessionId, []]);
          assert.equal(terminal.status, undefined);
        } finally {
          await endProcessesOf(world);
        }
      }),
    );
  }

  for (const client of [CLAUDE_CODE, COPILOT, GEMINI]) {
    it(
      `arrives in ${client.id} without a terminal`,
      withClient([CODEX, client], async (world) => {
        const { file } = await handOff(world, CODEX);
        world.model.script(HANDSHAKE, VERDICT);
        const { status, output } = await surf(world, 'handoff', 'resume', file, '--agent', client.id);
        assert.equal(status, 0, output);
        assert.match(output, /did not run the sentinel/);
        assertArrivedWhole(world, transferOf(world));
        assert.equal(transferOf(world).destination.key.split(':')[0], client.id);
      }),
    );
  }

  it(
    'stays pending after a regression, and starts nothing once work is lost',
    withClient(CLAUDE_CODE, async (world) => {
      const { file } = await handOff(world, CLAUDE_CODE);
      const resume = () => surf(world, 'handoff', 'resume', file, '--agent', 'claude-code');
      world.model.script(HANDSHAKE, CLAUDE_CODE.shell(CHECK), 'HANDOFF REGRESSION: the totals are missing.');
      const regression = await resume();
      assert.equal(regression.status, 1);
      assert.match(regression.output, /HANDOFF REGRESSION[^]*the totals are missing[^]*ran the sentinel/);

      rmSync(`${world.root}/check.js`);
      const asked = world.model.requests.length;
      assert.match((await resume()).output, /^HANDOFF REGRESSION[^]*check.js is gone[^]*--accept-loss/);
      assert.equal(world.model.requests.length, asked);
      assert.ok(!existsSync(`${file}.consumed`));
      assert.ok(world.surf(['handoff', 'list']).stdout.includes('Add cart totals'));
    }),
  );
});
