import assert from 'node:assert/strict';
import { existsSync, renameSync } from 'node:fs';
import { eventually } from '../../support/eventually';
import { CODEX } from '../rig/codex';
import { endProcessesOf, FOR_A_TERMINAL, handOff, HANDSHAKE, surf, transferOf, VERDICT } from '../rig/transfers';
import { inTerminal, withClient } from '../rig/world';

const configure = (world, settings) =>
  world.write(`${world.home}/.context-surf/settings.json`, JSON.stringify(settings));

async function resume(world, file, reply = VERDICT) {
  world.model.script(HANDSHAKE, reply);
  const { status, output } = await surf(world, 'handoff', 'resume', file, '--agent', 'codex');
  assert.equal(status, 0, output);
  return output;
}

describe('Codex threads', () => {
  it(
    'leave a project untrusted, in a data folder that only our settings name',
    withClient(CODEX, async (world) => {
      const { source, file } = await handOff(world, CODEX);
      await source.end();
      const moved = `${world.base}/codex data`;
      renameSync(`${world.home}/.codex`, moved);
      configure(world, { 'contextSurf.agents.homes': { codex: moved } });
      const untrusting = world.read(`${moved}/config.toml`).replace(/\[projects[^]*/, '');
      world.write(`${moved}/config.toml`, untrusting);

      await resume(world, file);
      assert.ok(transferOf(world).destination.transcript.startsWith(moved));
      assert.equal(world.read(`${moved}/config.toml`), untrusting);
      assert.ok(!existsSync(`${world.home}/.codex`));
    }),
  );

  it(
    'keep a source that was used again, and one whose destination is archived',
    withClient(CODEX, async (world) => {
      const { source, file } = await handOff(world, CODEX);
      async function afterUsingTheSource() {
        await source.say('One more thing.', 'It is done.');
        await source.end();
        return VERDICT;
      }
      configure(world, { 'contextSurf.handoff.archiveSource': true });
      assert.match(await resume(world, file, afterUsingTheSource), /STILL_ACTIVE.*used again after the handoff/);

      const other = await world.open();
      await other.rpc('thread/archive', { threadId: transferOf(world).destination.sessionId });
      const { output } = await surf(world, 'handoff', 'archive-source', file);
      assert.match(output, /STILL_ACTIVE\n.*VISIBILITY UNVERIFIED/);
    }),
  );

  it(
    'archive a source that is still open in a terminal on the shared server',
    withClient(CODEX, async (world) => {
      FOR_A_TERMINAL.codex(world);
      configure(world, { 'contextSurf.handoff.archiveSource': true });
      world.model.script('Add cart totals', 'They are half done.');
      world.start('codex', ['app-server', '--listen', 'unix://']);
      try {
        await eventually(() =>
          assert.ok(existsSync(`${world.home}/.codex/app-server-control/app-server-control.sock`)),
        );
        const terminal = inTerminal(world, ['codex', '--remote', 'unix://', 'Add cart totals.']);
        const transcript = () => world.read(world.surfJson(['status']).sessions[0].transcript);
        await eventually(() => assert.match(transcript(), /"task_complete"/));
        assert.match(await resume(world, world.surfJson(['handoff', 'write']).path), /SOURCE_ARCHIVED_CONFIRMED/);
        assert.equal(terminal.status, undefined);
      } finally {
        await endProcessesOf(world);
      }
    }),
  );
});
